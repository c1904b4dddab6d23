import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { sumBy } from "es-toolkit";
import sqlite from "node-sqlite3-wasm";
import { expect, it } from "vitest";
import { fits, put, startOf, SUB } from "../headers/files.ts";
import { tempDir } from "../support/observatory.ts";
import { startImporting } from "./support.ts";

/** M31 has 10 accepted by its counter. Of its four listed images two are accepted, one rejected and one ungraded. */
function database(more = "") {
  const path = join(tempDir(), "schedulerdb.sqlite");
  const db = new sqlite.Database(path);
  db.exec(`
    PRAGMA user_version = 28;
    CREATE TABLE project (Id, profileId, state, priority, minimumaltitude, maximumAltitude, meridianwindow, enablegrader);
    CREATE TABLE target (Id, projectid, name, active, ra, dec, epochcode, rotation);
    CREATE TABLE exposuretemplate (Id, filtername, defaultexposure, gain, offset, bin, moonavoidanceenabled, moonavoidanceseparation, moonavoidancewidth);
    CREATE TABLE exposureplan (targetid, exposureTemplateId, exposure, desired, acquired, accepted, enabled);
    CREATE TABLE acquiredimage (projectId, targetId, profileId, acquireddate, filtername, gradingStatus, rejectreason, metadata);
    INSERT INTO project VALUES (1, 'aaaa-1', 1, 2, 35, 80, 90, 1), (2, 'aaaa-1', 2, 0, 0, 0, 0, 0);
    INSERT INTO target VALUES (1, 1, 'M31', 1, 0.7122222, 41.2691667, 2, 0), (2, 2, 'My "Soul" P1', 1, 2.9, 60.5, 2, 90);
    INSERT INTO exposuretemplate VALUES (1, 'L', 120, -1, -1, 1, 1, 120, 14), (2, 'Ha', 300, 200, -1, 1, 0, 60, 7);
    INSERT INTO exposureplan VALUES (1, 1, -1, 50, 4, 10, 1), (1, 2, -1, 9, 0, 0, 0), (2, 2, 600, 20, 7, 0, 1);
    ${more}`);
  const verdicts = [
    [1, ""],
    [1, ""],
    [0, "HFR"],
    [2, "not graded"],
  ];
  for (const [index, verdict] of verdicts.entries()) {
    const start = `${startOf(index)["DATE-OBS"]}Z`;
    const metadata = {
      FileName: `D:\\Old\\${index}.fits`,
      ExposureStartTime: start,
      ExposureDuration: 120,
      HFR: "NaN",
    };
    const cells = [Math.floor(Date.parse(start) / 1000), ...verdict, JSON.stringify(metadata)];
    db.run("INSERT INTO acquiredimage VALUES (1, 1, NULL, ?, 'L', ?, ?, ?)", cells);
  }
  db.close();
  return path;
}

it("carries over goals, priorities, limits and Moon settings, and leaves the database alone", async () => {
  const { ok } = await startImporting();
  const path = database();
  const before = readFileSync(path);
  const { data } = await ok("import_history", { path });
  expect(data.targets.map(({ line }: any) => line)).toEqual([
    "M31   RA 0h42m44s Dec +41d16m09s   L 120s x 50 bin 1   prio 1   above 35°   below 80°   within 1h30m of the meridian",
    `"My 'Soul' P1"   RA 2h54m00s Dec +60d30m00s   PA 90   Ha 600s x 20 gain 200 bin 1   prio 3   (on hold)`,
  ]);
  expect(data.filters).toEqual(["L   moon 120° 14d", "Ha   moon 0°"]);
  expect(data.targets[1].goals).toEqual([
    { filter_name: "Ha", exposure_time_seconds: 600, desired: 20, accepted: 0, acquired: 7 },
  ]);
  expect([readdirSync(dirname(path)), readFileSync(path).equals(before)]).toEqual([["schedulerdb.sqlite"], true]);
});

