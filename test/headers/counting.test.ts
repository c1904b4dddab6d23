import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, it } from "vitest";
import { createContext } from "../../mcp/context.ts";
import { fetchArchive, readArchive } from "../../mcp/frames/archive.ts";
import { EXPORT_MARKER } from "../../mcp/frames/headers/listing.ts";
import { operations } from "../../mcp/frames/headers/operations.ts";
import { readRig } from "../../mcp/nina/rig.ts";
import { LIGHTS, startArchive } from "../frames/archive.ts";
import { expectCleanEnd, framesOf, loadAndStart } from "../support/nights.ts";
import { startObservatory, tempDir } from "../support/observatory.ts";
import { at, heartPlan, lightsOf } from "../support/plans.ts";
import { fits, put, startOf, SUB, xisf } from "./files.ts";

const sub = (index: number) => ({ ...SUB, EXPTIME: 60, ...startOf(index) });

it.each([
  ["rows", {}],
  ["FITS headers", { plugins: ["Advanced API"] }],
  ["XISF headers", { plugins: ["Advanced API"], profile: { fileType: "XISF" as const } }],
])("knows the same of a light from %s", async (_, scenario) => {
  const observatory = await startObservatory({ start: at("21:00"), scenario: { ...scenario, rig: { rotator: true } } });
  const pointing = { ra_hours: 2.545, dec_deg: 61.45, position_angle_deg: 35 };
  await loadAndStart(observatory, heartPlan({ pointings: [pointing], light_frames: lightsOf("L", 60, 3) }));
  await expectCleanEnd(observatory);
  const context = createContext(observatory.env, observatory.dir);
  const { frames } = await fetchArchive(context, await readRig(context.nina));

  expect(frames).toHaveLength(3);
  for (const [index, { path, startMs, hfr, stars, rotatorDeg }] of framesOf(observatory).entries()) {
    const frame = frames[index]!;
    expect([frame.path, frame.startMs, frame.hfr, frame.stars]).toEqual([path, Math.floor(startMs), hfr, stars]);
    expect([frame.at!.raHours, frame.at!.decDeg, frame.angleDeg! % 180, frame.rotatorDeg]).toEqual(
      [2.545, 61.45, 35, rotatorDeg].map((value) => expect.closeTo(value, 2)),
    );
    expect(frame.optics).toEqual({ camera: "Simulated Camera", focalLengthMm: 530, fieldDeg: [2.5392, 1.6973] });
    expect(frame.exposure).toEqual({ filter: "L", seconds: 60, gain: 100, offset: 50, binning: 1 });
  }
});

it("counts a frame the moment that it is whole, and drops it when it is deleted or marked bad", async () => {
  const { imagesDir, counts } = await startArchive();
  const paths = [0, 1, 2, 3].map((index) => put(join(imagesDir, LIGHTS, `${index}.fits`), fits(sub(index))));
  const saving = put(join(imagesDir, LIGHTS, "4.fits"), fits(sub(4)).subarray(0, 4000));
  expect(await counts()).toEqual([4]);
  put(saving, fits(sub(4)));
  expect(await counts()).toEqual([5]);
  rmSync(paths[0]!);
  renameSync(paths[1]!, join(imagesDir, LIGHTS, "BAD_1.fits"));
  mkdirSync(join(imagesDir, LIGHTS, "rejected"));
  renameSync(paths[2]!, join(imagesDir, LIGHTS, "rejected", "2.fits"));
  expect(await counts()).toEqual([2]);
});

it("counts an exposure once, and no product or export", async () => {
  const { imagesDir, counts, progress } = await startArchive();
  const place = (name: string, content: Buffer | string) => put(join(imagesDir, LIGHTS, name), content);
  place("0.fits", fits(sub(0)));
  place("copy/0.fits", fits(sub(0)));
  place("converted.xisf", xisf({ ...sub(0), "DATE-OBS": "2025-10-01T03:00:00.124" }));
  place("flat-fielded.xisf", xisf(sub(1), "", "Float32"));
  place("sum.fits", fits({ ...sub(2), STACKCNT: 9 }));
  place("export/lights/3.fits", fits(sub(3)));
  place(`export/${EXPORT_MARKER}`, "");
  expect(await counts()).toEqual([1]);
  expect((await progress()).warnings).toBeUndefined();
});

it("keeps lights with rows that were sorted into their filter's folder, but not those put elsewhere", async () => {
  const observatory = await startObservatory({ start: at("21:00") });
  await loadAndStart(observatory, heartPlan({ light_frames: lightsOf("L", 60, 4) }));
  await expectCleanEnd(observatory);
  const lights = framesOf(observatory);
  for (const [index, folder] of ["L", "L", "cloudy", "rejected/L"].entries()) {
    const { path } = lights[index]!;
    put(join(dirname(path), folder, basename(path)), readFileSync(path));
    rmSync(path);
  }
  const context = createContext(observatory.env, observatory.dir);
  const { frames, deleted } = readArchive(context, await readRig(context.nina));
  expect(frames.map(({ stars }) => stars)).toEqual(lights.slice(0, 2).map(({ stars }) => stars));
  expect(deleted).toHaveLength(2);
});

it("does not bring back a deleted frame that has a row, for a copy of it elsewhere", async () => {
  const observatory = await startObservatory({ start: at("21:00") });
  await loadAndStart(observatory, heartPlan({ light_frames: lightsOf("L", 60, 3) }));
  await expectCleanEnd(observatory);
  const { path } = framesOf(observatory)[0]!;
  copyFileSync(path, join(dirname(path), "..", `copy of ${basename(path)}`));
  rmSync(path);
  const context = createContext(observatory.env, observatory.dir);
  const { frames, deleted } = readArchive(context, await readRig(context.nina));
  expect([frames.length, deleted.length]).toEqual([2, 1]);
});

it("keeps an index outside the observatory, which may be damaged or lost", () => {
  const [dir, cache, before] = [`${tempDir()}/`, tempDir(), process.env.XDG_CACHE_HOME];
  process.env.XDG_CACHE_HOME = cache;
  try {
    const names = Array.from({ length: 60 }, (_, index) => basename(put(`${dir}${index}.fits`, fits(sub(index)))));
    const filters = () =>
      operations
        .shelveIndexed({ alive() {}, warn() {} }, [{ dir, names }])[0]!
        .settings.map(({ exposure }) => exposure.filter);
    expect(filters()).toEqual(["L"]);
    const index = join(
      cache,
      readdirSync(cache, { recursive: true })
        .map(String)
        .find((name) => name.endsWith(".json"))!,
    );
    put(index, readFileSync(index, "utf8").replaceAll('"L"', '"from the index"'));
    put(`${dir}0.fits`, Buffer.concat([fits({ ...sub(0), FILTER: "R" }), Buffer.alloc(2880)]));
    expect(filters()).toEqual(["R", "from the index"]);
    put(index, "{ torn");
    expect([filters(), existsSync(index)]).toEqual([["R", "L"], true]);
  } finally {
    if (before === undefined) delete process.env.XDG_CACHE_HOME;
    else process.env.XDG_CACHE_HOME = before;
  }
});
