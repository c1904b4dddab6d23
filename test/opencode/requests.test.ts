// What an owner asks in plain words, with the calls that the console's prompt gives for it.
import { expect, test } from "vitest";
import { until } from "../support/opencode/host.ts";
import { calls } from "../support/opencode/model.ts";
import { lights, openChat, openProject, skipUntil, tool } from "../support/opencode/project.ts";

const PLAN =
  '# Winter\r\n\r\n- M31  L 60s x 200  prio 1  "before 22:00"\r\n- M42  L 60s x 30\r\n- M33  L 60s x 100  prio 4\r\n';

const REQUESTS: Record<string, [tool: string, input?: object][]> = {
  "add the Rosette with 10 h of Ha": [["change_target", { action: "add", name: "Rosette", line: "Ha 10h" }]],
  "drop M42": [["change_target", { action: "skip", name: "M42" }]],
  "make a 2x2 mosaic of the Soul": [
    ["frame_target", { target: "Soul", rows: 2, columns: 2 }],
    ["change_target", { action: "add", name: "Soul", line: "2x2 mosaic Ha 4h per pane" }],
  ],
  "reject the last five frames": [["mark_frames", { verdict: "reject", last: 5 }]],
  "when will M31 be done": [["get_season"]],
  "image M33 now": [["change_target", { action: "now", name: "M33" }]],
  "pause for an hour": [["pause_night", { minutes: 60 }]],
};

test("seven requests take at most two calls each, and hold after a replan and a restart", async () => {
  const project = await openProject({ plan: PLAN, options: {} });
  const { observatory, simulator, served, model, dir } = project;
  model.script = (turn) => {
    const steps = REQUESTS[turn.user.replace("@nina_planner ", "")] ?? [];
    return calls(...steps.map(([name, input]): [string, object?] => [tool(name), input]))(turn);
  };
  await project.logged(/run_night: Started/);
  served.setSpeed(0);
  await skipUntil(observatory, () => lights(observatory).length === 7);
  await observatory.advance(30);

  const chat = await openChat(project.host, dir);
  const answers: Record<string, string> = {};
  for (const [request, steps] of Object.entries(REQUESTS)) {
    await chat.say(`@nina_planner ${request}`);
    const { results } = model.turns.findLast(({ user }) => user.endsWith(request))!;
    expect(results).toHaveLength(steps.length);
    answers[request] = results.join("\n");
  }
  expect(answers["when will M31 be done"]).toMatch(/M31.*20\d\d-\d\d-\d\d/);
  const pausedAtMs = simulator.clock.nowMs;

  served.setSpeed(20);
  await project.logged(/run_night: A person paused[^]*MOUNT-PARKED|MOUNT-PARKED[^]*run_night: A person paused/);
  await until(() => project.loaded.length > 1 && simulator.isSequenceRunning, "the night that follows the pause");
  served.setSpeed(0);
  await project.host.stop();
  const host = await project.launch();

  expect(project.read("PLAN.md")).toMatch(/prio 4\r\n- Rosette +Ha 10h\r\n- Soul +2x2 mosaic Ha 4h per pane\r\n$/);
  expect(project.read("PLAN.md").startsWith(PLAN)).toBe(true);
  model.script = calls([tool("get_night_status")]);
  await (await openChat(host, dir)).command("status");
  expect(model.turns.at(-1)!.results[0]).toMatch(/In force:.*M42.*M33[^]*A person paused the night/);

  const { data: night } = await observatory.ok("plan_night");
  const planned = [...night.blocks, ...night.skipped].map(({ target }: any) => target).join();
  expect([night.blocks[0].target, planned]).toEqual(["M33", expect.stringMatching(/(?=.*Rosette)(?=.*Soul)/)]);
  expect(night.blocks.map(({ target }: any) => target)).not.toContain("M42");
  const { frames } = (await observatory.ok("list_frames", { target: "M31" })).data;
  expect(frames.map(({ verdict }: any) => verdict[0]).join("")).toBe("kkrrrrrk");

  await skipUntil(observatory, () => lights(observatory).length === 9);
  expect(lights(observatory, "M33")).toHaveLength(1);
  expect(simulator.clock.nowMs - pausedAtMs).toBeGreaterThan(3_600_000);
  expect(model.prompts()).toEqual([]);

  model.script = calls([tool("get_season")]);
  await (await openChat(host, dir)).command("season");
  expect(model.turns.at(-1)!.results[0]).toMatch(/(?=[^]*Rosette)(?=[^]*Soul)/);
});
