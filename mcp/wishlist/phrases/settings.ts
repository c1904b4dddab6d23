// What a line may say once: its priority, limits, framing and the like.
import { wrap } from "../../base/angles.ts";
import {
  type CameraKey,
  DEGREE_MARK,
  Doubt,
  fields,
  type Meaning,
  NUMBER,
  phrase,
  type Phrase,
  toNumber,
} from "../tokens.ts";
import { DURATION, durationSeconds } from "./duration.ts";

const PRIORITY_WORDS: Record<string, number> = {
  first: 1,
  top: 1,
  highest: 1,
  high: 1,
  medium: 3,
  normal: 3,
  low: 5,
  lowest: 9,
};
const PRIORITY_WORD = Object.keys(PRIORITY_WORDS).join("|");
const MOST_PANES_A_SIDE = 20;

const IS = " ?[:=]? ?";
const SIGNED = `([+\\-]?${NUMBER})`;
const DEGREES = `${SIGNED}(?: ?${DEGREE_MARK})?(?!\\s?(?:%|hours?|min(?:ute)?s?\\b(?! alt)|frames|subs|[ap]m\\b))`;
const ALTITUDE = "(?:alt(?:itude)?|elevation)";
const HIGH = `(?: (?:of )?${ALTITUDE}| high(?![\\s\\-]prio)| up(?! to))?`;
const KEEP = "(?:(?:keep(?: it)?|stay|(?:when|while|if|once)(?: it is| it's)?|must be) )?";
const NEVER = "(?:not|never|no|nothing|(?:do not|don't|never) (?:go|shoot|image))";
const OVER = "(?:above|over|higher than)";
const UNDER = "(?:below|under|lower than)";
const GRID = String.raw`(\d{1,3}) ?(?:x|by) ?(\d{1,3})`;
const PANES = "(?:panels?|panes?|tiles?)";
const A_NIGHT = " ?(?:(?:a|per|each|every|in one) night|/ ?night|nightly)";
const AT_MOST = "(?:at most|max(?:imum)?\\.?(?: of)?|no more than|up to|limit(?:ed)?(?: to)?|cap(?:ped)?(?: at)?)";

function within(what: string, text: string | undefined, least: number, most: number): number {
  const value = toNumber(text);
  if (value >= least && value <= most) return value + 0;
  throw new Doubt("limit", `Its ${what} must be ${least} to ${most}.`);
}

function priority(text = ""): Meaning {
  const value = PRIORITY_WORDS[text.toLowerCase()] ?? toNumber(text);
  if (Number.isInteger(value) && value >= 1) return fields({ priority: value });
  throw new Doubt("limit", `Its priority is ${value}. Use a whole number; 1 is the highest.`);
}

function camera(key: CameraKey, text = ""): Meaning {
  if (/default/i.test(text)) return { kind: "camera", key };
  const value = key === "binning" ? within(key, text, 1, 4) : within(key, text, 0, 1e5);
  if (Number.isInteger(value)) return { kind: "camera", key, value };
  throw new Doubt("frames", `Its ${key} must be a whole number.`);
}

function grid([, across, down]: RegExpExecArray): Meaning {
  const side = (text?: string): number => within("panes a side", text, 1, MOST_PANES_A_SIDE);
  return fields({ isMosaic: true, grid: { columns: side(across), rows: side(down) } });
}

function nightlyCap([, duration]: RegExpExecArray): Meaning {
  const nightlyCapSeconds = durationSeconds(duration);
  if (nightlyCapSeconds > 0) return fields({ nightlyCapSeconds });
  throw new Doubt("limit", "A nightly limit of 0 takes nothing.");
}

function moonLimit([, degrees, days]: RegExpExecArray): Meaning {
  const separationDeg = within("distance from the Moon", degrees, 0, 180);
  return fields({ moon: { separationDeg, ...(days && { widthDays: within("days from full Moon", days, 0.1, 30) }) } });
}

const floor: Phrase["read"] = ([, deg]) => fields({ minAltitudeDeg: within("altitude", deg, 0, 90) });
const ceiling: Phrase["read"] = ([, deg]) => fields({ maxAltitudeDeg: within("highest altitude", deg, 1, 90) });
const overlap: Phrase["read"] = ([, percent]) => fields({ overlapPercent: within("overlap", percent, 0, 90) });
const cooler: Phrase["read"] = ([, celsius]) => fields({ coolerCelsius: within("set point in °C", celsius, -40, 30) });
const firstGroup = (match: RegExpExecArray): string => match.slice(1).find(Boolean) ?? "";

