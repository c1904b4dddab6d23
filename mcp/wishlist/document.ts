// A Markdown wishlist: which lines are targets, which add to one, and which belong to Rules:, Filters: or Rig:.
import { quote } from "../base/quote.ts";
import { designation } from "../sky/catalogue-names.ts";
import { objectsNamed } from "./known.ts";
import { borrow, type Lent, lentBy, type Section, sectionOf } from "./headings.ts";
import { type Entry, type Language, namesFilters, readDetails, readEntry, type Reading, understand } from "./line.ts";
import { ListSettings } from "./list-settings.ts";
import { type MarkdownLine, readMarkdown } from "./markdown.ts";
import { readRules, startsWithRule } from "./rule-line.ts";
import type { Unread } from "./settings-line.ts";
import { isAmount, isFrames, isProse } from "./tokens.ts";
import { checkTargetCount, emptyWishlist, isMeantToRest, type Wish, type Wishlist } from "./types.ts";

/** A target's line, and what its place in the document adds. */
interface Listed {
  line: MarkdownLine;
  entry: Entry;
  /** Absent once an indented line has added to the entry. */
  reading?: Reading;
  lastLine?: number;
  /** An indented line with frames is ticked off. */
  hasDoneFrames?: boolean;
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
  /** The indent of the bullet that opened the section, if its lines are those indented under it. */
  private sectionIndent = -1;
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
      if (this.parent && line.depth <= this.parent.line.depth && !this.goesOn(line, this.parent))
        this.parent = undefined;
      if (line.depth <= this.sectionIndent) [this.section, this.sectionIndent] = ["targets", -1];
      // A date at the top says when the list was written.
      if (line.kind === "text" && (index > 1 || !/\d/.test(line.text)) && this.namesNights(line)) line.isLabel = true;
      const isLabel = line.kind === "text" && line.isLabel && (line.text.endsWith(":") || !this.isTarget(line));
      const depth = line.kind === "heading" ? line.depth : LABEL_DEPTH + (isLabel ? 0 : line.depth + 1);
      this.headings = this.headings.filter((heading) => heading.depth < depth);
      if (this.opensSection(line, lines[index + 1])) this.parent = undefined;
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

  private isTarget({ text }: MarkdownLine): boolean {
    return namesTarget(understand(readEntry(text, this.language)).wish);
  }

  /** `Friday` on a line of its own, with no colon. */
  private namesNights({ text, depth }: MarkdownLine): boolean {
    if (text.length > 40 || (this.parent && depth > this.parent.line.depth)) return false;
    return readDetails(text, this.language).every(({ kind }) => kind === "nights");
  }

  /** In Markdown, the line straight after a bullet belongs to it, indented or not. Here only frames do. */
  private goesOn({ kind, line, text }: MarkdownLine, parent: Listed): boolean {
    if (kind !== "text" || line !== (parent.lastLine ?? parent.line.line) + 1) return false;
    const tokens = readDetails(text, this.language);
    return tokens.slice(0, 1).some(isFrames) && !tokens.some(isProse) && !this.isTarget({ ...parent.line, text });
  }

  private opensSection(line: MarkdownLine, next?: MarkdownLine): boolean {
    const { section, rest } = sectionOf(line) ?? {};
    if (!section) return false;
    // "## M31 (done)" speaks of one target, and closes no list.
    if (/done|later/.test(section) && this.isTarget(line)) return false;
    this.section = section;
    this.sectionDepth = line.kind === "heading" ? line.depth : Infinity;
    this.sectionIndent = line.kind === "item" && next && next.depth > line.depth ? line.depth : -1;
    if (rest) this.note(line, ...readRules(rest, this.list.rules, this.language));
    return true;
  }

  private readHeading(line: MarkdownLine, isFirst: boolean, isTitle: boolean): void {
    this.parent = undefined;
    if (line.depth <= this.sectionDepth) this.section = "targets";
    const isTarget = this.isTarget(line);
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
    const settings = new ListSettings(this.list, language);
    const stray = !parent && section === "targets" ? settings.readStray(line) : undefined;
    if (stray) return this.note(line, ...stray);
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
    if (line.isLabel && !isKnown) {
      const says = section === "targets" ? lentBy(text.replace(/:$/, ""), false, language) : undefined;
      // Without a colon it may be any remark, so it must be understood whole.
      if (says?.isWhole || text.endsWith(":")) {
        if (says) this.headings.push({ depth, lent: says.lent });
        return says?.isWhole ? undefined : this.leave(line);
      }
    }
    const isTarget =
      kind === "item" ? isKnown : isPlainTarget || (isKnown && wish.goals.some(({ want }) => want) && !wish.skip);
    const unread = settings.readUnder(section, line, isTarget);
    if (unread) return this.note(line, ...unread);
    if (!wish.target.name && wish.maxAltitudeDeg && !isKnown && section === "targets" && !line.struck) {
      const how = `Put it on a target's line, or write max_altitude: ${wish.maxAltitudeDeg} under Rules:.`;
      return this.note(line, { text: `${quote(text)} names no target. ${how}`, cause: "limit" });
    }
    // Without a bullet, "M31 was lovely last week" is prose.
    if (kind === "text" && !isTarget) return this.leave(line);
    if (!wish.target.name && !isKnown && !line.row?.doubt) return this.leave(line, "No target is named");

    const lent = this.headings.map((heading) => heading.lent).reverse();
    this.parent = { line, entry, reading, lent, section, isKnown };
    this.listed.push(this.parent);
  }

  private addDetails(line: MarkdownLine, parent: Listed): void {
    parent.lastLine = line.line;
    const details = readDetails(line.text, this.language, parent.entry.targets[0]?.name, line.line);
    parent.hasDoneFrames ||= line.done && details.some(isAmount);
    if (line.done || line.struck) return this.leave(line, "Marked as done, so left out", "aside");
    parent.entry.tokens.push({ kind: "break", text: "", start: 0, line: line.line }, ...details);
    parent.reading = undefined;
  }

  private addWishes({ line, entry, reading, lastLine, hasDoneFrames, lent, section }: Listed): void {
    const { wish, notes } = reading ?? understand(entry);
    const isTickedOff = hasDoneFrames && wish.goals.length === 0 && !wish.planPath;
    for (const each of lent) borrow(wish, each);
    if (line.done || line.struck || isTickedOff || section === "done")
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
