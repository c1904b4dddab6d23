// A Markdown wishlist: which lines are targets, which add to one, and which belong to Rules:, Filters: or Rig:.
import { quote } from "../base/quote.ts";
import { designation } from "../sky/catalogue-names.ts";
import { objectsNamed } from "./known.ts";
import { readFilters } from "./filter-line.ts";
import { borrow, type Lent, lentBy, type Section, sectionOf } from "./headings.ts";
import { type Entry, type Language, namesFilters, readDetails, readEntry, type Reading, understand } from "./line.ts";
import { type MarkdownLine, readMarkdown } from "./markdown.ts";
import { readRig, startsWithRigSetting } from "./rig-line.ts";
import { readRules, startsWithRule } from "./rule-line.ts";
import type { Unread } from "./settings-line.ts";
import { checkTargetCount, emptyWishlist, isMeantToRest, type Wish, type Wishlist } from "./types.ts";

/** A target's line, and what its place in the document adds. */
interface Listed {
  line: MarkdownLine;
  entry: Entry;
  /** Absent once an indented line has added to the entry. */
  reading?: Reading;
  lastLine?: number;
  lent: Lent[];
  section: Section;
}

/** Deeper than any heading. A bulleted label is deeper still, by its indent. */
const LABEL_DEPTH = 7;

function namesTarget({ target, planPath }: Wish): boolean {
  const isKnown = (name: string): boolean => objectsNamed(name).length > 0;
  const parts = target.synonyms ?? target.members ?? [];
  return Boolean(target.at ?? planPath ?? target.comet) || isKnown(target.name) || parts.some(isKnown);
}

class DocumentReader {
  private readonly list = emptyWishlist();
  private readonly listed: Listed[] = [];
  private section: Section = "targets";
  /** The level of the heading that opened the section; deeper headings stay inside it. */
  private sectionDepth = Infinity;
  /** The target that more deeply indented lines add to. */
  private parent?: Listed & { isKnown: boolean };
  /** What the headings and labels above say about their targets, outermost first. */
  private headings: { depth: number; lent: Lent }[] = [];

  constructor(private readonly language: Language) {}

  read(text: string): Wishlist {
    const lines = readMarkdown(text, (words) => namesFilters(words, this.language), this.list.notes);
    const isTop = ({ kind, depth }: MarkdownLine): boolean => kind === "heading" && depth === 1;
    const hasOneTitle = lines.filter(isTop).length === 1;
    for (const [index, line] of lines.entries()) {
      if (this.parent && line.depth <= this.parent.line.depth) this.parent = undefined;
      const isLabel = line.kind === "text" && line.text.endsWith(":");
      const depth = line.kind === "heading" ? line.depth : LABEL_DEPTH + (isLabel ? 0 : line.depth + 1);
      this.headings = this.headings.filter((heading) => heading.depth < depth);
      if (this.opensSection(line)) this.parent = undefined;
      else if (line.kind === "heading") this.readHeading(line, index === 0, index === 0 && hasOneTitle && isTop(line));
      else this.readLine(line, depth);
      checkTargetCount(this.listed.length);
    }
    for (const listed of this.listed) this.addWishes(listed);
    this.list.notes.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
    return this.list;
  }

  private note({ line }: MarkdownLine, ...unread: Unread[]): void {
    for (const { text, cause } of unread) {
      if (cause === "limit") this.list.unreadLimits.push({ line, text });
      else this.list.notes.push({ line, text, cause });
    }
  }

  private leave(line: MarkdownLine, why = "Not understood", cause: Unread["cause"] = "unread"): void {
    this.note(line, { text: `${why}: ${quote(line.text)}`, cause });
  }

  private opensSection(line: MarkdownLine): boolean {
    const { section, rest } = sectionOf(line) ?? {};
    if (!section) return false;
    // "## M31 (done)" speaks of one target, and closes no list.
    if (/done|later/.test(section) && namesTarget(understand(readEntry(line.text, this.language)).wish)) return false;
    this.section = section;
    this.sectionDepth = line.kind === "heading" ? line.depth : Infinity;
    if (rest) this.note(line, ...readRules(rest, this.list.rules, this.language));
    return true;
  }

  private readHeading(line: MarkdownLine, isFirst: boolean, isTitle: boolean): void {
    this.parent = undefined;
    if (line.depth <= this.sectionDepth) this.section = "targets";
    const isTarget = namesTarget(understand(readEntry(line.text, this.language)).wish);
    const says = isTarget ? undefined : lentBy(line.text, isTitle, this.language);
    if (says) this.headings.push({ depth: line.depth, lent: says.lent });
    if (says && !says.isWhole) this.leave(line, "A heading, only partly acted on", "aside");
    else if (!says && (isTarget || !isFirst)) this.leave(line, "A heading, not acted on", "aside");
  }

