import { UserError } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import { GAP, type Scanner } from "./scanner.ts";
import type { TimeLimit, TimeWindow, WishTime } from "./types.ts";

const EVENTS: [pattern: string, moment: WishTime][] = [
  ["midnight", { minutesOfDay: 0, utc: false }],
  ["dusk|dark|nightfall|sunset", "dusk"],
  ["dawn|morning|sunrise", "dawn"],
  ["(?:its |the )?(?:transits?|culmination|meridian flip|meridian|flip)", "transit"],
];

const AM_PM = String.raw`\s*[ap]\.?m\b\.?`;
const CLOCK = String.raw`\d{1,2}(?:(?:[:h]\d\d|\.\d\d)(?:${AM_PM}|\s?h\b)?|${AM_PM}|h\b|\s*o'clock)`;
const EVENT = EVENTS.map(([pattern]) => pattern).join("|");
const OFFSET = String.raw`(\d+(?:\.\d+)?|half an|an|one|two|three)\s*(hours?|hrs?|h|minutes?|mins?|m)\s+(before|after|past)\s+(${EVENT})`;
const AMOUNT_WORDS: Record<string, number> = { "half an": 0.5, an: 1, one: 1, two: 2, three: 3 };
const MOMENT = `(?:${OFFSET}|${CLOCK}|${EVENT})`;
// A bare number is an hour only where nothing follows that it could count.
const HOUR = String.raw`\d{1,2}(?=\s*(?:$|[${GAP};)"]|[,.](?!\d)|(?:or|and|until|till|but|utc?)\b))`;
const ZONE = String.raw`(?![\w:])(?:\s*(?<zone>utc?|gmt|z|local(?: time)?)\b)?`;
const TO = String.raw`\s*(?:-+>?|\.\.+|→|to|until|till?)\s*`;
const MOON_RISES = "moon ?rise|(?:the )?moon (?:comes up|rises|is up|has risen|gets up)";
const MOON_SETS = "moon ?set|(?:the )?moon (?:sets|goes down|is down|has set|is gone|has gone)";
const BEFORE = "before|until|till?|up to|(?:not|never|no) (?:after|past|later than)|(?:stop|end|finish)(?: at| by)?";
const AFTER =
  "after|from|past|once|(?:not|never|no) (?:before|until|earlier than)|(?:start|starting|begin)(?: at| after)?";

type Groups = Record<string, string | undefined>;

const range = (groups: Groups): TimeLimit => ({
  from: groups.from === undefined ? undefined : readMoment(groups.from, groups.zone, "from"),
  until: groups.until === undefined ? undefined : readMoment(groups.until, groups.zone, "until"),
});

const PHRASES: [pattern: string, read: (groups: Groups) => TimeLimit][] = [
  [
    `(?:${BEFORE}) (?:${MOON_RISES})|(?:${AFTER}|when|while|if) (?:${MOON_SETS})|` +
      "(?:no|without(?: the)?) moon|moonless|moon(?: is)? down",
    () => ({ moon: "down" }),
  ],
  [`(?:${AFTER}|when|while) (?:${MOON_RISES})|(?:${BEFORE}) (?:${MOON_SETS})`, () => ({ moon: "up" })],
  ["(?:first|1st) half(?: of the night)?", () => ({ until: "middle" })],
  ["(?:second|2nd|last) half(?: of the night)?", () => ({ from: "middle" })],
  [String.raw`between\s+(?<from>${MOMENT}|\d{1,2})(?:\s+and\s+|${TO})(?<until>${MOMENT}|${HOUR})${ZONE}`, range],
  [String.raw`from\s+(?<from>${MOMENT}|\d{1,2})${TO}(?<until>${MOMENT}|${HOUR})${ZONE}`, range],
  [String.raw`(?<from>${MOMENT})${TO}(?<until>${MOMENT})${ZONE}`, range],
  [String.raw`(?<from>\d{1,2})-(?<until>\d{1,2}${AM_PM})${ZONE}`, range],
  [String.raw`(?:${AFTER})\s+(?<from>${MOMENT}|${HOUR})${ZONE}(?:\s+on(?:wards?)?\b)?`, range],
  [String.raw`(?:${BEFORE})\s+(?<until>${MOMENT}|${HOUR})${ZONE}`, range],
  [String.raw`(?<from>${MOMENT})${ZONE}\s+onwards?`, range],
];

