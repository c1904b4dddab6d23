import fc from "fast-check";
import { expect, test } from "vitest";
import { scheduleNight } from "../../mcp/schedule/index.ts";
import { findNight } from "../../mcp/sky/ephemeris.ts";
import { DAY_MS, HOUR_MS } from "../../mcp/base/time.ts";
import { BARE_RULES, candidate, expectFeasible, frames, siteOf, skyFixture } from "./problems.ts";

/** Shares of the optimum, scored from the blocks and the fixture's own altitudes. */
function shares(rules: object) {
  return skyFixture("nights").map((night) => {
    const startMs = Date.parse(night.start);
    const input = {
      site: siteOf(night.site),
      night: { startMs, endMs: Date.parse(night.end) },
      horizon: [],
      flip: null,
      rules: { ...BARE_RULES, ...rules },
      candidates: night.targets.map((target: any) =>
        candidate(target.name, target.ra_hours, target.dec_deg, {
          priority: target.priority,
          groups: [frames("L", 300, target.frames)],
        }),
      ),
    };
    const schedule = scheduleNight(input);
    expectFeasible(input, schedule);
    let score = 0;
    for (const block of schedule.blocks) {
      const { altitudes, priority } = night.targets[block.candidateIndex];
      for (let frame = 0; frame < block.counts[0]; frame++) {
        const sample = (block.firstExposureMs - startMs) / 300_000 + frame + 0.5;
        const before = Math.floor(sample);
        const altitudeDeg = altitudes[before] + (altitudes[before + 1] - altitudes[before]) * (sample - before);
        score += 300 * 4 ** (1 - priority) * Math.sin((altitudeDeg * Math.PI) / 180);
      }
    }
    expect(schedule.score / score).toBeCloseTo(1, 3);
    return score / night.scores.optimum;
  });
}

const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;

test("the reference nights reach the optimum", () => {
  const best = shares({});
  expect(mean(best)).toBeGreaterThan(0.999);
  expect(Math.min(...best)).toBeGreaterThan(0.995);
});

test("the greedy order scores as the reference's greedy rule does", () => {
  expect(mean(shares({ tie_break: "priority, then altitude" }))).toBeCloseTo(0.948, 2);
});

const int = (min: number, max: number) => fc.integer({ min, max });
const group = fc.record({
  filterName: fc.constantFrom("L", "R", "Ha", "OIII", null),
  exposureSeconds: fc.constantFrom(5, 7.5, 60, 120, 300, 600, 1800),
  count: fc.oneof(int(0, 4), int(5, 80), int(100, 3000)),
  overheadSeconds: fc.constantFrom(0, 4.3, 25),
});
const target = fc.record({
  raHours: int(0, 239).map((tenths) => tenths / 10),
  decDeg: int(-90, 90),
  priority: fc.constantFrom(1, 1, 2, 3, 9),
  minAltitudeDeg: fc.constantFrom(0, 20, 30),
  batchSize: int(0, 5),
  groups: fc.array(group, { minLength: 1, maxLength: 4 }),
  fromHour: fc.option(int(-2, 6), { freq: 2 }),
});
const rules = fc.record({
  switch_seconds: fc.constantFrom(0, 47, 300, 900),
  flip_seconds: fc.constantFrom(0, 200, 900),
  moon_avoidance: fc.boolean(),
  tie_break: fc.constantFrom(null, null, "setting first", "listed order", "moon distance, least remaining"),
});
const TREE = [
  [0, 10],
  [100, 10],
  [101, 55],
  [115, 55],
  [116, 10],
  [360, 10],
].map(([azimuthDeg, altitudeDeg]) => ({ azimuthDeg, altitudeDeg }));

test("any night is feasible, explained and repeatable", () => {
  const targets = fc.array(target, { maxLength: 6 });
  fc.assert(
    fc.property(
      int(-60, 70),
      int(0, 364),
      targets,
      rules,
      fc.boolean(),
      (latitudeDeg, day, targets, rules, hasTree) => {
        const site = { latitudeDeg, longitudeDeg: 20, elevationM: 0 };
        const night = findNight(site, Date.UTC(2026, 0, 1) + day * DAY_MS, "astronomical");
        fc.pre(night !== null);
        const candidates = targets.map(({ fromHour, ...rest }, index) => {
          const startMs = night!.startMs + (fromHour ?? 0) * HOUR_MS + 123;
          const allowed = fromHour === null ? null : [{ startMs, endMs: startMs + 5 * HOUR_MS }];
          return { ...rest, name: `T${index}`, horizonOffsetDeg: 2, allowed };
        });
        const input = { site, night: night!, horizon: hasTree ? TREE : [], flip: null, rules, candidates };
        const schedule = scheduleNight(input);
        expectFeasible(input, schedule);
        expect(scheduleNight(input)).toEqual(schedule);
        if (schedule.blocks.length === 0) expect(schedule.skipped.map(({ code }) => code)).not.toContain("outranked");
      },
    ),
    { seed: 3, numRuns: 150 },
  );
});
