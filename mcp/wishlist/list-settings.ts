// Which lines of a document speak of the whole list, and which reader takes each.
import { quote } from "../base/quote.ts";
import { readFilters } from "./filter-line.ts";
import type { Section } from "./headings.ts";
import { type Language, readDetails } from "./line.ts";
import type { MarkdownLine } from "./markdown.ts";
import { readRig, startsWithRigSetting } from "./rig-line.ts";
import { readRules } from "./rule-line.ts";
import type { Unread } from "./settings-line.ts";
import type { Wishlist } from "./types.ts";

/** Each reader adds to the list, and returns what it left out. Undefined means that the line is no setting. */
export class ListSettings {
  constructor(
    private readonly list: Wishlist,
    private readonly language: Language,
  ) {}

  /** `Filters: Ha 600s`, `Rig: fitted L-eXtreme` or `cooler: -15`, with no section of its own. */
  readStray({ text, line, struck }: MarkdownLine): Unread[] | undefined {
    const { list, language } = this;
    const [, label = "", rest = ""] = /^(filters|rig|cooler|dither|fitted) ?: ?(.+)/i.exec(text) ?? [];
    if (!label || struck) return undefined;
    if (/^filters/i.test(label)) {
      const givesSettings = readDetails(rest, language).some(({ kind }) => /exposure|camera/.test(kind));
      return givesSettings ? readFilters(rest, line, list.filters, language) : undefined;
    }
    const setting = /^rig/i.test(label) ? rest : text;
    return startsWithRigSetting(setting) ? readRig(setting, list.rig) : undefined;
  }

  /** A target that was added at the end of the file lands in the last section, and is still a target. */
  readUnder(section: Section, { text, line, struck }: MarkdownLine, isTarget: boolean): Unread[] | undefined {
    const { list, language } = this;
    const isRigSetting = /rig|rules/.test(section) && startsWithRigSetting(text);
    const isFilter =
      section === "filters" && readDetails(text.slice(0, 60), language)[0]?.kind === "filter" && !/^\w \d/.test(text);
    if (!/rules|filters|rig/.test(section) || (isTarget && !isRigSetting && !isFilter)) return undefined;
    if (struck) return [{ text: `Struck out, so left out: ${quote(text)}`, cause: "aside" }];
    if (section === "filters") return readFilters(text, line, list.filters, language);
    return section === "rig" || isRigSetting ? readRig(text, list.rig) : readRules(text, list.rules, language);
  }
}