const MATCHERS = PHRASES.map(([pattern, read]) => ({
  matcher: new RegExp(String.raw`(?<![\w:.])(?:${pattern})(?![a-z])`, "i"),
  read,
}));

function readMoment(text: string, zone: string | undefined, edge: "from" | "until"): WishTime {
  const [, amount, unit = "", side = "", base = ""] = new RegExp(`^${OFFSET}$`, "i").exec(text) ?? [];
  if (amount) {
    const minutes = (AMOUNT_WORDS[amount.toLowerCase()] ?? Number(amount)) * (/^h/i.test(unit) ? 60 : 1);
    return { base: readMoment(base, zone, edge), offsetMinutes: /before/i.test(side) ? -minutes : minutes };
  }
  const event = EVENTS.find(([pattern]) => new RegExp(`^(?:${pattern})$`, "i").test(text));
  if (event) return event[1];
  const [, hourText = "", minuteText = "0"] = /^(\d+)(?:[:h.](\d\d))?/i.exec(text) ?? [];
  const half = /([ap])\.?m/i.exec(text)?.[1]?.toLowerCase();
  const utc = !/^local/i.test(zone ?? "local");
  let hour = Number(hourText);
  if (hour > (half ? 12 : 24) || Number(minuteText) > 59) throw new UserError(`${quote(text)} is not a time of day.`);
  // At night "after 11" is 23:00 and "until 5" is 05:00.
  const isEvening = !utc && !hourText.startsWith("0") && hour >= (edge === "from" ? 6 : 7) && hour <= 12;
  if (half) hour = (hour % 12) + (half === "p" ? 12 : 0);
  else if (isEvening) hour += 12;
  return { minutesOfDay: (hour % 24) * 60 + Number(minuteText), utc };
}

const isRange = (limit: TimeLimit | undefined): boolean =>
  limit !== undefined && !("moon" in limit) && Boolean(limit.from && limit.until);

/** Limits must all hold, except that "or", or a second range, begins an alternative. */
export function takeTimeWindow(scanner: Scanner): TimeWindow | undefined {
  const window: TimeWindow = [];
  let kept = "";
  let rest = scanner.text;
  for (;;) {
    const found = MATCHERS.flatMap(({ matcher, read }) => {
      const match = matcher.exec(rest);
      return match ? [{ match, read }] : [];
    }).sort((a, b) => a.match.index - b.match.index)[0];
    if (!found) break;
    const before = rest.slice(0, found.match.index);
    if (/(?:\b(?:not|never|no|except|avoid|unless|outside)|n't)\b[^,;.¦]*$/i.test(before)) {
      throw new UserError(`It is unclear when ${quote(before.split(GAP).at(-1) + found.match[0])} allows it.`);
    }
    const limit = found.read(found.match.groups ?? {});
    const current = window.at(-1);
    if (!current || /\bor\b/i.test(before) || (isRange(limit) && current.some(isRange))) window.push([limit]);
    else current.push(limit);
    kept += `${before.replace(/^\W*but\s*$/i, "")} ${GAP} `;
    rest = rest.slice(found.match.index + found.match[0].length);
  }
  scanner.text = kept + rest;
  return window.length > 0 ? window : undefined;
}

/** The time that both windows allow. */
export function bothWindows(first: TimeWindow | undefined, second: TimeWindow | undefined): TimeWindow | undefined {
  if (!first || !second) return first ?? second;
  const ranges = [first, second].every((window) => window.every((limits) => limits.some(isRange)));
  const both = ranges ? [...first, ...second] : first.flatMap((a) => second.map((b) => [...a, ...b]));
  if (both.flat().length > 100) throw new UserError("It has too many time windows.");
  return both;
}
