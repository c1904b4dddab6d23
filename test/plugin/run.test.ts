import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readTextIfPresent } from "../../mcp/base/files.ts";
import { lockPath } from "../../plugin/lock.ts";
import { startObservatory, tempDir } from "../support/observatory.ts";
import { DARK, lights, skipUntil } from "../support/opencode/project.ts";
import { CLI, startCli, startLiveObservatory, startProcess, until } from "../support/processes.ts";

const MOUNT_OUT = { scenario: { rig: { mount: { parked: false } } } };
const NOON = "2026-11-09T12:30:00-06:00";
const inTemp = (dir: string) => ({ env: { TMPDIR: dir, TEMP: dir } });

test("run images a PLAN.md, refuses a second supervisor, and a killed one's lock is recovered", async () => {
  const observatory = await startObservatory({ start: DARK, speed: 20 });
  const { simulator, served } = observatory;
  const first = startCli(observatory, "run");
  await first.said("There is no PLAN.md");
  await first.said("socket: connected");

  const elsewhere = { dir: tempDir(), ...inTemp(tempDir()) };
  const second = await startCli(elsewhere, "run", "--endpoint", served.endpoint.replace("127.0.0.1", "localhost"))
    .ended;
  expect(second.code).toBe(1);
  expect(second.output).toContain(`Another nina-planner (process ${first.child.pid}, in ${observatory.dir})`);
  first.child.kill("SIGKILL");
  await first.ended;

  observatory.write("PLAN.md", "- M31 L 60s x 4\n");
  const third = startCli(observatory, "run");
  await third.said("run_night: Started");
  await skipUntil(observatory, () => !simulator.isSequenceRunning);
  expect(lights(observatory)).toHaveLength(4);
  expect(simulator.referee.finish()).toMatchObject({ violations: [], stowed: true });

  // Windows has no signal that a process can answer.
  if (process.platform === "win32") return;
  third.child.kill("SIGINT");
  expect(await third.ended).toMatchObject({ code: 0, stdout: expect.stringContaining("supervisor: stopped") });
  expect(existsSync(lockPath(served.endpoint))).toBe(false);
});

test("run names a flag that is wrong", async () => {
  const { code, output } = await startCli(await startObservatory(), "run", "--notify-url", "my-topic").ended;
  expect(code).toBe(1);
  expect(output).toContain("notifyUrl: expected an http or https address");
});

test("a killed supervisor's lock is taken over although the clock was set back", async () => {
  const { startRun, simulator, stowed } = await startLiveObservatory(MOUNT_OUT);
  const temp = tempDir();
  const first = await startRun(inTemp(temp));
  first.child.kill("SIGKILL");
  await first.ended;
  const ahead = new Date(Date.now() + 3_600_000);
  for (const name of readdirSync(temp)) utimesSync(join(temp, name), ahead, ahead);
  simulator.setSafe(false);
  await startRun(inTemp(temp));
  await stowed();
});

test("with no lock to be had, run says so and guards all the same", async () => {
  const { startRun, simulator, stowed, inbox } = await startLiveObservatory(MOUNT_OUT);
  await startRun({ preload: `require("net").Server.prototype.listen = () => { throw new Error("EACCES") };` });
  expect((await inbox.alerted("storage"))?.message).toContain("lock cannot be taken (EACCES)");
  simulator.setSafe(false);
  await stowed();
});

test("run outlives the readers of its output, a log that cannot be written and a stray rejection", async () => {
  const { startRun, simulator, stowed, dir } = await startLiveObservatory(MOUNT_OUT);
  mkdirSync(join(dir, "run.log"));
  const preload = `process.on("newListener", (name) => name === "unhandledRejection" && Promise.reject(new Error("stray")));`;
  const run = await startRun({ preload }, "--log", "run.log");
  await run.said("cannot write");
  await run.said("Error: stray");
  run.child.stdout.destroy();
  run.child.stderr.destroy();
  rmSync(join(dir, "run.log"), { recursive: true });
  simulator.setSafe(false);
  await stowed();
  simulator.setSafe(true);
  await until(() => readTextIfPresent(join(dir, "run.log"))?.includes("output cannot be shown"), "the complaint");
  expect(readTextIfPresent(join(dir, "run.log"))).toContain("line(s) were dropped");
  expect(run.isAlive()).toBe(true);
});

test("run outlives an unreadable PLAN.md, and images it once it is mended", async () => {
  const { startRun, simulator, stowed, dir, write } = await startLiveObservatory(MOUNT_OUT);
  mkdirSync(join(dir, "PLAN.md"));
  const run = await startRun();
  await run.said("plan: Cannot read");
  simulator.setSafe(false);
  await stowed();
  simulator.setSafe(true);
  rmSync(join(dir, "PLAN.md"), { recursive: true });
  write("PLAN.md", "- M31 L 60s x 4\n");
  await until(() => simulator.isSequenceRunning, "the night");
});

const hasScript = spawnSync("script", ["--version"]).stdout?.includes("util-linux");

// Ctrl+S blocks a terminal as a click blocks a Windows console.
test.skipIf(!hasScript)("the guard stows behind a frozen console, which then catches up", async () => {
  const { place, simulator, stowed } = await startLiveObservatory(MOUNT_OUT);
  const terminal = startProcess("script", ["-qfc", `exec "${process.execPath}" "${CLI}" run`, "/dev/null"], place());
  await terminal.said("socket: connected");
  terminal.child.stdin.write("\x13");
  // Nothing shows when the terminal has stopped. Too short a wait fails the check below, and cannot pass falsely.
  await new Promise((resolve) => setTimeout(resolve, 1000));
  simulator.setSafe(false);
  await stowed(30_000);
  expect(terminal.output()).not.toContain("SAFETY-CHANGED");
  terminal.child.stdin.write("\x11");
  await terminal.said("SAFETY-CHANGED");
  terminal.child.stdin.write("\x03");
  await terminal.said("supervisor: stopped");
});

describe.skipIf(process.platform === "win32")("the last alert", () => {
  test.each([
    ["SIGHUP", "by day", { start: NOON }, ["console was closed"]],
    ["SIGTERM", "with the mount out", { start: NOON, ...MOUNT_OUT }, ["told to end"]],
    ["SIGINT", "with the mount out", MOUNT_OUT, ["Ctrl+C"]],
    ["SIGINT", "with nothing to guard", { start: NOON }, []],
  ] as const)("%s %s", async (signal, _when, options, causes) => {
    const { startRun, inbox } = await startLiveObservatory(options);
    const run = await startRun();
    run.child.kill(signal);
    if (signal === "SIGHUP") await run.said("Stopping").then(() => run.child.kill(signal));
    await run.ended;
    expect(inbox.alerts()).toMatchObject(
      causes.map((cause) => ({ kind: "supervisor-stopped", message: expect.stringContaining(cause) })),
    );
  });
});
