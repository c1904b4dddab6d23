// Where a header says that the telescope pointed, in J2000.
import type { Position } from "../../model/target.ts";

type Values = Map<string, string>;

const RAD = Math.PI / 180;
const YEAR_MS = 365.25 * 86_400_000;
const J2000_MS = Date.UTC(2000, 0, 1, 12);
/** These write the equinox of date without saying so. */
const OF_DATE = /ASIAIR|Seestar|Astro Photography Tool/i;

export const POSITION_KEYWORDS = {
  steady: "OBJCTRA OBJCTDEC EQUINOX CREATOR SWCREATE".split(" "),
  varying: "RA DEC CRVAL1 CRVAL2 CRPIX1 CRPIX2 CD1_1 CD1_2 CD2_1 CD2_2".split(" "),
};

export const yearOf = (atMs: number): number => 2000 + (atMs - J2000_MS) / YEAR_MS;

export function numberOf(text: string | undefined): number | undefined {
  if (!text) return undefined;
  // Fortran writes `1.0D+02`, and some drivers a decimal comma.
  let value = Number(text);
  if (Number.isNaN(value)) value = Number(text.replace(/d/i, "e").replace(",", "."));
  return Number.isFinite(value) ? value : undefined;
}

/** `-00 30 15.2` or `12:30:15`. A plain number is not one. */
function sexagesimal(text = ""): number | undefined {
  const [, sign, whole, minutes, seconds = "0"] =
    /^([+-]?)\s*(\d+)[\s:hd°*]+(\d+(?:[.,]\d*)?)(?:[\s:m']+(\d+(?:[.,]\d*)?))?[sm"']*$/.exec(text) ?? [];
  if (!whole) return undefined;
  return (sign === "-" ? -1 : 1) * (Number(whole) + (numberOf(minutes) ?? 0) / 60 + (numberOf(seconds) ?? 0) / 3600);
}

/** RA is in hours if it is sexagesimal, and in degrees if not. Zero for both means that there was no position. */
function pair(ra: string | undefined, dec: string | undefined): Position | undefined {
  if (!ra || !dec) return undefined;
  const raHours = sexagesimal(ra) ?? (numberOf(ra) ?? NaN) / 15;
  const decDeg = sexagesimal(dec) ?? numberOf(dec) ?? NaN;
  const isReal = Math.abs(raHours) <= 24 && Math.abs(decDeg) <= 90 && (raHours !== 0 || decDeg !== 0);
  return isReal ? { raHours: (raHours + 24) % 24, decDeg } : undefined;
}

/** By the IAU 1976 precession. Nutation and aberration, under 40″ together, are left out. */
export function toJ2000({ raHours, decDeg }: Position, equinoxYear: number): Position {
  const centuries = (equinoxYear - 2000) / 100;
  const angle = (linear: number, square: number): number => (((linear + square * centuries) * centuries) / 3600) * RAD;
  const [zeta, z, theta] = [angle(2306.2181, 0.30188), angle(2306.2181, 1.09468), angle(2004.3109, -0.42665)];
  const [ra, dec] = [raHours * 15 * RAD - z, decDeg * RAD];
  const x = Math.cos(theta) * Math.cos(dec) * Math.cos(ra) + Math.sin(theta) * Math.sin(dec);
  const y = Math.cos(dec) * Math.sin(ra);
  const up = Math.cos(theta) * Math.sin(dec) - Math.sin(theta) * Math.cos(dec) * Math.cos(ra);
  return { raHours: ((Math.atan2(y, x) - zeta) / RAD / 15 + 48) % 24, decDeg: Math.atan2(up, Math.hypot(x, y)) / RAD };
}

/** A plate solution's reference pixel may lie anywhere in the picture. */
function solvedCentre(values: Values): Position | undefined {
  const number = (name: string): number => numberOf(values.get(name)) ?? 0;
  const reference = pair(values.get("CRVAL1"), values.get("CRVAL2"));
  if (!reference) return undefined;
  const [x, y] = [(number("NAXIS1") + 1) / 2 - number("CRPIX1"), (number("NAXIS2") + 1) / 2 - number("CRPIX2")];
  const east = (number("CD1_1") * x + number("CD1_2") * y) * RAD;
  const north = (number("CD2_1") * x + number("CD2_2") * y) * RAD;
  const dec = reference.decDeg * RAD;
  const across = Math.cos(dec) - north * Math.sin(dec);
  return {
    raHours: (reference.raHours + Math.atan2(east, across) / RAD / 15 + 24) % 24,
    decDeg: Math.atan2(Math.sin(dec) + north * Math.cos(dec), Math.hypot(east, across)) / RAD,
  };
}

/** How to find the target's position, else the mount's, else a plate solution's, in any frame of a series. */
export function positionFinder(values: Values): (startMs: number | undefined) => Position | undefined {
  const target = pair(values.get("OBJCTRA"), values.get("OBJCTDEC"));
  const equinox = values.get("EQUINOX") ?? "";
  // A solver may have added `EQUINOX` for its own solution.
  const isOfDate = OF_DATE.test(values.get("CREATOR") ?? values.get("SWCREATE") ?? "") || /now/i.test(equinox);
  const statedYear = numberOf(equinox.replace(/^[BJ]/, ""));
  return (startMs) => {
    const stated = target ?? pair(values.get("RA"), values.get("DEC"));
    if (!stated) return solvedCentre(values);
    const year = isOfDate && startMs ? yearOf(startMs) : statedYear;
    return year && year !== 2000 && Math.abs(year - 2000) <= 100 ? toJ2000(stated, year) : stated;
  };
}
