import { UserError } from "../../base/errors.ts";
import { isWithin, noonToNoon, type Span } from "../../base/spans.ts";
import { addDays, isoZoneless, nightDate, parseTime, type Zone } from "../../base/time.ts";
import type { NinaTime } from "../../model/rig.ts";
import type { Site, Twilight } from "../../model/target.ts";
import { findNight, sunAltitudeDeg } from "../../sky/ephemeris.ts";

const SUNSET_DEG = -0.83;
const EVENING_WITHOUT_A_SITE = "T18:00";

/** The darkness that begins on the evening of `date`. */
export function darknessOf(date: string, site: Site, zone: Zone, twilight: Twilight): Span | null {
  const day = noonToNoon(date, zone);
  const first = findNight(site, day.startMs, twilight);
  // A machine that is kept on another zone's time can reach noon in the dark.
  const night = first && first.startMs < day.startMs ? findNight(site, first.endMs + 1000, twilight) : first;
  return night && isWithin(day, night.startMs) ? night : null;
}

/** The night in progress or, by day, the one just past. `wasUsed` tells whether a night left any trace. */
export function chooseDate(
  asked: string | undefined,
  { nowMs, zone }: NinaTime,
  site: Site | undefined,
  wasUsed: (date: string) => boolean,
): string {
  const today = nightDate(nowMs, zone);
  if (asked && asked > today) {
    throw new UserError(`The night of ${asked} has not come yet. Give an evening's date up to ${today}, or none.`);
  }
  if (asked) return asked;
  const sunIsUp = site
    ? sunAltitudeDeg(site, nowMs) > SUNSET_DEG
    : nowMs < parseTime(today + EVENING_WITHOUT_A_SITE, zone);
  const yesterday = addDays(today, -1);
  const isAfternoon = isoZoneless(nowMs, zone).startsWith(today) && sunIsUp;
  return isAfternoon && (wasUsed(yesterday) || !wasUsed(today)) ? yesterday : today;
}
