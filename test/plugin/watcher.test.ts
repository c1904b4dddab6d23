// The watcher's own rules on a virtual clock. The guard is a stand-in here; test/opencode runs the real one.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { createContext } from "../../mcp/context.ts";
import { sleep } from "../../mcp/base/time.ts";
import { startGuard } from "../../plugin/guard/index.ts";
import { parseOptions } from "../../plugin/options.ts";
import { startWatcher } from "../../plugin/watcher.ts";
import type { Worker, WorkerRun } from "../../plugin/worker/worker.ts";
import { tempDir } from "../support/observatory.ts";
import { eventSource } from "../support/opencode/event-source.ts";

vi.mock("../../plugin/guard/index.ts", () => ({ startGuard: vi.fn() }));
beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pass = (seconds: number) => vi.advanceTimersByTimeAsync(seconds * 1000);
const NOTABLE = { wake: "notable" };
const answers: Worker = async () => {};
const fails: Worker = () => Promise.reject(new Error("HTTP 500"));
const hangs: Worker = ({ signal }) => sleep(1e9, signal);

async function watch({ options = {}, model = answers as Worker | null, plan = "" } = {}) {
  const dir = tempDir();
  const savePlan = (text: string) => writeFileSync(join(dir, "PLAN.md"), text);
  if (plan) savePlan(plan);
  const source = eventSource();
  const guard = {
    onEvent: vi.fn(),
    isQuietDay: vi.fn(),
    isDark: vi.fn(),
    isUnreachable: vi.fn(),
    hasProblem: vi.fn(),
    nightDate: vi.fn(() => "2026-11-09"),
    stop: vi.fn(),
  };
  vi.mocked(startGuard).mockReturnValue(guard);
  const runs: WorkerRun[] = [];
  const calls: [string, unknown][] = [];
  const watcher = startWatcher({
    context: createContext({ NINA_ENDPOINT: "rig:1" }, dir, source.transport),
    options: parseOptions({ intervalCheck: 0, ...options }),
    callTool: async (name, input) => (calls.push([name, input]), { text: "Mount: parked\nSafe", isError: false }),
    worker: model ? (run) => (runs.push(run), model(run)) : undefined,
    log: () => {},
    WebSocket: source.WebSocket,
  });
  await pass(0.1);
  return {
    ...vi.mocked(startGuard).mock.lastCall![0],
    source,
    guard,
    runs,
    calls,
    dir,
    savePlan,
    stop: watcher.stop,
    raise: (Event: string, payload = {}) => source.raise({ Event, ...payload }),
  };
}

describe("by default", () => {
  const headlines = (runs: WorkerRun[]) => runs.map(({ prompt }) => prompt.split("\n")[0]);

  test("a safety change wakes the worker at once, and other events ride along", async () => {
    const { raise, runs } = await watch();
    for (const name of ["SAFETY-CONNECTED", "SEQUENCE-FINISHED", "CAMERA-DISCONNECTED", "ERROR-PLATESOLVE"])
      raise(name);
    await pass(600);
    expect(runs).toHaveLength(0);
    raise("SAFETY-CHANGED", { IsSafe: false });
    await pass(0);
    expect(runs[0]!.prompt).toMatch(/"IsSafe":false[^]*{"Event":"ERROR-PLATESOLVE","count":1}/);
  });

  test("the guard wakes it for an unread line, a problem with no remedy and the report, and for nothing else", async () => {
    const { tell, runs } = await watch();
    const handled = [
      "night-due",
      "night-started",
      "stall",
      "centring-failed",
      "stars-lost",
      "held",
      "recovered",
      "worker",
    ] as const;
    for (const what of [...handled, "line-dropped", "guiding-lost", "night-ended"] as const) {
      tell(what, "text");
      await pass(5);
    }
    expect(headlines(runs)).toEqual([
      "Trigger: a line of PLAN.md was not understood.",
      "Trigger: the guard reports a problem.",
      "Trigger: the night's report is written.",
    ]);
  });

  test("an edit goes to the guard, and to the worker only if N.I.N.A. has to be started", async () => {
    const { savePlan, runs, guard } = await watch({ plan: "- M31" });
    savePlan("- M33");
    await pass(10);
    expect([runs, guard.onEvent.mock.calls]).toEqual([[], [[{ name: "PLAN-EDITED", payload: {} }]]]);
    guard.isUnreachable.mockReturnValue(true);
    savePlan("- M42");
    await pass(10);
    expect(headlines(runs)).toEqual(["Trigger: PLAN.md was edited."]);
  });

  test.each([
    [false, false, 0],
    [true, false, 3],
    [true, true, 18],
    [false, true, 18],
  ])("three hours, dark: %s, with a problem: %s, bring %i checks", async (isDark, hasProblem, checks) => {
    const { runs, guard } = await watch({ options: { intervalCheck: undefined } });
    guard.isDark.mockReturnValue(isDark);
    guard.hasProblem.mockReturnValue(hasProblem);
    await pass(3 * 3600 + 60);
    expect(headlines(runs)).toEqual(Array(checks).fill("Trigger: routine check."));
  });
});

