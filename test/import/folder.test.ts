import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { header, line, startArchive } from "../frames/archive.ts";
import { fits, put, startOf, SUB, xisf } from "../headers/files.ts";
import { cli } from "../setup/support.ts";
import { tempDir } from "../support/observatory.ts";
import { startImporting } from "./support.ts";

const M33 = { OBJECT: "M33", OBJCTRA: "01 33 51", OBJCTDEC: "+30 39 37", FILTER: "Ha", EXPTIME: 300 };

function oldArchive(root = join(tempDir(), "Astro é 2025")) {
  put(join(root, "M31", "0.fits"), fits({ ...SUB, ...startOf(0) }));
  put(join(root, "M31", "1.FIT"), fits({ ...SUB, ...startOf(1), OBJECT: "Andromeda", OBJCTDEC: "+41 17 00" }));
  put(join(root, "M31", "2.xisf"), xisf({ ...SUB, ...startOf(2) }));
  put(join(root, "M31", "rejected", "3.fits"), fits({ ...SUB, ...startOf(3) }));
  put(join(root, "M33", "0.fits"), fits({ ...SUB, ...startOf(10), ...M33 }));
  put(join(root, "darks", "0.fits"), fits({ ...SUB, ...startOf(20), IMAGETYP: "DARK" }));
  return root;
}

it("finds the targets by position, and names what it skips", async () => {
  const { ok, dir } = await startImporting();
  const path = oldArchive();
  put(join(path, "M31", "cut.fits"), fits({ ...SUB, ...startOf(5) }).subarray(0, 4096));
  put(join(path, "M31", "empty.fits"), "");
  put(join(path, "M31", "page.xisf"), "<html>Not found</html>");
  put(join(path, "M31", "result.fit"), fits({ ...SUB, STACKCNT: 3 }));
  put(join(path, "backup", "0.fits"), fits({ ...SUB, ...startOf(0) }));
  symlinkSync(path, join(path, "loop"), "junction");

  const { data, text } = await ok("import_history", { path });
  expect(data).toMatchObject({ frames: 6, lights: 5 });
  expect(data.targets).toMatchObject([
    {
      name: "M 31",
      dec_deg: 41.26917,
      goals: [{ filter_name: "L", exposure_time_seconds: 120, desired: 3, accepted: 3 }],
    },
    { name: "M33", line: "M33   RA 1h33m51s Dec +30d39m37s   Ha 300s x 1 gain 100" },
  ]);
  expect(
    data.ignored.map((file: any) => `${file.path.slice(path.length + 1)} ${file.reason}`.replaceAll("\\", "/")),
  ).toEqual([
    "M31/cut.fits is cut short",
    "M31/empty.fits is empty",
    "M31/page.xisf is neither FITS nor XISF",
    "M31/result.fit is a stack, not a raw frame",
    expect.stringMatching(/^backup\/0.fits is the same exposure as .*M31\/0.fits$/),
  ]);
  expect(text).toContain("cut.fits is cut short");
  expect(existsSync(join(dir, "PLAN.md"))).toBe(false);
});

it("prints lines that count all that was found, also under a namesake's name or with no position", async () => {
  const { ok } = await startImporting();
  const path = tempDir();
  put(join(path, "0.fits"), fits({ ...SUB, ...startOf(0), OBJECT: "M42" }));
  put(join(path, "1.fits"), fits({ ...SUB, ...startOf(1), ...M33, OBJCTRA: undefined, OBJCTDEC: undefined }));
  const { data, text } = await ok("import_history", { path, add: true });
  expect(data.targets.map(({ name }: any) => name)).toEqual(["M33", "M42"]);
  expect(text).toContain('another place: "M42 field"');
  const season = (await ok("get_season")).data;
  expect(season).toMatchObject({ targets: [{ finished: true }, { finished: true }], notes: [] });
});

it.skipIf(process.platform === "win32")("does not wait for a pipe with an image's name", async () => {
  const { ok } = await startImporting();
  const path = oldArchive();
  execFileSync("mkfifo", [join(path, "pipe.fits")]);
  const { data } = await ok("import_history", { path });
  expect(data).toMatchObject({ frames: 6, ignored: [{ path: join(path, "pipe.fits") }] });
});

