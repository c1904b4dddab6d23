// Decisions in the middle of a frame. No supervisor runs, so each test makes the guard's calls itself.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { advanceUntil, api, callsOf, expectCleanEnd, framesOf, loadAndStart } from "../support/nights.ts";
import type { Observatory } from "../support/observatory.ts";
import { at, heartPlan } from "../support/plans.ts";
import { afterRestart, idle, lightsOn, LIST, moving, namesOf, observing, planOf, RULES, WORKER } from "./support.ts";

const WITH_GAP = LIST.replace("21:00-21:40", "22:00-22:40");

const cancelledFrames = (observatory: Observatory) =>
  callsOf(observatory, "capture").filter(({ outcome }) => outcome === "cancelled");
const parksAfter = (observatory: Observatory, sinceMs: number) =>
  callsOf(observatory, "park").filter(({ atMs }) => atMs > sinceMs);
const nowOf = ({ simulator }: Observatory) => simulator.clock.nowMs;

/** To the moment at which the guard hears that the step has ended. */
async function endFrame(observatory: Observatory) {
  await advanceUntil(observatory, () => framesOf(observatory).length === 3, 2);
  await observatory.advance(10);
}

async function replanAfterFrame(observatory: Observatory) {
  await endFrame(observatory);
  return moving(observatory, "run_night", WORKER);
}

test("skip ends the running target after its frame, with nobody there", async () => {
  const observatory = await observing();
  const { text } = await observatory.ok("change_target", { action: "skip", ...WORKER });
  expect(text).toContain('"M31" ends when its frame does');
  await expectCleanEnd(observatory);
  expect([lightsOn(observatory, "M31").length, lightsOn(observatory, "M45").length]).toEqual([3, 10]);
  expect(cancelledFrames(observatory)).toEqual([]);
});

test.each([
  [false, 30],
  [true, 8],
])("with no new plan to take over, the mount stands still and parks (unsafe: %s)", async (turnsUnsafe, seconds) => {
  const observatory = await observing(WITH_GAP);
  await observatory.ok("change_target", { action: "skip", ...WORKER });
  await endFrame(observatory);
  const endedMs = nowOf(observatory);
  expect(observatory.simulator.state.mount).toMatchObject({ tracking: false, atPark: false });
  expect(parksAfter(observatory, endedMs - 60_000)).toEqual([]);
  if (turnsUnsafe) observatory.simulator.inject({ kind: "unsafe", forSeconds: 600 });
  await expectCleanEnd(observatory);
  expect(parksAfter(observatory, endedMs)[0].atMs - endedMs).toBeLessThan(seconds * 1000);
});

test("skipping a later target leaves the running one alone", async () => {
  const observatory = await observing();
  await observatory.ok("change_target", { action: "skip", name: "M45", ...WORKER });
  expect((await observatory.ok("get_night_status")).data.loaded).toMatchObject([{ target: "M31", state: "running" }]);
  await expectCleanEnd(observatory);
  expect([lightsOn(observatory, "M31").length, lightsOn(observatory, "M45").length]).toEqual([20, 0]);
});

test.each([
  ["a wait", WITH_GAP],
  ["another target", `- M31  L 120s x 40  prio 1  "before 21:45"\n- M45  L 120s x 10  "after 21:00"\n${RULES}`],
])("now follows the frame without a park where %s was next, and the list follows it", async (_next, list) => {
  const observatory = await observing(list);
  const askedMs = nowOf(observatory);
  await observatory.ok("change_target", { action: "now", name: "Heart Nebula", line: "Ha 120s x 5" });
  const { data } = await replanAfterFrame(observatory);
  expect(data.understood.at(-1).as).toBe("Heart Nebula   Ha 120s x 5");
  await expectCleanEnd(observatory);
  const order = framesOf(observatory).map(({ targetName }) => targetName.slice(0, 3));
  expect(order.slice(0, 9).join(" ")).toBe("M31 M31 M31 Hea Hea Hea Hea Hea M31");
  expect(lightsOn(observatory, "M45")).toHaveLength(10);
  expect(parksAfter(observatory, askedMs)[0].atMs).toBeGreaterThan(lightsOn(observatory, "Heart")[4].startMs);
  expect([cancelledFrames(observatory), planOf(observatory)]).toEqual([[], list]);
});

