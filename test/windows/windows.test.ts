import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { readText } from "../../mcp/base/files.ts";
import type { ScenarioInput } from "../../simulator/index.ts";
import { tempDir } from "../support/observatory.ts";
import { QUICK, startInbox, until } from "../support/processes.ts";
import { isWine, prepareWindows, startNode, startWindowsCli, windowsPath } from "./windows-node.ts";

const WAIT_MS = 300_000;

beforeAll(prepareWindows);

/** A folder with a space and umlauts in its name, as a user's own often has. */
function folder() {
  const dir = join(tempDir(), "Jörg Müller");
  mkdirSync(dir);
  return dir;
}

/** The simulator under Windows' Node too, so that its frames have Windows' paths. */
async function startWindowsObservatory(scenario: ScenarioInput, speed: number) {
  const [dir, images] = [folder(), folder()];
  writeFileSync(join(images, "..", "scenario.json"), JSON.stringify({ durations: QUICK, ...scenario }));
  const flags = `--port 0 --speed ${speed} --start 2026-11-09T23:00:00-06:00 --scenario ..\\scenario.json`.split(" ");
  const simulator = startWindowsCli({ dir: images }, "simulate", ...flags, "--images", windowsPath(images));
  await simulator.said("Images go to");
  const endpoint = /listening on (\S+)/.exec(simulator.output())![1]!;
  const ask = async (route: string, body?: object): Promise<any> =>
    (await fetch(`http://${endpoint}/${route}`, body && { method: "POST", body: JSON.stringify(body) })).json();
  const mount = async () => (await ask("v2/api/equipment/mount/info")).Response;
  return {
    dir,
    env: { NINA_ENDPOINT: endpoint },
    fault: (fault: object) => ask("simulator/fault", fault),
    referee: () => ask("simulator/referee"),
    mountIs: (state: string) => until(async () => (await mount())[state], state, WAIT_MS),
    lights: () => readdirSync(images, { recursive: true }).filter((name) => /LIGHT.*\.fits$/.test(String(name))),
  };
}

test("the demo ends parked, with no violation and a report", async () => {
  const dir = folder();
  expect((await startNode({ dir }, "-p", "process.platform").ended).output.trim()).toBe("win32");
  const { code, output } = await startWindowsCli({ dir }, "demo", "--dir", windowsPath(dir)).ended;
  expect(output).toMatch(/The mount is parked[^]*found 0 violations/);
  expect([code, existsSync(join(dir, "report.html"))]).toEqual([0, true]);
});

test("the README's commands: init, doctor and call", async () => {
  const observatory = await startWindowsObservatory({}, 1);
  const { dir: parent, env } = observatory;
  const init = await startWindowsCli({ dir: parent }, "init", "observatory").ended;
  expect(init).toMatchObject({ code: 0, output: expect.stringContaining("Jörg Müller\\observatory") });

  const place = { dir: join(parent, "observatory"), env };
  writeFileSync(join(place.dir, "PLAN.md"), "\ufeff- M31 L 60s x 5\r\n");
  const doctor = await startWindowsCli(place, "doctor").ended;
  expect(doctor).toMatchObject({
    code: 0,
    output: expect.stringMatching(/ok +image_folder: [A-Z]:\\[^]*Ready for a night/),
  });
  const plan = await startWindowsCli(place, "call", "plan_night", "rules.min_altitude=35", "chart=false").ended;
  expect(plan).toMatchObject({ code: 0, output: expect.stringContaining("M31") });
  const missing = await startWindowsCli(place, "call", "plan_night", "wishlist=~\\no such list.md").ended;
  expect(missing).toMatchObject({
    code: 1,
    output: expect.stringMatching(/[A-Z]:\\[^~]*\\no such list\.md \(not found/),
  });
});

test("one run supervises at a time, and the next takes over from one that was killed", async () => {
  const { dir, env, fault, mountIs } = await startWindowsObservatory({ rig: { mount: { parked: false } } }, 1);
  const inbox = await startInbox();
  const first = startWindowsCli({ dir, env }, "run");
  await first.said("socket: connected");
  const second = await startWindowsCli({ dir: folder(), env }, "run").ended;
  expect(second).toMatchObject({ code: 1, output: expect.stringContaining(`in ${windowsPath(dir)}) is already`) });

  first.child.kill("SIGKILL");
  await first.ended;
  const third = startWindowsCli({ dir, env }, "run", "--notify-url", inbox.url, "--log", "run.log");
  await third.said("socket: connected");
  writeFileSync(join(dir, "PLAN.md"), "# Nothing yet\n");
  await fault({ kind: "unsafe" });
  await mountIs("AtPark");

  // Wine turns SIGINT into Ctrl+C. On Windows no other process can press it.
  if (!isWine) return;
  third.child.kill("SIGINT");
  expect((await third.ended).code).toBe(0);
  expect(inbox.alerts().at(-1)).toMatchObject({ kind: "supervisor-stopped" });
  expect(readText(join(dir, "run.log"))).toContain("supervisor: stopped");
});

/** Keeps a file open as a virus scanner does, for two thirds of the time, having shown that Windows minds. */
const SCANNER = `const [, path] = process.argv;
fs.writeFileSync("probe", ""); fs.writeFileSync("probe.new", ""); fs.openSync("probe", "r");
try { fs.renameSync("probe.new", "probe"); } catch (error) { console.log("a held file gives " + error.code); }
setInterval(() => { const file = fs.openSync(path, "r"); setTimeout(() => fs.closeSync(file), 600); }, 900);`;

test("a supervised night with an unsafe spell, a closed roof and state.json held open takes every frame", async () => {
  const { dir, env, fault, referee, mountIs, lights } = await startWindowsObservatory({ rig: { dome: true } }, 10);
  const inbox = await startInbox();
  writeFileSync(join(dir, "PLAN.md"), "- M31 L 30s x 12\r\n");
  const run = startWindowsCli({ dir, env }, "run", "--notify-url", inbox.url);
  await run.said("Started the night");
  const scanner = startNode({ dir: folder() }, "-e", SCANNER, windowsPath(join(dir, ".nina-planner", "state.json")));
  await scanner.said("a held file gives EPERM");

  await until(() => lights().length >= 1, "a frame", WAIT_MS);
  await fault({ kind: "unsafe", forSeconds: 60 });
  await mountIs("AtPark");
  await mountIs("TrackingEnabled");
  // The sequence does not watch the roof, so it is the guard that stops it, and must remember that it did.
  await fault({ kind: "shutterClosed", forSeconds: 150 });
  await mountIs("AtPark");

  await until(() => inbox.alerts().some(({ kind }) => kind === "night-ended"), "the night's end", 2 * WAIT_MS);
  expect(lights()).toHaveLength(12);
  expect(await referee()).toMatchObject({ violations: [], stowed: true });
  expect(readText(join(dir, "PROGRESS.md"))).not.toContain("A person stopped");
  expect([existsSync(join(dir, "report.html")), scanner.child.exitCode]).toEqual([true, null]);
});
