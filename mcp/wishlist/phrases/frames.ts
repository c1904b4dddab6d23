// Filters, lengths, counts and the words that share them out.
import { escapeRegExp } from "es-toolkit";
import { quote } from "../../base/quote.ts";
import { Doubt, type Meaning, NUMBER, phrase, type Phrase, toNumber } from "../tokens.ts";
import { durationSeconds, IN_HOURS, IN_MINUTES } from "./duration.ts";

const LETTERS: Record<string, string> = { l: "L", r: "R", g: "G", b: "B", h: "Ha", o: "OIII", s: "SII" };
const JOIN = String.raw`[\s\-]?`;
const SPELLINGS = [
  "luminance|luminosity|lumi|luma|lum|clear|red|green|blue",
  `hydrogen(?:${JOIN}alpha)?|h${JOIN}(?:alpha|alfa|a|α)`,
  `oxygen(?:${JOIN}(?:iii|3(?! ?[hx])))?|o${JOIN}iii|o-?(?:3|111)`,
  `sul(?:ph|f)ur(?:${JOIN}(?:ii|2(?! ?[hx])))?|s${JOIN}ii|s-?(?:2|11)`,
  // Filters for colour cameras, which a rig with no wheel has no profile to name.
  `l${JOIN}(?:extreme|enhance|ultimate|pro|quad|para)|uv[\\s/\\-]?ir(?:${JOIN}cut)?|ir${JOIN}cut|alp-?t|nbz|cls|uhc`,
  `(?:duo|dual|tri|quad)${JOIN}band`,
  "[lrgbhos]",
].join("|");
const SETS =
  "(?:ha?)?l?rgb(?:ha?)?|(?:l|ha)-l?rgb|lha?rgb|l?(?:sho|hso|hoo|ohs|hos|soh|osh)(?:l?rgb)?|l?rgb(?:sho|hoo)|haoiii|hao3";
const BANDWIDTH = String.raw`(?:[\s_\-]?\(?\d+(?:[.,]\d+)?\s?nm\)?)?`;
const FILTER_END = String.raw`(?![\p{L}\d']|-\p{L})`;

const named = (name: string): Meaning => ({ kind: "filter", names: [name] });

/** The rig's own names come first, so that a filter called `HaO3` is not taken for a set of two. */
export function filterPhrases(filterNames: readonly string[]): Phrase[] {
  const own = filterNames
    .map((name) => name.trim())
    .filter((name) => /\p{L}/u.test(name))
    .sort((a, b) => b.length - a.length)
    .map((name) => escapeRegExp(name).replace(/[\s_-]+/g, String.raw`[\s_\-]?`));
  const lettersOf = (set: string): string[] =>
    (set.toLowerCase().match(/ha|oiii|o3|./g) ?? []).flatMap((letter) => LETTERS[letter.charAt(0)] ?? []);
  return [
    ...(own.length > 0 ? [phrase(`(?:${own.join("|")})${BANDWIDTH}`, ([name]) => named(name), FILTER_END)] : []),
    phrase(`(${SETS})${BANDWIDTH}`, ([, set = ""]) => ({ kind: "filter", names: lettersOf(set) }), FILTER_END),
    phrase(`(?:${SPELLINGS})${BANDWIDTH}`, ([name]) => named(name), FILTER_END),
    phrase('filter ?= ?(?:"([^"]{1,100})"|([^\\s,;"]{1,100}))', ([, quoted, bare = ""]) => named(quoted ?? bare), ""),
  ];
}

const SECONDS = '(?:seconds?|secs?|s|")';
const SUBS = "(?:frames?|subs?|lights?|exposures?|shots?)";
// "300sx20" has no space in it.
const UNIT_END = String.raw`(?![a-wyz\d]|x\p{L}|[.:]\d)`;