describe("batches", () => {
  test("a burst is one prompt, a second after its end, with the events and the status", async () => {
    const { raise, runs } = await watch({ options: NOTABLE });
    raise("CAMERA-DISCONNECTED");
    await pass(0.9);
    raise("SEQUENCE-ENTITY-FAILED", { Entity: "Center" });
    await pass(0.9);
    expect(runs).toHaveLength(0);
    await pass(0.2);
    expect(runs).toHaveLength(1);
    expect(runs[0]!.prompt).toMatch(/^Trigger:[^]*"CAMERA-DISCONNECTED"[^]*"Entity":"Center"[^]*Mount: parked/);
  });

  test("routine events wake nobody, reach the guard at once and ride along once", async () => {
    const { raise, runs, guard } = await watch({ options: NOTABLE });
    for (const name of ["IMAGE-SAVE", "GUIDER-DITHER", "FILTERWHEEL-CHANGED", "IMAGE-SAVE"]) raise(name);
    expect(guard.onEvent).toHaveBeenCalledTimes(4);
    await pass(600);
    expect(runs).toHaveLength(0);
    for (const name of ["SEQUENCE-FINISHED", "AN-EVENT-FROM-THE-FUTURE"]) {
      raise(name);
      await pass(2);
    }
    expect(runs.map(({ prompt }) => prompt.includes('{"Event":"IMAGE-SAVE","count":2}'))).toEqual([true, false]);
  });

  test('with wake "all" a steady stream is forwarded at the ceiling, and safety skips the wait', async () => {
    const { raise, runs } = await watch({ options: { wake: "all" } });
    for (let count = 0; count < 44; count++) {
      raise("IMAGE-SAVE");
      await pass(0.25);
    }
    expect(runs).toHaveLength(2);
    raise("SAFETY-CHANGED", { IsSafe: false });
    await pass(0);
    expect(runs[2]!.prompt).toContain('{"Event":"SAFETY-CHANGED","IsSafe":false}');
  });
});

describe("PLAN.md", () => {
  test("creating, editing and removing it are triggers; finding it or saving the same text is not", async () => {
    const { savePlan, runs, dir } = await watch({ plan: "- M31", options: NOTABLE });
    const remove = () => rmSync(join(dir, "PLAN.md"));
    for (const act of [() => savePlan("- M31"), () => savePlan("- M33"), remove, () => savePlan("- M33")]) {
      act();
      await pass(10);
    }
    expect(runs.map(({ prompt }) => /was (\w+)/.exec(prompt)![1])).toEqual(["edited", "removed", "edited"]);
  });

  test("a save that is caught half done is not an edit", async () => {
    const { savePlan, runs } = await watch({ plan: "- M31", options: NOTABLE });
    savePlan("");
    await pass(2);
    savePlan("- M31");
    await pass(10);
    expect(runs).toHaveLength(0);
  });
});

