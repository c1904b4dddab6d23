type Unit = "hours" | "degrees" | "minutes" | "seconds";

interface Angle {
  value: number;
  /** What the first number was marked as, if anything. */
  unit: Unit | undefined;
}

const LONGEST_ANGLE = 80;
const UNIT_MARKS: [Unit, RegExp][] = [
  ["hours", /^(h|hrs?|hours?|ʰ)$/i],
  ["degrees", /^(d|degs?|degrees?|\P{ASCII}*[°º˚]|\*)$/iu],
  ["minutes", /^(m|mins?|minutes?|arcmin|['′’‘´`]|ᵐ)$/i],
  ["seconds", /^(s|secs?|seconds?|arcsec|["″”“]{1,2}|['′’]{2}|ˢ)$/i],
];
// A sign that went through the wrong encoding still separates two numbers.
const PLAIN_SEPARATOR = /^(:|[?\P{ASCII}]*)$/u;
const PLACES: Record<Unit, number> = { hours: 0, degrees: 0, minutes: 1, seconds: 2 };

/** Degrees from a decimal or up to three parts, as in `-07º 03' 20"` or `7 3 20 S`. Undefined if it is no angle. */
export function parseDegrees(text: string): number | undefined {
  const angle = parseAngle(text, true);
  return angle?.unit === "hours" ? undefined : angle?.value;
}

/**
 * Hours in [0, 24), from `5h 35m 17s`, `05:35:17`, `5.588` or `83.82°`. An unmarked number well past 24 is most
 * likely degrees, so it is refused rather than wrapped.
 */
export function parseRaHours(text: string): number | undefined {
  const angle = parseAngle(text, false);
  if (!angle) return undefined;
  if (angle.unit === "degrees") return wrap(angle.value / 15, 24);
  return angle.unit !== "hours" && Math.abs(angle.value) >= 25 ? undefined : wrap(angle.value, 24);
}

/** Into [0, period), leaving the digits of a value that is already there alone. */
export function wrap(value: number, period: number): number {
  return value > 0 ? value % period : ((value % period) + period) % period;
}

function parseAngle(text: string, hasCompass: boolean): Angle | undefined {
  if (text.length > LONGEST_ANGLE) return undefined;
  const tidy = text
    .trim()
    .replace(/^[−–—‐‑]/, "-")
    .replace(/(?<=\d),(?=\d)/g, ".");
  if (/^[+-]?\d+(\.\d+)?e[+-]?\d{1,2}$/i.test(tidy)) return { value: Number(tidy), unit: undefined };

  const split = hasCompass ? splitCompass(tidy) : { body: tidy, compass: "" };
  if (!split) return undefined;
  const [, sign, digits = ""] = /^([+-]?)\s*([^]*)$/.exec(split.body) ?? [];
  const southOrWest = /[SW]/i.test(split.compass);
  if (split.compass && sign === (southOrWest ? "+" : "-")) return undefined;

  const angle = sumParts(digits);
  // The sign belongs to the whole value, which is how -00º 49' stays south of the equator.
  const negative = (sign === "-" || southOrWest) && angle?.value !== 0;
  return angle && negative ? { ...angle, value: -angle.value } : angle;
}

/** Takes off a compass letter. A final `s` may instead mean seconds; where it could be either there is no answer. */
function splitCompass(text: string): { body: string; compass: string } | undefined {
  if (/^[NSEW]\s*\d/i.test(text)) return { body: text.slice(1).trimStart(), compass: text.charAt(0) };
  const trailing = /(?<![a-z])[NSEW]$|(?<=\d[dms])[NSEW]$/i.exec(text);
  const endsInSeconds = /\d\s*(m|min)\s*[\d.]+\s*s$|\d\s*(M|MIN)\s*[\d.]+\s*S$/.test(text);
  if (!trailing || endsInSeconds) return { body: text, compass: "" };
  if (/\d[^\d.]+\d[\d.]*s$/.test(text)) return undefined;
  return { body: text.slice(0, trailing.index).trim(), compass: trailing[0] };
}

function sumParts(text: string): Angle | undefined {
  const parts = [...text.matchAll(/(\d+(?:\.\d*)?|\.\d+)([^\d.]*)/gy)];
  if (parts.length === 0 || parts.map(([whole]) => whole).join("") !== text) return undefined;

  const angle: Angle = { value: 0, unit: undefined };
  let place = -1;
  for (const [index, [, digits = "", after = ""]] of parts.entries()) {
    const mark = after.replace(/\s+/g, "").replace(/(?<=.):$/, "");
    const unit = UNIT_MARKS.find(([, pattern]) => pattern.test(mark))?.[0];
    const nextPlace = unit ? PLACES[unit] : place + 1;
    const number = Number(digits);
    const isLast = index === parts.length - 1;
    if (!unit && !PLAIN_SEPARATOR.test(mark)) return undefined;
    if (nextPlace <= place || nextPlace > 2 || (!isLast && (after === "" || !Number.isInteger(number)))) {
      return undefined;
    }
    // Exactly 60 is what rounding leaves in exported files.
    if (nextPlace > 0 && number > 60) return undefined;
    place = nextPlace;
    angle.value += number / 60 ** place;
    if (index === 0) angle.unit = unit;
  }
  return angle;
}
