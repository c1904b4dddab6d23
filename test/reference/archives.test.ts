import { readFileSync } from "node:fs";
import { basename, dirname, sep } from "node:path";
import { countBy, omit, sumBy } from "es-toolkit";
import { expect, it } from "vitest";
import { readImageHeader } from "../../mcp/frames/headers/header.ts";
import { separationDeg } from "../../mcp/frames/import/counters.ts";
import { parseWishlist } from "../../mcp/wishlist/index.ts";
import { startImporting } from "../import/support.ts";
import { referencePath } from "../support/reference.ts";

const expectedIn = (folder: string) => JSON.parse(readFileSync(referencePath(folder, "expected.json"), "utf8"));

it.each(Object.entries<any>(expectedIn("archive")))("reads %s", (name, expected) => {
  const path = referencePath("archive", name);
  const header = readImageHeader(dirname(path) + sep, basename(path));
  const unchecked: string[] = expected.not_checked ?? [];
  if (!expected.type) return expect(header.stage === "raw" && header.type === "light").toBe(false);

  const read = {
    stage: header.stage,
    type: header.type?.toUpperCase(),
    object: header.objectName,
    filter: header.exposure.filter ?? (expected.filter === "None" ? "None" : null),
    seconds: header.exposure.seconds,
    gain: header.exposure.gain,
    offset: header.exposure.offset,
    temperature_c: header.cameraTempC,
    binning: header.exposure.binning,
    camera: header.optics?.camera,
    focal_length_mm: header.optics?.focalLengthMm,
    stacked_frames: header.stackedFrames,
  };
  for (const [field, value] of Object.entries(omit(read, unchecked as never[]))) {
    expect(value ?? null, field).toEqual(
      typeof expected[field] === "number" ? expect.closeTo(expected[field], 5) : expected[field],
    );
  }
  if (expected.type !== "LIGHT") expect(header.type).not.toBe("light");
  if (expected.ra_hours === null) expect(header.at).toBeUndefined();
  else expect(separationDeg(header.at!, { raHours: expected.ra_hours, decDeg: expected.dec_deg }) * 60).toBeLessThan(1);
  if (expected.start_utc) expect(Math.abs(header.startMs! - Date.parse(expected.start_utc))).toBeLessThanOrEqual(1);
  else if (!unchecked.includes("start_utc")) expect(header.startMs).toBeUndefined();
});

it.each(["schedulerdb-v10.sqlite", "schedulerdb-v23.sqlite"])("imports %s", async (name) => {
  const { totals, projects } = expectedIn("target-scheduler");
  const { ok, archive } = await startImporting();
  const { data } = await ok("import_history", { path: referencePath("target-scheduler", name) });
  const { frames, counters } = await archive();
  expect([data.frames, data.targets.length]).toEqual([totals.image_rows, totals.targets]);
  expect(countBy(frames, ({ importedVerdict }) => String(importedVerdict?.keep))).toEqual({
    true: totals.rows_accepted,
    false: totals.rows_rejected,
    undefined: totals.rows_ungraded,
  });

  for (const project of projects) {
    for (const target of project.targets) {
      const found = data.targets.find((other: any) => other.name === target.name);
      expect(found).toMatchObject({
        ra_hours: expect.closeTo(target.ra_hours, 5),
        dec_deg: expect.closeTo(target.dec_deg, 4),
        priority: ["high", "normal", "low"].indexOf(project.priority) + 1,
        goals: target.plans.map(({ filter, seconds, desired, accepted }: any) => ({
          filter_name: filter,
          exposure_time_seconds: seconds,
          desired,
          accepted,
        })),
      });
      const [wish] = parseWishlist(`- ${found.line}`).wishes;
      expect(wish!.skipCause, found.line).toBe(project.state === "active" ? undefined : "on hold");
      if (project.state !== "active") continue;
      expect(wish!.minAltitudeDeg).toBe(project.min_altitude);
      expect(wish!.target.angleDeg ?? 0).toBeCloseTo(target.position_angle_deg, 1);
      expect(wish!.window).toMatchObject([[{ until: { offsetMinutes: project.meridian_window_minutes } }]]);
      expect(wish!.goals).toMatchObject(
        target.plans.map(({ seconds, gain, offset, binning, desired }: any) => ({
          exposure: { seconds, gain, offset, binning },
          want: { frames: desired },
        })),
      );

      for (const { filter, seconds, accepted } of target.plans) {
        const fits = ({ exposure }: any) => exposure.filter === filter && exposure.seconds === seconds;
        const listed = frames.filter(
          (frame) => frame.objectName === target.name && fits(frame) && frame.importedVerdict?.keep !== false,
        );
        const unseen = sumBy(
          counters.filter((counter) => counter.name === target.name && fits(counter)),
          (counter) => counter.frames,
        );
        expect(listed.length + unseen).toBe(Math.max(accepted, listed.length));
      }
    }
  }
});
