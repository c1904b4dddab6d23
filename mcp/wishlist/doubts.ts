// Whether words that were not understood could have been meant to change what is shot.
import { distance } from "fastest-levenshtein";
import { quote } from "../base/quote.ts";
import { MONTHS, WEEKDAYS } from "./nights.ts";
import { caseless, Doubt } from "./tokens.ts";
import type { SkipCause } from "./types.ts";

/** Any of these, as whole words. */
export const anyOf = (...sources: string[]): RegExp =>
  caseless(String.raw`(?<![\p{L}\d'])(?:${sources.join("|")})(?![\p{L}\d])`);

const END = String.raw`(?=\W*$)`;
const IT = "(?: it| this(?: one)?| these)?";
const MONTH = [...MONTHS.filter((name) => name !== "May"), "jan|feb|apr|jun|jul|aug|sept?|oct|nov"].join("|");

export const PAST_TIME = anyOf(
  `(?:last|previous) (?:night|time|week|weekend|month|year|season|session|spring|summer|autumn|fall|winter|attempt|${MONTH}|${WEEKDAYS.join("|")})(?:'s)?`,
  "so far|already|ago|previously|yesterday|back in \\S+",
);
export const PAST_VERB = anyOf(
  "was|were|wasn't|weren't|got|had|did|didn't|took|tried|shot|looked|used|imaged|captured|came out|went|turned out",
  "saw|seen|worked|failed|managed|collected|started|ruined|gave|lost|needed",
);
/** It turns a remark about the past back into a request. */
export const WISHFUL = anyOf(
  "needs?|wants?|now|tonight|this time|more|instead|try|should|must|add|another|redo|so(?! far)",
);
export const NEGATION = /(?<![\p{L}-])(?:not|never|no|except|avoid\w*|unless|outside|without|dont)(?![\p{L}-])|n't\b/iu;
/** "A tree blocks it after 2am" gives the hours that are not wanted. */
export const OBSTACLE = anyOf(
  "block\\w*|behind|hid\\w+|obstruct\\w*|hits?|collid\\w+|trees?|house|roof|cloud\\w*|fog\\w*|rain\\w*|sets|gone|too|bad|poor|useless|stop|skip|moon",
);
/** "Best in December" tells about the object, and asks for nothing. */
export const DESCRIBES = anyOf(
  "best|highest|visible|good|great|nice|lovely|rises|transits|culminates|peaks|would|could|might|discovered",
);

/** Filters that are also ordinary words. */
export const COLOUR = /^(?:red|green|blue|clear|hydrogen|oxygen|sul(?:ph|f)ur|luminosity)$/i;

const DONE = "done|finished|completed?|archived|processed";
const STILL_WANTED = anyOf(
  `(?:not|never|almost|nearly|half|halfway|partly|partially|mostly|\\w+n't|to|be|get(?: it| this)?|\\d+ ?%)(?: yet| quite)?[ -](?:${DONE})`,
  `(?:flats|darks|bias|calibration|framing)(?: are| is)? (?:${DONE})|complete (?!20\\d\\d)\\p{L}+`,
);
const IS_DONE = anyOf(DONE, `^(?:wrapped up|in the (?:bag|can)|got (?:it|enough)|bagged|nailed it)${END}`);
const PLAINLY_DONE = new RegExp(
  `^(?:all |already |status:? |it's |it is |is )?(?:${DONE})(?![\\p{L}]| (?:the|my) )|^(?:already (?:imaged|shot|captured|taken)|imaged|captured|stacked|published)\\W*$`,
  "iu",
);
const ON_HOLD = anyOf(
  "not (?:tonight|today|now|yet(?! \\p{L})|this|any ?more|wanted|needed)|no longer|on[ -]hold|paused?|postponed?|disabled|inactive",
  "tomorrow|next (?:week|month|year|season|time)|cancell?ed|cancel|abandoned|dropped|scrapped|shelved|suspended|deferred",
  "skipped|ignored|excluded|removed|g[ai]ve up|on ice|back ?burner|waiting|(?<!can't |cannot |the )wait|hold off",
  `^(?:(?:maybe|for|save for|leave for|do) )?(?:later|some ?day)${END}|^(?:no|nope|off|hold|parked|stop|stopped|x|not)${END}`,
  `^(?:nah|rejected|deleted|retired|closed|obsolete|draft|tbd|no more|enough(?: data)?|not for now|out of season)${END}`,
  `^(?:no need|not interested|leave${IT} (?:out|for now))${END}`,
  `(?:skip|ignore|drop|remove|exclude|forget|shelve)${IT}(?: tonight| for now| for tonight)?(?:${END}|(?= (?:if|when|until|unless|because)))`,
  `(?:don't|dont|do not|never) (?:shoot|image|run|start|use|bother|schedule|do)${IT}(?: tonight| yet| again)?${END}`,
);
const STOP_SIGN = /[❌✗✘❎🚫⛔🛑⏸💤🗑]/u;

