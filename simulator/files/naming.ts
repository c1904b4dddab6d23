import type { Scenario } from "../scenario.ts";
import { DAY_MS, HOUR_MS, pad } from "../world/units.ts";
import type { Zone } from "../world/zone.ts";
import { GUIDE_ARCSEC_PER_PIXEL, type Exposure, type FrameLabel } from "./frame.ts";

export const CAMERA_NAME = "Simulated Camera";
export const TELESCOPE_NAME = "Simulated Telescope";

const GREEK = "alf bet gam del eps zet eta tet iot kap lam mu. nu. ksi omi pi. rho ? sig tau ups phi chi psi ome".split(
  " ",
);

/** Greek letters become their abbreviations, and every other non-ASCII code unit a question mark. */
export function asciiName(name: string): string {
  return name.replace(/[\u0080-\uffff]/g, (letter) => GREEK[letter.charCodeAt(0) - "α".charCodeAt(0)] ?? "?");
}

function clean(part: string): string {
  return part
    .trim()
    .replace(/[\\/]/g, "-")
    .replace(/["<>|:*?\p{Cc}]/gu, "_");
}

export function withoutBrackets(path: string): string {
  return path.replace(/[()[\]]/g, "_");
}

export function timeTokens(zone: Zone, atMs: number): Record<string, string> {
  const local = zone.local(atMs);
  const utc = new Date(atMs).toISOString();
  const time = (iso: string): string => iso.slice(11, 19).replaceAll(":", "-");
  return {
    DATE: local.slice(0, 10),
    DATEUTC: utc.slice(0, 10),
    DATEMINUS12: new Date(zone.wallMs(atMs) - 12 * HOUR_MS).toISOString().slice(0, 10),
    DATETIME: `${local.slice(0, 10)}_${time(local)}`,
    TIME: time(local),
    TIMEUTC: time(utc),
  };
}

export function modifiedJulianDate(atMs: number): number {
  return atMs / DAY_MS + 40_587;
}

export function frameTokens(zone: Zone, frame: Exposure & FrameLabel, launchedMs: number): Record<string, string> {
  const decimal = (value: number): string => (Number.isNaN(value) ? "" : value.toFixed(2));
  const unmeasured = ["SQM", "USBLIMIT", "PEAKRA", "PEAKRAARCSEC", "PEAKDEC", "PEAKDECARCSEC"].map((token) => [
    token,
    "",
  ]);
  return {
    ...Object.fromEntries(unmeasured),
    ...timeTokens(zone, frame.startMs),
    APPLICATIONSTARTDATE: zone.local(launchedMs).slice(0, 10),
    MJD: modifiedJulianDate(frame.startMs).toFixed(8),
    FRAMENR: pad(frame.number, 4),
    IMAGETYPE: frame.type,
    FILTER: frame.filter,
    TARGETNAME: asciiName(frame.target?.name ?? ""),
    SEQUENCETITLE: frame.sequenceTitle,
    CAMERA: CAMERA_NAME,
    TELESCOPE: TELESCOPE_NAME,
    READOUTMODE: "Default",
    BINNING: `${frame.binning}x${frame.binning}`,
    GAIN: String(frame.gain),
    OFFSET: String(frame.offset),
    FOCUSERPOSITION: String(frame.focuserPosition ?? ""),
    STARCOUNT: frame.stars < 0 ? "" : String(frame.stars),
    EXPOSURETIME: decimal(frame.exposureSeconds),
    SENSORTEMP: decimal(frame.sensorC),
    TEMPERATURESETPOINT: decimal(frame.setPointC),
    FOCUSERTEMP: decimal(frame.focuserC),
    HFR: decimal(frame.hfr),
    ROTATORANGLE: decimal(frame.rotatorDeg),
    RMS: decimal(frame.guidingRmsPixels),
    RMSARCSEC: decimal(frame.guidingRmsPixels * GUIDE_ARCSEC_PER_PIXEL),
  };
}

/** The folders and the file name that a pattern gives. An unknown token stays as typed. */
export function expandPattern(pattern: string, tokens: Record<string, string>): string[] {
  const expanded = pattern.replace(/\$\$([A-Z0-9]+)\$\$/g, (token, name: string) =>
    name in tokens ? clean(tokens[name] ?? "") : token,
  );
  const parts = expanded.split(/[\\/]/).map(clean);
  // Windows drops a folder name's trailing dots, which also keeps ".." from leaving the image folder.
  return parts.map((part, index) => (index < parts.length - 1 ? part.replace(/\.+$/, "") : part)).filter(Boolean);
}

export function patternFor(profile: Scenario["profile"], type: string): string {
  const own = { DARK: profile.filePatternDark, FLAT: profile.filePatternFlat, BIAS: profile.filePatternBias }[type];
  return own?.trim() ? own : profile.filePattern;
}
