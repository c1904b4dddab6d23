import { expect, test } from "vitest";
import { rulesSchema } from "../../mcp/model/rules.ts";
import { scheduleNight, type ScheduleInput } from "../../mcp/schedule/index.ts";
import { parseTieBreak } from "../../mcp/model/tie-break.ts";
import { moonUpSpans } from "../../mcp/sky/ephemeris.ts";
import { HOUR_MS, MINUTE_MS } from "../../mcp/base/time.ts";
import { BARE_RULES, candidate, expectFeasible, frames, problem, TEXAS } from "./problems.ts";

const m31 = (more = {}) => candidate("M31", 0.712, 41.27, more);
const m45 = (more = {}) => candidate("M45", 3.79, 24.1, more);
const heart = (more = {}) => candidate("Heart", 2.55, 61.45, more);
const { night } = problem([]);

function solve(input: ScheduleInput) {
  const schedule = scheduleNight(input);
  expectFeasible(input, schedule);
  return { ...schedule, names: schedule.blocks.map((block) => input.candidates[block.candidateIndex].name) };
}

test("a short night shares its frames across filters in proportion", () => {
  const groups = [frames("L", 60, 120), frames("R", 120, 40), frames("Ha", 300, 20)];
  const short = { startMs: night.startMs, endMs: night.startMs + 80 * MINUTE_MS };
  expect(solve(problem([m31({ groups })], { night: short })).blocks.map((block) => block.counts)).toEqual([
    [30, 10, 5],
  ]);
});

test("broadband gets the Moon-free time, and narrowband the rest", () => {
  const input = problem([heart({ groups: [frames("L", 300, 100), frames("Ha", 300, 100)] })], {}, "2026-11-17");
  const [moonlit, dark] = solve(input).blocks;
  expect(moonlit.counts[0]).toBe(0);
  expect(dark.counts[1]).toBe(0);
  expect(Math.abs(dark.firstExposureMs - moonUpSpans(TEXAS, input.night)[0].endMs)).toBeLessThan(11 * MINUTE_MS);
});

test("without its cost, a Moon that sets early leaves the bands in balance", () => {
  const groups = [frames("L", 300, 200), frames("Ha", 300, 200)];
  const { blocks } = solve(
    problem([candidate("Cocoon", 21.9, 47.3, { groups })], { rules: { moon_cost: false } }, "2026-11-13"),
  );
  const [broad, narrow] = [0, 1].map((group) => blocks.reduce((sum, block) => sum + block.counts[group], 0));
  expect(broad).toBeGreaterThan(25);
  expect(Math.abs(broad - narrow)).toBeLessThanOrEqual(1);
});

test("the full Moon rules out broadband, says how to override it, and can be overridden", () => {
  const full = (rules: object, groups = [frames("L", 300, 12)]) =>
    scheduleNight(problem([candidate("Cocoon", 21.9, 47.3, { groups })], { rules }, "2026-11-24"));
  expect(full({}).skipped).toMatchObject([{ code: "moon", reason: expect.stringContaining("moon_avoidance: false") }]);
  expect(full({ moon_avoidance: false }).blocks).toHaveLength(1);
  expect(full({ moon_avoidance: { broadband_separation_deg: 40 } }).blocks).toHaveLength(1);
  const mixed = full({}, [frames("L", 300, 12), frames("Ha", 300, 12)]);
  expect(mixed.blocks.map((block) => block.counts)).toEqual([[0, 12]]);
  expect(mixed.notes[0].text).toMatch(/^L frames wait for a darker night/);
});