test("a tool server with no supervisor beside it plans again by itself", async () => {
  const observatory = await observing();
  await observatory.ok("change_target", { action: "now", name: "M33", line: "L 120s x 5" });
  await endFrame(observatory);
  observatory.served.setSpeed(5);
  await expect
    .poll(async () => (await afterRestart(observatory, "get_night_status")).text, { timeout: 60_000, interval: 1000 })
    .toMatch(/Loaded: 20:\S+ "M33" \(running/);
});

test("a hand edit ends the running target only if its own line wants something else", async () => {
  const observatory = await observing();
  observatory.write("PLAN.md", `<!-- clear tonight -->\n${LIST.replace("x 10", "x 12").replace("M31  L", "M31 L")}`);
  expect((await observatory.ok("run_night", WORKER)).text).toContain("takes effect at the next target");
  observatory.write("PLAN.md", LIST.replace("L 120s x 20", "R 60s x 4"));
  expect((await observatory.ok("run_night", WORKER)).text).toContain('"M31" ends when its frame does');
  await replanAfterFrame(observatory);
  await expectCleanEnd(observatory);
  expect(
    lightsOn(observatory, "M31")
      .map(({ filter }) => filter)
      .join(""),
  ).toBe("LLLRRRR");
});

test("add says what follows the running target, and promises none of its time", async () => {
  const add = { action: "add", name: "M33", line: "L 120s x 10 prio 1" };
  const { text, data } = await (await observing()).ok("change_target", add);
  expect(text).toMatch(/it gets 0\.3 h.*\n"M31" goes on until about 2[01]:\d\d, unless you use skip or now\. Then: /);
  expect([text.includes("Nothing was changed"), namesOf(data).sort()]).toEqual([false, ["M33", "M45"]]);

  const allNight = await observing(`- NGC 2403  L 120s x 900\n\nRules:\n- min_altitude: 5\n- flip_seconds: 0\n`);
  expect((await allNight.ok("change_target", add)).text).toMatch(/It gets no time tonight[^]*about 05:\d\d.*no lights/);
});

test("a target that was added for tonight is graded in its frames and in the report, as in the status", async () => {
  const observatory = await idle(`- M45  L 60s x 5 "after 23:00"\n`, { weather: { poorFrameShare: 0.2 } });
  await moving(observatory, "change_target", { action: "now", name: "M33", line: "L 30s x 60" });
  await advanceUntil(observatory, () => framesOf(observatory).length === 25, 10);
  const { progress } = (await observatory.ok("get_night_status")).data;
  const { taken } = progress.find(({ target }: any) => target === "M33");
  expect(taken).toBeLessThan(25);
  expect((await observatory.ok("list_frames", { target: "M33", verdict: "kept" })).data.total).toBe(taken);
  expect((await observatory.ok("write_report")).text).toContain(`${25 - taken} rejected`);
});

test("a target is set aside for an hour, but only if another can use the time", async () => {
  const aside = { action: "skip", minutes: 60, only_if_another: true, ...WORKER };
  const alone = await observing(`- M31  L 120s x 20\n${RULES}`);
  expect((await alone.ok("change_target", aside)).text).toContain("keeps it");

  const observatory = await observing(`- M31  L 120s x 60  "before 23:00"\n- M45  L 120s x 10 "20:40-21:20"\n${RULES}`);
  const askedMs = nowOf(observatory);
  expect((await observatory.ok("change_target", aside)).data.target).toBe("M31");
  await replanAfterFrame(observatory);
  await expectCleanEnd(observatory);
  expect(lightsOn(observatory, "M31")[3].startMs).toBeGreaterThan(askedMs + 3_600_000);
});

describe("a pause", () => {
  test.each(["none", "controlled"] as const)(
    "ends the frame, stows, and resumes by itself (roof: %s)",
    async (roof) => {
      const observatory = await (roof === "none"
        ? observing()
        : observing(
            LIST,
            { rig: { dome: true }, profile: { dome: { refuseUnsafeShutterMove: true } }, referee: { roof } },
            { NINA_ROOF: roof },
          ));
      const askedMs = nowOf(observatory);
      const { text } = await observatory.ok("pause_night", { minutes: 30 });
      expect(text).toMatch(/paused the night until 20:[34]\d/);
      expect((await replanAfterFrame(observatory)).data.outcome).toBe("held");
      await observatory.advance(300);
      const { data } = await afterRestart(observatory, "get_night_status");
      expect(data).toMatchObject({ mount: { stowed: true }, held: { kind: "pause" } });
      if (roof === "controlled") expect(callsOf(observatory, "closeShutter").at(-1)?.atMs).toBeGreaterThan(askedMs);
      expect((await observatory.ok("run_night", { resume: true, ...WORKER })).data.outcome).toBe("held");
      await expectCleanEnd(observatory);
      const unparkMs = callsOf(observatory, "unpark").find(({ atMs }) => atMs > askedMs)!.atMs;
      expect((unparkMs - askedMs) / 60_000).toSatisfy((minutes: number) => minutes >= 30 && minutes < 35);
      expect([lightsOn(observatory, "M45").length, cancelledFrames(observatory)]).toEqual([10, []]);
    },
  );

  test("holds with a PLAN.md that cannot be read, and nobody there", async () => {
    const observatory = await observing();
    observatory.write("PLAN.md", "\0");
    await observatory.ok("pause_night", { until: "23:00", ...WORKER });
    await expectCleanEnd(observatory);
    expect(observatory.simulator.frames).toHaveLength(3);
  });

  test("is taken back by a person, and not shortened by the worker", async () => {
    const observatory = await idle();
    const { until, summary } = (await observatory.ok("pause_night")).data;
    expect(summary).toContain("until 12:00 on 2026-11-10");
    expect(until).toBe("2026-11-10T12:00:00-06:00");
    expect((await observatory.ok("pause_night", { minutes: 5, ...WORKER })).data.until).toBe(until);
    expect([(await observatory.ok("run_night")).data.outcome, observatory.loaded]).toEqual(["held", []]);
    expect((await observatory.ok("run_night", { resume: true })).data.outcome).toBe("started");
    expect(await observatory.fails("pause_night", { minutes: 5, until: "23:00" })).toContain("only one");
    expect(await observatory.fails("pause_night", { until: "soon" })).toContain("not a time");
  });
});

describe("a person wins", () => {
  test.each([
    ["pause_night", 3],
    ["stow", 2],
  ])("only a person's resume lifts the lock of %s", async (tool, frames) => {
    const observatory = await observing();
    await moving(observatory, tool, { lock: "Working on the mount" });
    await advanceUntil(observatory, () => !observatory.simulator.isSequenceRunning, 60);
    expect(observatory.simulator.frames).toHaveLength(frames);
    await observatory.runTo("2026-11-10T20:00:00-06:00");
    observatory.write("PLAN.md", `- M33\n${LIST}`);
    for (const input of [{}, WORKER, { resume: true, ...WORKER }]) {
      expect((await observatory.ok("run_night", input)).text).toContain('locked the night ("Working on the mount")');
    }
    expect((await observatory.ok("change_target", { action: "now", name: "M45" })).data.outcome).toBe("held");
    expect(await observatory.fails("start_sequence")).toContain("locked");
    expect(observatory.loaded).toHaveLength(1);
    expect((await observatory.ok("run_night", { resume: true })).data.outcome).toBe("started");
  });

  test.each([
    ["stow", (observatory: Observatory) => moving(observatory, "stow")],
    [
      "N.I.N.A.'s Stop",
      async (observatory: Observatory) => (await api(observatory, "sequence/stop"), observatory.advance(20)),
    ],
  ])("after %s, only a change to what is wanted starts it again", async (_name, stop) => {
    const observatory = await observing();
    await stop(observatory);
    const outcome = async () => (await moving(observatory, "run_night", WORKER)).data.outcome;
    await observatory.ok("change_target", { action: "add", name: "M33" });
    expect(await outcome()).toBe("held");
    const remarks = "# Autumn\n<!-- stowed for the wind -->\nStowed because of the wind.\n\n";
    observatory.write("PLAN.md", `${remarks}${planOf(observatory).replaceAll("  ", "   ").replaceAll("\n", "\r\n")}`);
    expect(await outcome()).toBe("held");
    expect((await observatory.ok("change_target", { action: "now", name: "M33", ...WORKER })).data.outcome).toBe(
      "held",
    );
    observatory.write("PLAN.md", planOf(observatory).replace("x 20", "x 21"));
    expect(await outcome()).toBe("started");
  });

  test("no run of remarks and other changes lifts a stop", async () => {
    const observatory = await observing();
    await moving(observatory, "stow");
    const change = (input: object) => () => observatory.call("change_target", { ...input });
    const edit = (alter: (text: string) => string) => () => observatory.write("PLAN.md", alter(planOf(observatory)));
    const moves = [
      ...["M31", "M33"].flatMap((name) => [
        change({ action: "add", name }),
        change({ action: "set", name, line: "R 60s x 7" }),
        change({ action: "skip", name, until: "always" }),
        change({ action: "restore", name }),
      ]),
      edit((text) => `<!-- ${text.length} -->\n${text}`),
      edit((text) => text.replaceAll("- ", "-  ")),
    ];
    for (const index of fc.sample(fc.nat(moves.length - 1), { seed: 15, numRuns: 20, unbiased: true })) {
      await moves[index]();
      expect((await observatory.ok("run_night", WORKER)).data.outcome).toBe("held");
    }
  });

  test("now lifts an ordinary stop", async () => {
    const observatory = await observing();
    await moving(observatory, "stow");
    expect((await moving(observatory, "change_target", { action: "now", name: "M45" })).data.outcome).toBe("started");
  });

  test("the worker stows over a person's sequence only once it is unsafe", async () => {
    const observatory = await idle(LIST, { weather: { unsafe: [{ at: at("20:30") }] } });
    await loadAndStart(observatory, heartPlan());
    await observatory.advance(900);
    expect(await observatory.fails("stow", WORKER)).toContain("weather is safe");
    expect((await observatory.ok("pause_night", { minutes: 5, ...WORKER })).text).toContain("left alone");
    await observatory.runTo(at("20:31"));
    expect(framesOf(observatory).at(-1)!.startMs).toBeGreaterThan(Date.parse(at("20:22")));
    expect((await moving(observatory, "stow", WORKER)).data.stowed).toBe(true);
  });
});
