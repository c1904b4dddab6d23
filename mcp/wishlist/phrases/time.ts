// Times of night.
import { quote } from "../../base/quote.ts";
import { Doubt, type Meaning, phrase, type Phrase, type Token } from "../tokens.ts";
import type { TimeLimit, WishTime } from "../types.ts";
import { DURATION, durationSeconds } from "./duration.ts";

const MERIDIAN = "(?:its |the )?(?:transits?|culmination|meridian flip|meridian|flip)";
const EVENTS: [source: string, moment: WishTime][] = [
  ["midnight", { minutesOfDay: 0, utc: false }],
  ["dusk|dark|nightfall|sunset", "dusk"],
  ["dawn|morning|sunrise", "dawn"],
  ["the middle of the night", "middle"],
  [MERIDIAN, "transit"],
];

const AM_PM = String.raw`\s*[ap]\.?m\b\.?`;
const CLOCK = String.raw`\d{1,2}(?:(?:[:h]\d\d|\.\d\d)(?:${AM_PM}|\s?h\b)?|${AM_PM}|h\b|\s*o'clock)`;
const EVENT = EVENTS.map(([source]) => source).join("|");
const OFFSET = `(${DURATION}) (before|after|past) (${EVENT}|${CLOCK})`;
const MOMENT = `(?:${OFFSET}|${CLOCK}|${EVENT})`;
// A bare number is an hour only where nothing follows that it could count.
const NEXT = String.raw`or|and|until|till|but|utc?|prio\w*|p\d|gain|offset|bin|above|below|pa|ra|plan|on|high|low|top|min[\s_]alt\w*|rotation|position|l?rgb|sho|hoo|ha|oiii|sii|[lrgb]`;
const HOUR = String.raw`\d{1,2}(?=\s\s|\s*(?:$|[;()"|]|-\s|[,.](?!\d)|(?:${NEXT})\b))`;
const ZONE_NAME = String.raw`(?:utc?|gmt|z|local(?: time)?)\b`;
const ZONE = String.raw`(?![\w:])(?:\s*(?<zone>${ZONE_NAME}))?`;
const TO = String.raw`(?:\s(?<fromZone>${ZONE_NAME}))?\s*(?:-+>?|\.\.+|→|to|until|till?)\s*`;
const MOON_RISES = "moon ?rise|(?:the )?moon(?: comes up| rises|(?: is|'s) up| has risen| gets up)";
const MOON_SETS =
  "moon ?set|(?:the )?moon(?: sets| goes down|(?: is|'s) (?:down|gone|below the horizon)| has set| has gone)";
const BEFORE = "before|until|till?|up to|(?:not|never|no) (?:after|past|later than)|(?:stop|end|finish)(?: at| by)?";
const AFTER =
  "after|from|past|once|(?:not|never|no) (?:before|until|earlier than)|(?:start|starting|begin)(?: at| after)?";

const whole = (source: string): RegExp => phrase(source, () => undefined, "$").pattern;
const matchWhole = (pattern: RegExp, text: string): string[] | null =>
  Object.assign(pattern, { lastIndex: 0 }).exec(text);
const WHOLE_OFFSET = whole(OFFSET);
const WHOLE_EVENTS = EVENTS.map(([source, moment]) => ({ pattern: whole(source), moment }));

function readMoment(text: string, zone: string | undefined, edge: "from" | "until"): WishTime {
  const [, duration, side = "", base = ""] = matchWhole(WHOLE_OFFSET, text) ?? [];
  if (duration) {
    const minutes = durationSeconds(duration) / 60;
    return { base: readMoment(base, zone, edge), offsetMinutes: /before/i.test(side) ? -minutes : minutes };
  }
  const event = WHOLE_EVENTS.find(({ pattern }) => matchWhole(pattern, text));
  if (event) return event.moment;
  const [, hourText = "", minuteText = "0"] = /^(\d+)(?:[:h.](\d\d))?/i.exec(text) ?? [];
  const half = /([ap])\.?m/i.exec(text)?.[1]?.toLowerCase();
  const utc = !/^local/i.test(zone ?? "local");
  let hour = Number(hourText);
  if (hour > (half ? 12 : 24) || Number(minuteText) > 59)
    throw new Doubt("time", `${quote(text)} is not a time of day.`);
  // At night "after 11" is 23:00 and "until 5" is 05:00.
  const isEvening = !utc && !hourText.startsWith("0") && hour >= (edge === "from" ? 6 : 7) && hour <= 12;
  if (half) hour = (hour % 12) + (half === "p" ? 12 : 0);
  else if (isEvening) hour += 12;
  return { minutesOfDay: (hour % 24) * 60 + Number(minuteText), utc };
}

const awaitsAmount = (previous: Token | undefined): boolean =>
  /filter|exposure|minutes|ratio/.test(previous?.kind ?? "");
const window = (limit: TimeLimit): Meaning => ({ kind: "window", limit });