function readRatio(text: string): Meaning | undefined {
  const isClock = /^(?:[01]?\d|2[0-4]):[0-5]\d$|:0\d/.test(text);
  const weights = text.split(":").map((part) => toNumber(part.replace(/[^\d.]/g, "")));
  return isClock ? undefined : { kind: "ratio", weights };
}

export const FRAME_PHRASES: Phrase[] = [
  phrase(
    `(${NUMBER}) ?${SECONDS}(?: ${SUBS})?`,
    ([, seconds]) => ({ kind: "exposure", seconds: toNumber(seconds) }),
    UNIT_END,
  ),
  phrase(`(${NUMBER}) ?ms`, ([, ms]) => ({ kind: "exposure", seconds: toNumber(ms) / 1000 }), UNIT_END),
  phrase(`(${IN_MINUTES}) ${SUBS}`, ([, time]) => ({ kind: "exposure", seconds: durationSeconds(time) })),
  phrase(`(${NUMBER})-(sec(?:ond)?|min(?:ute)?) ${SUBS}`, ([, length, unit = ""]) => ({
    kind: "exposure",
    seconds: toNumber(length) * (/^m/i.test(unit) ? 60 : 1),
  })),
  phrase(`exp(?:osure)?(?: time)? ?[:=] ?(${NUMBER})(?: ?${SECONDS}|(?= ?(?:$|[,;|]|\\s\\s)))`, ([, seconds]) => ({
    kind: "exposure",
    seconds: toNumber(seconds),
  })),
  phrase(`(?:count|${SUBS}) ?[:=] ?(\\d+)(?= ?(?:$|[;|]|,\\s|\\s\\s))`, ([, count]) => ({
    kind: "count",
    frames: Number(count),
  })),
  phrase(IN_MINUTES, ([time]) => ({ kind: "minutes", seconds: durationSeconds(time) }), UNIT_END),
  phrase(IN_HOURS, ([time]) => ({ kind: "total", seconds: durationSeconds(time) }), UNIT_END),
  phrase(`[x*] ?(\\d+)(?: ${SUBS})?(?!,\\d)`, ([, count]) => ({ kind: "count", frames: Number(count) })),
  phrase(
    `(\\d+) ?(?:[x*]|${SUBS})`,
    ([, count]) => ({ kind: "count", frames: Number(count) }),
    String.raw`(?!\p{L}|\syears?\b)`,
  ),
  phrase(
    `(\\d+) ?@(?= ?${NUMBER} ?${SECONDS}${UNIT_END})`,
    ([, count]) => ({ kind: "count", frames: Number(count) }),
    "",
  ),
  phrase(
    `${NUMBER} ?[x*] ?\\d+`,
    ([text]) => {
      throw new Doubt(
        "frames",
        `${quote(text)} does not say which number is the exposure. Write it like 120s x 40, or 2x2 mosaic.`,
      );
    },
    `(?![\\d.]|,\\d| ?(?:${SECONDS}|m|ms|mins?|minutes?)(?!\\p{L}))`,
  ),
  phrase(String.raw`(?:ratio ?:? ?)?(\d{1,3}(?:\.\d\d?)?(?::\d{1,3}(?:\.\d\d?)?){1,9})(?: ratio)?`, ([, text = ""]) =>
    readRatio(text),
  ),
  phrase("(?:per|each|a|/) ?(?:pane|panel|tile)", () => ({ kind: "per pane" })),
  phrase("each|ea|a ?piece|respectively|(?:per|each|every|/) ?(?:filter|channel|colou?r|band)", () => ({
    kind: "each",
  })),
  phrase("(?:in )?total|in all|altogether|overall|(?:total )?integration(?: time)?", () => ({ kind: "in all" })),
  phrase("(?:(?:i|we) )?(?:already )?have(?: got| already)?", () => ({ kind: "have" })),
  phrase("frames|subs|lights|exposures?", (_, { previous }) =>
    previous && previous.kind !== "word" ? { kind: "glue" } : undefined,
  ),
];
