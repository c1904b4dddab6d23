import fc from "fast-check";
import { expect, test } from "vitest";
import { intersectSpans, mergeSpans, totalMs } from "../../mcp/base/spans.ts";
import { createContext } from "../../mcp/context.ts";
import { gatherEvidence } from "../../mcp/observatory/evidence.ts";
import { splitDarkTime, USES } from "../../mcp/views/report/dark-time.ts";
import { operations } from "../../plugin/files/operations.ts";
import type { ScenarioInput } from "../../simulator/index.ts";
import type { Observatory } from "../support/observatory.ts";
import { at, beginNight, FULL_NIGHT, lightsOf, report, WISHLIST } from "./support.ts";

const MINUTE = 60;

/** The report's split, and from the simulator's own record of its devices, the seconds of exposure and other work. */
async function compare(night: Observatory) {
  const { data, time } = await report(night);
  const endMs = Math.min(Date.parse(data.night.dawn), night.simulator.clock.nowMs);
  const dark = [{ startMs: Date.parse(data.night.dusk), endMs }];
  const seconds = (spans: typeof dark) => totalMs(intersectSpans(mergeSpans(spans), dark)) / 1000;
  const exposing = seconds(
    lightsOf(night).map((f) => ({ startMs: f.startMs, endMs: f.startMs + f.exposureSeconds * 1000 })),
  );
  const busy = seconds(night.simulator.calls.map(({ atMs, untilMs }) => ({ startMs: atMs, endMs: untilMs ?? endMs })));
  expect(USES.reduce((sum, use) => sum + time[use], 0)).toBe(time.total);
  expect(Math.abs(time.total - seconds(dark))).toBeLessThan(2);
  expect(Math.abs(time.exposing - exposing)).toBeLessThan(2);
  return { data, time, otherWork: busy - exposing };
}

async function wholeNight(scenario: ScenarioInput, wishlist = FULL_NIGHT) {
  const night = await beginNight(scenario, wishlist);
  await night.runTo(at("09:00"));
  return compare(night);
}

function expectNear(seconds: number, expected: number, tolerance: number) {
  expect(Math.abs(seconds - expected), `${seconds} s against ${expected} s`).toBeLessThanOrEqual(tolerance);
}

test.each<[string, ScenarioInput, string]>([
  ["a full night", {}, FULL_NIGHT],
  ["a short list, with waits and darks", {}, WISHLIST],
  ["a mount that only homes, with no guider", { rig: { mount: { canPark: false }, guider: false } }, WISHLIST],
])("%s: overhead is the time in which the devices did other work", async (_what, scenario, wishlist) => {
  const { time, otherWork } = await wholeNight(scenario, wishlist);
  expect(time).toMatchObject({ weather: 0, faults: 0, unexplained: 0 });
  // No device works while the mount waits for its flip.
  expectNear(time.overhead, otherWork, 12 * MINUTE);
});

test("weather is the unsafe spells, as far as they lie in darkness", async () => {
  const unsafe = [
    { at: at("18:00"), until: at("20:00") },
    { at: at("23:00"), until: at("23:45") },
  ];
  const { time, data } = await wholeNight({ weather: { unsafe } });
  expectNear(time.weather, (Date.parse(at("20:00")) - Date.parse(data.night.dusk)) / 1000 + 45 * MINUTE, 1);
  expect(time.faults).toBe(0);
});

test("a night that was unsafe before N.I.N.A. started and never cleared is all weather", async () => {
  const night = await beginNight({ weather: { unsafe: [{ at: 0 }] } }, FULL_NIGHT);
  await night.runTo(at("09:00"));
  const { time } = await compare(night);
  expect(time.weather).toBe(time.total);
  expect((await report(night)).text).toMatch(/No lights were taken\. It was unsafe for 10 h/);
});

test("in the middle of the night it covers the darkness so far", async () => {
  const night = await beginNight({ weather: { unsafe: [{ at: at("21:00") }] } }, FULL_NIGHT);
  await night.runTo(at("22:00"));
  const { time, data } = await compare(night);
  expect(time.weather).toBe(60 * MINUTE);
  expect(data.night.in_progress).toBe(true);
  expect(data.final_state.sequence_running).toBe(true);
});

