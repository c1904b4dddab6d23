import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { callsOf, expectCleanEnd, loadAndStart, withClock } from "../support/nights.ts";
import { connectTools, startObservatory } from "../support/observatory.ts";
import { at, heartPlan } from "../support/plans.ts";

test("the profile is passed on without its keys, in answers and in the debug log", async () => {
  const profile = { apiKey: "very-secret-key", imagePath: "D:\\Astro\\Raw" };
  const env = { NINA_PLANNER_LOG: "logs/debug.log", NINA_DRIVE_MOUNT: "/Volumes/rig" };
  const observatory = await startObservatory({ scenario: { profile }, env });
  const { text, data } = await observatory.ok("get_site_profile");
  expect(data).toMatchObject({
    site: { latitude_deg: 31.5, longitude_deg: -99.4 },
    optics: { focal_length_mm: 530, field_of_view_deg: [expect.closeTo(2.54, 2), expect.closeTo(1.7, 2)] },
    equipment: { has_mount: true, has_guider: true, has_rotator: false, has_dome: false },
    image_save_path: "D:\\Astro\\Raw",
    local_image_save_path: process.platform === "win32" ? "D:\\Astro\\Raw" : "/Volumes/rig/Astro/Raw",
  });
  expect(data.filters[4]).toMatchObject({ name: "Ha", position: 4 });

  const log = readFileSync(join(observatory.dir, "logs/debug.log"), "utf8");
  expect(
    log
      .trimEnd()
      .split("\n")
      .map((line) => /^\d{4}-\S+Z (\w+ [<>])/.exec(line)?.[1]),
  ).toEqual(["tool >", "nina >", "nina <", "tool <"]);
  expect(text + log).not.toContain("very-secret-key");
});

test("equipment status connects only what is disconnected, and names what will not connect", async () => {
  const observatory = await startObservatory({ scenario: { rig: { focuser: { connected: false } } } });
  const { data } = await withClock(observatory, () => observatory.ok("get_site_equipment_status"));
  expect(data).toMatchObject({
    mount: { connected: true, is_parked: true, mount_status: "IDLE" },
    camera: { thermal: { has_cooler: true, cooler_on: false } },
    focuser: { connected: true },
    safety_monitor: { is_safe: true },
    rotator: null,
  });
  expect(JSON.stringify(data)).not.toContain("NaN");
  const events = (await observatory.ok("get_events", { since: 3600 })).data.result;
  expect(events.map(({ event }: any) => event)).toEqual(["FOCUSER-DISCONNECTED", "FOCUSER-CONNECTED"]);

  observatory.simulator.inject({ kind: "disconnect", device: "guider", reconnectableAfterSeconds: null });
  expect(await withClock(observatory, () => observatory.fails("get_site_equipment_status"))).toMatch(/guider.*Retry/);
});

test("profiles are listed and switched, but not under a running sequence", async () => {
  const observatory = await startObservatory({ scenario: { profile: { otherProfiles: ["Travel rig"] } } });
  const [first, second] = (await observatory.ok("list_site_profiles")).data.result;
  expect([first.active, second.active, second.profile_name]).toEqual([true, false, "Travel rig"]);
  expect(
    await observatory.fails("switch_site_profile", { profile_id: "00000000-0000-4000-8000-00000000ffff" }),
  ).toContain("No profile");
  await observatory.ok("switch_site_profile", { profile_id: second.profile_id });
  expect((await observatory.ok("get_site_profile")).data.profile_name).toBe("Travel rig");
  await loadAndStart(observatory, heartPlan());
  expect(await observatory.fails("switch_site_profile", { profile_id: first.profile_id })).toContain("is running");
});