/** Whether the words say that their target is not wanted now. */
export function doubtStatus(words: string): Doubt | undefined {
  if (STOP_SIGN.test(words) || ON_HOLD.test(words)) {
    const isPlain = /^on[ -]hold$/i.test(words);
    return new Doubt("on hold", isPlain ? "It is on hold." : `It seems to be on hold: ${quote(words, 80)}.`);
  }
  if (STILL_WANTED.test(words)) return undefined;
  if (PLAINLY_DONE.test(words)) return new Doubt("done", "Marked as done.");
  return IS_DONE.test(words) ? notUnderstood("status", words) : undefined;
}

const HOW_TO_WRITE: Partial<Record<SkipCause, string>> = {
  frames: "Write frames like Ha 300s x 20 or SHO 6h",
  position: "Write J2000 coordinates like RA 5h35m17s Dec -5d23m28s, an angle like PA 90, and panes like 2x2 mosaic",
  limit: "Write limits like above 40°, below 75°, moon 60°, no moon, at most 3h a night, prio 1 or -10°C",
  time: "Write times like 22:00-01:00, after midnight, on Saturday, from December or fresh since 2026-10-01",
  status: "Write (done) or (on hold) to stop it, or have Ha 3h for what you already have",
  name: "Put each target on a line of its own, or write a pair like M81 & M82",
};

export const notUnderstood = (about: SkipCause, words: string): Doubt =>
  new Doubt(
    about,
    `${quote(words, 80)} is not understood. ${HOW_TO_WRITE[about]}, and put remarks in quotation marks.`,
  );

