import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { expectCleanEnd, framesOf, loadAndStart } from "../support/nights.ts";
import { startObservatory, tempDir } from "../support/observatory.ts";
import { heartPlan } from "../support/plans.ts";
import { evening, expectNoViolation, lacking, runAlone } from "./support.ts";

const FIRST_SET = { "FLAT L": 20, "DARK 30": 20, BIAS: 30 };

test("later lights get new flats, a new length gets darks, and the library is not shot again", async () => {
  const observatory = await startObservatory();
  observatory.write("PLAN.md", "- M31 L 30s x 2\n");
  const first = await runAlone(observatory);
  expect(first.counts).toEqual({ "LIGHT L": 2, ...FIRST_SET });
  const calibration = first.frames.filter(({ type }: any) => type !== "LIGHT");
  expect(calibration.filter(({ targetName, path }: any) => targetName || /M31|plan-/.test(path))).toEqual([]);
  expect(new Set(framesOf(observatory, "DARK").map(({ filter }) => filter))).toEqual(new Set(["Dark"]));

  observatory.write("PLAN.md", "- M31 L 30s x 2\n- M33 L 30s x 2\n");
  expect((await runAlone(observatory, evening(16))).counts).toEqual({ "LIGHT L": 2 });
  observatory.write("PLAN.md", "- M31 L 30s x 4, L 45s x 1\n- M33 L 30s x 2\n");
  expect((await runAlone(observatory, evening(32))).counts).toEqual({ "LIGHT L": 3, "FLAT L": 20, "DARK 45": 20 });
  expect(await lacking(observatory)).toEqual([]);
  const { data } = await observatory.ok("get_plan_progress", { target: "M33" });
  expect([data.complete, data.warnings]).toEqual([true, undefined]);
  expectNoViolation(observatory);
});

test("gain, binning and temperature each need their own, and only binning new flats", async () => {
  const observatory = await startObservatory();
  observatory.write("PLAN.md", "- M31 L 30s x 1\n");
  await runAlone(observatory);
  const night = async (day: number, plan: string) => {
    observatory.write("PLAN.md", plan);
    return runAlone(observatory, evening(day));
  };
  expect((await night(10, "- M33 L 30s x 1 gain 0\n")).counts).toEqual({ "LIGHT L": 1, "DARK 30": 20, BIAS: 30 });
  expect((await night(11, "- M45 L 30s x 1 bin 2\n")).counts).toEqual({ "LIGHT L": 1, ...FIRST_SET });
  expect((await night(12, "- M74 L 30s x 1\n\nRig:\n- cooler: -12\n")).counts).toEqual({ "LIGHT L": 1 });
  const colder = await night(13, "- M77 L 30s x 1\n\nRig:\n- cooler: -13\n");
  expect(colder.counts).toEqual({ "LIGHT L": 1, "DARK 30": 20, BIAS: 30 });
  expect(new Set(colder.frames.map(({ sensorC }: any) => sensorC))).toEqual(new Set([-13]));
});

test("a cooler that cannot reach its set point gets darks at the lights' own temperature, once", async () => {
  const observatory = await startObservatory({ scenario: { weather: { temperatureC: 30 } } });
  observatory.write("PLAN.md", "- M31 L 30s x 2\n\nRig:\n- cooler: -25\n");
  expect((await runAlone(observatory)).counts).toEqual({ "LIGHT L": 2, "FLAT L": 20 });
  const { counts, frames } = await runAlone(observatory);
  expect(counts).toEqual({ "DARK 30": 20, BIAS: 30 });
  expect(Math.abs(frames[0].sensorC - framesOf(observatory)[0]!.sensorC)).toBeLessThan(1);
  expect(await lacking(observatory)).toEqual([]);
});

