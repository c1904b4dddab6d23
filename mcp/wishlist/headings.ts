// What a heading, or a label such as "Friday:", says about the lines under it.
import { isUndefined, omitBy } from "es-toolkit";
import { quote } from "../base/quote.ts";
import { COLOUR, doubtStatus, doubtWords } from "./doubts.ts";
import { type Language, readDetails, understand } from "./line.ts";
import type { MarkdownLine } from "./markdown.ts";
import { WEEKDAYS } from "./nights.ts";
import type { Wish, WishedGoal } from "./types.ts";

export type Section = "targets" | "rules" | "filters" | "rig" | "notes" | "done" | "later";

const SECTIONS: [Section, RegExp][] = [
  ["rules", /^(?:(?:my|global|general|mount|safety) )?(?:rules?|settings|constraints|limits)(?: for .*)?$/i],
  ["filters", /^(?:my )?filters?$/i],
  ["rig", /^(?:my )?rig$/i],
  ["notes", /^(?:notes?|remarks|comments|reminders?|log|to ?do)$/i],
  [
    "done",
    /^(?:already )?(?:done|finished|completed?|archived?|imaged|shot|captured|taken)(?: targets| already| (?:in )?20\d\d)?$|^(?:old|previous|past)(?: targets| projects)?$|^(?:last (?:season|year)|to (?:process|stack))$/i,
  ],
  [
    "later",
    /^(?:(?:for |maybe )?later|some ?day|future(?: targets| projects)?|ideas|backlog|on hold|paused|not tonight|tomorrow|next (?:week|month|year|season))$/i,
  ],
  [
    "later",
    /^(?:skip(?:ped)?|ignored?|disabled|excluded?|postponed|not (?:now|yet)|(?:do not|don'?t|never) \w+)(?: (?:these|targets|tonight|yet|for now))*$/i,
  ],
  [
    "targets",
    /^(?:name$|(?:(?:tonight(?:'s)?|targets?|candidates|wish ?list|plan|objects?|galaxies|nebulae|clusters)[^\p{L}\d]*)+[\d\s./-]*$)/iu,
  ],
];

/** The section that the line opens, and what follows its colon. */
export function sectionOf({
  text,
  kind,
  done,
  struck,
  isLabel,
}: MarkdownLine): { section: Section; rest: string } | undefined {
  const [, typed = "", after = ""] = /^([^:]*):?(.*)$/.exec(text) ?? [];
  const label = typed.replace(/^[^\p{L}\d]+/u, "").replace(/(?<=[\p{L}\d])[^\p{L}\d]+$/u, "");
  const rest = after.trim();
  const section = SECTIONS.find(([, pattern]) => pattern.test(label))?.[0];
  if (section && (!rest || section === "rules")) return { section, rest };
  const opensList = isLabel && (text.endsWith(":") || label.split(" ").length <= 3);
  const datesDone =
    kind === "text" && /^(?:done|finished|completed) (?:in |on |last |this )?\w+(?: 20\d\d)?$/i.test(label);
  if (kind !== "heading" && !opensList && (!datesDone || rest)) return undefined;
  const status = doubtStatus(text.replace(/^[^\p{L}\d❌]+/u, ""))?.about;
  if (done || status === "done" || status === "status") return { section: "done", rest: "" };
  return status || struck ? { section: "later", rest: "" } : undefined;
}

/** What the lines under a heading take from it, unless they say otherwise. */
export type Lent = Partial<Wish>;

const LENT_KEYS = [
  "priority",
  "window",
  "nights",
  "minAltitudeDeg",
  "maxAltitudeDeg",
  "moon",
  "nightlyCapSeconds",
  "by",
  "finishFirst",
  "filler",
  "coolerCelsius",
] as const;

/** These only sort the list, so that `Galaxies LRGB 120s` says what `LRGB 120s` does. */
const KIND_OF_TARGET = /^(?:galaxies|nebula[es]|clusters|narrowband|broadband)(?: targets)?\b/i;

/**
 * Undefined for a heading that instructs nothing. A title's date says when the list was written, so it limits nothing,
 * unless the title is a weekday and no more.
 */
export function lentBy(
  text: string,
  isTitle: boolean,
  language: Language,
): { lent: Lent; isWhole: boolean } | undefined {
  const tokens = readDetails(
    text
      .replace(KIND_OF_TARGET, "")
      .replace(/\b(?:objects|nights?)\W*$/i, (word, at: number) =>
        /all\s$|a\s$|the\s$|per\s$/i.test(text.slice(0, at)) ? word : "",
      ),
    language,
  );
  const isWeekday = WEEKDAYS.some((day) => text.toLowerCase().replace(/ night$/, "") === day.toLowerCase());
  const { wish, hasProse } = understand({
    targets: [],
    tokens: isTitle && !isWeekday ? tokens.filter(({ kind }) => kind !== "nights") : tokens,
  });
  if (wish.skip) {
    // "After dinner" sorts the list, where "After the new moon" limits it.
    const isVague = /^(?:after|before) \D*$/i.test(text) && !doubtWords(text.replace(/^\S+ /, ""));
    const setsFrames = tokens.some(({ kind }) => kind === "exposure" || kind === "camera");
    if (isTitle || isVague || !(setsFrames || wish.skipCause === "time" || wish.skipCause === "limit"))
      return undefined;
    const examples = setsFrames ? '"## SHO 600s"' : '"## After midnight" or "## Friday"';
    const skip = `Its heading ${quote(text, 80)} is not understood. Reword it, like ${examples}.`;
    return { lent: { skip, skipCause: wish.skipCause }, isWhole: false };
  }
  const lent: Lent = Object.fromEntries(
    LENT_KEYS.flatMap((key) => (wish[key] === undefined ? [] : [[key, wish[key]]])),
  );
  // Among other words, a lone colour or letter names no filter.
  const [first, ...others] = wish.goals;
  const filter = first?.exposure.filter ?? "";
  const isWord = hasProse && others.length === 0 && (COLOUR.test(filter) || filter.length === 1);
  if (first && !(isWord && !first.want && !first.exposure.seconds)) lent.goals = wish.goals;
  return Object.keys(lent).length > 0 && !(isTitle && hasProse) ? { lent, isWhole: !hasProse } : undefined;
}

/** Under `## SHO 600s`, the line `10h` gets the filters and the length, and `Ha 3h` only the length. */
function filledIn({ exposure, want }: WishedGoal, lent: WishedGoal[]): WishedGoal[] {
  const typed = exposure.filter?.toLowerCase();
  const served = lent.filter(({ exposure: { filter } }) => !typed || (filter?.toLowerCase() ?? typed) === typed);
  if (served.length === 0) return [{ exposure, want }];
  const share = want && "totalSeconds" in want ? { totalSeconds: want.totalSeconds / served.length } : want;
  return served.map((goal) => ({
    exposure: { ...goal.exposure, ...omitBy(exposure, isUndefined) },
    want: share ?? goal.want,
  }));
}

export function borrow(wish: Wish, { goals, ...single }: Lent): void {
  for (const [key, value] of Object.entries(single)) {
    if (wish[key as keyof Wish] === undefined) Object.assign(wish, { [key]: value });
  }
  if (goals && !wish.planPath)
    wish.goals = wish.goals.length > 0 ? wish.goals.flatMap((own) => filledIn(own, goals)) : goals;
  if (wish.filler && !wish.planPath) wish.endless = wish.goals.some(({ want }) => want) ? undefined : true;
}
