// What a heading, or a label such as "Friday:", says about the lines under it.
import { quote } from "../base/quote.ts";
import { doubtStatus, doubtWords } from "./doubts.ts";
import { type Language, readDetails, understand } from "./line.ts";
import type { MarkdownLine } from "./markdown.ts";
import type { Wish } from "./types.ts";

export type Section = "targets" | "rules" | "filters" | "rig" | "notes" | "done" | "later";

const SECTIONS: [Section, RegExp][] = [
  ["rules", /^(?:rules?|settings|constraints|limits)$/i],
  ["filters", /^(?:my )?filters?$/i],
  ["rig", /^(?:my )?rig$/i],
  ["notes", /^(?:notes?|remarks|comments|reminders?|log|to ?do)$/i],
  [
    "done",
    /^(?:already )?(?:done|finished|completed?|archived?|imaged|shot|captured|taken)(?: targets| already| (?:in )?20\d\d)?$/i,
  ],
  [
    "later",
    /^(?:(?:for |maybe )?later|some ?day|ideas|backlog|on hold|paused|not tonight|tomorrow|next (?:week|month|year|season))$/i,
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
export function sectionOf({ text, kind, done, struck }: MarkdownLine): { section: Section; rest: string } | undefined {
  const [, typed = "", after = ""] = /^([^:]*):?(.*)$/.exec(text) ?? [];
  const label = typed.replace(/^[^\p{L}\d]+/u, "").replace(/(?<=[\p{L}\d])[^\p{L}\d]+$/u, "");
  const rest = after.trim();
  const section = SECTIONS.find(([, pattern]) => pattern.test(label))?.[0];
  if (section && (!rest || section === "rules")) return { section, rest };
  if (kind !== "heading" && !(kind === "text" && text.endsWith(":"))) return undefined;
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

/**
 * Undefined for a heading that instructs nothing. A title's date says when the list was written, so it limits nothing.
 */
export function lentBy(
  text: string,
  isTitle: boolean,
  language: Language,
): { lent: Lent; isWhole: boolean } | undefined {
  const tokens = readDetails(
    text.replace(/\b(?:objects|nights?)\W*$/i, (word, at: number) =>
      /all\s$|a\s$|the\s$|per\s$/i.test(text.slice(0, at)) ? word : "",
    ),
    language,
  );
  const { wish, hasProse } = understand({
    targets: [],
    tokens: isTitle ? tokens.filter(({ kind }) => kind !== "nights") : tokens,
  });
  if (wish.skip) {
    // "After dinner" sorts the list, where "After the new moon" limits it.
    const isVague = /^(?:after|before) \D*$/i.test(text) && !doubtWords(text.replace(/^\S+ /, ""));
    if (isTitle || isVague || (wish.skipCause !== "time" && wish.skipCause !== "limit")) return undefined;
    const skip = `Its heading ${quote(text, 80)} is not understood. Reword it, like "## After midnight" or "## Friday".`;
    return { lent: { skip, skipCause: wish.skipCause }, isWhole: false };
  }
  const lent: Lent = Object.fromEntries(
    LENT_KEYS.flatMap((key) => (wish[key] === undefined ? [] : [[key, wish[key]]])),
  );
  if (wish.goals.length > 0 && !hasProse) lent.goals = wish.goals;
  return Object.keys(lent).length > 0 && !(isTitle && hasProse) ? { lent, isWhole: !hasProse } : undefined;
}

export function borrow(wish: Wish, { goals, ...single }: Lent): void {
  for (const [key, value] of Object.entries(single)) {
    if (wish[key as keyof Wish] === undefined) Object.assign(wish, { [key]: value });
  }
  const own = wish.goals;
  const isOpen = own.every(({ exposure, want }) => !exposure.filter && !exposure.seconds && !want);
  if (goals && isOpen && !wish.planPath) {
    const { filter: _filter, seconds: _seconds, ...camera } = own[0]?.exposure ?? {};
    wish.goals = goals.map((goal) => ({ ...goal, exposure: { ...goal.exposure, ...camera } }));
  }
  if (wish.filler && !wish.planPath) wish.endless = wish.goals.some(({ want }) => want) ? undefined : true;
}
