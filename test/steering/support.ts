import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { ScenarioInput } from "../../simulator/index.ts";
import { advanceUntil, framesOf, withClock } from "../support/nights.ts";
import { connectTools, type Observatory, startObservatory } from "../support/observatory.ts";
import { at } from "../support/plans.ts";

export const RULES = "\nRules:\n- look_ahead: false\n- reject: off\n";
export const LIST = `- M31  L 120s x 20  prio 1  "before 21:00"\n- M45  L 120s x 10  "21:00-21:40"\n${RULES}`;
export const WORKER = { unattended: true };

export const planOf = ({ dir }: { dir: string }) => readFileSync(join(dir, "PLAN.md"), "utf8");
export const namesOf = (data: any): string[] => [...new Set<string>(data.blocks.map(({ target }) => target))];
export const lightsOn = (observatory: Observatory, name: string) =>
  framesOf(observatory).filter(({ targetName }) => targetName.startsWith(name));

/** A call for which the equipment may have to move. */
export const moving = (observatory: Observatory, name: string, input: object = {}) =>
  withClock(observatory, () => observatory.ok(name, input), 20);

/** What a tool server that has only just started makes of the folder. */
export const afterRestart = async ({ env, dir }: Observatory, tool = "plan_night") =>
  (await connectTools(env, dir)).ok(tool);

export async function idle(list = LIST, scenario: ScenarioInput = {}, env = {}) {
  const observatory = await startObservatory({ start: at("20:00"), scenario, env });
  observatory.write("PLAN.md", list);
  return observatory;
}

/** Half-way through the third frame. */
export async function observing(list = LIST, scenario: ScenarioInput = {}, env = {}) {
  const observatory = await idle(list, scenario, env);
  expect((await observatory.ok("run_night")).data.outcome).toBe("started");
  await advanceUntil(observatory, () => framesOf(observatory).length === 2, 5);
  await observatory.advance(60);
  return observatory;
}
