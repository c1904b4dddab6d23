// One pass from left to right. At each place the longest phrase wins; failing any, one word or mark is taken.
// No phrase matches more than a few words, so the time is linear in the length of the line.
import { DATE_PHRASES } from "./phrases/dates.ts";
import { filterPhrases, FRAME_PHRASES } from "./phrases/frames.ts";
import { POSITION_PHRASES } from "./phrases/position.ts";
import { SETTING_PHRASES } from "./phrases/settings.ts";
import { TIME_PHRASES } from "./phrases/time.ts";
import { Doubt, type Meaning, NUMBER, phrase, type Phrase, type Surroundings, type Token } from "./tokens.ts";

export interface Vocabulary {
  phrases: Phrase[];
}

const GLUE_WORDS =
  "at least|and|or|but|of|at|in|on|with|for|from|the|then|plus|only|just|please|tonight|about|around|roughly|approx\\.?|" +
  "use|using|through|via|filters?|stars|targets?|goal|want|(?:(?:epoch|equinox) j?|j)2000(?:\\.0)?|icrs|" +
  "optolong|antlia|baader|chroma|astronomik|astrodon|idas";
const ANGLE = `${NUMBER} ?(?:'|°|arcmin(?:utes)?|deg(?:rees)?)`;
const FACTS = [
  String.raw`(?:https?://|www\.)\S+`,
  `(?:mag(?:nitude)?\\.?|bortle|sqm|page|rating|version|v|no\\.|#|f/) ?[:=]? ?[+-]?${NUMBER}`,
  `size ?:? ?(?:${NUMBER}'? ?x ?)?${ANGLE}|(?:${NUMBER} ?x ?|${ANGLE} ?x ?)?${ANGLE} (?:across|wide|long|in size)`,
  `(?:${NUMBER}'? ?x ?)?${NUMBER} ?(?:'|arcmin)(?! ?(?:\\d|[nsew]\\b|north|south|east|west|off))`,
  `${NUMBER} ?(?:mm|[km]?ly|mag)`,
];

const PHRASES = [
  ...POSITION_PHRASES,
  ...SETTING_PHRASES,
  ...TIME_PHRASES,
  ...DATE_PHRASES,
  ...FRAME_PHRASES,
  phrase(FACTS.join("|"), () => ({ kind: "fact" })),
  phrase(GLUE_WORDS, () => ({ kind: "glue" }), String.raw`(?![\p{L}\d']|-\p{L})`),
];

/** `filterNames` lets filters with unusual names be told from prose. */
export const vocabularyFor = (filterNames: readonly string[]): Vocabulary => ({
  phrases: [...filterPhrases(filterNames), ...PHRASES],
});

const QUOTE = /(?<!\d)"([^"]*)(?:"|$)|(?<![\p{L}\d])'(\S(?:[^']|'(?=\p{L}))*)'(?![\p{L}\d])/uy;
const BREAK = /\s{2,}|[,;|()[\]{}!?]|(?<=\s|^)-+>?(?=\s|$)|\.+(?!\d)/y;
const WORD = /(?:[+-]?\.?\d|\p{L})(?:[\p{L}\p{M}\p{N}_'°%]|[-/](?=[\p{L}\d])|[.,:](?=\d))*|[<>≤≥❌✗✘❎🚫⛔🛑⏸💤🗑]/uy;
const MARK = /[^]/uy;

function matchAt(pattern: RegExp, text: string, start: number): RegExpExecArray | null {
  pattern.lastIndex = start;
  return pattern.exec(text);
}

function longestPhrase(text: string, start: number, { phrases }: Vocabulary, around: Surroundings): Token | undefined {
  const matches = [];
  for (const { pattern, read } of phrases) {
    const match = matchAt(pattern, text, start);
    if (match) matches.push({ match, read });
  }
  for (const { match, read } of matches.sort((a, b) => b.match[0].length - a.match[0].length)) {
    let meaning: Meaning | undefined;
    try {
      meaning = read(match, around);
    } catch (error) {
      if (!(error instanceof Doubt)) throw error;
      meaning = { kind: "fault", cause: error.about, reason: error.message };
    }
    if (meaning) return { ...meaning, text: match[0].trimEnd(), start };
  }
  return undefined;
}

function tokenAt(text: string, start: number, vocabulary: Vocabulary, around: Surroundings): Token {
  const gap = matchAt(BREAK, text, start);
  if (gap) return { kind: "break", text: gap[0], start };
  const quoted = matchAt(QUOTE, text, start);
  if (quoted) {
    const inner = tokenise((quoted[1] ?? quoted[2] ?? "").replaceAll('"', " "), vocabulary, around.firstRead);
    return { kind: "quote", inner, text: quoted[0], start };
  }
  const known = longestPhrase(text, start, vocabulary, around);
  if (known) return known;
  const word = matchAt(WORD, text, start)?.[0];
  if (word) return { kind: /^[+-]?\.?\d/.test(word) ? "number" : "word", text: word, start };
  return { kind: "glue", text: matchAt(MARK, text, start)?.[0] ?? "", start };
}

/** `text` must have been through `plainText`. */
export function tokenise(text: string, vocabulary: Vocabulary, firstRead: Surroundings["firstRead"]): Token[] {
  const tokens: Token[] = [];
  let previous: Token | undefined;
  for (let at = 0; at < text.length;) {
    if (text[at] === " " && text[at + 1] !== " ") at++;
    if (at === text.length) break;
    const token = tokenAt(text, at, vocabulary, { previous, firstRead });
    tokens.push(token);
    if (token.kind !== "glue") previous = token.kind === "break" ? undefined : token;
    at += token.text.length;
  }
  return tokens;
}
