// What a line's or the list's limits do to the night.
import { countBy } from "es-toolkit";
import { expect, test } from "vitest";
import { expectCleanEnd, framesOf, loadAndStart } from "../support/nights.ts";
import { type ObservatoryOptions, startObservatory } from "../support/observatory.ts";
import { heartPlan, lightsOf } from "../support/plans.ts";

async function open(list: string, options?: ObservatoryOptions) {
  const observatory = await startObservatory(options);
  observatory.write("PLAN.md", list);
  return observatory;
}
const preview = async (list: string) => (await (await open(list)).ok("plan_night")).data;
const frameCount = ({ frames }: any) => frames.reduce((sum: number, { count }: any) => sum + count, 0);

test("the loaded sequence keeps a ceiling and declination limits through a whole night", async () => {
  const observatory = await open(
    "- M33 L 300s all night\n- M81 L 60s x 5\n- M42 L 60s x 5\nRules:\n- max_altitude: 70\n- min_declination: 0\n- max_declination: 60",
    { scenario: { referee: { maxAltitudeDeg: 70, minDeclinationDeg: 0, maxDeclinationDeg: 60 } } },
  );
  const { skipped } = (await observatory.ok("plan_night")).data;
  expect(skipped).toMatchObject([
    { target: "M81", reason: expect.stringContaining("max_declination") },
    { target: "M42", reason: expect.stringContaining("min_declination") },
  ]);
  await observatory.ok("run_night");
  await expectCleanEnd(observatory);
  expect(framesOf(observatory).length).toBeGreaterThan(30);
});

test("a plan that is loaded by hand is held to the owner's declinations", async () => {
  const { write, fails } = await open("Rules:\n- max_declination: 50");
  const plan = write("heart.json", heartPlan({ light_frames: lightsOf("L", 60, 3) }));
  expect(await fails("load_sequence", { request: [{ plan }] })).toMatch(/declination/);
});

test("a plan that is loaded by hand is held to the owner's ceiling", async () => {
  const scenario = { referee: { maxAltitudeDeg: 55 } };
  const observatory = await open("Rules:\n- max_altitude: 55", { scenario });
  await loadAndStart(observatory, heartPlan({ light_frames: lightsOf("L", 300, 100) }));
  await expectCleanEnd(observatory);
  expect(framesOf(observatory).length).toBeGreaterThan(10);
});

test("a limit that is not understood keeps the night from starting", async () => {
  const { fails, loaded } = await open("- M33\nRules:\n- never near the zenith");
  expect([await fails("run_night"), loaded]).toEqual([expect.stringMatching(/Line 3.*zenith/), []]);
});

test("dates, months and weekdays choose the nights", async () => {
  const lines = ["M31 on Monday", "M33 on Saturday", "M45 from December", "M1 in November", "M42 until 2026-11-08"];
  const { blocks, skipped } = await preview(lines.map((line) => `- ${line} L 60s x 2`).join("\n"));
  expect(blocks.map(({ target }: any) => target).sort()).toEqual(["M1", "M31"]);
  expect(skipped).toHaveLength(3);
});

test("tonight only, written in the morning, is the coming night and no later one", async () => {
  const observatory = await open("- M45 L 60s x 2 on Monday\n");
  await observatory.runTo("2026-11-10T09:00:00-06:00");
  observatory.write("PLAN.md", "- Veil West Ha 300s 20h tonight only\n");
  await observatory.ok("run_night");
  await observatory.runTo("2026-11-11T17:00:00-06:00");
  expect(framesOf(observatory).length).toBeGreaterThan(10);
  expect((await observatory.ok("plan_night")).data.blocks).toEqual([]);
});

test("a meridian window lies round the transit", async () => {
  // M33 crosses the meridian at about 23:00.
  const { blocks } = await preview("- M33 L 60s 10h within 1h of the meridian");
  const minutes = (Date.parse(blocks.at(-1).end) - Date.parse(blocks[0].first_exposure)) / 60_000;
  expect([minutes > 90 && minutes <= 120, blocks[0].first_exposure.slice(11, 13)]).toEqual([
    true,
    expect.stringMatching(/21|22/),
  ]);
});

test("a nightly cap counts what tonight has already taken", async () => {
  const observatory = await open("- M33 L 300s 10h at most 1h a night");
  await observatory.ok("run_night");
  await observatory.runTo("2026-11-10T01:00:00-06:00");
  expect(framesOf(observatory)).toHaveLength(12);
  expect((await observatory.ok("plan_night")).data.blocks).toEqual([]);
});

test("a filler takes only the time that is left", async () => {
  const wanted = "- M33 L 300s x 60 prio 9";
  const shares = async (list: string) =>
    (await preview(list)).blocks.flatMap((block: any) => Array(frameCount(block)).fill(block.target));
  const counts = countBy(await shares(`- Heart Nebula Ha filler\n${wanted}`), String);
  expect([counts.M33, counts["Heart Nebula"]! > 20]).toEqual([60, true]);
});

test("a mosaic's panes advance evenly", async () => {
  const { blocks } = await preview("- Soul Nebula 2x2 mosaic Ha 300s 20h per pane");
  const panes = blocks.flatMap((block: any) => Array(frameCount(block)).fill(block.pointing_index));
  const counts = Object.values(countBy(panes, String));
  expect([counts.length, Math.min(...counts) / Math.max(...counts) > 0.6]).toEqual([4, true]);
});