test("each angle gets flats at the rotator's mechanical angle, as its lights recorded it", async () => {
  const profile = { rotator: { range: "HALF" } } as const;
  const observatory = await startObservatory({ scenario: { rig: { rotator: true }, profile } });
  observatory.write("PLAN.md", "- M31 L 30s x 2 PA 215\n- M33 L 30s x 2 PA 120\n");
  await runAlone(observatory);
  expect((await lacking(observatory)).map(({ frames }: any) => frames)).toEqual([expect.stringMatching(/^L flats at/)]);
  await runAlone(observatory);
  const anglesOf = (type: string) => framesOf(observatory, type).map(({ rotatorDeg }) => Math.round(rotatorDeg));
  expect(new Set(anglesOf("LIGHT"))).toEqual(new Set([35, 120]));
  expect(anglesOf("FLAT").sort()).toEqual([...Array(20).fill(120), ...Array(20).fill(35)]);
  expect((await runAlone(observatory)).outcome).toBe("nothing");
});

test("what can no longer match is named in the status and the report, and is never shot", async () => {
  const observatory = await startObservatory();
  observatory.write("PLAN.md", "- M31 L 30s x 2\n\nRules:\n- flats: never\n- darks: never\n");
  expect((await runAlone(observatory)).counts).toEqual({ "LIGHT L": 2 });
  expect(await lacking(observatory)).toEqual([]);

  observatory.write("PLAN.md", "- M31 L 30s x 2\n\nRules:\n- flats: every night\n");
  expect((await runAlone(observatory, evening(10))).counts).toEqual({ "DARK 30": 20, BIAS: 30 });
  const sentence = '"M31", night of 2026-11-09: 20 × L flats missing, and not scheduled: their days have passed.';
  expect((await observatory.ok("get_night_status")).text).toContain(sentence);
  const { data } = await observatory.ok("write_report");
  expect(data.calibration_lacking).toMatchObject([{ target: "M31", night: "2026-11-09", type: "flat", owed: false }]);
  expect(readFileSync(join(observatory.dir, "report.md"), "utf8")).toMatch(/M31.*2026-11-09.*L flats/);
});

test("another camera's frames serve nothing, and its lights are reported and get nothing", async () => {
  const observatory = await startObservatory();
  observatory.write("PLAN.md", "- M31 L 30s x 2\n\nRules:\n- flats: never\n");
  for (const { path } of (await runAlone(observatory)).frames) {
    writeFileSync(path, readFileSync(path, "latin1").replace("Simulated Camera", "ZWO ASI1600MM   "), "latin1");
  }
  // Another name has the headers read again.
  renameSync(join(observatory.imagesDir, "2026-11-09"), join(observatory.imagesDir, "2026-11-09 old"));
  observatory.write("PLAN.md", "- M31 L 30s x 2 on hold\n");
  expect(await lacking(observatory)).toMatchObject([
    { type: "flat", owed: false, reason: expect.stringContaining("another camera") },
  ]);
  expect((await runAlone(observatory, evening(10))).frames).toEqual([]);
  observatory.write("PLAN.md", "- M33 L 30s x 2\n");
  expect((await runAlone(observatory, evening(11))).counts).toEqual({ "LIGHT L": 2, ...FIRST_SET });
});

test("imported frames serve, and a part of a set is made up", async () => {
  const other = await startObservatory();
  const groups = { dark_frames: [{ exposure_time_seconds: 30, total_count: 12 }], bias_frames: [{ total_count: 30 }] };
  await loadAndStart(other, heartPlan(groups), { action: "dark" }, { action: "bias" });
  await expectCleanEnd(other);
  const library = join(tempDir(), "library");
  renameSync(other.imagesDir, library);

  const observatory = await startObservatory({ start: evening(12) });
  await observatory.ok("import_history", { path: library });
  observatory.write("PLAN.md", "- M31 L 30s x 2\n");
  expect((await runAlone(observatory)).counts).toEqual({ "LIGHT L": 2, "FLAT L": 20, "DARK 30": 8 });
});

