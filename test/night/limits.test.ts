// What PLAN.md says of the rig and of dates holds for whatever is loaded, by whichever tool.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectCleanEnd, framesOf, loadAndStart } from "../support/nights.ts";
import { type ObservatoryOptions, startObservatory } from "../support/observatory.ts";
import { at, heartPlan, lightsOf } from "../support/plans.ts";

async function withList(list: string, options: ObservatoryOptions = {}) {
  const observatory = await startObservatory({ start: at("20:00"), ...options });
  observatory.write("PLAN.md", list);
  const loading = (plan: object = heartPlan()) => ({ request: [{ plan: observatory.write("plan.json", plan) }] });
  return { ...observatory, loading };
}

test("a declination limit refuses a plan file, and no call can widen it", async () => {
  const { ok, fails, loading, loaded } = await withList("- Heart Nebula\n\nRules:\n- max_declination: 50\n");
  expect(await fails("load_sequence", loading())).toContain("above max_declination, 50°");
  for (const request of [{}, { candidates: ["Heart Nebula"] }, { wishlist: "- Heart Nebula" }]) {
    const { data } = await ok("run_night", { ...request, rules: { max_declination: 89 } });
    expect([data.outcome, data.skipped[0].reason]).toEqual([
      "nothing",
      expect.stringContaining("max_declination, 50°"),
    ]);
  }
  expect(loaded).toEqual([]);
});

test("a call cannot raise the ceiling", async () => {
  const observatory = await withList("Rules:\n- max_altitude: 55\n", {
    scenario: { referee: { maxAltitudeDeg: 55 } },
  });
  const candidates = [{ name: "Heart Nebula", light_frames: lightsOf("Ha", 300, 20) }];
  await observatory.ok("run_night", { candidates, rules: { max_altitude: 89 } });
  await expectCleanEnd(observatory);
  expect(framesOf(observatory).length).toBeGreaterThan(10);
});

test("a line's own ceiling holds for its plan file", async () => {
  const observatory = await withList("- Heart Nebula  below 55°\n", { scenario: { referee: { maxAltitudeDeg: 55 } } });
  const text = await loadAndStart(observatory, heartPlan({ light_frames: lightsOf("Ha", 300, 40) }));
  expect(text).toContain("above 55 degrees");
  await expectCleanEnd(observatory);
  expect(framesOf(observatory).length).toBeGreaterThan(10);
});

test("a limit that is not understood starts nothing, and the status says why", async () => {
  const { ok, fails, loading, loaded } = await withList("- M31\n\nRules:\n- max_altitde: 75\n");
  for (const [tool, input] of [
    ["run_night", {}],
    ["run_night", { candidates: ["M33"] }],
    ["change_target", { action: "now", name: "M33" }],
    ["load_sequence", loading()],
  ] as const) {
    expect(await fails(tool, input)).toMatch(/not understood.*[Ll]ine 4/);
  }
  expect((await ok("get_night_status")).text).toContain("Problems: No night starts, for line 4");
  expect(loaded).toEqual([]);
});

test("only a person may load a plan for a manual wheel", async () => {
  const { ok, fails, loading } = await withList("", { scenario: { rig: { filterWheel: { manual: true } } } });
  expect(await fails("load_sequence", { ...loading(), unattended: true })).toContain("manual filter wheel");
  expect((await ok("load_sequence", loading())).data.loaded).toBe(true);
});

test.each([
  ["2.2.15.0", false],
  ["3.0.0.0", true],
])("with the API %s, an exposure of over an hour is refused: %s", async (apiVersion, isRefused) => {
  const { ok, call, loading } = await withList("- Heart Nebula  Ha 3700s x 1\n", { scenario: { apiVersion } });
  expect((await ok("plan_night")).data.blocks.length === 0).toBe(isRefused);
  const { isError } = await call("load_sequence", loading(heartPlan({ light_frames: lightsOf("Ha", 3700, 1) })));
  expect(isError).toBe(isRefused);
});

test.each([
  ["run_night", 1],
  ["plan_night", 0],
])("after a %s in November, `from December` has begun by February: %d", async (tool, blocks) => {
  const { ok, runTo } = await withList("- M81  L 120s x 5  from December\n");
  expect((await ok(tool)).data.blocks).toEqual([]);
  await runTo("2027-02-05T18:00:00-06:00");
  expect((await ok("plan_night")).data.blocks).toHaveLength(blocks);
});

test("a night's plans are saved in plans/, and one that an edit has outdated is never complete", async () => {
  const observatory = await withList('- M31  L 60s x 2  "before 21:00"\n');
  await observatory.ok("run_night");
  await expectCleanEnd(observatory);
  const [name] = readdirSync(join(observatory.dir, "plans"));
  const progress = () => observatory.ok("get_plan_progress", { file_path: `plans/${name}` });
  expect((await progress()).data.complete).toBe(true);
  observatory.write("PLAN.md", "- M31  L 60s x 9\n");
  expect((await progress()).data.complete).toBe(false);
  const { text } = await observatory.ok("load_sequence", { request: [{ plan: `plans/${name}` }] });
  expect(text).toContain("out of date");
});
