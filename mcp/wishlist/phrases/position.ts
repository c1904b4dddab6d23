// Right ascension and declination, which are only ever read as a pair.
import { readCoordinates } from "../coordinates.ts";
import { Doubt, fields, isFrames, type Meaning, NUMBER, phrase, type Phrase } from "../tokens.ts";

// These patterns only find where an angle ends; mcp/base/angles.ts reads it.
const SMALL = String.raw`\d{1,2}(?:[.,]\d+)?`;
// "30s x 20" after an angle is an exposure.
const NOT_FRAMES = String.raw`(?![\w.]{0,20}\d|\s*s?\s*x\s*\d)`;
const TAIL = String.raw`(?:\s*${SMALL}\s*(?:min|m|')(?:\s*${SMALL}(?:\s*(?:""?|''|sec|s)|${NOT_FRAMES})(?!(?<=s)\s*x\s*\d+(?![\d.]*\s*[sm])))?|${SMALL}${NOT_FRAMES})?`;
const HOURS = String.raw`${NUMBER}\s*(?:hours|hrs?|h)${TAIL}`;
const DEGREES = String.raw`${NUMBER}\s*(?:degrees|deg|d|°)${TAIL}`;
const COLONS = String.raw`\d{1,3}:${SMALL}:${SMALL}`;
const SPACES = String.raw`\d{1,3}\s\d{1,2}\s${SMALL}${NOT_FRAMES}`;
const SHORT = String.raw`\d{1,3}:${SMALL}|\d{1,3}\s${SMALL}${NOT_FRAMES}`;
const ANY_ANGLE = String.raw`[+-]?\s?(?:${HOURS}|${DEGREES}|${COLONS}|${SPACES}|${SHORT}|${NUMBER})`;
const COMPASS = String.raw`(?:\s?[NS]\b(?!\s*[\dx]))?`;
// "-20°C" is a temperature.
const END = String.raw`(?![a-z\d:]|\.\d|°?\s?C\b)`;

const label = (names: string): string => String.raw`(?:${names})\s*(?:\(?j2000\)?)?\s*[:=]?\s*`;
const RA_LABEL = label(String.raw`ra_hours|r\.a\.?|ra|right ascension|α`);
const DEC_LABEL = label(String.raw`dec_deg|declination|decl?\.?|δ`);
const BETWEEN = String.raw`[\s,;/|]{0,6}`;

function readPair(match: RegExpExecArray): Meaning {
  const { ra = "", dec = "" } = match.groups ?? {};
  const endsInDec = match[0].endsWith(dec);
  if (endsInDec && /^\s*\d/.test(dec) && /^\s+S\b/i.test(match.input.slice(match.index + match[0].length))) {
    throw new Doubt("position", "The S after its Dec could mean south or the SII filter. Give the Dec a sign.");
  }
  // Hours never have three digits.
  if (/^\s*0\d\d\.\d+$/.test(ra)) return fields({ at: readCoordinates(`${ra}°`, dec) });
  if (/^[\s\d.]+$/.test(ra) && /^[^']*\d\s+deg(?:rees)?\s*$/i.test(dec) && Number(ra) < 24) {
    throw new Doubt("position", `Its RA could be hours or degrees. Write ${ra.trim()}h or ${ra.trim()}°.`);
  }
  return fields({ at: readCoordinates(ra, dec) });
}

export const POSITION_PHRASES: Phrase[] = [
  phrase(`${RA_LABEL}(?<ra>${ANY_ANGLE})${BETWEEN}${DEC_LABEL}(?<dec>${ANY_ANGLE}${COMPASS})`, readPair, END),
  phrase(`${DEC_LABEL}(?<dec>${ANY_ANGLE}${COMPASS})${BETWEEN}${RA_LABEL}(?<ra>${ANY_ANGLE})`, readPair, END),
  phrase(
    String.raw`(?<label>${label(String.raw`ra\s*/\s*dec`)})?(?<ra>${HOURS}|${COLONS}|${SPACES}|\d+\.\d+°?)${BETWEEN}` +
      String.raw`(?<dec>(?:[+-]|(?<=[\s,;/]))(?:${DEGREES}|${COLONS}|${SPACES}|\d+\.\d+(?!\s*(?:s|sec|h|m|min)\b))${COMPASS})`,
    (match, { previous }) => {
      // Without labels, only forms that no total time, ratio or altitude shares.
      const { label: isLabelled, ra = "", dec = "" } = match.groups ?? {};
      const couldBeTotal = /^[\d.,]+\s*h[a-z]*(?:\s*\d+\s*(?:m|min)?)?$/i.test(ra);
      const isBareHours = couldBeTotal && !/h.*\d/i.test(ra);
      const couldBeRatio = /^\d+:\d+:\d+$/.test(dec) && !/:0\d/.test(dec);
      const followsFrames = previous !== undefined && isFrames(previous);
      const isClockRange = /^\d\d?\.[0-5][05]-\d\d?\.[0-5][05]$/.test(match[0]);
      const isOther =
        isClockRange ||
        (isBareHours ? followsFrames || couldBeRatio : couldBeTotal && followsFrames && /^\d/.test(dec));
      return isOther && !isLabelled ? undefined : readPair(match);
    },
    END,
  ),
];