export const SETTING_PHRASES: Phrase[] = [
  phrase(
    String.raw`plan ?= ?(?:"([^"]+)"|'([^']+)'|([^"=]{0,260}?\.json)(?![\w.])|([^\s,;]+))|(?:plan ?:? |plan:)?([^\s"(]{1,260}\.json)(?![\w.])`,
    (match) => fields({ planPath: firstGroup(match) }),
    "",
  ),
  phrase("plan ?=", () => ({ kind: "fault", cause: "frames", reason: "Its plan= names no file." }), ""),
  phrase(String.raw`id ?[=:] ?(?:"([^"]{1,64})"|([\p{L}\d_](?:[\p{L}\d_.\-]{0,62}[\p{L}\d_])?))`, (match) =>
    fields({ id: firstGroup(match) }),
  ),

  phrase(`prio(?:rity)?\\.? ?[:=#]? ?(-?${NUMBER}|${PRIORITY_WORD})(?!/)`, ([, value]) => priority(value)),
  phrase(`(${PRIORITY_WORD})[\\s\\-]prio(?:rity)?`, ([, value]) => priority(value)),
  phrase("(?<=[\\s(,]|^)p(\\d)(?!/)", ([, value]) => priority(value)),
  phrase("(?:finish|complete)(?: (?:this|it)(?: one)?)? first", () => fields({ finishFirst: true })),
  phrase("(?:as )?(?:a )?filler(?: targets?|s)?", () => fields({ filler: true })),
  phrase("all night(?: long)?|(?:the )?whole night|no goal|as (?:much|long) as possible", () =>
    fields({ endless: true }),
  ),

  phrase(
    `(?:min(?:imum)?\\.?[\\s_]?${ALTITUDE}|${KEEP}(?:${ALTITUDE} )?above|${NEVER} ${UNDER})${IS}${DEGREES}${HIGH}`,
    floor,
  ),
  phrase(
    `(?:max(?:imum)?\\.?[\\s_]?${ALTITUDE}|${KEEP}(?:${ALTITUDE} )?below|${NEVER} ${OVER})${IS}${DEGREES}${HIGH}`,
    ceiling,
  ),
  phrase(
    `${KEEP}(?:${ALTITUDE} ?(?:>=?|≥|${OVER})|(?:>=?|≥|${OVER}|min)(?= ?${NUMBER} ?${DEGREE_MARK})) ?${DEGREES}${HIGH}`,
    floor,
  ),
  phrase(
    `${KEEP}(?:${ALTITUDE} ?(?:<=?|≤|${UNDER})|(?:<=?|≤|${UNDER}|max)(?= ?${NUMBER} ?${DEGREE_MARK})) ?${DEGREES}${HIGH}`,
    ceiling,
  ),
  phrase(
    `(?:${ALTITUDE} )?(?:between )?(${NUMBER})°?(?: ?- ?| to | and )(${NUMBER})(?: ?${DEGREE_MARK})?${HIGH}`,
    ([text, low, high]) =>
      /alt|elev|between.*(?:°|deg)/i.test(text)
        ? fields({
            minAltitudeDeg: within("altitude", low, 0, 90),
            maxAltitudeDeg: within("highest altitude", high, 1, 90),
          })
        : undefined,
  ),
  phrase(
    `moon(?: (?:distance|separation|avoidance))?${IS}(?:>=? ?)?(${NUMBER}) ?${DEGREE_MARK}(?:[\\s,/]+(${NUMBER}) ?(?:d|days?))?`,
    moonLimit,
  ),
  phrase(
    `(?:(?:keep|stay|at least|more than) |>=? ?)?(${NUMBER}) ?${DEGREE_MARK} (?:away )?from (?:the )?moon`,
    moonLimit,
  ),
  phrase(`(?:${AT_MOST} )?(${DURATION})(?: max)?${A_NIGHT}(?: max(?:imum)?| at most)?`, nightlyCap),
  phrase(`at least ${DURATION}${A_NIGHT}`, () => {
    throw new Doubt("limit", "A night's time can only be capped, like at most 3h a night. To favour it, write prio 1.");
  }),

  phrase(`(?:pa|position angle|rotation|rotator|angle|rotated?(?: to)?)${IS}${DEGREES}`, ([, deg]) =>
    fields({ angleDeg: wrap(within("position angle", deg, -180, 360), 360) }),
  ),
  phrase(`(?:as )?(?:a )?${GRID}[\\s\\-]{0,2}(?:${PANES} mosaic|mosaic|${PANES})`, grid),
  phrase(`mosaic${IS}\\(?(?:of )?${GRID}(?: ${PANES})?`, grid),
  phrase("(?:as )?(?:a )?mosaic", () => fields({ isMosaic: true })),
  phrase(`(${NUMBER}) ?% overlap`, overlap),
  phrase(`overlap${IS}(${NUMBER}) ?%?`, overlap),
  phrase(`(?<=(?:mosaic|${PANES}|\\dx\\d)[\\s,(]{1,3}(?:(?:with|at)\\s)?)(${NUMBER}) ?%`, overlap),

  phrase(`gain${IS}(-?${NUMBER}|default)`, ([, value]) => camera("gain", value)),
  phrase(String.raw`g(\d{1,4})`, ([, value]) => camera("gain", value)),
  phrase(String.raw`(?<=\bg\d{1,4}[\s,/]{1,2})o(\d{2,3})`, ([, value]) => camera("offset", value)),
  phrase(`offset${IS}(-?${NUMBER}|default)(?! ?(?:'|°|arc|deg))`, ([, value]) => camera("offset", value)),
  phrase(`bin(?:ning|ned)?${IS}(\\d|default)(?:x\\1)?`, ([, value]) => camera("binning", value)),
  phrase(String.raw`(\d)x\1 bin(?:ning|ned)?(?! ?\d)`, ([, value]) => camera("binning", value)),
  phrase(
    `(?:cooler|cool(?:ed)?(?: to| at)?|sensor(?: temp(?:erature)?)?|set ?point|temp(?:erature)?)${IS}${SIGNED}(?: ?(?:°|deg)? ?C| ?°)?(?! ?°? ?F\\b)`,
    cooler,
  ),
  // `3C 273` is a quasar.
  phrase(`(?![34]C \\d)${SIGNED}(?: ?(?:°|deg) ?C|C|(?<=-\\d\\d?)\\sC)`, cooler),
  phrase(`astrobin(?: id)?${IS}(\\d{1,9})`, ([, id]) => fields({ astrobinId: Number(id) })),
];
