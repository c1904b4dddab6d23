// Decisions with the real supervisor beside them, on the simulator's clock.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { at } from "../support/plans.ts";
import { supervised } from "../support/virtual-night.ts";

const LIST = "- M31  L 120s x 60  prio 1\n\nRules:\n- reject: off\n";
const ASKED = "21:31";

/** `restarts` kills the supervisor as soon as the decision is made, and starts another. */
async function decided(
  decide: (person: (name: string, input: object) => Promise<any>, dir: string) => unknown,
  { list = LIST, restarts = false } = {},
) {
  const night = supervised({}, list);
  const person = await night.openTools();
  await night.runTo(ASKED);
  const before = night.lights().length;
  const reply = decide(person, night.dir);
  await night.runTo(`${ASKED}:05`);
  expect(await reply).not.toMatchObject({ isError: true });
  if (restarts) {
    night.supervisor.kill();
    night.launch();
  }
  await night.runTo("23:15");
  const later = (name: string) =>
    night.simulator.calls.filter(({ call, atMs }: any) => call === name && atMs > Date.parse(at(ASKED)));
  expect([before > 0, night.simulator.referee.violations]).toEqual([true, []]);
  const [running, ...next] = night.lights().slice(before);
  expect(running.startMs).toBeLessThan(Date.parse(at(ASKED)));
  const report = async () => (await Promise.all([person("write_report", {}), night.runTo("23:16")]))[0].data;
  return { running, next, later, report, minutesTo: (atMs: number) => (atMs - Date.parse(at(ASKED))) / 60_000 };
}

test.each([false, true])("now takes over at the end of the frame, with no park (restart: %s)", async (restarts) => {
  const now = { action: "now", name: "M33", line: "L 120s x 5" };
  const { running, next, later, minutesTo } = await decided((person) => person("change_target", now), { restarts });
  const order = [running, ...next].map(({ targetName }) => targetName.slice(0, 3));
  expect(order.slice(0, 7).join(" ")).toBe("M31 M33 M33 M33 M33 M33 M31");
  expect(minutesTo(next[0].startMs)).toBeLessThan(8);
  expect(later("park").filter(({ atMs }: any) => atMs < next[5].startMs)).toEqual([]);
});

test.each([
  ["wants all night", `- Heart Nebula  Ha 300s x 100\n${LIST}`],
  ["would rather wait a little", `- M45  L 120s x 20  "before 22:45"\n${LIST}`.replace("x 60", 'x 60  "before 22:45"')],
])("skip gives the target's time at once to another that %s", async (_other, list) => {
  const { running, next, later, minutesTo } = await decided((person) => person("change_target", { action: "skip" }), {
    list,
  });
  expect(next.filter(({ targetName }: any) => targetName === running.targetName)).toEqual([]);
  expect(minutesTo(next[0].startMs)).toBeLessThan(11);
  expect(later("park").filter(({ atMs }: any) => atMs < next[0].startMs)).toEqual([]);
});

test("a hand edit of the running line acts when the frame ends", async () => {
  const edit = (_person: unknown, dir: string) => writeFileSync(join(dir, "PLAN.md"), LIST.replace("L 120", "R 120"));
  const { running, next } = await decided(edit);
  expect([running.filter, ...new Set(next.map(({ filter }: any) => filter))]).toEqual(["L", "R"]);
});

test.each([false, true])("a pause of an hour stows, and ends on time (restart: %s)", async (restarts) => {
  const pause = (person: any) => person("pause_night", { minutes: 60 });
  const { next, later, minutesTo, report } = await decided(pause, { restarts });
  expect(await report()).toMatchObject({ failures: [] });
  expect(minutesTo(later("park")[0].atMs)).toBeLessThan(3);
  expect(minutesTo(later("unpark")[0].atMs)).toBeGreaterThanOrEqual(60);
  expect(minutesTo(next[0].startMs)).toSatisfy((minutes: number) => minutes > 60 && minutes < 70);
});

test("a lock outlasts a restart and an edit", async () => {
  const lock = async (person: any, dir: string) => {
    await person("pause_night", { lock: "Cables" });
    writeFileSync(join(dir, "PLAN.md"), `- M33\n${LIST}`);
  };
  const { next, later } = await decided(lock, { restarts: true });
  expect([next, later("unpark"), later("park").length > 0]).toEqual([[], [], true]);
});