  private readLine(line: MarkdownLine, depth: number): void {
    const { text, kind } = line;
    const { language, section, parent } = this;
    if (!parent && startsWithRule(text, language)) {
      if (line.struck || /notes|done|later/.test(section)) return this.leave(line, "Rule not applied");
      return this.note(line, ...readRules(text, this.list.rules, language));
    }
    const entry = readEntry(text, language, line.line, line.row);
    const reading = understand(entry);
    const { wish, hasProse } = reading;
    const isKnown = namesTarget(wish);
    const isPlainTarget = isKnown && (!hasProse || isMeantToRest(wish));
    if (
      parent &&
      !(
        wish.target.name &&
        (isPlainTarget || (isKnown && (!parent.isKnown || (designation(wish.target.name) && wish.goals.length > 0))))
      )
    ) {
      return this.addDetails(line, parent);
    }
    if (/^(?:\/\/|;|%)/.test(text) && !isKnown) return this.leave(line, "A comment", "aside");
    if (section === "notes") return this.leave(line);
    if (text.endsWith(":") && !isKnown) {
      const says = /targets/.test(section) ? lentBy(text.slice(0, -1), false, language) : undefined;
      if (says) this.headings.push({ depth, lent: says.lent });
      return says?.isWhole ? undefined : this.leave(line);
    }
    // A target added at the end of the file lands below the rules.
    const isTarget =
      kind === "item" ? isKnown : isPlainTarget || (isKnown && wish.goals.some(({ want }) => want) && !wish.skip);
    if (this.readsSetting(line, isTarget)) return;
    // Without a bullet, "M31 was lovely last week" is prose.
    if (kind === "text" && !isTarget) return this.leave(line);
    if (!wish.target.name && !isKnown && !line.row?.doubt) return this.leave(line, "No target is named");

    const lent = this.headings.map((heading) => heading.lent).reverse();
    this.parent = { line, entry, reading, lent, section, isKnown };
    this.listed.push(this.parent);
  }

  private readsSetting(line: MarkdownLine, isTarget: boolean): boolean {
    const { list, language, section } = this;
    const isRigSetting = /rig|rules/.test(section) && startsWithRigSetting(line.text);
    const isFilter =
      section === "filters" &&
      readDetails(line.text.slice(0, 60), language)[0]?.kind === "filter" &&
      !/^\w \d/.test(line.text);
    if (!/rules|filters|rig/.test(section) || (isTarget && !isRigSetting && !isFilter)) return false;
    if (line.struck) this.leave(line, "Struck out, so left out", "aside");
    else if (section === "filters") this.note(line, ...readFilters(line.text, line.line, list.filters, language));
    else if (section === "rig" || isRigSetting) this.note(line, ...readRig(line.text, list.rig));
    else this.note(line, ...readRules(line.text, list.rules, language));
    return true;
  }

  private addDetails(line: MarkdownLine, parent: Listed): void {
    parent.lastLine = line.line;
    if (line.done || line.struck) return this.leave(line, "Marked as done, so left out", "aside");
    const details = readDetails(line.text, this.language, parent.entry.targets[0]?.name, line.line);
    parent.entry.tokens.push({ kind: "break", text: "", start: 0, line: line.line }, ...details);
    parent.reading = undefined;
  }

  private addWishes({ line, entry, reading = understand(entry), lastLine, lent, section }: Listed): void {
    const { wish, notes } = reading;
    for (const each of lent) borrow(wish, each);
    if (line.done || line.struck || section === "done")
      Object.assign(wish, { skip: "Marked as done.", skipCause: "done" });
    else if (section === "later") Object.assign(wish, { skip: "It is listed for later.", skipCause: "on hold" });
    else if (!wish.skip && !namesTarget(wish) && wish.target.name.split(" ").length > 3) this.leave(line);
    else this.list.notes.push(...notes);
    for (const target of entry.targets) {
      const { at, angleDeg } = wish.target;
      this.list.wishes.push({
        line: line.line,
        lastLine,
        text: line.text,
        ...wish,
        target: { ...target, at, angleDeg },
      });
    }
  }
}

export const readDocument = (text: string, language: Language): Wishlist => new DocumentReader(language).read(text);
