import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { packagePath } from "../../mcp/base/files.ts";
import { lockPath } from "../../plugin/lock.ts";
import { type Observatory, startObservatory, tempDir } from "../support/observatory.ts";
import { shipInto, until } from "../support/opencode/host.ts";
import { calls } from "../support/opencode/model.ts";
import { openChat, openProject, tool } from "../support/opencode/project.ts";

/** Gives a function that counts the simulator's open event sockets. */
function countSockets({ simulator }: Pick<Observatory, "simulator">) {
  const { listeners } = simulator as unknown as { listeners: Set<unknown> };
  return () => listeners.size;
}

test("it catches up after a silent link and after a restart of N.I.N.A.", async () => {
  const project = await openProject({ options: { wake: "notable" } });
  const { simulator, model } = project;
  const prompted = (text: string) => until(() => model.prompts().find(({ user }) => user.includes(text)), text);
  await until(() => project.answered.join().includes("event-history"), "the first look at the history");

  simulator.inject({ kind: "socketDies" });
  simulator.setSafe(false);
  await prompted('"Event":"SAFETY-CHANGED","IsSafe":false');
  expect(project.read("plugin.log")).toMatch(/no answer to a ping[^]*caught up on 1 event/);

  simulator.restart();
  await prompted("NINA-RESTARTED");
  expect(model.prompts().filter(({ user }) => user.includes("SAFETY-CHANGED"))).toHaveLength(1);
});

test("a second instance is passive but has the tools, and takes over when the first is disposed of", async () => {
  const project = await openProject({ options: {} });
  const { simulator, model, host, dir, served } = project;
  const sockets = countSockets(project);
  await project.logged(/socket: connected/);

  // A subfolder is a second instance in the same process, and another folder one in another process.
  mkdirSync(join(dir, "plans"));
  await host.open(join(dir, "plans"));
  await project.logged(/supervisor: passive/);
  const otherDir = tempDir();
  shipInto(otherDir, { pluginLogs: join(dir, "other.log") });
  const other = await project.launch(otherDir, {
    NINA_ENDPOINT: served.endpoint.replace("127.0.0.1", "localhost"),
    NINA_PLANNER_LOG: "",
  });
  await until(
    () => project.read("other.log").includes(`passive. Another nina-planner (process ${host.pid}`),
    "passive",
  );
  simulator.setSafe(false);
  await project.logged(/run 1 finished/);
  expect([model.prompts().length, sockets()]).toEqual([1, 1]);

  model.script = calls([tool("get_night_status")]);
  await (await openChat(other, otherDir)).say("How is it going?");
  expect(model.turns.at(-1)!.results[0]).toContain("parked");

  await host.stop();
  expect(project.read("plugin.log")).toMatch(/supervisor: stopped\n$/);
  await until(() => project.read("other.log").includes("socket: connected"), "the takeover");
  simulator.setSafe(true);
  await until(() => project.read("other.log").includes("run 1 finished"), "the second instance's run");
  expect([model.prompts().length, sockets()]).toEqual([2, 1]);
});

test("disposal in a host that lives on ends the run, the socket, the lock and the checks", async () => {
  const project = await openProject({ options: { intervalCheck: 0.01 }, script: () => "hang" });
  const { model, served } = project;
  const sockets = countSockets(project);
  await until(() => model.turns[0], "a run");
  expect([sockets(), existsSync(lockPath(served.endpoint))]).toEqual([1, true]);

  project.write("opencode.json", {});
  await project.logged(/supervisor: stopped/);
  await until(() => model.turns[0]!.aborted && sockets() === 0, "the run and the socket to end");
  expect(existsSync(lockPath(served.endpoint))).toBe(false);
  const logs = () => [project.read("plugin.log"), project.answered.length, model.turns.length];
  const before = logs();
  // Longer than the guard's tick, the routine check and the socket's retry.
  await new Promise((resolve) => setTimeout(resolve, 5500));
  expect([...logs(), sockets()]).toEqual([...before, 0]);
});

test("the user's own server entry is kept, its environment reaches the guard, and crashes are revived", async () => {
  const elsewhere = await startObservatory();
  const project = await openProject({
    options: {},
    script: calls([tool("get_night_status")]),
    config({ dir, served, write }) {
      // Every tool server that gets this entry's environment notes its id, so that the test can crash it.
      write("note.mjs", 'import { appendFileSync } from "node:fs"; appendFileSync("pids", `${process.pid}\\n`);');
      const environment = {
        NINA_ENDPOINT: served.endpoint,
        NINA_ROOF: "independent",
        NODE_OPTIONS: `--import=${pathToFileURL(join(dir, "note.mjs"))}`,
      };
      const command = ["node", packagePath("dist/cli/main.js"), "mcp"];
      return { mcp: { "nina-planner": { type: "local", command, environment } } };
    },
    scenario: { rig: { mount: { parked: false } }, referee: { roof: "independent" } },
    hostEnv: elsewhere.env,
  });
  const { simulator, model } = project;
  const pids = () => project.read("pids").trim().split("\n").map(Number);
  await project.logged(/socket: connected/);
  await until(() => pids().length === 2, "both tool servers");
  for (const pid of pids()) process.kill(pid, "SIGKILL");
  await project.logged(/opencode's tool server has failed/);

  simulator.setSafe(false);
  await project.logged(/run 1 finished/);
  expect(model.turns[0]!.user).toMatch(/get_night_status[^]*mount/i);
  expect(model.turns[1]!.results[0]).toMatch(/mount/i);
  expect(pids()).toHaveLength(4);
  expect(project.read("plugin.log").match(/watching N.I.N.A. at \S+/g)).toEqual([
    `watching N.I.N.A. at ${project.served.endpoint}`,
  ]);
  // Under an independent roof the guard stops the mount where it is.
  await until(() => !simulator.state.mount.tracking, "the guard");
  expect(simulator.state.mount).toMatchObject({ atPark: false, motion: null });
});

test("one entry naming the built package is the whole install", async () => {
  const elsewhere = await startObservatory();
  const project = await openProject({ options: {}, cold: true });
  await project.host.stop();
  const dir = tempDir();
  const options = { ninaEndpoint: project.served.endpoint, pluginLogs: join(project.dir, "plugin.log") };
  writeFileSync(join(dir, "opencode.json"), JSON.stringify({ plugins: [{ package: packagePath(), options }] }));
  const host = await project.launch(dir, { ...elsewhere.env, NINA_PLANNER_LOG: "" });
  const { model } = project;

  model.script = calls([tool("get_nina_time")]);
  await (await openChat(host, dir)).command("tonight", "Only galaxies, please.");
  expect(model.turns[0]!.user).toMatch(/plan_night[^]*Only galaxies, please\.$/);
  expect(model.turns[0]!.system).toMatch(/You are the console[^]*# Observatory rules/);
  expect(model.turns[1]!.results[0]).toMatch(/2026-11-09T(19|2)/);

  project.simulator.setSafe(false);
  const { system } = await until(() => model.prompts()[0], "the worker");
  expect(system).toMatch(/You are the night worker[^]*# Observatory rules/);
});
