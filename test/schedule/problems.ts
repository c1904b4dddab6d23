import { readFileSync } from "node:fs";
import { expect } from "vitest";
import type { Candidate, FrameGroup, Schedule, ScheduleInput } from "../../mcp/schedule/types.ts";
import { findNight, moonTrack, targetTrack, daysFromFullMoon } from "../../mcp/sky/ephemeris.ts";
import { bandOf } from "../../mcp/sky/moon-avoidance.ts";
import { floorAltitudeDeg } from "../../mcp/sky/windows.ts";

export const TEXAS = { latitudeDeg: 31.5, longitudeDeg: -99.4, elevationM: 470 };
export const BARE_RULES = { switch_seconds: 300, frame_overhead_seconds: 0, flip_seconds: 0, moon_avoidance: false };

export const skyFixture = (name: string): any[] =>
  JSON.parse(readFileSync(new URL(`../fixtures/sky/${name}.json`, import.meta.url), "utf8"));

export const siteOf = (site: any) => ({
  latitudeDeg: site.latitude,
  longitudeDeg: site.longitude,
  elevationM: site.elevation,
});

export const frames = (filterName: string | null, exposureSeconds: number, count: number): FrameGroup => ({
  filterName,
  exposureSeconds,
  count,
  overheadSeconds: 0,
});

export function candidate(name: string, raHours: number, decDeg: number, more: Partial<Candidate> = {}): Candidate {
  const defaults = {
    priority: 1,
    minAltitudeDeg: 30,
    horizonOffsetDeg: 2,
    batchSize: 5,
    groups: [frames("L", 300, 12)],
  };
  return { name, raHours, decDeg, ...defaults, ...more };
}

/** The night of that date in Texas. In November 2026 the Moon is new on the 9th and full on the 24th. */
export function problem(
  candidates: Candidate[],
  more: Partial<ScheduleInput> = {},
  date = "2026-11-09",
): ScheduleInput {
  const night = findNight(TEXAS, Date.parse(`${date}T17:00:00-06:00`), "astronomical")!;
  return { site: TEXAS, night, horizon: [], rules: {}, flip: null, candidates, ...more };
}

/** Checks a schedule against exact positions. It knows only the default Moon limits. */
export function expectFeasible(input: ScheduleInput, { blocks, skipped }: Schedule) {
  const { site, night, rules, horizon, candidates } = input;
  const faults: string[] = [];
  const require = (holds: boolean, fault: string) => holds || faults.push(fault);
  const taken = candidates.map(({ groups }) => groups.map(() => 0));
  let freeMs = night.startMs;
  for (const { candidateIndex, startMs, firstExposureMs, endMs, counts, window, flipSeconds } of blocks) {
    const target = candidates[candidateIndex];
    require(startMs >= freeMs && endMs <= night.endMs, "overlap");
    freeMs = endMs;
    require(firstExposureMs - startMs === (rules.switch_seconds ?? 300) * 1000, "switch");
    require(window.startMs <= firstExposureMs && endMs <= window.endMs, "window");
    require(target.allowed?.some((span) => span.startMs <= startMs && endMs <= span.endMs) ?? true, "owner's window");

    const used = target.groups.filter((_, group) => counts[group] > 0);
    const busySeconds = target.groups.reduce(
      (sum, { exposureSeconds, overheadSeconds }, group) =>
        sum + counts[group] * (exposureSeconds + (rules.frame_overhead_seconds ?? overheadSeconds)),
      0,
    );
    counts.forEach((count, group) => (taken[candidateIndex][group] += count));
    const track = targetTrack(site, target, firstExposureMs);
    const crossings = track.meridianCrossingsMs({ startMs: startMs + 1000, endMs: endMs - 1000 }).length;
    require(used.length > 0, "empty block");
    require(flipSeconds >= crossings * (rules.flip_seconds ?? 0), "unpaid flip");
    require(Math.abs((endMs - firstExposureMs) / 1000 - flipSeconds - busySeconds - 0.5) <= 0.501, "length");

    for (let step = 0; step <= 12; step++) {
      const atMs = window.startMs + ((window.endMs - window.startMs) * step) / 12;
      const floorDeg = floorAltitudeDeg({ ...target, horizon }, track.azimuthDeg(atMs));
      require(track.altitudeDeg(atMs) > floorDeg - 0.02, "too low");
      const moon = moonTrack(site, atMs);
      if (rules.moon_avoidance === false || moon.altitudeDeg(atMs) < 0.02) continue;
      for (const { filterName } of used) {
        const [fullDeg, widthDays] = bandOf(filterName) === "narrowband" ? [60, 7] : [120, 14];
        require(moon.separationDeg(track) > fullDeg / (1 + (daysFromFullMoon(atMs) / widthDays) ** 2) - 0.1, "Moon");
      }
    }
  }
  for (const [index, { groups }] of candidates.entries()) {
    require(groups.every(({ count }, group) => taken[index][group] <= count), "too many frames");
    const explained = skipped.some(
      ({ candidateIndex, reason }) => candidateIndex === index && !/NaN|undefined/.test(reason),
    );
    require(explained !== taken[index].some((count) => count > 0), "reason");
  }
  expect(faults).toEqual([]);
}
