// An index of a list of frames, small enough to stand for all of them.
import { groupBy, round, sumBy } from "es-toolkit";
import { HOUR_MS, nightDate, SECOND_MS, type Zone } from "../base/time.ts";
import type { Listed } from "./listing.ts";

export interface NightOfFrames {
  date: string;
  targets: { target: string | null; kept: number; rejected: number; hours_kept: number }[];
}

/** Oldest first, as the frames are. */
export function framesByNight(listed: Listed[], zone: Zone): NightOfFrames[] {
  const nights = groupBy(listed, ({ light }) => nightDate(light.frame.startMs, zone));
  return Object.entries(nights).map(([date, ofNight]) => ({
    date,
    targets: [...new Set(ofNight.map(({ name }) => name))].map((target) => {
      const own = ofNight.filter(({ name }) => name === target);
      const kept = own.filter(({ light }) => !light.rejection);
      const seconds = sumBy(kept, ({ light }) => light.frame.exposure.seconds);
      const hours = round((seconds * SECOND_MS) / HOUR_MS, 3);
      return { target: target ?? null, kept: kept.length, rejected: own.length - kept.length, hours_kept: hours };
    }),
  }));
}
