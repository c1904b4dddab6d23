import zoneNameAt from "@photostructure/tz-lookup";
import { hostZone, MINUTE_MS, type Zone } from "../base/time.ts";
import type { Profile } from "../model/profile.ts";
import type { NinaTime } from "../model/rig.ts";

// Clocks change on a quarter hour, and asking Intl is slow.
const QUARTER_HOUR_MS = 15 * MINUTE_MS;
const zones = new Map<string, Zone>();

function namedZone(timeZone: string): Zone {
  const format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  const offsets = new Map<number, number>();
  return (atMs) => {
    const quarter = Math.floor(atMs / QUARTER_HOUR_MS);
    if (!offsets.has(quarter) && Number.isFinite(atMs)) {
      const [, sign = "+", hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(format.format(atMs)) ?? [];
      offsets.set(quarter, Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)));
    }
    return offsets.get(quarter) ?? NaN;
  };
}

/**
 * N.I.N.A. reports an offset, never a zone. When this machine's zone does not explain the offset and the site's does,
 * N.I.N.A.'s computer is taken to change its clock with the site.
 */
export function withSiteZone(time: NinaTime, { latitudeDeg, longitudeDeg }: Profile["site"]): NinaTime {
  if (time.zone === hostZone || Math.abs(latitudeDeg) > 90 || Math.abs(longitudeDeg) > 180) return time;
  const name = zoneNameAt(latitudeDeg, longitudeDeg);
  let zone = zones.get(name);
  // A Node older than the map may not know a new zone's name.
  try {
    if (!zone) zones.set(name, (zone = namedZone(name)));
  } catch {
    return time;
  }
  return zone(time.nowMs) === time.zone(time.nowMs) ? { nowMs: time.nowMs, zone } : time;
}
