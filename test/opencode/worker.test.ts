import { expect, test } from "vitest";
import { WORKER_TOOLS } from "../../plugin/opencode/worker-rules.ts";
import { until } from "../support/opencode/host.ts";
import { calls } from "../support/opencode/model.ts";
import { lights, openChat, openProject, skipUntil, tool } from "../support/opencode/project.ts";

test("a quiet routine check is one request, with the status, in a context that does not grow", async () => {
  const project = await openProject({ options: { intervalCheck: 0.02, agentHistory: "logs/history.jsonl" } });
  const { model, host } = project;
  await project.logged(/run 4 finished/);
  for (const { user, body } of model.turns) {
    expect(user).toMatch(/^Trigger: routine check[^]*get_night_status[^]*parked/);
    expect(body.messages.filter(({ role }: any) => role !== "system")).toHaveLength(1);
  }
  expect(model.side).toEqual([]);
  expect((await host.api("GET", "/api/session")).data.length).toBeLessThanOrEqual(2);

  const runs = project
    .read("logs/history.jsonl")
    .trim()
    .split("\n")
    .slice(0, 4)
    .map((line) => JSON.parse(line));
  expect(new Set(runs.map(({ sessionId }) => sessionId)).size).toBe(4);
  expect(runs[0]).toEqual({
    timestamp: expect.stringMatching(/^\d{4}-.*Z$/),
    sessionId: expect.any(String),
    agent: "worker",
    messages: expect.arrayContaining([expect.objectContaining({ type: "assistant" })]),
  });

  // opencode resumes a worker's session after a crash, when the plugin no longer knows it.
  model.script = (turn) => (turn.user === "Continue." ? calls([tool("get_nina_time")])(turn) : { text: "All well." });
  await (await openChat(host, project.dir, "nina-planner worker")).say("Continue.");
  expect(project.received("get_nina_time")).toEqual([{ unattended: true }]);

  for (const line of project.read("plugin.log").trim().split("\n")) expect(line).toMatch(/^\d{4}-\S+Z \S/);
});

test.each([
  ["the worker", "worker", {}],
  ["the default agent, when there is no worker,", "build", { agent: { worker: { disable: true } } }],
])("%s is confined and unattended, whatever the user's own permissions", async (_who, agent, agents) => {
  const project = await openProject({
    options: { agentHistory: "history.jsonl" },
    config: () => ({ ...agents, permission: { bash: "allow", edit: "allow", read: "ask" } }),
    script: calls(
      ["write", { path: "PLAN.md", content: "- M42" }],
      ["read", { path: "PROGRESS.md" }],
      [tool("log_progress"), { entry: "Cloud came in.", unattended: false }],
    ),
  });
  const { model, simulator } = project;
  project.write("PROGRESS.md", "An earlier entry.\n");
  await project.logged(/socket: connected/);
  simulator.setSafe(false);
  await project.logged(/run 1 finished/);

  const [first] = model.turns;
  expect(first!.tools.filter((name) => !name.startsWith(tool("")))).toEqual(["read"]);
  const ours = first!.body.tools.filter((offered: any) => offered.function.name !== "read");
  expect(ours.map((offered: any) => offered.function.name).sort()).toEqual(WORKER_TOOLS.map(tool).sort());
  expect(JSON.stringify(ours).length).toBeLessThan(9000);
  const startNina = first!.body.tools.find((offered: any) => offered.function.name === tool("start_nina"));
  expect(startNina.function.parameters.properties).toEqual({});
  expect(first!.system + first!.user).toContain("You are the night worker");

  expect(project.read("PLAN.md")).toBe("");
  expect(model.turns.at(-1)!.results[1]).toContain("An earlier entry.");
  expect(project.read("PROGRESS.md")).toMatch(/— worker\s+Cloud came in/);
  expect(JSON.parse(await until(() => project.read("history.jsonl"), "the history")).agent).toBe(agent);
});

test("the worker's reading of a loose line is shot, and PLAN.md stays as it was", async () => {
  const plan = "- that big spiral in Triangulum  L 60s x 5\n";
  const reading = { action: "set", name: "line 1", line: "RA 1.564h Dec 30.66 L 60s x 5" };
  const script = calls([tool("change_target"), reading], [tool("alert_owner"), { message: "I took line 1 for M33." }]);
  const project = await openProject({ plan, script, options: {} });
  await project.logged(/worker: run 1 finished/);
  expect(project.model.prompts()[0]!.user).toMatch(/^Trigger: a line of PLAN.md was not understood[^]*Line 1/);
  await project.logged(/run_night: Started/);
  await project.logged(/The worker asks for attention. I took line 1 for M33/);
  await project.logged(/Recovered. Every line/);
  await skipUntil(project.observatory, () => lights(project.observatory).length === 5);
  expect(project.read("PLAN.md")).toBe(plan);
});