test("the headline says 'so far' only until the sequence has ended", async () => {
  const night = await beginNight({}, "- M31 L 120s x 5\n");
  await night.runTo(at("20:00"));
  expect((await report(night)).text).toMatch(/No lights were taken so far\./);
  await night.runTo(at("04:00"));
  const { text, data } = await report(night);
  expect(data.night.in_progress).toBe(true);
  expect(text).toContain("on 1 target: 5 lights");
});

test("centring that fails for 40 minutes is a fault, counted once per attempt", async () => {
  const night = await beginNight({ faults: [{ kind: "centringFails", until: at("19:45") }] }, FULL_NIGHT);
  await night.runTo(at("09:00"));
  const { time, data } = await compare(night);
  expectNear(time.faults, 40 * MINUTE, 5 * MINUTE);
  const failed = night.simulator.calls.filter(({ call, outcome }) => /solve/i.test(call) && outcome === "failed");
  expect(data.failures).toContainEqual(expect.objectContaining({ count: failed.length }));
});

test("a monitor that drops out for good is a fault, not weather", async () => {
  const faults: ScenarioInput["faults"] = [
    { kind: "disconnect", device: "safetyMonitor", at: at("03:00"), reconnectableAfterSeconds: null },
  ];
  const { time, data } = await wholeNight({ faults });
  expect(time.weather).toBe(0);
  expectNear(time.faults, (Date.parse(data.night.dawn) - Date.parse(at("03:00"))) / 1000, 10 * MINUTE);
});

test("a rig that hangs without a word is a fault", async () => {
  const night = await beginNight({ durations: { dither: 6 * 3600 } }, "- M31 L 300s x 100");
  await night.runTo(at("21:30"));
  const last = lightsOf(night).at(-1)!;
  const silence = (Date.parse(at("21:30")) - last.savedMs) / 1000;
  expect(silence).toBeGreaterThan(60 * MINUTE);
  expectNear((await compare(night)).time.faults, silence, MINUTE);
});

test.each([true, false])("a crash is a fault, and earlier weather is known only if it was kept (%s)", async (kept) => {
  const night = await beginNight({ weather: { unsafe: [{ at: at("20:00"), until: at("21:00") }] } }, FULL_NIGHT);
  await night.runTo(at("23:00"));
  if (kept) operations.keepEvidence(night.dir, await gatherEvidence(createContext(night.env, night.dir)));
  night.simulator.crash();
  await night.runTo(at("23:30"));
  night.simulator.restart();
  night.served.setSpeed(50);
  await night.ok("run_night", { resume: true });
  night.served.setSpeed(0);
  await night.runTo(at("09:00"));

  const { time } = await compare(night);
  expectNear(time.faults, 37 * MINUTE, 10 * MINUTE);
  expect(time.weather).toBe(kept ? 60 * MINUTE : 0);
  expectNear(time.unexplained, kept ? 0 : 66 * MINUTE, kept ? 0 : 10 * MINUTE);
});

test("whatever happened, each moment has exactly one use", () => {
  const instant = fc.integer({ min: -3_600_000, max: 40_000_000 });
  const spans = fc.array(
    fc.tuple(instant, fc.nat(4_000_000)).map(([startMs, ms]) => ({ startMs, endMs: startMs + ms })),
  );
  const name = fc.constantFrom("MOUNT-UNPARKED", "MOUNT-PARKED", "SEQUENCE-ENTITY-FAILED", "SAFETY-CONNECTED");
  const run = fc.record({
    startMs: instant,
    endMs: instant,
    unsafe: spans,
    events: fc.array(fc.record({ name, atMs: instant })),
  });
  const input = fc.record({
    lights: spans,
    calibration: spans,
    due: spans,
    alertsMs: fc.array(instant),
    runs: fc.array(run, { maxLength: 3 }),
  });
  const darkness = { startMs: 0, endMs: 36_000_000 };
  const property = fc.property(input, (night) => {
    const all = Object.values(splitDarkTime({ ...night, darkness, flipWaitMs: 0 }).spans).flat();
    expect(mergeSpans(all)).toEqual([darkness]);
    expect(totalMs(all)).toBe(darkness.endMs);
  });
  fc.assert(property, { seed: 6, numRuns: 300 });
});
