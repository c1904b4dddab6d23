// A weighted rule in the manner of Target Scheduler's defaults. It is our re-creation, and not the plugin itself.
import { maxBy, sum } from "es-toolkit";
import { DAY_MS } from "../../mcp/base/time.ts";
import { targetTrack } from "../../mcp/sky/ephemeris.ts";
import { FRAME_MS, Harvest, type Season, type SeasonTarget } from "./problems.ts";

const WEIGHTS = { priority: 0.5, percentComplete: 0.5, settingSoonest: 0.5, noSwitch: 0.67 };

export function playWeighted(season: Season): Harvest {
  const harvest = new Harvest(season);
  for (const { dusk, dawn, clear } of season.nights) {
    const tracks = season.targets.map((target) => ({
      target,
      track: targetTrack(season.site, { raHours: target.ra_hours, decDeg: target.dec_deg }, dusk),
    }));
    for (const spell of clear) {
      let current: SeasonTarget | undefined;
      for (let atMs = spell.startMs; atMs + FRAME_MS <= spell.endMs; atMs += FRAME_MS) {
        const choices = tracks.flatMap(({ target, track }) => {
          const left = harvest.left.get(target) ?? {};
          const startMs = target === current ? atMs : atMs + FRAME_MS;
          if (track.altitudeDeg(startMs) < 30) return [];
          const filter = ["L", "Ha"].find((name) => left[name] && harvest.allows(target, name, startMs));
          if (!filter) return [];
          let setsMs = startMs;
          while (setsMs < dawn && track.altitudeDeg(setsMs) >= 30) setsMs += FRAME_MS;
          const score =
            WEIGHTS.priority * ((3 - target.priority) / 2) +
            WEIGHTS.percentComplete * (1 - sum(Object.values(left)) / sum(Object.values(target.frames))) +
            WEIGHTS.settingSoonest * (1 - (setsMs - atMs) / DAY_MS) +
            (target === current ? WEIGHTS.noSwitch : 0);
          return [{ target, filter, startMs, score }];
        });
        const best = maxBy(choices, ({ score }) => score);
        current = best?.target;
        if (!best || best.startMs + FRAME_MS > spell.endMs) continue;
        harvest.take(best.target, best.filter, best.startMs);
        atMs = best.startMs;
      }
    }
  }
  return harvest;
}