test("events and logs cover the whole of `since` on N.I.N.A.'s clock, in pages that fit", async () => {
  const observatory = await startObservatory({
    start: at("21:00"),
    scenario: { weather: { unsafe: [{ at: 600, until: 700 }] } },
  });
  await loadAndStart(observatory, heartPlan());
  await expectCleanEnd(observatory);

  const events = await observatory.ok("get_events", { since: 86_400 });
  expect(events.data.result).toContainEqual({
    timestamp: "2026-11-10T03:10:00Z",
    event: "SAFETY-CHANGED",
    is_safe: false,
  });
  expect(events.text.length).toBeLessThan(8000);
  const newest = JSON.parse(events.text);
  const moments = (rows: any[]) => rows.map(({ timestamp, event }) => [Date.parse(timestamp), event]);
  expect(moments(newest.result)).toEqual(moments(events.data.result.slice(newest.offset)));
  expect([newest.offset > 0, newest.result[0].timestamp.slice(-6)]).toEqual([true, "-06:00"]);
  const { next_offset } = JSON.parse((await observatory.ok("get_events", { since: 86_400, offset: 0 })).text);
  expect(next_offset).toBeLessThan(events.data.result.length);
  const page = await observatory.ok("get_events", { since: 86_400, offset: next_offset, limit: 2 });
  expect(page.data.result).toEqual(events.data.result.slice(next_offset, next_offset + 2));
  expect((await observatory.ok("get_events", { since: 60 })).data.result).toEqual([]);

  const logs = (await observatory.ok("get_logs", { since: 86_400 })).data.result;
  expect(logs.length).toBeGreaterThan(200);
  expect(logs).toContainEqual({
    timestamp: "2026-11-10T03:00:00Z",
    level: "INFO",
    message: "Advanced Sequence starting",
  });
  expect(logs.map(({ timestamp }: any) => timestamp)).toEqual(logs.map(({ timestamp }: any) => timestamp).sort());
});

test("a screenshot comes as a path and an image", async () => {
  const { client } = await startObservatory();
  const [path, image] = (await client.callTool({ name: "screenshot_dashboard" })).content as any[];
  expect(path.text).toMatch(/nina_screenshots[\\/]dashboard_\d{8}T\d{12}\.png$/);
  expect(readFileSync(path.text).toString("base64")).toBe(image.data);
  expect(Buffer.from(image.data, "base64").subarray(1, 4).toString()).toBe("PNG");
  rmSync(path.text);
});

describe("each way in which N.I.N.A. fails has its remedy", () => {
  test.each([
    ["starting", { startupSeconds: 600 }, "get_sequence_state", /still starting.*try again/],
    [
      "too old",
      { apiVersion: "2.2.14.4" },
      "get_site_equipment_status",
      /Update the Advanced API plugin to version 2\.2\.15/,
    ],
    ["HTML", { faults: [{ kind: "htmlReplies" }] }, "get_site_profile", /with HTML.*NINA_ENDPOINT/],
    ["empty", { faults: [{ kind: "emptyReplies" }] }, "get_site_profile", /an empty reply/],
    ["slow", { faults: [{ kind: "slowReplies" }] }, "get_site_profile", /did not answer .* within 10 s.*dialog/],
  ])("%s", async (_name, scenario, tool, message) => {
    expect(await (await startObservatory({ scenario: scenario as any })).fails(tool)).toMatch(message);
  });

  test("down", async () => {
    const observatory = await startObservatory();
    observatory.simulator.crash();
    for (const tool of ["get_site_profile", "stow", "run_night"]) {
      expect(await observatory.fails(tool)).toMatch(
        /Cannot reach N\.I\.N\.A\. at 127\.0\.0\.1:\d+.*Start N\.I\.N\.A\./,
      );
    }
    expect((await observatory.ok("get_night_status")).data.reachable).toBe(false);
  });

  test("a read is tried twice, a command once", async () => {
    const faults = [
      { kind: "htmlReplies", path: "profile/show", nth: [1] },
      { kind: "htmlReplies", path: "mount/park" },
    ];
    const observatory = await startObservatory({
      scenario: { faults: faults as any, rig: { mount: { parked: false } } },
    });
    await observatory.ok("get_site_profile");
    expect((await withClock(observatory, () => observatory.ok("stow"))).data.stowed).toBe(true);
    expect(callsOf(observatory, "park")).toHaveLength(1);
  });

  test.each([
    ["NINA_ROOF", "sliding"],
    ["NINA_ENDPOINT", "no port"],
    ["NINA_FLATS_ALTITUDE", "120"],
  ])("a bad %s is named", async (name, value) => {
    const { env, dir } = await startObservatory();
    await expect(connectTools({ ...env, [name]: value }, dir)).rejects.toThrow(name);
  });
});
