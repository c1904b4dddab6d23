// What an export puts in its folder, and what it leaves alone.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { evening, runAlone } from "../calibration/support.ts";
import { framesOf } from "../support/nights.ts";
import { tempDir } from "../support/observatory.ts";
import { CLI, startProcess } from "../support/processes.ts";
import { afterNight, exported, filesIn, fingerprint, folderCounts, imagesIn } from "./support.ts";

const TREE = "L_30s-gain100_flats-2026-11-09";
const tree = (name: string, lights: number) => ({
  [`${name}/lights`]: lights,
  [`${name}/flats`]: 20,
  [`${name}/darks`]: 20,
  [`${name}/biases`]: 30,
});

test("each filter gets a tree of links, and running it again follows verdicts and new nights", async () => {
  const observatory = await afterNight("- M31 L 30s x 3, R 30s x 2\n- M33 L 30s x 1\n");
  const { exportAs, ok, simulator, imagesDir, dir } = observatory;
  const before = fingerprint(imagesDir);
  const { data } = await exportAs("siril");
  expect(data).toMatchObject({ path: join(dir, "exports", "M31-siril"), lights: 5, missing: [] });
  const red = tree(TREE.replace("L", "R"), 2);
  expect(folderCounts(data.path)).toEqual({ ...tree(TREE, 3), ...red });
  for (const { path, frame } of exported(data.path, simulator.frames)) {
    expect(statSync(join(data.path, path)).ino).toBe(statSync(frame.path).ino);
  }
  expect((await exportAs("siril")).text).toContain("Nothing had changed.");

  const own = [`${TREE}/lights/notes.txt`, `${TREE}/process/light_00001.fit`, `${TREE}/result.fit`];
  for (const path of own) observatory.write(`exports/M31-siril/${path}`, "mine");
  const rejected = framesOf(observatory).filter(
    ({ targetName, filter }) => targetName.startsWith("M31") && filter === "L",
  );
  await ok("mark_frames", { verdict: "reject", files: rejected.map(({ path }) => path) });
  const again = await exportAs("siril");
  expect([again.data.lights, folderCounts(data.path)]).toEqual([2, red]);
  expect(again.text).toMatch(/73 removed[^]*"process" folder still holds/);
  expect(filesIn(data.path)).toEqual(expect.arrayContaining(own));
  expect(existsSync(join(data.path, TREE, "darks"))).toBe(false);
  expect(fingerprint(imagesDir)).toEqual(before);

  await runAlone(observatory, evening(35));
  await exportAs("siril");
  expect(folderCounts(data.path)).toEqual({ ...red, ...tree("L_30s-gain100_flats-2026-12-05", 3) });
});

test("an export is never counted, in the image folder, through a link or by an import", async () => {
  const { exportAs, ok, imagesDir, simulator } = await afterNight("- M31 L 30s x 3\n");
  const inside = (await exportAs("siril", { to: join(imagesDir, "stack") })).data.path;
  const outside = (await exportAs("wbpp")).data.path;
  symlinkSync(join(outside, "SETUP_30s-gain100"), join(imagesDir, "shortcut"), "junction");
  // With an original gone, its link could not pass for a twin of it.
  for (const type of ["LIGHT", "DARK"]) rmSync(simulator.frames.find((frame) => frame.type === type)!.path);
  for (const path of [inside, join(inside, TREE, "lights"), outside]) {
    const { data, text } = await ok("import_history", { path });
    expect([data.frames, text]).toEqual([0, expect.stringContaining("part of an export")]);
  }
  expect((await ok("import_history", { path: dirname(outside) })).data.frames).toBe(0);
  expect((await ok("list_frames", { verdict: "kept" })).data.total).toBe(2);
  expect((await ok("list_frames", { image_type: "dark" })).data.total).toBe(19);
  await exportAs("siril", { to: inside });
  expect(folderCounts(inside)).toEqual({ ...tree(TREE, 2), [`${TREE}/darks`]: 19 });
});

