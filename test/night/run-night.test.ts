import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { advanceUntil, api, callsOf, expectCleanEnd, framesOf, loadAndStart, withClock } from "../support/nights.ts";
import { type Observatory, startObservatory } from "../support/observatory.ts";
import { at, heartPlan } from "../support/plans.ts";

const TWO_TARGETS = '- M31  L 120s x 10  prio 1  "before 22:00"\n- M33  L 120s x 10  "after 22:00"\n';
const UNATTENDED = { unattended: true };

const promised = (blocks: any[]) => blocks.flatMap((block) => block.frames).reduce((sum, { count }) => sum + count, 0);
const lightsOn = (observatory: Observatory, name: string) =>
  framesOf(observatory).filter(({ targetName }) => targetName.startsWith(name));
const runNight = async (observatory: Observatory, input: object = {}) =>
  (await withClock(observatory, () => observatory.ok("run_night", input), 5)).data;

async function observing(wishlist = TWO_TARGETS, scenario = {}) {
  const observatory = await startObservatory({ scenario });
  observatory.write("PLAN.md", wishlist);
  expect((await runNight(observatory)).outcome).toBe("started");
  await advanceUntil(observatory, () => framesOf(observatory).length === 2, 30);
  return observatory;
}

test("five names yield what the preview promised, and the next night takes only the remainder", async () => {
  const observatory = await startObservatory({ scenario: { referee: { minAltitudeDeg: 30 } } });
  observatory.write("PLAN.md", "- M31\n- Heart Nebula\n- M33\n- Pleiades\n- horsehead\n");
  const preview = (await observatory.ok("plan_night")).data;
  expect((await observatory.ok("run_night")).data.blocks).toEqual(preview.blocks);
  await expectCleanEnd(observatory);
  console.info(`Five names: ${framesOf(observatory).length} of ${promised(preview.blocks)} promised frames`);
  expect(framesOf(observatory).length / promised(preview.blocks)).toBeGreaterThanOrEqual(0.95);
  for (const type of ["DARK", "BIAS", "FLAT"]) expect(framesOf(observatory, type).length).toBeGreaterThan(0);

  for (const evening of ["2026-11-10T17:00:00-06:00", "2026-11-11T17:00:00-06:00"]) {
    await observatory.runTo(evening);
    if ((await observatory.ok("run_night")).data.outcome === "started") await expectCleanEnd(observatory);
  }
  const plans = readdirSync(join(observatory.dir, "plans")).map((name) => `plans/${name}`);
  expect(plans).toHaveLength(5);
  for (const file_path of plans) {
    const { data } = await observatory.ok("get_plan_progress", { file_path });
    expect(data.complete).toBe(true);
    for (const group of data.pointings[0].frame_types.light) expect(group.acquired_count).toBe(group.total_count);
  }
});

test("a repeat call changes nothing, before the first target or during one", async () => {
  const observatory = await startObservatory();
  observatory.write("PLAN.md", TWO_TARGETS);
  await runNight(observatory);
  expect((await runNight(observatory)).outcome).toBe("unchanged");
  for (const count of [1, 10, 12]) {
    await advanceUntil(observatory, () => framesOf(observatory).length === count);
    await observatory.advance(40);
    expect((await runNight(observatory)).outcome).toBe("unchanged");
  }
  expect(observatory.loaded).toHaveLength(1);
  await expectCleanEnd(observatory);
});

test("an edit waits for the observation, and applies between observations", async () => {
  const observatory = await observing();
  observatory.write("PLAN.md", TWO_TARGETS.replace("M33", "M45"));
  expect((await runNight(observatory)).summary).toContain("takes effect at the next target");
  await advanceUntil(observatory, () => framesOf(observatory).length === 10);
  await observatory.advance(60);
  expect((await runNight(observatory)).outcome).toBe("started");
  await expectCleanEnd(observatory);
  expect(["M31", "M33", "M45"].map((name) => lightsOn(observatory, name).length)).toEqual([10, 0, 10]);
  const cancelled = callsOf(observatory, "capture").filter(({ outcome }) => outcome === "cancelled");
  expect(cancelled.filter(({ detail }: any) => detail.type === "LIGHT")).toEqual([]);
});

