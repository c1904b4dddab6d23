import { expect, test } from "vitest";
import { calls } from "../support/opencode/model.ts";
import { lights, openProject, skipUntil, tool } from "../support/opencode/project.ts";

test("in v1 the worker is confined, the mention reaches the console, and /stow parks", async () => {
  const project = await openProject({
    major: 1,
    options: { agentHistory: "history.jsonl", wake: "notable" },
    plan: "- M31 L 60s x 30\n",
    script: calls([tool("run_night"), { unattended: false, resume: true }]),
  });
  const { observatory, simulator, model, host } = project;
  await project.logged(/worker: run 1 finished/);
  expect(model.turns[0]!.system).toContain("You are the night worker");
  expect(model.turns[0]!.tools.filter((name) => !name.startsWith(tool("")))).toEqual(["read"]);
  expect(model.turns[0]!.tools).not.toContain(tool("stop_nina"));
  expect(project.received("run_night").slice(0, 2)).toEqual([{ unattended: true }, { unattended: true }]);
  expect(JSON.parse(project.read("history.jsonl").split("\n")[0]!).agent).toBe("worker");
  await skipUntil(observatory, () => lights(observatory).length === 1);

  model.script = calls([tool("get_sequence_state")]);
  const { id } = await host.api("POST", "/session", { title: "chat" });
  const text = "@nina_planner how is it going?";
  const parts = [
    { type: "text", text },
    { type: "agent", name: "nina_planner" },
  ];
  await host.api("POST", `/session/${id}/message`, { parts });
  expect(model.turns.find(({ user }) => user === text)!.system).toContain("You are the console");
  expect(project.received("get_sequence_state")).toEqual([{}]);

  model.script = () => ({ status: 400 });
  await host.api("POST", `/session/${id}/command`, { command: "stow", arguments: "" });
  expect([simulator.isSequenceRunning, simulator.state.mount.atPark]).toEqual([false, true]);
  expect(project.received("stow")).toEqual([{}]);
});
