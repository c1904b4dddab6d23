import { parseDegrees, parseRaHours } from "../base/angles.ts";
import { UserError } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import type { Position } from "../model/target.ts";
import { GAP, NUMBER, type Scanner } from "./scanner.ts";

// These patterns only find where an angle ends; mcp/base/angles.ts reads it.
const SMALL = String.raw`\d{1,2}(?:[.,]\d+)?`;
// "30s x 20" after an angle is an exposure.
const NOT_FRAMES = String.raw`(?![\w.]*\d|\s*s?\s*x\s*\d)`;
const TAIL = String.raw`(?:\s*${SMALL}\s*(?:min|m|')(?:\s*${SMALL}(?:\s*(?:""?|''|sec|s)|${NOT_FRAMES})(?!(?<=s)\s*x\s*\d+(?![\d.]*\s*[sm])))?|${SMALL}${NOT_FRAMES})?`;
const HOURS = String.raw`${NUMBER}\s*(?:hours|hrs?|h)${TAIL}`;
const DEGREES = String.raw`${NUMBER}\s*(?:degrees|deg|d|°)${TAIL}`;
const COLONS = String.raw`\d{1,3}:${SMALL}:${SMALL}`;
const SPACES = String.raw`\d{1,3} \d{1,2} ${SMALL}${NOT_FRAMES}`;
const SHORT = String.raw`\d{1,3}:${SMALL}|\d{1,3} ${SMALL}${NOT_FRAMES}`;
const ANY_ANGLE = String.raw`[+-]?\s?(?:${HOURS}|${DEGREES}|${COLONS}|${SPACES}|${SHORT}|${NUMBER})`;
const COMPASS = String.raw`(?:\s?[NS]\b(?!\s*[\dx]))?`;
const END = String.raw`(?![a-z\d:]|\.\d)`;

const label = (names: string): string => String.raw`(?<![a-z])(?:${names})\s*(?:\(?j2000\)?)?\s*[:=]?\s*`;
const RA_LABEL = label(String.raw`ra_hours|r\.a\.?|ra|right ascension|α`);
const DEC_LABEL = label(String.raw`dec_deg|declination|decl?\.?|δ`);
const BETWEEN = String.raw`[\s,;/]*`;

const PAIRS = [
  `${RA_LABEL}(?<ra>${ANY_ANGLE})${BETWEEN}${DEC_LABEL}(?<dec>${ANY_ANGLE}${COMPASS})${END}`,
  `${DEC_LABEL}(?<dec>${ANY_ANGLE}${COMPASS})${BETWEEN}${RA_LABEL}(?<ra>${ANY_ANGLE})${END}`,
  // Without labels, only forms that no exposure or time of day shares.
  String.raw`(?:${label(String.raw`ra\s*/\s*dec`)})?(?<![\w.:])(?<ra>${HOURS}|${COLONS}|${SPACES}|\d+\.\d+°?)${BETWEEN}` +
    String.raw`(?<dec>(?:[+-]|(?<=[\s,;/]))(?:${DEGREES}|${COLONS}|${SPACES}|\d+\.\d+(?!\s*(?:s|sec|h|m|min)\b))${COMPASS})${END}`,
];

export function readCoordinates(raText: string, decText: string): Position {
  const raHours = /^\s*-|^\s*\+?(?:2[4-9]|[3-9]\d)\s*[h:]/i.test(raText) ? undefined : parseRaHours(raText);
  const decDeg = parseDegrees(decText);
  if (raHours === undefined || /^\s*24\.\d*[1-9]\d*\s*$/.test(raText)) {
    throw new UserError(`RA ${quote(raText)} is not 0 to 24 hours. Write it like 5h35m17s, or as degrees: 83.82°.`);
  }
  if (decDeg === undefined || Math.abs(decDeg) > 90) {
    throw new UserError(`Dec ${quote(decText)} is not -90° to 90°. Write it like -5d23m28s or -5.391.`);
  }
  return { raHours, decDeg };
}

export function takeCoordinates(scanner: Scanner): Position | undefined {
  const pairs = PAIRS.flatMap((pattern) => scanner.take(pattern));
  if (pairs.length === 0) return undefined;
  if (pairs.length > 1) throw new UserError("It gives two positions. Put each on a line of its own.");
  if (/\b(?:jnow|b1950)\b/i.test(scanner.text)) throw new UserError("Give its coordinates in J2000.");
  scanner.take(String.raw`\bj2000(?:\.0)?\b`);
  const { ra = "", dec = "" } = pairs[0]?.groups ?? {};
  if (/^\s*\d/.test(dec) && new RegExp(`${GAP}\\s+S\\b`, "i").test(scanner.text)) {
    throw new UserError("The S after its Dec could mean south or the SII filter. Give the Dec a sign.");
  }
  // Hours never have three digits.
  if (/^\s*0\d\d\.\d+$/.test(ra)) return readCoordinates(`${ra}°`, dec);
  if (/^[\s\d.]+$/.test(ra) && /^[^']*\d\s+deg(?:rees)?\s*$/i.test(dec) && Number(ra) < 24) {
    throw new UserError(`Its RA could be hours or degrees. Write ${ra.trim()}h or ${ra.trim()}°.`);
  }
  return readCoordinates(ra, dec);
}

/** Whether text that was not understood still holds part of a position. */
export function looksLikeCoordinates(text: string): boolean {
  return /\b(?:ra|dec)\b\s*[:=]?\s*[+-]?\d|\d\s*[d°]\s*\d+\s*['m]|\d:\d\d:\d\d|\d\.\d+[\s,]+[+-]?\d+\.\d/i.test(text);
}