test("a block that runs late cannot push out the next", async () => {
  const wishlist = '- M31  L 120s x 20  "20:00-21:00"\n- M33  L 120s x 20  "21:00-22:00"\n';
  const observatory = await observing(wishlist, { weather: { unsafe: [{ at: at("20:20"), until: at("20:55") }] } });
  await expectCleanEnd(observatory);
  expect(lightsOn(observatory, "M31").length).toBeLessThan(10);
  expect(lightsOn(observatory, "M33").length).toBeGreaterThanOrEqual(19);
});

test("called between dawn and sunrise, it waits for the coming night", async () => {
  const observatory = await startObservatory({ start: at("06:00") });
  observatory.write("PLAN.md", TWO_TARGETS);
  expect((await runNight(observatory, UNATTENDED)).outcome).toBe("nothing");
  expect((await runNight(observatory)).outcome).toBe("started");
  await expectCleanEnd(observatory);
  expect(framesOf(observatory)).toHaveLength(20);
});

test("with nothing viable it says why and stows, but unattended it leaves a person's mount", async () => {
  const observatory = await startObservatory({ scenario: { rig: { mount: { parked: false } } } });
  observatory.write("PLAN.md", "- 47 Tuc\n");
  expect((await runNight(observatory, UNATTENDED)).outcome).toBe("nothing");
  expect(observatory.simulator.state.mount.tracking).toBe(true);
  const { text } = await withClock(observatory, () => observatory.ok("run_night"));
  expect(text).toMatch(/Nothing can be imaged tonight\. Stowed[^]*47 Tuc/);
  expect(observatory.loaded).toEqual([]);
});

test("calibration that needs a person is named and not attempted", async () => {
  const observatory = await startObservatory({
    scenario: { rig: { flatDevice: false, filterWheel: false, camera: { colour: true } } },
  });
  observatory.write("PLAN.md", "- M31 120s x 3\n");
  expect((await runNight(observatory)).summary).toContain("no cover, Dark filter or shutter");
  await expectCleanEnd(observatory);
  expect(framesOf(observatory, "DARK")).toEqual([]);
  expect(framesOf(observatory, "FLAT").length).toBeGreaterThan(0);
});

test("a replan without arguments keeps the candidates that were asked for", async () => {
  const observatory = await startObservatory();
  const candidates = [{ name: "M33", light_frames: [{ filter_name: "L", exposure_time_seconds: 60, total_count: 3 }] }];
  await runNight(observatory, { candidates });
  observatory.simulator.restart();
  const again = await withClock(observatory, () => observatory.ok("run_night", UNATTENDED));
  expect(again.data).toMatchObject({ outcome: "started", blocks: [{ target: "M33" }] });
});

describe("a person wins", () => {
  test.each(["sequence/stop", "sequence/skip?type=ToEnd"])("after %s, until PLAN.md is edited", async (route) => {
    const observatory = await observing();
    await api(observatory, route);
    await observatory.advance(600);
    for (const input of [{}, UNATTENDED, { ...UNATTENDED, resume: true }]) {
      expect((await runNight(observatory, input)).outcome).toBe("held");
    }
    for (const tool of ["load_sequence", "start_sequence"])
      expect(await observatory.fails(tool, UNATTENDED)).toContain("A person stopped");
    observatory.simulator.restart();
    await observatory.runTo("2026-11-10T20:00:00-06:00");
    expect((await runNight(observatory, UNATTENDED)).outcome).toBe("held");
    expect(observatory.loaded).toHaveLength(1);

    observatory.write("PLAN.md", `${TWO_TARGETS}- M45\n`);
    expect((await runNight(observatory, UNATTENDED)).outcome).toBe("started");
  });

  test("or until they ask", async () => {
    const observatory = await observing();
    await api(observatory, "sequence/stop");
    await observatory.advance(10);
    expect((await runNight(observatory, { resume: true })).outcome).toBe("started");
    await withClock(observatory, () => observatory.ok("stow"));
    expect((await runNight(observatory, UNATTENDED)).outcome).toBe("held");
    const inChat = await observatory.client.callTool({ name: "run_night", _meta: { "ai.opencode/sessionID": "chat" } });
    expect(inChat.structuredContent).toMatchObject({ outcome: "started" });
  });

  test("a sequence that we did not load is never replaced, idle or running", async () => {
    const other = await startObservatory();
    await loadAndStart(other, heartPlan());
    const observatory = await startObservatory();
    observatory.write("PLAN.md", TWO_TARGETS);
    await api(observatory, "sequence/load", other.loaded[0]);
    expect((await runNight(observatory, UNATTENDED)).summary).toContain("did not load");
    await api(observatory, "sequence/start?skipValidation=true");
    expect((await runNight(observatory, { resume: true })).outcome).toBe("held");
    expect(await observatory.fails("stop_sequence", UNATTENDED)).toContain("left alone");
    expect(observatory.loaded).toHaveLength(1);
  });
});

