import { expect, test } from "vitest";
import type { ScenarioInput } from "../../simulator/index.ts";
import { advanceUntil, callsOf, expectCleanEnd, framesOf } from "../support/nights.ts";
import { at, heartPlan, lightsOf } from "../support/plans.ts";
import { alone, iso, m31 } from "./alone.ts";

const heart = heartPlan({ light_frames: lightsOf("L", 60, 3) });

async function twoTargets(second: object, scenario: ScenarioInput = {}, env = {}) {
  const observatory = await alone(at("20:00"), scenario, env);
  const request = [m31(60, 3), second].map((plan, index) => ({ plan: observatory.write(`${index}.json`, plan) }));
  await observatory.ok("load_sequence", { request });
  await observatory.ok("start_sequence");
  await advanceUntil(observatory, () => framesOf(observatory).length === 3, 1);
  const firstEndedMs = observatory.simulator.clock.nowMs;
  await expectCleanEnd(observatory);
  expect(framesOf(observatory).length).toBeGreaterThanOrEqual(6);
  const parkMs = callsOf(observatory, "park").find(({ atMs }) => atMs > firstEndedMs - 2000)!.atMs;
  return { firstEndedMs, parkMs, secondBeganMs: framesOf(observatory)[3].startMs };
}

test("the mount goes from one target to the next without parking", async () => {
  const { parkMs, secondBeganMs } = await twoTargets(heart);
  expect(parkMs).toBeGreaterThan(secondBeganMs);
});

test.each([
  ["has yet to rise", { ...heart, pointings: [{ ra_hours: 5.59, dec_deg: -5.39 }] }],
  ["needs another temperature", { ...heart, cooler: { on: true, setpoint_celsius: 5 } }],
])("it parks within a minute if the next target %s", async (_name, second) => {
  const { firstEndedMs, parkMs } = await twoTargets(second);
  expect(parkMs - firstEndedMs).toBeLessThan(60_000);
});

test("bad weather at any moment of the change parks it in time", async () => {
  const rising = { ...heart, pointings: [{ ra_hours: 5.59, dec_deg: -5.39 }] };
  const { firstEndedMs } = await twoTargets(heart);
  for (const second of [heart, rising]) {
    for (const seconds of [-2, 1, 4, 12, 28]) {
      const atMs = firstEndedMs + seconds * 1000;
      await twoTargets(second, { weather: { unsafe: [{ at: iso(atMs), until: iso(atMs + 600_000) }] } });
    }
  }
});
