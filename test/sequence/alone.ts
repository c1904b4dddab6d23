// Nights with no supervisor: the sequence is loaded and started, and nothing looks in again.
import type { ScenarioInput } from "../../simulator/index.ts";
import { expectCleanEnd, framesOf, loadAndStart } from "../support/nights.ts";
import { type Observatory, type ObservatoryOptions, startObservatory } from "../support/observatory.ts";
import { at, lightsOf } from "../support/plans.ts";

/** M31 crosses the meridian at 22:04:28 on the default night, at 80°. The default profile's stop is at 22:09:58. */
export const TRANSIT_MS = Date.parse(at("22:04:28"));

export const m31 = (seconds: number, count: number, changes: object = {}) => ({
  target: "M31",
  pointings: [{ ra_hours: 0.7122, dec_deg: 41.27 }],
  light_frames: lightsOf("L", seconds, count),
  ...changes,
});

export const iso = (atMs: number) => new Date(atMs).toISOString();
export const spell = (from: string, until: string) => ({ at: at(from), until: at(until) });

export async function alone(start: string, scenario: ScenarioInput = {}, env: ObservatoryOptions["env"] = {}) {
  const observatory = await startObservatory({ start, scenario, env });
  observatory.simulator.referee.setSupervised(false);
  return observatory;
}

/** Runs a plan's lights to a clean end. */
export async function shoot(start: string, plan: object, scenario?: ScenarioInput, env?: ObservatoryOptions["env"]) {
  const observatory = await alone(start, scenario, env);
  await loadAndStart(observatory, plan);
  await expectCleanEnd(observatory);
  return observatory;
}

/** Runs a wishlist to a clean end, and says how many lights `run_night` promised. */
export async function follow(observatory: Observatory, wishlist: string) {
  observatory.write("PLAN.md", wishlist);
  const { data } = await observatory.ok("run_night");
  await expectCleanEnd(observatory);
  return data.blocks.flatMap((block) => block.frames).reduce((sum, { count }) => sum + count, 0);
}

/** The sides of the pier on which lights were taken, in order. `pierWest` looks east. */
export const sidesOf = (observatory: Observatory) =>
  framesOf(observatory)
    .map(({ pierSide }) => pierSide)
    .filter((side, index, sides) => side !== sides[index - 1]);
