import fc from "fast-check";
import { cpSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { parseMetadataFile } from "../../mcp/frames/metadata-file.ts";
import { tempDir } from "../support/observatory.ts";
import { type Cells, header, ID, LIGHTS, line, startArchive } from "./archive.ts";

interface Variant {
  /** The folder that really holds the images. */
  dir?: string;
  csv?: string;
  recordedDir?: string;
  text?: (rows: Cells[]) => string;
}

const clean = (rows: Cells[], count = 35) => header(count) + rows.map((row) => line(row, count)).join("");
const european = (text: string) => text.replaceAll(",", ";").replace(/(?<=;-?\d+)\.(?=\d+[;\r])/g, ",");
const PLUS = `2026-11-08/M81+M82 (${ID}-1)/LIGHT`;

const VARIANTS: Record<string, Variant> = {
  "the 35 columns": {},
  "34 columns, with no ImageType": { text: (rows) => clean(rows, 34) },
  "31 columns": { text: (rows) => clean(rows, 31) },
  "29 columns with UTC times, month first": {
    text: (rows) =>
      clean(
        rows.map((row, at) => ({ ...row, ExposureStart: `11/09/2026 04:0${at * 2}:07` })),
        29,
      ),
  },
  "longer rows under an old header": { text: ([a, b, c]) => header(29) + line(a!, 29) + line(b!, 31) + line(c!, 35) },
  "no type in a column or a folder": { dir: `2026-11-08/M31 (${ID}-1)`, text: (rows) => clean(rows, 34) },
  "a duplicated row": { text: (rows) => clean([...rows, rows[0]!]) },
  "a BOM, LF, a title and no last line end": {
    text: (rows) => `\ufeffMy log\n\n${clean(rows).replaceAll("\r", "").trim()}`,
  },
  "a spreadsheet's semicolons and dates": {
    text: (rows) => european(clean(rows, 31)).replace(/;2026-11-08 /g, ";08.11.2026 "),
  },
  "a spreadsheet's slashes and padding": {
    text: (rows) =>
      clean(rows, 31)
        .replace(/,2026-11-08 /g, ",8/11/2026 ")
        .replaceAll("\r", ",,\r"),
  },
  "a comma in the target's name": { dir: `2026-11-08/Cœur, âme (${ID}-1)/LIGHT` },
  "a plus recorded as a space": { dir: PLUS, recordedDir: `D:/Astro/${PLUS.replace("+", " ")}` },
  "its CSV in the sibling folder that a plus makes": {
    dir: PLUS,
    csv: `${PLUS.replace("+", " ")}/ImageMetaData.csv`,
    recordedDir: `D:/Astro/${PLUS.replace("+", " ")}`,
  },
  "a moved archive": { recordedDir: `Q:/Old/${LIGHTS}` },
  "a network share and a renamed CSV in its own folder": { csv: "logs/night 1.CSV", recordedDir: `/share/N/${LIGHTS}` },
  "a moved archive with one CSV for all": {
    dir: `2026/${LIGHTS}`,
    csv: "2026/all.csv",
    recordedDir: `Q:/Old/${LIGHTS}`,
  },
  "relative paths": { csv: "logs/ImageMetaData.csv", recordedDir: LIGHTS.replaceAll("/", "\\") },
  "other letter case on disk": { dir: LIGHTS.toLowerCase(), csv: "all.csv", recordedDir: `Q:/${LIGHTS}` },
};

it.each(Object.entries(VARIANTS))("counts the same with %s", async (_name, variant) => {
  const { dir = LIGHTS, csv = `${dir}/ImageMetaData.csv`, recordedDir, text = clean } = variant;
  const { image, append, counts, table, progress } = await startArchive();
  const images = [2.14, 3.9, 2.5].map((HFR) => image(dir, { HFR }));
  append(
    csv,
    text(images.map(({ cells, name }) => (recordedDir ? { ...cells, FilePath: `${recordedDir}/${name}` } : cells))),
  );

  expect([await counts(), await counts("light", { max_hfr: 3, max_guiding_rms_arcsec: 0.38 })]).toEqual([[3], [2]]);
  expect((await progress()).warnings).toBeUndefined();
  expect((await table()).rows.map((row: any) => [row.file_path, row.exposure_start.slice(0, 16)])).toEqual(
    images.map(({ path }, index) => [path, `2026-11-09T04:0${index * 2}`]),
  );
  rmSync(images[1]!.path);
  expect(await counts()).toEqual([2]);
});

it("reads a spreadsheet's thousands, minus signs and spaces", async () => {
  const { frame, counts } = await startArchive({ dark_frames: [{ exposure_time_seconds: 60, total_count: 2 }] });
  for (const DetectedStars of ["1,412", "1.412", "1 412", " 1412"]) frame(LIGHTS, { DetectedStars });
  frame("2026-11-08/DARK", { CameraTemp: "−10" });
  expect([await counts("light", { min_detected_stars: 1412 }), await counts("dark")]).toEqual([[4], [1]]);
});

it("counts both frames of the hour that comes twice", async () => {
  const { frame, counts } = await startArchive();
  for (const at of ["2026-11-01T06:30:00Z", "2026-11-01T07:30:00Z"]) {
    frame(LIGHTS, { at, ExposureStart: "2026-11-01 01:30", ExposureNumber: 0 });
  }
  expect(await counts()).toEqual([2]);
});

it("judges a name that was used again by its newer row", async () => {
  const { frame, append, counts } = await startArchive();
  const { cells } = frame(LIGHTS, { HFR: 9 });
  append(`${LIGHTS}/ImageMetaData.csv`, line({ ...cells, HFR: 2, ExposureStartUTC: "2026-11-09T09:00:00.0000000Z" }));
  expect([await counts(), await counts("light", { max_hfr: 3 })]).toEqual([[1], [1]]);
});

it("does not count a backup, or a folder that a link leads to again", async () => {
  const { frame, counts, imagesDir } = await startArchive();
  const [first] = [frame(), frame()];
  cpSync(dirname(first.path), join(imagesDir, "0 backup", LIGHTS), { recursive: true });
  symlinkSync(imagesDir, join(imagesDir, "loop"), "junction");
  expect(await counts()).toEqual([2]);
  rmSync(first.path);
  expect(await counts()).toEqual([1]);
});

it("reads metadata kept elsewhere through a link in the image folder", async () => {
  const { image, counts, imagesDir } = await startArchive();
  const elsewhere = tempDir();
  writeFileSync(join(elsewhere, "log.csv"), clean([image().cells, image().cells]));
  symlinkSync(elsewhere, join(imagesDir, "metadata"), "junction");
  expect(await counts()).toEqual([2]);
});

it("takes an old row's type from the FITS header when the path has none", async () => {
  const { image, append, counts } = await startArchive({
    dark_frames: [{ exposure_time_seconds: 60, total_count: 2 }],
  });
  const { path, cells } = image("library", { DetectedStars: -1 });
  writeFileSync(path, ["SIMPLE  =  T", "IMAGETYP= 'DARK'", "END"].map((card) => card.padEnd(80)).join(""));
  append("library/ImageMetaData.csv", clean([cells], 34));
  expect(await counts("dark")).toEqual([1]);
});

it("names the line of a date that could be either of two days", async () => {
  const { append, fails, file_path, image } = await startArchive();
  const dir = `M31 (${ID}-1)/LIGHT`;
  const { cells, path } = image(dir);
  rmSync(path);
  append(`${dir}/a.fits`, "");
  append(`${dir}/b.fits`, "");
  const row = (name: string) => ({ ...cells, FilePath: `D:/${dir}/${name}`, ExposureStart: "3/4/2026 22:00" });
  append(`${dir}/ImageMetaData.csv`, clean([row("a.fits"), row("b.fits")], 31));
  expect(await fails("get_plan_progress", { file_path })).toMatch(
    /line 2 has an ExposureStart .*ambiguous, "3\/4\/2026/,
  );
});

it("loses only the half-written row, and names its line once others follow", async () => {
  const { image, frame, append, counts, progress } = await startArchive();
  frame();
  append(`${LIGHTS}/ImageMetaData.csv`, line(image().cells).slice(0, -90));
  expect(await counts()).toEqual([1]);
  frame();
  frame();
  expect(await counts()).toEqual([3]);
  expect((await progress()).warnings.join()).toContain("ImageMetaData.csv line 3 is cut short");
});

it("keeps the rows on either side of one that is cut anywhere", async () => {
  const { cells } = (await startArchive()).image();
  fc.assert(
    fc.property(fc.nat(), fc.constantFrom(29, 31, 34, 35), fc.constantFrom("M31", "M81, M82"), (cut, count, name) => {
      const [a, b, c] = [1, 2, 3].map((HFR) =>
        line({ ...cells, HFR, FilePath: `D:/${name}/LIGHT/${HFR}.fits` }, count),
      );
      const { rows } = parseMetadataFile(header(count) + a + b!.slice(0, cut % b!.length) + c, "rows.csv", () => 0);
      expect(rows.filter(({ hfr }) => hfr !== 2).map(({ hfr, recordedPath }) => [hfr, recordedPath])).toEqual([
        [1, `D:/${name}/LIGHT/1.fits`],
        [3, `D:/${name}/LIGHT/3.fits`],
      ]);
    }),
    { seed: 11, numRuns: 3000 },
  );
});