it.each([true, false])("does not add its counters to the same frames on disk (database first: %s)", async (first) => {
  const { ok, archive } = await startImporting();
  const [path, folder] = [database(), tempDir()];
  for (let index = 0; index < 6; index++) put(join(folder, `${index}.fits`), fits({ ...SUB, ...startOf(index) }));
  copyFileSync(path, `${path}.backup`);
  for (const source of first ? [path, folder, `${path}.backup`] : [folder, path, path])
    await ok("import_history", { path: source });

  const { frames, counters } = await archive();
  expect(frames.map(({ path, importedVerdict }) => [dirname(path), importedVerdict?.keep])).toEqual(
    [true, true, false, undefined, undefined, undefined].map((keep) => [folder, keep]),
  );
  expect(counters.map(({ name, frames }) => [name, frames])).toEqual([
    ["M31", 5],
    ['My "Soul" P1', 7],
  ]);
});

it("counts two plans of one exposure, and two targets of one name, each by its own counter", async () => {
  const { ok } = await startImporting();
  const path = database(`
    DELETE FROM acquiredimage;
    INSERT INTO target VALUES (3, 1, 'M31', 1, 0.8, 43, 2, 0);
    INSERT INTO exposureplan VALUES (3, 1, 360, 10, 0, 4, 1), (3, 1, 360, 20, 0, 6, 1);`);
  await ok("import_history", { path, add: true });
  const { targets } = (await ok("get_season")).data;
  const hours = (key: string) => sumBy(targets[2].goals, (goal: any) => goal[key]);
  expect(targets[0].goals).toMatchObject([{ hours_kept: 0.333 }]);
  expect([targets[2].name, targets[2].skipped, hours("hours_wanted"), hours("hours_kept")]).toEqual([
    "M31 field 2",
    undefined,
    3,
    1,
  ]);
});

it("asks which profile is meant, where there are several", async () => {
  const { ok, fails } = await startImporting();
  const path = database(
    "INSERT INTO project VALUES (3, 'bbbb-2', 1, 1, 0, 0, 0, 1); INSERT INTO target VALUES (3, 3, 'M31', 1, 0.7, 41, 2, 0);",
  );
  expect(await fails("import_history", { path })).toContain("aaaa-1, bbbb-2");
  const { data } = await ok("import_history", { path, profile: "BBBB" });
  expect(data).toMatchObject({ frames: 0, targets: [{ name: "M31", line: expect.stringContaining("(on hold)") }] });
});

it.each([
  ["empty", () => "", /not a SQLite database/],
  ["foreign", () => "PK\x03\x04", /not a SQLite database/],
  ["cut", () => readFileSync(database()).subarray(0, 9000), /cut short/],
  ["another program's", () => readFileSync(database("DROP TABLE exposureplan;")), /no such table/],
])("says what is wrong with a file that is %s, and imports nothing", async (_, content, message) => {
  const { fails, dir } = await startImporting();
  expect(await fails("import_history", { path: put(join(tempDir(), "schedulerdb.sqlite"), content()) })).toMatch(
    message,
  );
  expect(readdirSync(dir)).toEqual([]);
});

it.each([
  ["plain", (text: string) => text],
  [
    "saved by a European spreadsheet",
    (text: string) => `\ufeff${text.replaceAll(",", ";").replaceAll(".", ",").replaceAll("\n", "\r\n")}`,
  ],
])("reads a list of plans that is %s, and names a bad row", async (_, save) => {
  const { ok, archive } = await startImporting();
  const rows = [
    "M31,0.7123,41.269,35,2,L,120,100,90",
    "M31,0.7123,41.269,35,2,Ha,300,1.000,0",
    "M45,3.79,24.1,0,0,L,long,50,0",
  ];
  const text = save(`Name,Ra,Dec,Rotation,Priority,Filter,Exposure,Desired,Accepted\n${rows.join("\n")}\n`);
  const { data } = await ok("import_history", { path: put(join(tempDir(), "plans.csv"), text) });
  expect(data.targets).toMatchObject([
    { priority: 1, ra_hours: 0.7123, line: expect.stringContaining("PA 35   L 120s x 100; Ha 300s x 1000") },
  ]);
  expect(data.notes).toEqual([expect.stringContaining("line 4 (its exposure is not a number)")]);
  expect((await archive()).counters).toMatchObject([{ name: "M31", frames: 90 }]);
});