const range: Phrase["read"] = ({ 0: text, groups = {} }, { previous }) => {
  const { from, until, zone, fromZone = zone } = groups;
  // "Ha 2h-3h", "Ha 3h until dawn" and "up to 3h" give amounts.
  const isHours = (end = ""): boolean => /^[1-9]\d?(?:h\d\d|(?:\.\d\d)?h)$/i.test(end);
  const opensWithAmount = awaitsAmount(previous) && /^\d/.test(text) && isHours(from);
  if (opensWithAmount && !(isHours(until) && parseInt(text) >= 17)) return undefined;
  if (/^up/i.test(text) && isHours(until) && parseInt(until ?? "") <= 16) return undefined;
  return window({
    from: from === undefined ? undefined : readMoment(from, fromZone, "from"),
    until: until === undefined ? undefined : readMoment(until, zone, "until"),
  });
};

function lasting({ groups = {} }: RegExpExecArray): Meaning {
  const from = readMoment(groups.from ?? "", groups.zone, "from");
  const offsetMinutes = durationSeconds(groups.length) / 60;
  if (typeof from === "string") return window({ from, until: { base: from, offsetMinutes } });
  if ("base" in from) return window({ from, until: { ...from, offsetMinutes: from.offsetMinutes + offsetMinutes } });
  return window({ from, until: { ...from, minutesOfDay: Math.round(from.minutesOfDay + offsetMinutes) % 1440 } });
}

function aroundMeridian([, duration]: RegExpExecArray): Meaning {
  const minutes = durationSeconds(duration) / 60;
  return window({
    from: { base: "transit", offsetMinutes: -minutes },
    until: { base: "transit", offsetMinutes: minutes },
  });
}

export const TIME_PHRASES: Phrase[] = [
  phrase(
    `(?:${BEFORE}) (?:${MOON_RISES})|(?:${AFTER}|when|while|if) (?:${MOON_SETS})|` +
      "(?:(?:if|when|while) (?:there is |there's )?)?(?:no|without(?: the| a)?) moon(?:light)?|" +
      "moon(?:less|-free)(?: nights?| hours| sky| skies)?|moon(?: is)? down|(?:not|never) (?:when|while|if) (?:the )?moon is up",
    () => window({ moon: "down" }),
  ),
  phrase(`(?:${AFTER}|when|while) (?:${MOON_RISES})|(?:${BEFORE}) (?:${MOON_SETS})`, () => window({ moon: "up" })),
  phrase("(?:first|1st) half(?: of (?:the )?night)?", () => window({ until: "middle" })),
  phrase("(?:second|2nd|last) half(?: of (?:the )?night)?", () => window({ from: "middle" })),
  phrase(`(?:within|±|\\+/?-) ?(${DURATION}) (?:(?:either side )?of |from |around )?${MERIDIAN}`, aroundMeridian),
  phrase(`(${DURATION}) (?:either|each) side of ${MERIDIAN}`, aroundMeridian),
  phrase(`${MERIDIAN} ?(?:±|\\+/?-) ?(${DURATION})`, aroundMeridian),
  phrase(`east of ${MERIDIAN}`, () => window({ until: "transit" })),
  phrase(`west of ${MERIDIAN}`, () => window({ from: "transit" })),
  phrase(String.raw`between (?<from>${MOMENT}|\d{1,2})(?: and |${TO})(?<until>${MOMENT}|${HOUR})${ZONE}`, range),
  phrase(String.raw`from (?<from>${MOMENT}|\d{1,2})${TO}(?<until>${MOMENT}|${HOUR})${ZONE}`, range),
  phrase(`(?<from>${MOMENT})${TO}(?<until>${MOMENT})${ZONE}`, range),
  phrase(String.raw`(?<from>\d{1,2})-(?<until>\d{1,2}${AM_PM})${ZONE}`, range),
  // Bare numbers are hours only if both lie in the night, and no filter before them makes them counts.
  phrase(
    String.raw`(?<from>1[7-9]|2[0-3]|0[0-5])-(?=(?:1[89]|2[0-4]|0?[0-7])\b)(?<until>${HOUR})${ZONE}`,
    (match, around) => (awaitsAmount(around.previous) ? undefined : range(match, around)),
  ),
  phrase(`(?:at|from|start(?:ing)?(?: at)?) (?<from>${MOMENT})${ZONE},? for (?<length>${DURATION})`, lasting),
  phrase(`for (?<length>${DURATION}) (?:at|starting(?: at)?) (?<from>${MOMENT})${ZONE}`, lasting),
  phrase(String.raw`(?:${AFTER}) (?<from>${MOMENT}|${HOUR})${ZONE}(?: onwards?| on(?= ?(?:$|[,;)])))?`, range),
  phrase(`(?:${BEFORE}) (?<until>${MOMENT}|${HOUR})${ZONE}`, range),
  phrase(`(?<from>${MOMENT})${ZONE} onwards?`, range),
];