describe("the routine check", () => {
  test("comes at the owner's interval, even when nothing has happened", async () => {
    const { runs } = await watch({ options: { intervalCheck: 10 } });
    await pass(35 * 60);
    expect(runs.map(({ prompt }) => prompt.split("\n")[0])).toEqual(Array(3).fill("Trigger: routine check."));
  });

  test("is skipped on a quiet day until something changes", async () => {
    const { runs, guard, raise } = await watch({ options: { intervalCheck: 1 } });
    guard.isQuietDay.mockReturnValue(true);
    await pass(600);
    expect(runs).toHaveLength(0);
    raise("CAMERA-CONNECTED");
    await pass(600);
    expect(runs).toHaveLength(1);
  });

  test("backs off while N.I.N.A. is unreachable, and resumes with it", async () => {
    const { runs, source } = await watch({ options: { intervalCheck: 10 } });
    source.reachable = false;
    await pass(24 * 3600);
    expect(runs).toHaveLength(8);
    source.reachable = true;
    await pass(1800);
    expect(runs).toHaveLength(11);
  });
});

describe("runs", () => {
  test("go one at a time, and later triggers are merged", async () => {
    const { raise, runs, savePlan, tell } = await watch({ model: () => sleep(20_000), options: NOTABLE });
    raise("SAFETY-CHANGED", { IsSafe: false });
    await pass(1);
    raise("SAFETY-CHANGED", { IsSafe: true });
    savePlan("- M31");
    tell("stall", "No frame for 20 minutes");
    await pass(15);
    expect(runs).toHaveLength(1);
    await pass(100);
    expect(runs).toHaveLength(2);
    for (const part of ['"IsSafe":true', "PLAN.md was edited", '"No frame for 20 minutes"']) {
      expect(runs[1]!.prompt).toContain(part);
    }
  });

  test("are interrupted at the deadline, even if the worker ignores it", async () => {
    const { tell, runs } = await watch({ model: () => new Promise(() => {}), options: { workerDeadlineMinutes: 2 } });
    tell("cannot-start", "first");
    await pass(119);
    tell("cannot-start", "second");
    expect(runs[0]!.signal.aborted).toBe(false);
    await pass(10);
    expect(runs.map(({ signal }) => signal.aborted)).toEqual([true, false]);
  });

  test("stop at the cap, and begin again the next night", async () => {
    const { tell, runs, guard } = await watch({ options: { maxRunsPerNight: 2 } });
    for (let count = 0; count < 3; count++) {
      tell("cannot-start", "No camera");
      await pass(60);
    }
    expect(runs).toHaveLength(2);
    guard.nightDate.mockReturnValue("2026-11-10");
    tell("cannot-start", "No camera");
    await pass(60);
    expect(runs).toHaveLength(3);
  });
});

test("every call of the watcher's and the guard's is unattended", async () => {
  const { tell, callTool, calls } = await watch({ model: fails });
  tell("cannot-start", "No camera");
  await pass(1);
  await callTool("stow", { unattended: false });
  expect(calls).toEqual(["get_night_status", "stow"].map((name) => [name, { unattended: true }]));
});

test("stopping interrupts the run, stops the guard and leaves no timer or socket", async () => {
  const { tell, raise, stop, runs, guard, source } = await watch({
    model: hangs,
    plan: "- M31",
    options: { intervalCheck: 10, ...NOTABLE },
  });
  tell("cannot-start", "No camera");
  await pass(1);
  raise("SEQUENCE-FINISHED");
  await stop();
  await pass(0);
  expect(runs.map(({ signal }) => signal.aborted)).toEqual([true]);
  expect(guard.stop).toHaveBeenCalledOnce();
  expect([vi.getTimerCount(), source.openSockets()]).toEqual([0, 0]);
});
