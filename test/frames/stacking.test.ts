import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { expectCleanEnd, framesOf, loadAndStart } from "../support/nights.ts";
import { startObservatory } from "../support/observatory.ts";
import { at, heartPlan, lightsOf } from "../support/plans.ts";

test.each([
  ["process/pp_light_0000#.fit", true],
  ["master/masterLight_#.xisf", true],
  ["result_#.fit", true],
  ["LIGHT/stack_#.fits", true],
  ["LIGHT/2026-11-10_01-00-0#_L_-10.00_60.00s_000#.fits", false],
])("three newer images named %s leave the count possible: %s", async (name, countable) => {
  const observatory = await startObservatory({ start: at("21:00") });
  await loadAndStart(observatory, heartPlan({ light_frames: lightsOf("L", 60, 4) }));
  await expectCleanEnd(observatory);
  for (const number of "123") {
    const path = join(dirname(framesOf(observatory)[0]!.path), "..", name.replaceAll("#", number));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, "");
  }
  const { isError, text } = await observatory.call("get_plan_progress", { file_path: "plan.json" });
  expect([isError, text.includes("no metadata row")], text).toEqual([!countable, !countable]);
});
