import { UserError } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import { exactMatches } from "../sky/catalogue.ts";
import { readCsvList } from "./csv-list.ts";
import { type ReadLine, readLine } from "./line.ts";
import { type MarkdownLine, plainText, readMarkdown } from "./markdown.ts";
import { readRules, startsWithRule } from "./rule-line.ts";
import { leftover, Scanner } from "./scanner.ts";
import { bothWindows, takeTimeWindow } from "./time-window.ts";
import { emptyWishlist, type TimeWindow, type Wish, type Wishlist, WISHLIST_LIMITS } from "./types.ts";

export type { Note, Wish, Wishlist } from "./types.ts";

type Section = "targets" | "rules" | "notes" | "done" | "later";

const SECTIONS: [Section, RegExp][] = [
  ["rules", /^(?:rules?|settings|constraints)$/i],
  ["notes", /^(?:notes?|remarks|comments|reminders?|log|to ?do)$/i],
  ["done", /^(?:already )?(?:done|finished|completed?|archived?|imaged|shot|captured|taken)(?: targets| already)?$/i],
  [
    "later",
    /^(?:(?:for |maybe )?later|some ?day|ideas|backlog|on hold|paused|not tonight|tomorrow|next (?:week|month|year|season))$/i,
  ],
  [
    "later",
    /^(?:skip(?:ped)?|ignored?|disabled|excluded?|postponed|not (?:now|yet)|(?:do not|don'?t|never) \w+)(?: (?:these|targets|tonight|yet|for now))*\W*$/i,
  ],
  [
    "targets",
    /^(?:(?:tonight(?:'s)?|targets?|candidates|wish ?list|plan|objects|galaxies|nebulae|clusters)\W*)+[\d\s./-]*$/i,
  ],
];

const namesTarget = ({ target, planPath }: Wish): boolean =>
  Boolean(target.at ?? planPath) || exactMatches(target.name).length > 0;

class MarkdownReader {
  private readonly list: Wishlist = emptyWishlist();
  private readonly targets: ReadLine[] = [];
  private section: Section = "targets";
  /** The level of the heading that opened the section; deeper headings stay inside it. */
  private sectionDepth = Infinity;
  /** The target that more deeply indented lines add to. */
  private parent?: { depth: number; read: ReadLine };
  /** What the headings above say about their targets, outermost first. */
  private headings: { depth: number; wish: Wish }[] = [];

  constructor(private readonly filters: readonly string[]) {}

  read(text: string): Wishlist {
    for (const [index, line] of readMarkdown(text, this.list.notes).entries()) {
      if (this.parent && line.depth <= this.parent.depth) this.parent = undefined;
      if (this.opensSection(line, index === 0)) this.parent = undefined;
      else this.readEntry(line);
      checkTargetCount(this.targets.length);
    }
    for (const { wish, camera } of this.targets) {
      const isSet = Object.values(camera).some((value) => value !== undefined);
      const typed = isSet && wish.goals.length === 0 ? [{ exposure: {} }] : wish.goals;
      const goals = typed.map((goal) => ({ ...goal, exposure: { ...goal.exposure, ...camera } }));
      this.list.wishes.push({ ...wish, goals });
    }
    this.list.notes.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
    return this.list;
  }

  private note({ line }: MarkdownLine, ...texts: string[]): void {
    this.list.notes.push(...texts.map((text) => ({ line, text })));
  }

  private opensSection(line: MarkdownLine, isFirst: boolean): boolean {
    const [, label = "", rest = ""] = /^([^:]*):?(.*)$/.exec(line.text) ?? [];
    const section = SECTIONS.find(([, pattern]) => pattern.test(label.trim()))?.[0];
    const isHeading = line.kind === "heading";
    if (isHeading) this.headings = this.headings.filter(({ depth }) => depth < line.depth);
    if (section && (!rest.trim() || section === "rules")) {
      this.section = section;
      this.sectionDepth = isHeading ? line.depth : Infinity;
      if (rest.trim()) this.note(line, ...readRules(rest.trim(), this.list.rules));
      return true;
    }
    if (!isHeading) return false;
    if (line.depth <= this.sectionDepth) this.section = "targets";
    const { wish, remarks } = readLine(line.text, this.filters, { named: false });
    const instructs = Boolean(wish.priority ?? wish.window) || wish.goals.length > 0;
    if (instructs && !wish.skip && remarks.length === 0) return this.headings.push({ depth: line.depth, wish }) > 0;
    const isTitle = isFirst && !instructs && !namesTarget(readLine(line.text, this.filters, { named: true }).wish);
    if (!isTitle) this.note(line, `A heading, not acted on: ${quote(line.text)}`);
    return true;
  }

  private readEntry(line: MarkdownLine): void {
    if (!this.parent && startsWithRule(line.text)) {
      const active = !line.struck && ["targets", "rules"].includes(this.section);
      this.note(line, ...(active ? readRules(line.text, this.list.rules) : [`Rule not applied: ${quote(line.text)}`]));
      return;
    }
    const read = readLine(line.text, this.filters, { named: true });
    const isPlainTarget = namesTarget(read.wish) && !read.hasProse;
    if (this.parent) {
      const underLabel = !namesTarget(this.parent.read.wish) && namesTarget(read.wish);
      const standsAlone = read.wish.target.name !== "" && (isPlainTarget || underLabel);
      if (!standsAlone) return this.addDetails(line, this.parent.read);
    }
    const isLabel = line.text.endsWith(":") && !namesTarget(read.wish);
    if (this.section === "notes" || isLabel) return this.note(line, `Not understood: ${quote(line.text)}`);
    // A target added at the end of the file lands below the rules.
    if (this.section === "rules" && !(line.kind === "item" ? namesTarget(read.wish) : isPlainTarget)) {
      return this.note(line, ...readRules(line.text, this.list.rules));
    }
    // Without a bullet, "M31 was lovely last week" is prose.
    if (line.kind === "text" && !isPlainTarget) return this.note(line, `Not understood: ${quote(line.text)}`);
    if (!read.wish.target.name && !namesTarget(read.wish))
      return this.note(line, `No target is named: ${quote(line.text)}`);
    this.addTarget(line, read);
  }

  private addTarget(line: MarkdownLine, read: ReadLine): void {
    const { wish } = read;
    wish.line = line.line;
    for (const heading of this.headings.toReversed()) {
      wish.priority ??= heading.wish.priority;
      wish.window ??= heading.wish.window;
      if (wish.goals.length === 0 && !wish.planPath) wish.goals.push(...heading.wish.goals);
    }
    if (line.done || line.struck || this.section === "done") wish.skip = "Marked as done.";
    else if (this.section === "later") wish.skip = "It is listed for later.";
    else if (!wish.skip && !namesTarget(wish) && wish.target.name.split(" ").length > 3) {
      this.note(line, `Not understood: ${quote(line.text)}`);
    } else this.note(line, ...read.remarks);
    this.targets.push(read);
    this.parent = { depth: line.depth, read };
  }

  private addDetails(line: MarkdownLine, parent: ReadLine): void {
    if (line.done || line.struck) return this.note(line, `Marked as done, so left out: ${quote(line.text)}`);
    const details = readLine(line.text, this.filters, { named: false });
    const { goals, window, target, ...single } = details.wish;
    const given = <T extends object>(values: T): Partial<T> =>
      Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<T>;
    Object.assign(parent.wish, given(single), given({ skip: parent.wish.skip }));
    Object.assign(parent.wish.target, given({ at: target.at, angleDeg: target.angleDeg }));
    Object.assign(parent.camera, given(details.camera));
    parent.wish.goals.push(...goals);
    try {
      parent.wish.window = bothWindows(parent.wish.window, window);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      parent.wish.skip ??= error.message;
    }
    this.note(line, ...details.remarks);
  }
}

function checkTargetCount(count: number): void {
  if (count <= WISHLIST_LIMITS.targets) return;
  throw new UserError(`The list is over the limit of ${WISHLIST_LIMITS.targets} targets. Shorten it.`);
}

/**
 * Loose Markdown, or a target list in CSV. `profileFilters` lets filters with unusual names be told from prose.
 * It throws only for a list that is past a limit or is not text.
 */
export function parseWishlist(text: string, profileFilters: readonly string[] = []): Wishlist {
  if (text.includes("\0")) throw new UserError("This is not UTF-8 text. Save it again as UTF-8.");
  // Bars and bullets belong to Markdown, whose tables may have the same headers.
  const isMarkdown = /^[ \t]*(?:[-*+] |\d+\. |\|)/m.test(text);
  const list = (isMarkdown ? undefined : readCsvList(text)) ?? new MarkdownReader(profileFilters).read(text);
  checkTargetCount(list.wishes.length);
  return list;
}

/** A time window alone, in the words that a line would use. */
export function parseTimeWindow(text: string): TimeWindow {
  const scanner = new Scanner(plainText(text));
  const window = takeTimeWindow(scanner);
  if (window && !leftover(scanner.text)) return window;
  throw new UserError(`Its window ${quote(text)} is not understood. Write it like "22:00-01:00" or "after midnight".`);
}
