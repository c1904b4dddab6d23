import { DAY_MS, parseTime, type Zone } from "../../mcp/base/time.ts";
import type { Site, Twilight } from "../../mcp/model/target.ts";
import { findSunCrossingMs, sunAltitudeDeg, TWILIGHT_SUN_ALTITUDE_DEG } from "../../mcp/sky/ephemeris.ts";
import type { Day } from "./snapshot.ts";

const EVENING_SUN_DEG = 8;

export function dayOf(date: string, site: Site, zone: Zone, twilight: Twilight): Day {
  const noonMs = parseTime(`${date}T12:00`, zone);
  const crossingMs = (deg: number, way: "rising" | "setting"): number | null =>
    findSunCrossingMs(site, noonMs, deg, way, DAY_MS);
  const firstCrossingMs = (way: "rising" | "setting", ...degrees: number[]): number | null =>
    degrees.reduce<number | null>((found, deg) => found ?? crossingMs(deg, way), null);
  const darkDeg = TWILIGHT_SUN_ALTITUDE_DEG[twilight];
  const sunsetMs = sunAltitudeDeg(site, noonMs) < 0 ? noonMs : (crossingMs(0, "setting") ?? noonMs + DAY_MS);
  return {
    eveningMs: crossingMs(EVENING_SUN_DEG, "setting") ?? noonMs,
    sunsetMs,
    duskMs: firstCrossingMs("setting", darkDeg, -12, -6) ?? sunsetMs,
    dawnMs: firstCrossingMs("rising", darkDeg, -12, -6, 0) ?? noonMs + DAY_MS,
    sunriseMs: crossingMs(0, "rising") ?? noonMs + DAY_MS,
  };
}