it("changes nothing the second time, follows single files, and outlasts its disk", async () => {
  const { ok, dir, archive } = await startImporting();
  const path = oldArchive();
  const stored = () => readdirSync(join(dir, "imports")).map((name) => statSync(join(dir, "imports", name)).mtimeMs);
  const first = (await ok("import_history", { path })).data;
  const before = stored();
  expect((await ok("import_history", { path })).data).toEqual({ ...first, new_frames: 0 });
  expect(stored()).toEqual(before);
  await ok("import_history", { path: join(path, "M31") });
  expect((await archive()).frames).toHaveLength(6);

  rmSync(join(path, "M33", "0.fits"));
  put(join(path, "M33", "1.fits"), fits({ ...SUB, ...startOf(11), ...M33 }));
  rmSync(join(path, "darks"), { recursive: true });
  const { data, text } = await ok("import_history", { path });
  expect([data.frames, data.new_frames]).toEqual([6, 1]);
  expect(text).toMatch(/1 folder.*still count[^]*1 file.*deleted/);

  renameSync(path, `${path} unplugged`);
  const { frames } = await archive();
  expect(frames.filter(({ imported }) => imported)).toHaveLength(6);
  expect(frames.filter(({ importedVerdict }) => importedVerdict?.keep === false)).toMatchObject([{ name: "3.fits" }]);
  rmSync(join(dir, "imports"), { recursive: true });
  expect((await archive()).frames).toEqual([]);
});

it("marks the image folder's own frames as imported, once each", async () => {
  const { ok, imagesDir, archive } = await startImporting();
  oldArchive(imagesDir);
  expect((await archive()).frames.map(({ imported }) => imported)).toEqual(Array(5).fill(false));
  await ok("import_history", { path: imagesDir });
  expect((await archive()).frames.map(({ imported }) => imported)).toEqual(Array(5).fill(true));
  rmSync(join(imagesDir, "M31", "0.fits"));
  expect((await archive()).frames).toHaveLength(4);
});

it("takes statistics, and a DSLR's raw files, from Session Metadata's rows", async () => {
  const { image } = await startArchive();
  const { ok, archive } = await startImporting();
  const path = oldArchive();
  put(join(path, "M31", "9.cr3"), "raw");
  const rows = ["0.fits", "9.cr3"].map((name) => line({ ...image().cells, FilePath: `D:/Old/${name}`, HFR: 2.5 }));
  put(join(path, "M31", "ImageMetaData.csv"), header() + rows.join(""));
  await ok("import_history", { path });
  expect((await archive()).frames.filter(({ hfr }) => hfr === 2.5).map(({ name }) => name)).toEqual([
    "0.fits",
    "9.cr3",
  ]);
});

it("adds lines only for a person, once, and keeps every other byte", async () => {
  const { ok, fails, write, dir } = await startImporting();
  const path = oldArchive();
  const own = "# Mine\r\n- Andromeda Galaxy  L 60s x 500\r\n";
  write("PLAN.md", own);
  expect(await fails("import_history", { path, add: true, unattended: true })).toContain("Only a person");
  for (const added of [1, 0]) expect((await ok("import_history", { path, add: true })).data.added).toBe(added);
  expect(readFileSync(join(dir, "PLAN.md"), "utf8")).toBe(
    `${own}- M33   RA 1h33m51s Dec +30d39m37s   Ha 300s x 1 gain 100\r\n`,
  );
});

it("warns of an import that is damaged, and makes it afresh", async () => {
  const { ok, dir, archive } = await startImporting();
  const path = oldArchive();
  await ok("import_history", { path });
  put(join(dir, "imports", readdirSync(join(dir, "imports"))[0]!), '{"version": 1, "fol');
  expect((await archive()).faults).toMatchObject([{ text: expect.stringContaining("Import them again") }]);
  expect((await ok("import_history", { path })).text).toContain("made afresh");
  expect((await archive()).frames).toHaveLength(6);
});

it("reports its progress, and says what is wrong with a path", async () => {
  const { client, fails, ok } = await startImporting();
  const reports: object[] = [];
  const call = { name: "import_history", arguments: { path: oldArchive() } };
  await client.callTool(call, undefined, { onprogress: (report) => reports.push(report) });
  expect(reports.at(-1)).toMatchObject({ progress: 6, total: 6 });
  expect(await fails("import_history", { path: "nowhere" })).toContain("nowhere was not found");
  expect((await ok("import_history", { path: tempDir() })).text).toContain("holds no raw frames");
});

it("works from the shell, with no quotation marks", async () => {
  const { dir, env } = await startImporting();
  const { stdout } = await cli(["import", ...oldArchive().split(" "), "--add"], dir, env);
  expect(stdout).toContain("6 frames (5 lights)");
  expect(readFileSync(join(dir, "PLAN.md"), "utf8")).toMatch(/^- M 31 .* L 120s x 3/m);
});