test("a rejected light needs nothing", async () => {
  const observatory = await startObservatory();
  observatory.write("PLAN.md", "- M31 L 30s x 2\n\nRules:\n- flats: never\n- darks: never\n");
  await runAlone(observatory);
  observatory.write("PLAN.md", "- M31 L 30s x 2\n");
  expect(await lacking(observatory)).toHaveLength(3);
  await observatory.ok("mark_frames", { verdict: "reject", target: "M31", last: 2 });
  expect(await lacking(observatory)).toEqual([]);
});

test("dark flats have the length that the panel's flats turned out to have", async () => {
  const observatory = await startObservatory();
  observatory.write("PLAN.md", "- M31 L 30s x 2\n\nRig:\n- dark flats: yes\n");
  await runAlone(observatory);
  const seconds = framesOf(observatory, "FLAT")[0]!.exposureSeconds;
  const { frames } = await runAlone(observatory);
  expect(frames.map(({ type }: any) => type)).toEqual(Array(20).fill("DARK"));
  expect(frames[0].exposureSeconds).toBeCloseTo(seconds, 3);
  expect(await lacking(observatory)).toEqual([]);
});

test("without a wheel, flats go by the filter that was fitted, and an uncooled camera by no temperature", async () => {
  const rig = { filterWheel: false, camera: { colour: true, cooler: false } };
  const observatory = await startObservatory({ scenario: { rig } });
  const plan = (fitted: string, rules = "") =>
    observatory.write("PLAN.md", `- M31 L-Pro 30s x 2\n- M33 L-eXtreme 30s x 2\n\nRig:\n- fitted: ${fitted}\n${rules}`);
  plan("L-Pro", "\nRules:\n- flats: never\n");
  expect((await runAlone(observatory)).counts).toEqual({ LIGHT: 2, "DARK 30": 20, BIAS: 30 });
  plan("L-eXtreme");
  expect((await runAlone(observatory, evening(10))).counts).toEqual({ LIGHT: 2, FLAT: 20 });
  expect(await lacking(observatory)).toMatchObject([{ target: "M31", owed: true, reason: '"L-eXtreme" is fitted' }]);
  plan("L-Pro");
  expect((await runAlone(observatory, evening(11))).counts).toEqual({ FLAT: 20 });
  expect(await lacking(observatory)).toEqual([]);
});

test("a plan file by itself keeps its own groups and window", async () => {
  const observatory = await startObservatory();
  const light_frames = [{ filter_name: "L", exposure_time_seconds: 30, total_count: 2 }];
  const groups = { flat_frames: [], dark_frames: [{ exposure_time_seconds: 30, total_count: 3 }], bias_frames: [] };
  const plan = observatory.write("heart.json", heartPlan({ light_frames, ...groups }));
  await observatory.ok("run_night", { candidates: [{ name: "Heart", plan }] });
  await expectCleanEnd(observatory);
  expect(
    observatory.simulator.frames
      .map(({ type }) => type[0])
      .sort()
      .join(""),
  ).toBe("DDDLL");
  expect(readdirSync(join(observatory.imagesDir, "2026-11-09"))).toContain("DARK");
});

describe("sky flats", () => {
  test.each([
    ["- max_altitude: 70", { altitudeDeg: 65 }],
    ["- max_declination: 25", { decDeg: 20 }],
  ])("point 5° inside the rule %s", async (rule, most: Record<string, number>) => {
    const observatory = await startObservatory({ scenario: { rig: { flatDevice: false } } });
    observatory.write("PLAN.md", `- M77 L 30s x 1\n\nRules:\n${rule}\n- darks: never\n`);
    expect((await runAlone(observatory)).counts).toEqual({ "LIGHT L": 1, "FLAT L": 20 });
    const flat = framesOf(observatory, "FLAT")[0]!;
    const found: Record<string, number> = { altitudeDeg: flat.altitudeDeg, decDeg: flat.place.decDeg };
    for (const [name, limit] of Object.entries(most))
      expect(limit - found[name]!).toSatisfy((by: number) => by > -0.2 && by < 2);
  });
});
