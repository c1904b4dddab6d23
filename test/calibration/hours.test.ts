// When calibration is taken, with nothing but the sequence alive.
import { expect, test } from "vitest";
import { advanceUntil, framesOf } from "../support/nights.ts";
import { type Observatory, startObservatory } from "../support/observatory.ts";
import { at } from "../support/plans.ts";
import { expectNoViolation, lacking, runAlone } from "./support.ts";

const SET = { "FLAT L": 20, "DARK 120": 20, BIAS: 30 };
const ms = (time: string) => Date.parse(at(time));
const sunDeg = ({ simulator }: Observatory, atMs: number) => simulator.world.sky.altitudeOf("Sun", atMs);

async function night(wishlist: string, scenario = {}, env = {}) {
  const observatory = await startObservatory({ scenario, env });
  observatory.write("PLAN.md", wishlist);
  const run = await runAlone(observatory);
  expectNoViolation(observatory);
  return { ...run, observatory, lights: framesOf(observatory), darks: framesOf(observatory, "DARK") };
}

test.each([
  ["clear", {}],
  ["controlled", { rig: { dome: true }, profile: { dome: { refuseUnsafeShutterMove: true } } }],
  ["independent", { rig: { dome: { closesWhenUnsafe: true } } }],
])("cloud goes to darks, which give way at once and are finished later (roof: %s)", async (roof, scenario) => {
  const weather = { unsafe: [{ at: at("18:30"), until: at("19:30") }] };
  const cloudy = (rules = "") =>
    night(`- M31 L 120s x 40 "before 20:00"\n${rules}`, { ...scenario, weather }, { NINA_ROOF: roof });
  const [run, free] = [await cloudy(), await cloudy("\nRules:\n- darks: never\n")];
  const underCloud = run.darks.filter(({ startMs }: any) => startMs < ms("19:30"));
  expect(underCloud.length).toBeGreaterThan(5);
  expect(underCloud.length).toBeLessThan(20);
  expect(underCloud.map(({ targetName, filter }: any) => [targetName, filter])).toEqual(
    underCloud.map(() => ["", "Dark"]),
  );
  expect(run.lights[0]!.startMs - free.lights[0]!.startMs).toBeLessThan(15_000);
  expect(run.counts).toEqual({ "LIGHT L": free.lights.length, ...SET });
});

test("an idle hour goes to darks, and the lights come as soon as they do without any", async () => {
  const line = '- M31 L 120s x 5 "after 19:40"\n';
  const [owing, free] = [await night(line), await night(`${line}\nRules:\n- darks: never\n`)];
  expect(owing.darks.filter(({ startMs }: any) => startMs < ms("19:40")).length).toBeGreaterThan(10);
  expect(owing.counts).toEqual({ "LIGHT L": 5, ...SET });
  // The wheel has to leave its Dark slot, and the cover to open.
  expect(owing.lights[0]!.startMs - free.lights[0]!.startMs).toBeLessThan(15_000);
});

test("darks longer than a short block do not end it", async () => {
  const run = await night('- M31 L 30s x 2 "20:00-20:09"\n- M33 L 1200s x 1 "after 23:00"\n');
  expect(run.lights).toHaveLength(3);
  expect(run.darks.filter(({ exposureSeconds }: any) => exposureSeconds === 1200)).toHaveLength(20);
});

test.each([
  ["a cover", {}, -0.7],
  ["only a shutter", { flatDevice: false, filterWheel: false, camera: { shutter: true } }, -5.9],
])("with %s, darks end with the night and the rest stay owed", async (_, rig, highestSunDeg) => {
  const observatory = await startObservatory({ scenario: { rig }, start: at("04:50") });
  observatory.write("PLAN.md", `- M81 ${"filterWheel" in rig ? "" : "L "}600s x 2\n\nRules:\n- flats: never\n`);
  await runAlone(observatory);
  const darks = framesOf(observatory, "DARK");
  expect(darks.length).toBeGreaterThan(2);
  expect(sunDeg(observatory, darks.at(-1)!.savedMs)).toBeLessThan(highestSunDeg);
  expect(await lacking(observatory)).toMatchObject([{ type: "dark", have: darks.length, owed: true }]);
});

test("darks that are asked for by day wait for the evening", async () => {
  const observatory = await startObservatory({ scenario: { rig: { flatDevice: false } } });
  observatory.write("PLAN.md", "- M31 L 120s x 1\n\nRules:\n- flats: never\n- darks: never\n");
  await runAlone(observatory);
  observatory.write("PLAN.md", "- M31 L 120s x 1\n\nRules:\n- flats: never\n");
  const { frames, counts } = await runAlone(observatory, "2026-11-10T13:00:00-06:00");
  expect(counts).toEqual({ "DARK 120": 20, BIAS: 30 });
  expect(sunDeg(observatory, frames[0].startMs)).toBeLessThan(-6);
});

test("a rig that cannot shut out light takes none, and says what is owed", async () => {
  const run = await night("- M31 120s x 2\n", { rig: { flatDevice: false, filterWheel: false } });
  expect(run.counts).toEqual({ LIGHT: 2, FLAT: 20 });
  expect(run.summary).toMatch(/Owed: 20 × 120 s darks .*30 × bias.*no cover/);
  expect((await run.observatory.ok("get_night_status")).text).toMatch(
    /"M31", night of 2026-11-09: 20 × 120 s darks.* owed/,
  );
});

test("darks before a target are not its observation, so an edit applies at once", async () => {
  const observatory = await startObservatory();
  observatory.write("PLAN.md", '- M31 L 120s x 5 "after 22:00"\n');
  await observatory.ok("run_night");
  await advanceUntil(observatory, () => framesOf(observatory, "DARK").length === 3);
  expect((await observatory.ok("get_night_status")).data.sequence.summary).toMatch(/ 0 of 5 frames/);
  observatory.write("PLAN.md", "- M33 L 120s x 5\n");
  expect((await runAlone(observatory)).outcome).toBe("started");
  expect([framesOf(observatory, "DARK").length, framesOf(observatory, "BIAS").length]).toEqual([20, 30]);
});
