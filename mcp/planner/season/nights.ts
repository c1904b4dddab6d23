// The coming nights, cut into half hours of sidereal time. In one such hour angle, a star always stands equally high.
import type { Span } from "../../base/spans.ts";
import { DAY_MS, MINUTE_MS } from "../../base/time.ts";
import type { TwilightRule } from "../../model/rules.ts";
import type { Site } from "../../model/target.ts";
import {
  daysFromFullMoon,
  moonTrack,
  SIDEREAL_DAY_MS,
  sunTrack,
  targetTrack,
  type Track,
  TWILIGHT_SUN_ALTITUDE_DEG,
} from "../../sky/ephemeris.ts";
import { moonlight } from "../../sky/moonlight.ts";

export const BINS = 48;
export const BIN_MS = SIDEREAL_DAY_MS / BINS;

export interface Slot extends Span {
  /** Which half hour of sidereal time it lies in. */
  bin: number;
  /** Absent while the Moon is down. */
  moon?: { track: Track; daysFromFull: number; light: number };
}

export interface SeasonNight {
  /** The date of its evening. */
  date: string;
  dark: Span;
  /** When sidereal time is zero, near this night. */
  siderealZeroMs: number;
  slots: Slot[];
}

export interface Sky {
  site: Site;
  /** Of the local clock from UTC. It only decides which date a night goes by. */
  offsetMinutes: number;
  twilight: TwilightRule;
}

/** To within a minute or two, which is enough for a season and takes one position of the Sun. */
function darkness(site: Site, midnightMs: number, twilight: TwilightRule): Span | null {
  const sun = sunTrack(site, midnightMs);
  const middleMs = sun.nearestTransitMs(midnightMs - DAY_MS / 2) + SIDEREAL_DAY_MS / 2;
  for (const kind of twilight === "auto" ? (["astronomical", "nautical"] as const) : [twilight]) {
    const cosine = (sun.sineMean - Math.sin((TWILIGHT_SUN_ALTITUDE_DEG[kind] * Math.PI) / 180)) / sun.sineSwing;
    if (cosine >= 1) continue;
    const halfMs = (Math.acos(Math.max(-1, cosine)) / (2 * Math.PI)) * DAY_MS;
    return { startMs: middleMs - halfMs, endMs: middleMs + halfMs };
  }
  return null;
}

function computeNight({ site, offsetMinutes, twilight }: Sky, date: string): SeasonNight | null {
  const midnightMs = Date.parse(date) + DAY_MS - offsetMinutes * MINUTE_MS;
  const dark = darkness(site, midnightMs, twilight);
  if (!dark) return null;
  const siderealZeroMs = targetTrack(site, { raHours: 0, decDeg: 0 }, midnightMs).transitMs;
  const [atDusk, atDawn] = [moonTrack(site, dark.startMs), moonTrack(site, dark.endMs)];
  const daysAtMidnight = daysFromFullMoon(midnightMs);
  const slots: Slot[] = [];
  for (let step = Math.floor((dark.startMs - siderealZeroMs) / BIN_MS); ; step++) {
    const startMs = Math.max(dark.startMs, siderealZeroMs + step * BIN_MS);
    const endMs = Math.min(dark.endMs, siderealZeroMs + (step + 1) * BIN_MS);
    if (startMs >= dark.endMs) return { date, dark, siderealZeroMs, slots };
    const atMs = (startMs + endMs) / 2;
    const track = atDusk.towards(site, atDawn, (atMs - dark.startMs) / (dark.endMs - dark.startMs));
    const daysFromFull = daysAtMidnight + (atMs - midnightMs) / DAY_MS;
    const light = moonlight(daysFromFull, track.altitudeDeg(atMs));
    const moon = light > 0 ? { track, daysFromFull, light } : undefined;
    slots.push({ startMs, endMs, bin: ((step % BINS) + BINS) % BINS, moon });
  }
}

let known = { key: "", nights: new Map<number, SeasonNight | null>() };

/** Those that have any darkness, from one evening to another. One site's are remembered, as they never change. */
export function seasonNights(sky: Sky, firstDate: string, lastDate: string): SeasonNight[] {
  const key = JSON.stringify(sky);
  if (known.key !== key) known = { key, nights: new Map() };
  const nights: SeasonNight[] = [];
  for (let dayMs = Date.parse(firstDate), lastMs = Date.parse(lastDate); dayMs <= lastMs; dayMs += DAY_MS) {
    if (!known.nights.has(dayMs)) {
      known.nights.set(dayMs, computeNight(sky, new Date(dayMs).toISOString().slice(0, 10)));
    }
    const night = known.nights.get(dayMs);
    if (night) nights.push(night);
  }
  return nights;
}