test("each kind of skip has its own reason", () => {
  const { skipped } = solve(
    problem(
      [
        m31({ groups: [frames("L", 300, 500)] }),
        m31({ groups: [frames("L", 300, 0)] }),
        candidate("47 Tuc", 0.4, -72),
        candidate("NGC 55", 0.25, -39),
        candidate("M5", 15.3, 2),
        candidate("Polaris", 2.5, 89.3, { minAltitudeDeg: 10 }),
        m45({ allowed: [] }),
        m31({ allowed: [{ startMs: night.startMs, endMs: night.startMs + 8 * MINUTE_MS }] }),
        m31({ priority: 3 }),
      ],
      {
        horizon: [
          [0, 33],
          [5, 33],
          [6, 0],
          [354, 0],
          [355, 33],
          [360, 33],
        ].map(([azimuthDeg, altitudeDeg]) => ({ azimuthDeg, altitudeDeg })),
      },
    ),
  );
  expect(skipped.map(({ code }) => code)).toEqual([
    "complete",
    "never_rises",
    "too_low",
    "too_low",
    "behind_horizon",
    "outside_time_window",
    "window_too_short",
    "outranked",
  ]);
});

test("only a block that crosses the meridian pays for a flip", () => {
  const flipsOf = (count: number, more: object) =>
    solve(problem([m31({ groups: [frames("L", 300, count)] })], more)).blocks.map((block) => block.flipSeconds);
  expect(flipsOf(60, { rules: { flip_seconds: 200 } })).toEqual([200]);
  expect(flipsOf(60, { rules: { flip_seconds: 0 } })).toEqual([0]);
  const west = { startMs: night.startMs + 4 * HOUR_MS, endMs: night.endMs };
  expect(flipsOf(12, { rules: { flip_seconds: 200 }, night: west })).toEqual([0]);
  const flip = {
    minutesAfterMeridian: 5,
    maxMinutesAfterMeridian: 10,
    pauseMinutesBeforeMeridian: 0,
    settleSeconds: 30,
    recenters: true,
    refocuses: false,
  };
  // The frame that is cut off, the park, and a new switch.
  expect(flipsOf(60, { flip })).toEqual([300 + 30 + 300]);
});

test("like targets are not interleaved for a negligible gain, even when switching is free", () => {
  const panes = [0, 1, 2, 3].map((pane) => candidate(`Pane ${pane}`, 2.5 + pane / 100, 40 + pane / 5));
  expect(solve(problem(panes, { rules: { ...BARE_RULES, switch_seconds: 0 } })).blocks).toHaveLength(4);
});

test("a very low priority still gets time that nothing else wants", () => {
  expect(solve(problem([m31(), m45({ priority: 99 })])).names).toEqual(["M31", "M45"]);
});

test.each([
  ["priority", ["Heart", "M31", "Veil"]],
  ["altitude", ["Veil", "M31", "Heart"]],
  ["listed order", ["M31", "Heart", "Veil"]],
  ["setting first", ["Veil", "M31", "Heart"]],
  ["name", ["Heart", "M31", "Veil"]],
])("tie_break %s is followed literally", (tie_break, names) => {
  const candidates = [m31({ priority: 2 }), heart(), candidate("Veil", 20.85, 31, { priority: 3 })];
  expect(solve(problem(candidates, { rules: { tie_break } })).names).toEqual(names);
});

test.each([
  ["priority, then highest altitude now, then earliest available", ["priority", "altitude", "earliest available"]],
  ["Prio > whichever sets first > as listed.", ["priority", "setting first", "listed order"]],
  ["earliest_available; closest to completion", ["earliest available", "least remaining"]],
  ["altitude then priority", ["altitude", "priority"]],
])("tie_break reads %s", (text, keys) => {
  expect(parseTieBreak(text)).toEqual({ keys, unknown: [] });
});

test("an unknown order or rule is refused by name", () => {
  expect(rulesSchema.safeParse({ tie_break: "priority, then prettiest" }).error?.message).toMatch(
    /prettiest.*setting first/,
  );
  expect(rulesSchema.safeParse({ min_altitud: 20 }).error?.message).toContain("min_altitude");
  expect(rulesSchema.parse({ tie_break: ["priority", "altitude"] }).tie_break).toBe("priority, altitude");
});

test("200 targets of one short frame each all fit when switching is free", () => {
  const groups = [frames("L", 10, 1)];
  const candidates = Array.from({ length: 200 }, (_, index) =>
    candidate(`T${index}`, index / 30, 20 + (index % 40), { groups }),
  );
  expect(solve(problem(candidates, { rules: { switch_seconds: 0 } })).skipped).toEqual([]);
});