const COORDINATES =
  /\b(?:ra|dec)\b\s*[:=(/]?\s*(?:[+-]?\d|dec)|\d\s*[d°]\s*\d+\s*['m]|\d:\d\d:\d\d|\d\.\d+[\s,]+[+-]?\d+\.\d/i;
const OTHER_EPOCH = anyOf(
  "j ?now|b ?1950|j20(?!00)\\d\\d(?:\\.\\d)?|(?:of|on) date|apparent|epoch|equinox|eod|topocentric|fk4|^current$|galactic coord\\w*",
);
const COMPASS = "(?:north|south|east|west){1,2}(?:ern)?";

const LOOKS_LIKE: [SkipCause, RegExp][] = [
  [
    "position",
    anyOf(
      `cent(?:er|re)(?:e?d)? (?:on|at|between)|\\d+\\S* (?:\\S+ )?(?:${COMPASS}|[nsew])|${COMPASS} (?:half|part|side|end|edge|panel?|arm)`,
      `^(?:the )?(?:[ns][ew]|left|right|top|bottom|upper|lower) (?:half|part|side|end|edge|corner)`,
      `nudged?|off[ -]cent(?:er|re)|(?:slightly|further|a (?:bit|little|touch))(?: more)?(?: to the)? (?:${COMPASS}|left|right)`,
      "rotat(?:e|ed|ion|or)|pa|position angle|portrait|landscape|mosaic|\\S+[ -](?:panels?|panes?|tiles?)|overlap|shift(?:ed)?",
    ),
  ],
  [
    "time",
    anyOf(
      `midnight|dusk|dawn|sunset|sunrise|twilight|o'clock|\\d+ ?[ap]m|\\d\\d?:\\d\\d|utc|gmt|[ecmp][sd]t|ces?t|bst|ae[sd]t|moonrise|moonset`,
      `${MONTH}|(?:in|from|until|by|of) (?:may|mar|dec)|(?:${WEEKDAYS.join("|")})s?|weekends?|fresh(?! \\p{L})|fresh (?:start|since)|afresh|start (?:over|again)|from scratch`,
      "^restart$|(?:ignore|discard|forget)(?: the| my| all)? (?:old|earlier|previous)|(?:by|until|till)(?: the)? end of",
      "(?:one|two|three|a single) nights? only|(?:only|just)(?: for)? (?:one|two|three|a single) nights?",
      "(?:from|until|till|in|for|next|after|before|by)(?: the)? (?:spring|summer|autumn|fall|winter|christmas|xmas|easter|new year|morning|evening)",
      `(?:early|late)(?: in the)? (?:evening|night|morning)|^(?:only )?(?:early|late|evenings?|mornings?)(?: only)?${END}|first thing`,
      "^(?:only )?this (?:week|month|spring|summer|autumn|fall|winter)|^in \\S+ (?:days|weeks?|months?)|^\\d\\d?[/.]\\d\\d?$",
      "^(?:only )?(?:once|when|as soon as) .*\\b(?:sets|has set|clears)",
      "(?:start|middle|end|rest|half|part) of the night|to (?:the )?transit|^(?:but )?(?:not )?(?:until|till|after|before)|\\d+[/.-]\\d+[/.-]\\d+|on \\d+[/.]\\d+",
      `(?:after|before|until|till|by|from|at|between) \\d+|the \\d+(?:st|nd|rd|th)${END}|deadline`,
    ),
  ],
  [
    "limit",
    anyOf(
      "alt|altitude|elevation|airmass|zenith|meridian|flip|at most|no more than|max|maximum|minimum|limit|cooler|finish",
      "(?:above|below|over|under|than) (?:the horizon|\\d+)|(?:a|per|each|every|all|whole)(?: \\S+)? night(?! sky)|nightly|/night",
      `(?:only|when|while|once|if)(?: it is| it's)? in the ${COMPASS}|${COMPASS}(?: sky)? only|(?:rising|setting) only`,
      "(?:when|while|if)(?: it is| it's)? (?:high|highest|low)|dither\\w*|unguided|uncooled|no (?:guiding|cooling|autofocus)|(?:at|near|around) transit|hfr|id ?=\\S*|astrobin \\d+",
    ),
  ],
  ["limit", /[<>≤≥]\s*\d|\d\s*(?:°|%|deg)/i],
  [
    "frames",
    anyOf(
      "x ?-?\\d\\S*|^x|\\d+ ?x|\\d\\S* (?:more )?(?:nights?|hours?|hrs?|subs|frames)|gain|offset|bin|binn\\w+|iso ?\\d+|ratio",
      "(?:hcg|lcg|read ?out) mode",
      // A filter that has run into its amount: `Ha300s`.
      "(?:l?rgb|sho|hoo|ha|oiii|sii|lum|[lrgbhos])[-_]?(?:x\\d+|[\\d.]+(?:h|hrs?|s|min)(?:x\\d+)?)",
      "^(?:same(?: as| settings)|ditto|as above)|^(?:of |in )?(?:nii|n2|h-?beta|hb|n?ir|[o0]lll|0iii|sll)$",
    ),
  ],
];
const MOON = anyOf("moon|moonlight|moonlit|lunar|dark (?:nights?|sky|skies) only");
const TOLERATES = anyOf("ok|okay|fine|good|great|even|despite|regardless|size|sized|wider?|bigger|larger|tolerates");
const PRIORITY = anyOf("prio|priority");
export const CALIBRATION = anyOf("flats?|darks?|bias|biases|dark-?flats?");
/** These ask for frames only on a line that gives no amount of its own. */
export const VAGUE_FRAMES = anyOf(
  "hours?|hrs|minutes|mins|seconds|subs|exposures?|nights|(?:narrow|broad)band only|(?:only|in|use) (?:narrow|broad)band|^(?:narrow|broad)band$|bi-?colou?r",
);

const OFTEN_MISTYPED: [SkipCause, string[]][] = [
  ["time", [...MONTHS.filter((name) => name.length > 5), ...WEEKDAYS, "midnight", "moonset", "moonrise"]],
  ["position", ["mosaic"]],
  ["limit", ["filler", "finish", "meridian", "priority", "altitude"]],
  ["frames", ["luminance"]],
  ["status", ["cancelled", "canceled", "finished", "completed", "postponed"]],
];

/** One letter is wrong, lacking or extra, or two have changed places. */
function isSlipOf(typed: string, word: string): boolean {
  if (typed === word || typed[0] !== word[0] || /^(?:filled|finnish)$/.test(typed) || typed === `${word}s`)
    return false;
  const edits = distance(typed, word);
  return edits === 1 || (edits === 2 && [...typed].sort().join("") === [...word].sort().join(""));
}

/** Whether a few words hold a misspelt instruction: `from Decmber`. In a sentence it is more likely another word. */
export function doubtSpelling(words: string): Doubt | undefined {
  const typed = words.toLowerCase().match(/\p{L}+/gu) ?? [];
  if (typed.length > 2) return undefined;
  const isMeant = (word: string): boolean => typed.some((each) => isSlipOf(each, word.toLowerCase()));
  const about = OFTEN_MISTYPED.find(([, known]) => known.some(isMeant))?.[0];
  return about && notUnderstood(about, words);
}

/** Whether the words look like a position, a time, a limit or frames. */
export function doubtWords(words: string): Doubt | undefined {
  if (OTHER_EPOCH.test(words)) return new Doubt("position", "Give its coordinates in J2000.");
  if (COORDINATES.test(words)) {
    return new Doubt(
      "position",
      "Its coordinates are not understood. Write both in J2000, like RA 5h35m17s Dec -5d23m28s.",
    );
  }
  const date = /(?<!\d)(?:0?[1-9]|1[0-2])\/(?:0?[1-9]|1[0-2])\/20\d\d/.exec(words)?.[0];
  if (date) return new Doubt("time", `In ${quote(date)} either number could be the month. Write it like 2027-02-28.`);
  const isLimit = (MOON.test(words) && !TOLERATES.test(words)) || (PRIORITY.test(words) && !NEGATION.test(words));
  const about = LOOKS_LIKE.find(([, pattern]) => pattern.test(words))?.[0] ?? (isLimit ? "limit" : undefined);
  return about && notUnderstood(about, words);
}

const PLACE = anyOf(`^(?:the )?${COMPASS}(?:${END}| of)|^near|^next to|^between|^around`);

/** Whether words beside a name move the field away from it: `M31 north`, `near M31`. */
export const doubtPlace = (words: string): Doubt | undefined =>
  PLACE.test(words) ? notUnderstood("position", words) : undefined;
