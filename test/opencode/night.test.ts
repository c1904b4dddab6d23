import { expect, test } from "vitest";
import { until } from "../support/opencode/host.ts";
import { calls, type Reply } from "../support/opencode/model.ts";
import { lights, openChat, openProject, skipUntil, tool } from "../support/opencode/project.ts";

const M31 = '- M31 L 60s x 6 prio 1 "before 20:00"\n';

test("a PLAN.md becomes frames and a parked mount with no model, and an edit takes effect at the next target", async () => {
  const project = await openProject({ plan: `${M31}- M33 L 60s x 4 prio 3 "after 20:00"\n`, options: {} });
  const { observatory, simulator, served, model } = project;
  await project.logged(/run_night: Started/);
  served.setSpeed(0);
  await skipUntil(observatory, () => lights(observatory).length === 2);

  const edited = `${M31}- NGC 7331 L 60s x 4 prio 2\n`;
  project.write("PLAN.md", edited);
  await project.logged(/run_night: Nothing was changed.*the change takes effect at the next target/);
  expect(project.loaded).toHaveLength(1);
  await skipUntil(observatory, () => lights(observatory).length === 5);
  expect(project.loaded).toHaveLength(1);
  served.setSpeed(30);
  await until(() => project.loaded.length > 1 && simulator.isSequenceRunning, "the new schedule");
  await skipUntil(observatory, () => !simulator.isSequenceRunning);

  const taken = ["M31", "NGC", "M33"].map((name) => lights(observatory, name).length);
  expect(taken).toEqual([6, 4, 0]);
  expect(simulator.referee.finish()).toMatchObject({ violations: [], stowed: true, warm: true });
  expect(project.read("PLAN.md")).toBe(edited);
  const { user, system } = await until(() => model.prompts()[0], "the worker");
  expect([user, system]).toEqual([
    expect.stringMatching(/^Trigger: the night's report is written/),
    expect.stringContaining("You are the night worker"),
  ]);
});

test.each<[string, Reply]>([
  ["hangs", "hang"],
  ["returns 500", { status: 500 }],
])("when the model %s, the guard still stows and the night still completes", async (_fault, reply) => {
  const project = await openProject({
    script: () => reply,
    options: { workerDeadlineMinutes: 0.1, agentHistory: "history.jsonl" },
    scenario: { rig: { mount: { parked: false } } },
  });
  const { observatory, simulator, model } = project;
  await project.logged(/socket: connected/);
  expect(simulator.state.mount.atPark).toBe(false);
  simulator.setSafe(false);
  await until(() => simulator.state.mount.atPark, "the guard's stow");

  simulator.setSafe(true);
  project.write("PLAN.md", M31);
  await project.logged(/run_night: called by code[^]*run_night: .*start/i);
  await skipUntil(observatory, () => !simulator.isSequenceRunning);
  expect(lights(observatory)).toHaveLength(6);
  expect(simulator.referee.judgeEnd()).toMatchObject({ stowed: true, warm: true });

  await project.logged(/worker: run 1 failed/);
  if (reply === "hang") await until(() => model.turns[0]!.aborted, "the hung request to be given up");
  expect(project.read("history.jsonl")).toContain("SAFETY-CHANGED");
});

test("a person's stop is not undone, whatever the worker tries, until they ask in chat", async () => {
  const project = await openProject({ plan: M31, options: {} });
  const { observatory, simulator, model } = project;
  await project.logged(/run_night: Started/);
  await skipUntil(observatory, () => lights(observatory).length === 2);

  const insists = { unattended: false };
  model.script = calls(
    [tool("run_night"), { ...insists, resume: true }],
    [tool("change_target"), { ...insists, action: "now", name: "M31" }],
  );
  simulator.inject({ kind: "personStops" });
  await project.logged(/A person stopped/);
  simulator.setSafe(false);
  simulator.setSafe(true);
  const { results } = await until(() => model.turns.find(({ results }) => results.length === 2), "the attempts");
  for (const result of results) expect(result).toContain("A person stopped");
  expect(project.received("change_target")[0]).toMatchObject({ unattended: true });
  expect(project.received("run_night").at(-1)).toEqual({ unattended: true });
  expect([simulator.isSequenceRunning, project.loaded.length]).toEqual([false, 1]);
  expect(simulator.referee.violations.filter(({ rule }) => rule === 7)).toEqual([]);

  model.script = (turn) => (turn.user.startsWith("Trigger:") ? { text: "Noted." } : calls([tool("run_night")])(turn));
  await (await openChat(project.host, project.dir)).say("@nina_planner carry on");
  expect(simulator.isSequenceRunning).toBe(true);
});
