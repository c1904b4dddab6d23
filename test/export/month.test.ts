// A month under the guard, judged by the simulator's own record of each frame.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { groupBy, sumBy, uniq } from "es-toolkit";
import { expect, test } from "vitest";
import { countKinds, evening } from "../calibration/support.ts";
import { supervised } from "../support/virtual-night.ts";
import { exported } from "./support.ts";
import { wbppCandidates } from "./wbpp.ts";

const [HOUR_MS, DAY_MS] = [3_600_000, 86_400_000];
/** Days of November, running on into December. On the others the supervisor is off. */
const NIGHTS = [9, 10, 19, 20, 30, 39];
const LENGTH_CHANGES = 20;
const NIGHTLY_SECONDS = 3600;

const after = (day: number, hours: number) => Date.parse(evening(day)) + hours * HOUR_MS;
const nightOf = ({ startMs }: any) => 9 + Math.floor((startMs - after(9, 0)) / DAY_MS);
const CLOUD = [
  [after(9, 1), after(9, 3)],
  [after(20, 2.7), after(20, 3.7)],
  [after(30, 0), after(30, 4)],
];

const wishlist = (seconds: number) => `- M31 L 100h ${seconds}s PA 35 at most 1h a night
- M33 Ha 100h 600s PA 120 at most 1h a night

Rules:
- moon_avoidance: false
- look_ahead: false
`;

function fits(light: any, frame: any) {
  const days = Math.abs(nightOf(light) - nightOf(frame));
  if (frame.binning !== light.binning) return false;
  if (frame.type === "FLAT") {
    return frame.filter === light.filter && Math.abs(frame.rotatorDeg - light.rotatorDeg) <= 1 && days <= 7;
  }
  const isAlike = frame.gain === light.gain && frame.offset === light.offset;
  const isAsLong = frame.type === "BIAS" || frame.exposureSeconds === light.exposureSeconds;
  return isAlike && isAsLong && Math.abs(frame.sensorC - light.sensorC) <= 2;
}

function expectCalibrated(light: any, files: { frame: any }[]) {
  const frames = files.map(({ frame }) => frame).filter(({ type }) => type !== "LIGHT");
  expect(frames.filter((frame) => !fits(light, frame))).toEqual([]);
  const counts = ["FLAT", "DARK", "BIAS"].map((type) => frames.filter((frame) => frame.type === type).length);
  expect(counts).toEqual([20, 20, 30]);
}

test("two targets, two angles, a changed length and some cloud leave every light ready to stack", async () => {
  const unsafe = CLOUD.map(([from, to]) => ({ at: new Date(from!).toISOString(), until: new Date(to!).toISOString() }));
  const month = supervised({ rig: { rotator: true }, weather: { unsafe } }, wishlist(300), evening(9));
  const { simulator, dir } = month;
  const { clock, frames, world } = simulator;
  month.supervisor.kill();
  for (const day of NIGHTS) {
    await clock.runUntil(after(day, 0));
    if (day === LENGTH_CHANGES) writeFileSync(join(dir, "PLAN.md"), wishlist(180));
    const supervisor = month.launch();
    await clock.runUntil(after(day, 15));
    supervisor.kill();
  }
  expect(simulator.referee.finish()).toMatchObject({ violations: [], stowed: true, warm: true });
  const lights: any[] = month.lights();
  const calibration: any[] = frames.filter(({ type }: any) => type !== "LIGHT");
  expect(uniq(lights.map(nightOf))).toEqual(NIGHTS);
  expect(uniq(lights.map(({ rotatorDeg }) => Math.round(rotatorDeg)))).toHaveLength(2);
  expect(countKinds(calibration.filter(({ type }) => type !== "FLAT"))).toEqual({
    "DARK 300": 20,
    "DARK 600": 20,
    "DARK 180": 20,
    BIAS: 30,
  });

  const isCloudy = (atMs: number) => CLOUD.some(([from, to]) => atMs >= from! && atMs <= to! + 10_000);
  const byTarget = Object.values(groupBy(lights, ({ targetName }) => targetName.slice(0, 3)));
  // Both targets stand high from dusk until after midnight.
  const isDue = (frame: any, own: any[]) => {
    const earlier = own.filter((light) => nightOf(light) === nightOf(frame) && light.startMs < frame.startMs);
    const isUp = world.sky.horizontal(own[0].place, frame.startMs).altitudeDeg > 35;
    return isUp && sumBy(earlier, (light) => light.exposureSeconds) + 600 <= NIGHTLY_SECONDS;
  };
  const inClearDark = calibration.filter(
    ({ savedMs }) => world.sky.altitudeOf("Sun", savedMs) < -18 && !isCloudy(savedMs),
  );
  expect(inClearDark.length).toBeGreaterThan(50);
  expect(inClearDark.filter((frame) => byTarget.some((own) => isDue(frame, own))).map(({ path }) => path)).toEqual([]);
  expect(calibration.filter(({ type, startMs }) => type === "DARK" && isCloudy(startMs)).length).toBeGreaterThan(10);

  const call = await month.openTools();
  const ask = async (name: string, input: object): Promise<any> => {
    const { data, text, isError } = await call(name, input);
    expect(isError, text).toBe(false);
    return data;
  };
  for (const target of ["M31", "M33"]) {
    const kept = (await ask("list_frames", { target, verdict: "kept", limit: 1000 })).frames.map(
      ({ path }: any) => path,
    );
    for (const format of ["siril", "wbpp"]) {
      const result = await ask("export_frames", { target, format });
      expect(result).toMatchObject({ lights: kept.length, missing: [] });
      const files = exported(result.path, frames);
      const own = files.filter(({ frame }) => frame.type === "LIGHT");
      expect(own.map(({ frame }) => frame.path).sort()).toEqual(kept.toSorted());
      for (const light of own) {
        const tree = files.filter(({ path }) => path.split("/")[0] === light.path.split("/")[0]);
        expectCalibrated(
          light.frame,
          format === "siril" ? tree : wbppCandidates(result.path, ["SETUP", "NIGHT"], light, files),
        );
      }
    }
  }
});
