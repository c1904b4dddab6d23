import { expect, test } from "vitest";
import { expectCleanEnd, framesOf } from "../support/nights.ts";
import { BACKYARD, hoursFor, startSeason, withRules } from "./support.ts";

const minutesIdle = ({ night, blocks }: any) =>
  blocks.reduce(
    (left: number, { start, end }: any) => left - (Date.parse(end) - Date.parse(start)),
    Date.parse(night.end) - Date.parse(night.start),
  ) / 60_000;

test("a block that runs ahead goes on until dawn, and the report compares with what was planned", async () => {
  const observatory = await startSeason({ scenario: BACKYARD, start: "2026-11-09T16:00:00+01:00" });
  const night = await observatory.preview("- Heart Nebula L 120s x 400");
  const planned = Math.round(hoursFor(night, /Heart/) * 30);
  await observatory.ok("run_night");
  await expectCleanEnd(observatory);
  const lights = framesOf(observatory);
  const dawnMs = Date.parse(night.night.dawn);
  expect(lights.length).toBeGreaterThan(planned + 10);
  expect(dawnMs - lights.at(-1)!.startMs).toBeLessThan(6 * 60_000);
  expect(framesOf(observatory, "FLAT")[0].startMs).toBeGreaterThan(dawnMs - 5 * 60_000);
  const { text } = await observatory.ok("write_report");
  expect(text).toContain(`all ${planned} planned, and ${lights.length - planned} more in time gained`);
});

test("the lowest priority gets the time that would be idle", async () => {
  const { preview } = await startSeason();
  const plan = "- M31 L 2h prio 1\n- M33 L 2h prio 1\n- M45 L 3h prio 1\n- M74 L 300s x 20 prio 9";
  const night = await preview(plan);
  expect(night.skipped).toEqual([]);
  expect(minutesIdle(night)).toBeLessThan(15);
});

test("a filler takes what is left, and never a frame from a goal", async () => {
  const { preview } = await startSeason();
  const night = await preview("- Heart Nebula Ha filler prio 1\n- M31 L 2h prio 5");
  expect(hoursFor(night, /M31/)).toBe(2);
  expect(minutesIdle(night)).toBeLessThan(30);
  expect(night.text).toContain('"Heart Nebula": a filler');
  const full = await preview("- M31 Ha filler\n- Heart Nebula L 20h prio 5");
  expect(full.skipped).toMatchObject([{ target: "M31", reason: expect.stringContaining("It is a filler") }]);
});

test("twilight: auto is nautical only on nights with no astronomical darkness", async () => {
  const scenario = { ...BACKYARD, referee: { maxSunAltitudeDeg: -12 } };
  const observatory = await startSeason({ scenario, start: "2027-06-20T18:00:00+02:00" });
  const plan = withRules("- NGC 7000 Ha 300s x 6", "twilight: auto");
  expect((await observatory.preview("- NGC 7000 Ha 1h")).text).toContain("twilight: auto");
  expect((await observatory.preview(plan, { start: "2027-09-01" })).twilight).toBe("astronomical");
  expect((await observatory.season(plan)).targets[0].likely_done).toMatch(/^2027-06-2/);
  expect((await observatory.preview(plan)).twilight).toBe("nautical");
  await observatory.ok("run_night");
  await expectCleanEnd(observatory);
  expect(framesOf(observatory)).toHaveLength(6);
});
