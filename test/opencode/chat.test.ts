import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { until } from "../support/opencode/host.ts";
import { calls, type Script } from "../support/opencode/model.ts";
import { lights, openChat, openProject, skipUntil, tool } from "../support/opencode/project.ts";

const plan = {
  target: "M31",
  intent: "galaxy",
  pointings: [{ ra_hours: 0.7123, dec_deg: 41.269 }],
  light_frames: [{ filter_name: "L", exposure_time_seconds: 60, total_count: 30 }],
};

const writesLoadsAndStarts: Script = (turn) => {
  const path = /written to (.*\.json)/.exec(turn.results[0] ?? "")?.[1];
  return calls(
    [tool("write_plan_file"), { plan }],
    [tool("load_sequence"), { request: [{ plan: path, action: "light" }] }],
    [tool("start_sequence")],
    [tool("log_progress"), { entry: "Started M31 for the owner." }],
  )(turn);
};

test("opening the project does nothing; the mention starts M31; /stow ends it with no model", async () => {
  const project = await openProject({ script: writesLoadsAndStarts });
  const { observatory, simulator, model, host, dir } = project;
  const chat = await openChat(host, dir);
  await until(() => project.answered.join().includes("mount/info"), "the guard's first look");
  expect(readdirSync(dir).sort()).toEqual([".opencode", "AGENTS.md", "opencode.json", "plugin", "worker.md"]);
  expect([simulator.calls, model.turns]).toEqual([[], []]);

  await chat.say("@nina_planner write a plan for M31, load lights, and start the sequence");
  expect(model.turns[0]!.system).toContain("You are the console");
  expect(model.turns[0]!.system.match(/# Observatory rules/g)).toHaveLength(1);
  expect(project.received("start_sequence")).toEqual([{}]);
  expect(project.read("PROGRESS.md")).toMatch(/— console\s+Started M31/);
  await skipUntil(observatory, () => lights(observatory).length === 1);

  model.script = () => ({ status: 400 });
  await chat.stow();
  expect([simulator.isSequenceRunning, simulator.state.mount.atPark]).toEqual([false, true]);
  expect(project.received("stow")).toEqual([{}]);
  expect(model.turns.filter(({ user }) => !user.startsWith("Trigger:"))).toHaveLength(5);

  model.script = () => ({ text: "Done." });
  await chat.command("status");
  const { body } = model.turns.findLast(({ user }) => user.includes("Call `get_night_status`"))!;
  expect(JSON.stringify(body.messages)).toMatch(/\/stow: [^"]*parked/);
});

test.each(["a mention", "/tonight"])(
  "%s finds the tools even as the first thing that opencode hears",
  async (first) => {
    const { host, dir, model } = await openProject({ cold: true });
    const chat = await openChat(host, dir);
    await (first === "/tonight" ? chat.command("tonight") : chat.say("@nina_planner what is up tonight?"));
    expect(model.turns[0]!.system).toContain("You are the console");
    expect(model.turns[0]!.tools).toContain(tool("plan_night"));
  },
);