test("a folder with the owner's images, or with another export, is refused untouched", async () => {
  const { exportAs, fails, imagesDir, write, dir } = await afterNight("- M31 L 30s x 2\n- M33 L 30s x 2\n");
  const to = (await exportAs("siril")).data.path;
  write("old/2019/a.cr2", "raw");
  const root = dirname(dir);
  const before = fingerprint(root);
  const refusal = (input: object) => fails("export_frames", { target: "M31", format: "siril", ...input });
  expect(await refusal({ to: imagesDir })).toMatch(/holds N.I.N.A.'s images/);
  expect(await refusal({ to: root })).toMatch(/holds N.I.N.A.'s images/);
  expect(await refusal({ to: join(imagesDir, "2026-11-09") })).toMatch(/holds images of its own/);
  expect(await refusal({ to: "old" })).toMatch(/holds images of its own, such as .*a\.cr2/);
  expect(await refusal({ to, target: "M33" })).toMatch(/holds the "siril" export of "M31"/);
  expect(await refusal({ to, format: "wbpp" })).toMatch(/holds the "siril" export/);
  expect(await refusal({ to: "PLAN.md" })).toMatch(/The export to .*PLAN.md stopped/);
  expect(await refusal({ target: "M32" })).toMatch(/no target "M32"/);
  expect(fingerprint(root)).toEqual(before);
});

test("a file that the owner put in a frame's place, or reaches through a link, is never removed", async () => {
  const observatory = await afterNight("- M31 L 30s x 3\n");
  const { exportAs, ok, imagesDir } = observatory;
  const root = (await exportAs("siril")).data.path;
  const edited = join(
    root,
    imagesIn(root).findLast((path) => path.includes("/lights/"))!,
  );
  rmSync(edited);
  writeFileSync(edited, "retouched");
  const { data, text } = await exportAs("siril");
  expect([data.lights, text]).toEqual([2, expect.stringContaining("another file has its place")]);

  rmSync(join(root, TREE, "darks"), { recursive: true });
  symlinkSync(dirname(framesOf(observatory, "DARK")[0]!.path), join(root, TREE, "darks"), "junction");
  const before = fingerprint(imagesDir);
  await ok("mark_frames", { verdict: "reject", target: "M31", last: 3 });
  expect((await exportAs("siril")).data.lights).toBe(0);
  expect([readFileSync(edited, "utf8"), fingerprint(imagesDir)]).toEqual(["retouched", before]);
});

test("a damaged record removes nothing, and is made afresh", async () => {
  const { exportAs, ok } = await afterNight("- M31 L 30s x 3\n");
  const root = (await exportAs("siril")).data.path;
  writeFileSync(join(root, ".nina-planner-export"), '{"files": {');
  expect((await exportAs("siril")).text).toMatch(/3 kept[^]*damaged/);
  await ok("mark_frames", { verdict: "reject", target: "M31", last: 1 });
  await exportAs("siril");
  expect(folderCounts(root)).toEqual(tree(TREE, 2));
});

test("the frames of an archived night stay, and those of a moved night are not doubled", async () => {
  const { exportAs, imagesDir } = await afterNight("- M31 L 30s x 3\n");
  const root = (await exportAs("siril")).data.path;
  renameSync(join(imagesDir, "2026-11-09"), join(imagesDir, "November"));
  expect([(await exportAs("siril")).data.lights, folderCounts(root)]).toEqual([3, tree(TREE, 3)]);
  rmSync(join(imagesDir, "November"), { recursive: true });
  const { data, text } = await exportAs("siril");
  expect([data.lights, folderCounts(root)]).toEqual([3, tree(TREE, 3)]);
  expect(text).toContain("73 file(s) of an earlier export stay");
  expect((await exportAs("wbpp")).text).toMatch(/^0 kept[^]*3 more kept light\(s\) have been archived/);
  expect((await exportAs("astrobin")).data.lights).toBe(3);
});

test("two exports at once do not share a folder", async () => {
  const { exportAs, fails } = await afterNight("- M31 L 30s x 2\n");
  const to = tempDir();
  mkdirSync(join(to, ".nina-planner-export.busy"));
  expect(await fails("export_frames", { target: "M31", format: "siril", to })).toMatch(/Another export is writing/);
  rmSync(join(to, ".nina-planner-export.busy"), { recursive: true });
  expect((await exportAs("siril", { to })).data.lights).toBe(2);
});

const OTHER_VOLUME = `
const files = require("node:fs/promises");
const { link, copyFile } = files;
files.link = (from, to) => from.includes("my stack") ? link(from, to) : Promise.reject(Object.assign(new Error("EXDEV"), { code: "EXDEV" }));
let copies = 0;
files.copyFile = async (from, to) => {
  if (++copies === 2) await new Promise((done) => setTimeout(done, 600));
  await copyFile(from, to);
  if (String(copies) === process.env.DIE_AT) (await files.truncate(to, 10), process.exit(3));
};
if (process.env.IS_FULL) files.statfs = async () => ({ bavail: 1, bsize: 512 });
`;

test("the command copies to another volume with a bar, and carries on after an interruption", async () => {
  const { dir, env, simulator } = await afterNight("- M31 L 30s x 2, R 30s x 2\n");
  function run(extra = {}, words = ["Andromeda", "Galaxy", "--siril", "--to", "my", "stack"]) {
    const place = { dir, env: { ...env, ...extra }, preload: OTHER_VOLUME };
    return startProcess(process.execPath, [CLI, "export", ...words], place).ended;
  }
  const root = join(dir, "my stack");
  expect(await run({}, ["M31"])).toMatchObject({ code: 1, stderr: expect.stringContaining("Give one of --siril") });
  expect(await run({ IS_FULL: "1" })).toMatchObject({ code: 1, stderr: expect.stringContaining("a copy needs 1 MB") });
  expect((await run({ DIE_AT: "5" })).code).toBe(3);
  const { code, stdout, stderr } = await run();
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^4 kept light\(s\) of "M31"[^]*0 linked, 140 copied/)]);
  expect(stderr).toMatch(/Copying frames \[.*\] \d+ of 90/);
  const files = exported(root, simulator.frames);
  expect(files.filter(({ frame }) => frame)).toHaveLength(144);
  // Both trees share one copy of each dark and bias.
  expect(new Set(files.map(({ path }) => statSync(join(root, path)).ino)).size).toBe(94);
  expect(filesIn(root)).toHaveLength(145);
});
