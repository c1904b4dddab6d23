// The pieces that a line is cut into. Every character of a line belongs to exactly one.
import { UserError } from "../base/errors.ts";
import type { Position } from "../model/target.ts";
import type { IsoDate, Nights, SkipCause, TimeLimit, Wish } from "./types.ts";

/** What a line may say once. */
export interface Fields extends Pick<
  Wish,
  | "id"
  | "planPath"
  | "freshSince"
  | "endless"
  | "filler"
  | "priority"
  | "finishFirst"
  | "by"
  | "minAltitudeDeg"
  | "maxAltitudeDeg"
  | "moon"
  | "nightlyCapSeconds"
  | "coolerCelsius"
> {
  at?: Position;
  angleDeg?: number;
  isMosaic?: true;
  grid?: { columns: number; rows: number };
  overlapPercent?: number;
  astrobinId?: number;
}

export type CameraKey = "gain" | "offset" | "binning";

export type Meaning =
  /** Words with no meaning here. A `fact` holds numbers that ask for nothing, such as `mag 8.4`. */
  | { kind: "word" | "number" | "fact" }
  /** `glue` says nothing by itself. A `break` ends a clause. */
  | { kind: "glue" | "break" }
  | { kind: "quote"; inner: Token[] }
  | { kind: "fields"; fields: Fields }
  | { kind: "window"; limit: TimeLimit }
  | { kind: "nights"; nights: Nights }
  /** The letters of a set such as `HOO` stay apart, since a ratio may follow them. */
  | { kind: "filter"; names: string[] }
  /** `minutes` may be the length of one frame or a total. */
  | { kind: "exposure" | "minutes" | "total"; seconds: number }
  | { kind: "count"; frames: number }
  | { kind: "ratio"; weights: number[] }
  | { kind: "each" | "per pane" | "in all" | "have" }
  /** No value leaves it to the camera. */
  | { kind: "camera"; key: CameraKey; value?: number }
  | { kind: "fault"; cause: SkipCause; reason: string };

export type Token = Meaning & {
  text: string;
  /** Where it begins in its line. */
  start: number;
  line?: number;
};

export interface Surroundings {
  /** The token before, if it is in the same clause and is not glue. */
  previous?: Token;
  /** The night on which these words were first read, which decides the year of a date without one. */
  firstRead: (words: string) => IsoDate;
}

export interface Phrase {
  pattern: RegExp;
  /** Undefined if the words do not have this meaning here. */
  read: (match: RegExpExecArray, surroundings: Surroundings) => Meaning | undefined;
}

/** A reason to skip a line. */
export class Doubt extends UserError {
  constructor(
    readonly about: SkipCause,
    reason: string,
  ) {
    super(reason);
  }
}

export const NUMBER = String.raw`(?:\d{1,12}(?:\.\d{1,16}|,\d\d?(?!\d))?|\.\d{1,16})`;
/** A number with no unit. */
export const BARE = /^[+-]?\d+(?:[.,]\d+)?$/;
export const DEGREE_MARK = "(?:°|degrees?|degs?)";
export const WORD_END = String.raw`(?![\p{L}\d]|[.:]\d|'\p{L})`;

export const toNumber = (text = ""): number => Number(text.replace(",", "."));

// V8 takes milliseconds to compile each \p{L} that ignores case, and there are hundreds.
const LETTERS = String.raw`a-z\xc0-\u052f`;

/** A pattern that ignores case, in which `\p{L}` stands for the letters of Latin, Greek and Cyrillic. */
export function caseless(source: string, flags = ""): RegExp {
  const plain = source.replace(/\[(?:\\.|[^\]\\])*\]|\\p\{L\}|\\./g, (part) =>
    part === String.raw`\p{L}` ? `[${LETTERS}]` : part.replaceAll(String.raw`\p{L}`, LETTERS),
  );
  return new RegExp(plain, `i${flags}`);
}

/** A space in `source` stands for any spacing, and " ?" for any or none. Letter case never matters. */
export function phrase(source: string, read: Phrase["read"], end = WORD_END): Phrase {
  const spaced = `(?:${source})${end}`.replaceAll(" ?", String.raw`\s*`).replaceAll(" ", String.raw`\s+`);
  return { pattern: caseless(spaced, "y"), read };
}

export const fields = (values: Fields): Meaning => ({ kind: "fields", fields: values });

export const isSaid = ({ kind }: Token): boolean => kind !== "glue";
export const isProse = ({ kind }: Token): boolean => kind === "word" || kind === "number" || kind === "fact";
export const isAmount = ({ kind }: Token): boolean => ["exposure", "minutes", "total", "count"].includes(kind);
export const isFrames = (token: Token): boolean =>
  isAmount(token) || ["filter", "ratio", "each", "per pane", "in all", "have"].includes(token.kind);

/** The tokens as they were typed. */
export function textOf(tokens: readonly Token[]): string {
  const spaced = tokens.map(({ text, start }, index) => {
    const before = tokens[index - 1];
    return before && before.start + before.text.length !== start ? ` ${text}` : text;
  });
  return spaced.join("").replace(/\s+/g, " ").trim();
}
