import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import type { ScenarioInput } from "../../simulator/index.ts";
import { acquire, block, expose, loop, sequence, target } from "./build.ts";
import { rehearse } from "./rehearse.ts";

async function shoot(name: string, scenario: ScenarioInput = {}, exposure = expose(60), seconds = 600) {
  const night = rehearse(scenario);
  await night.run(sequence([target([], [...acquire(), block([loop(2)], [exposure])], [], name)]), seconds);
  const { path } = night.sim.frames[0];
  const paths = night.sim.frames.map((frame) => relative(night.sim.imagesDir, frame.path).split(sep).join("/"));
  return { night, path, paths, csvPath: join(dirname(path), "ImageMetaData.csv") };
}

test("saves a FITS file and a row of 35 columns, with the path as Windows has it", async () => {
  const { path, paths, csvPath } = await shoot("M31 (ab-1)", {
    profile: { imagePath: "D:\\Astro" },
    rig: { camera: { cooledToC: -10 } },
  });
  expect(paths[0]).toBe("2026-11-09/M31 (ab-1)/LIGHT/2026-11-09_20-00-48_L_-10.00_60.00s_0000.fits");

  const fits = readFileSync(path, "latin1");
  const cards = fits.match(/[^]{80}/g)!.map((card) => card.trimEnd());
  expect(fits.length % 2880).toBe(0);
  expect(cards[0]).toBe("SIMPLE  =                    T");
  expect(cards).toEqual(expect.arrayContaining(["OBJECT  = 'M31 (ab-1)'", "EXPTIME =                 60.0", "END"]));

  const rows: any[] = parse(readFileSync(csvPath), { columns: true, record_delimiter: "\r\n" });
  expect(rows).toHaveLength(2);
  expect(Object.keys(rows[0])).toHaveLength(35);
  expect(rows[0]).toMatchObject({
    FilePath: `D:/Astro/${paths[0]}`,
    ExposureStartUTC: "2026-11-10T02:00:48.0000000Z",
    PierSide: "West",
    GuidingRMS: "0",
  });
});

test.each([
  ["Cœur: A/B", false, ["C_ur_ A-B/x.fits", "C_ur_ A-B/x(1).fits"]],
  ["ω Cen (ab-1)", true, ["ome Cen _ab-1_/x.fits", "ome Cen _ab-1_/x_1.fits"]],
  ["..", false, ["x.fits", "x(1).fits"]],
])("names the files of %s as N.I.N.A. does, and overwrites none", async (name, cfitsio, expected) => {
  const { paths } = await shoot(name, { profile: { cfitsio, filePattern: "$$TARGETNAME$$\\x" } });
  expect(paths).toEqual(expected);
});

test("a plus sign sends the rows to a sibling folder", async () => {
  const { night, csvPath } = await shoot("A+B", { profile: { filePattern: "$$TARGETNAME$$\\$$FRAMENR$$" } });
  expect(existsSync(csvPath)).toBe(false);
  expect(readFileSync(join(night.sim.imagesDir, "A B", "ImageMetaData.csv"), "utf8")).toContain("/A B/0000.fits");
});

test.each([
  [{ sessionMetadata: { enabled: false } }, "LIGHT", false],
  [{ plugins: ["Advanced API"] }, "LIGHT", false],
  [{ sessionMetadata: { nonLights: false } }, "DARK", false],
  [{}, "DARK", true],
])("with %j, a %s has a row: %s", async (scenario, ImageType, hasRow) => {
  const { csvPath } = await shoot("M31", scenario, expose(60, { ImageType }));
  expect(existsSync(csvPath)).toBe(hasRow);
});

test("a half-written row is completed later", async () => {
  const { night, csvPath } = await shoot("M31", { faults: [{ kind: "halfWrittenRow" }] }, expose(60), 115);
  expect(readFileSync(csvPath, "utf8")).not.toMatch(/\r\n$/);
  await night.advance(20);
  expect(readFileSync(csvPath, "utf8")).toMatch(/,LIGHT\r\n$/);
});