test("the status is brief whatever the journal holds, and the journal keeps entries apart", async () => {
  const observatory = await observing();
  observatory.write("PROGRESS.md", "# Log\n\nSomething that the owner wrote");
  for (let count = 0; count < 5; count++)
    await observatory.ok("log_progress", { entry: `## 2020-01-01T00:00Z — guard\n${"x".repeat(5000)}` });
  const journal = readFileSync(join(observatory.dir, "PROGRESS.md"), "utf8");
  expect(journal).toMatch(/^# Log\n\nSomething that the owner wrote\n## 2026-11-09T\d\d:\d\d:\d\d-06:00 — console\n/);
  expect(journal.match(/^## /gm)).toHaveLength(5);
  expect(journal).toContain("Safety: safe. Mount: tracking.");

  const { text, data } = await observatory.ok("get_night_status");
  expect(text.length).toBeLessThan(2000);
  expect(text).toMatch(
    /Sun -\d+[^]*Mount: tracking[^]*Lights: M31[^]*Last frame: LIGHT[^]*"M31" 2\/10[^]*Problems: none/,
  );
  expect(data.journal).toHaveLength(3);
});

test.each([
  ["back", "2026-10-31T17:00:00-05:00", "M81", /^2026-11-01T03:0[0-5]:..-06:00$/],
  ["forward", "2027-03-13T17:00:00-06:00", "M13", /^2027-03-14T03:0[0-5]:..-05:00$/],
])("when the clocks go %s, a window keeps its local time on a host in any zone", async (_way, start, name, opens) => {
  const observatory = await startObservatory({ start });
  observatory.write("PLAN.md", `- ${name} Ha 300s x 50 03:00-05:00\n`);
  expect((await observatory.ok("plan_night")).data.blocks[0].start).toMatch(opens);
  expect(await observatory.fails("get_visibility", { targets: [name], at: "2026-02-30T22:00:00Z" })).toMatch(
    /not a time|ISO/,
  );
});

test("a block that ends in the hour that comes twice is not cut short by its first coming", async () => {
  const observatory = await startObservatory({ start: "2026-11-01T01:20:00-05:00" });
  observatory.write("PLAN.md", "- M1  Ha 120s x 50\n");
  const request = { end: "2026-11-01T01:10:00-06:00", rules: { moon_avoidance: false } };
  const { blocks } = await runNight(observatory, request);
  await expectCleanEnd(observatory);
  expect(promised(blocks)).toBeGreaterThan(15);
  expect(framesOf(observatory)).toHaveLength(promised(blocks));
});

test("a block that ends at once with no frame does not set off reload after reload", async () => {
  const observatory = await startObservatory({ start: at("20:00") });
  observatory.write("PLAN.md", '- M31  L 120s x 1  "20:00-20:03"\n- M33  L 120s x 10  "after 22:00"\n');
  const rules = { switch_seconds: 0 };
  expect((await runNight(observatory, { rules })).blocks).toHaveLength(2);
  await observatory.runTo(at("20:04"));
  expect(framesOf(observatory)).toEqual([]);
  expect((await runNight(observatory, { rules })).outcome).toBe("unchanged");
  await observatory.runTo(at("20:06"));
  expect((await runNight(observatory, { rules })).outcome).toBe("started");
});

test("a target added during calibration is taken, and no calibration frame is taken twice", async () => {
  const observatory = await observing("- M31  L 120s x 3\n");
  await advanceUntil(observatory, () => framesOf(observatory, "FLAT").length > 3, 2);
  observatory.write("PLAN.md", "- M31  L 120s x 3\n- M45  L 120s x 3\n");
  expect((await withClock(observatory, () => observatory.ok("run_night"), 200)).data.outcome).toBe("started");
  await expectCleanEnd(observatory);
  expect([framesOf(observatory).length, framesOf(observatory, "FLAT").length]).toEqual([6, 20]);
});
