import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../mcp/base/files.ts";
import { lockPath } from "../../plugin/lock.ts";
import { type Observatory, startObservatory } from "../support/observatory.ts";
import { until } from "../support/opencode/host.ts";
import { DARK, lights, skipUntil } from "../support/opencode/project.ts";

function run({ dir, env }: Observatory, ...flags: string[]) {
  const child = spawn(process.execPath, [packagePath("dist/cli/main.js"), "run", ...flags], {
    cwd: dir,
    env: { ...process.env, ...env },
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (data) => (output += data));
  const exitCode = once(child, "close").then(([code]) => code);
  onTestFinished(() => (child.kill(), exitCode));
  return { child, exitCode, output: () => output, said: (text: string) => until(() => output.includes(text), text) };
}

test("run images a PLAN.md, refuses a second supervisor, and a killed one's lock is recovered", async () => {
  const observatory = await startObservatory({ start: DARK, speed: 20 });
  const { simulator, served } = observatory;
  const first = run(observatory);
  await first.said("There is no PLAN.md");
  await first.said("socket: connected");

  const second = run(observatory, "--endpoint", served.endpoint.replace("127.0.0.1", "localhost"));
  expect(await second.exitCode).toBe(1);
  expect(second.output()).toContain(`Another nina-planner (process ${first.child.pid}, in ${observatory.dir})`);
  first.child.kill("SIGKILL");
  await first.exitCode;

  observatory.write("PLAN.md", "- M31 L 60s x 4\n");
  const third = run(observatory);
  await third.said("run_night: Started");
  await skipUntil(observatory, () => !simulator.isSequenceRunning);
  expect(lights(observatory)).toHaveLength(4);
  expect(simulator.referee.finish()).toMatchObject({ violations: [], stowed: true });

  // Windows has no signal that a process can answer.
  if (process.platform === "win32") return;
  third.child.kill("SIGINT");
  expect(await third.exitCode).toBe(0);
  expect(existsSync(lockPath(served.endpoint))).toBe(false);
});

test("run names a flag that is wrong", async () => {
  const { exitCode, output } = run(await startObservatory(), "--notify-url", "my-topic");
  expect(await exitCode).toBe(1);
  expect(output()).toContain("notifyUrl: expected an http or https address");
});
