import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scheduleNight } from "../../mcp/schedule/index.ts";
import { horizonSchema } from "../../mcp/nina/profile.ts";
import { targetTrack } from "../../mcp/sky/ephemeris.ts";
import { horizonAltitudeDeg, targetWindows } from "../../mcp/sky/windows.ts";
import { candidate, expectFeasible, frames, problem } from "../schedule/problems.ts";
import { referencePath } from "../support/reference.ts";

/** A horizon file as `profile/horizon` serves it: sorted, and closed at north. */
function served(name: string) {
  const text = readFileSync(referencePath("horizon", name), "utf8");
  const pairs: number[][] = name.endsWith(".hpts")
    ? JSON.parse(text).map((pair: number[]) => pair.toReversed())
    : text.split("\n").map((line) =>
        line
          .trim()
          .split(/[\s,;]+/)
          .map(Number),
      );
  const points = new Map(
    pairs.filter((pair) => pair.length === 2 && pair.every(Number.isFinite)) as [number, number][],
  );
  const [nearestNorth] = [...points.keys()].sort((a, b) => Math.min(a, 360 - a) - Math.min(b, 360 - b) || a - b);
  for (const north of [0, 360]) if (!points.has(north)) points.set(north, points.get(nearestNorth)!);
  const Azimuths = [...points.keys()].sort((a, b) => a - b);
  return horizonSchema.parse({ Azimuths, Altitudes: Azimuths.map((azimuth) => points.get(azimuth)) });
}

test("altitudes are interpolated between points, and not across north", () => {
  expect([2.5, 110, 362.5].map((azimuth) => horizonAltitudeDeg(served("nina-commas.hrz"), azimuth))).toEqual([
    41.5, 22.5, 41.5,
  ]);
  expect([0, 20, 285, 330].map((azimuth) => horizonAltitudeDeg(served("nina-incomplete.hrz"), azimuth))).toEqual([
    30, 30, 15, 25,
  ]);
});

test.each(readdirSync(referencePath("horizon")))("windows and schedules keep above %s", (name) => {
  const horizon = served(name);
  const candidates = [-20, 0, 20, 35, 50, 65, 80].map((decDeg, index) =>
    candidate(`T${index}`, index, decDeg, { minAltitudeDeg: 5, groups: [frames("L", 120, 60)] }),
  );
  const input = problem(candidates, { horizon });
  const { site, night } = input;
  for (const target of candidates) {
    const windows = targetWindows(site, target, night, { ...target, horizon });
    const track = targetTrack(site, target, night.startMs);
    const wrong = [];
    for (let atMs = night.startMs; atMs < night.endMs; atMs += 7000) {
      const marginDeg = track.altitudeDeg(atMs) - Math.max(5, horizonAltitudeDeg(horizon, track.azimuthDeg(atMs)) + 2);
      const inside = windows.some((window) => window.startMs <= atMs && atMs <= window.endMs);
      if (Math.abs(marginDeg) > 0.1 && inside !== marginDeg > 0) wrong.push(atMs);
    }
    expect(wrong).toEqual([]);
  }
  const schedule = scheduleNight(input);
  expect(schedule.blocks.length).toBeGreaterThan(2);
  expectFeasible(input, schedule);
});
