// Records test/fixtures/release-1.0 from a built checkout of that release: tsx test/release/record.ts FOLDER
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { partition } from "es-toolkit";
import { FIRST_NIGHT, FIXTURES, readTree, REOPENED, restore, ROOT, writeTree } from "./stored.ts";
import { tour, TOUR_SCENARIO, TOUR_START } from "./tour.ts";

const released = (name: string) => import(pathToFileURL(resolve(process.argv[2], "dist", name)).href);
const { Simulator, serve } = await released("simulator/index.js");
const { createContext } = await released("mcp/context.js");
const { toolCaller } = await released("mcp/tool-caller.js");
const { connectInMemory, Supervisor, VirtualTime } = await released("bench/soak/virtual-host.js");
// It loads the tools' lazy imports, which would take real time while the virtual clock raced on.
await released("bench/soak/play.js");

const WISHLIST = `# November

- M31   L 300s x 4   prio 1
- M33   Ha 300s x 12 (1h)   prio 2
- Pleiades   plan=pleiades.json
- M42   Ha 8h   "after midnight"

Rules:
- min_altitude: 35
`;
// It has no plan_id, so its id is a hash of its content.
const OWN_PLAN = {
  target: "M45",
  pointings: [{ ra_hours: 3.7833, dec_deg: 24.1167 }],
  light_frames: [{ filter_name: "L", exposure_time_seconds: 300, total_count: 3 }],
};

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "nina-release-")));
const save = (name: string, value: unknown) =>
  writeFileSync(join(FIXTURES, name), `${JSON.stringify(value, null, 1)}\n`);

async function open(root: string, start: string, scenario = {}) {
  const dir = join(root, "project");
  mkdirSync(dir, { recursive: true });
  const simulator = new Simulator({ scenario, startMs: Date.parse(start), imagesDir: join(root, "images") });
  const served = await serve(simulator, { port: 0, speed: 0 });
  const client = await connectInMemory(createContext({ NINA_ENDPOINT: served.endpoint }, dir));
  return {
    dir,
    simulator,
    served,
    client,
    write: (name: string, text: string) => writeFileSync(join(dir, name), text),
    async ok(name: string, input?: object) {
      const answer = await toolCaller(client)(name, input);
      if (answer.isError) throw new Error(`${name}: ${answer.text}`);
      return answer;
    },
  };
}

async function recordTools() {
  const rig = await open(join(scratch, "tour"), TOUR_START, TOUR_SCENARIO);
  const { tools } = await rig.client.listTools();
  save("tools.json", Object.fromEntries(tools.map(({ name, inputSchema }: any) => [name, inputSchema])));
  save("result-fields.json", (await tour(rig)).fields);
  await rig.served.close();
}

async function recordNights() {
  const root = join(scratch, "nights");
  const dir = join(root, "project");
  writeTree(dir, { "PLAN.md": WISHLIST, "pleiades.json": JSON.stringify(OWN_PLAN, null, 2) });
  const faults = [
    { kind: "unsafe", at: "2026-11-09T20:30:00-06:00", forSeconds: 1200 },
    { kind: "crash", at: "2026-11-10T01:30:00-06:00", restartAfterSeconds: 120 },
    { kind: "personStops", at: "2026-11-10T22:00:00-06:00" },
  ];
  const startMs = Date.parse(`${FIRST_NIGHT}T17:00:00-06:00`);
  // With no poor frame, the counts do not depend on how frames are graded.
  const scenario = { faults, weather: { poorFrameShare: 0 } };
  const simulator = new Simulator({ scenario, startMs, imagesDir: join(root, "images") });
  const time = new VirtualTime(simulator);
  const supervisor = new Supervisor(simulator, time, { NINA_ENDPOINT: "simulator.invalid:1888" }, dir, () => {});
  await simulator.clock.runUntil(Date.parse("2026-11-10T12:00:00-06:00"));

  // By day the owner deletes a light, and changes the counts in two generated plan files.
  rmSync(
    join(
      root,
      Object.keys(readTree(root)).find((name) => /LIGHT.*M31.*\.fits$|M31.*LIGHT.*\.fits$/.test(name))!,
    ),
  );
  const recount = (prefix: string, from: number, to: number) => {
    const name = readdirSync(dir).find((name) => name.startsWith(prefix))!;
    const text = readFileSync(join(dir, name), "utf8");
    writeFileSync(join(dir, name), text.replace(`"total_count": ${from}`, `"total_count": ${to}`));
  };
  recount("m33", 12, 14);
  recount("m42", 96, 80);
  await simulator.clock.runUntil(Date.parse(REOPENED));
  supervisor.kill();
  time.restore();

  const files = Object.entries(readTree(root)).filter(([name]) => !name.endsWith("report.html"));
  const [images, rest] = partition(files, ([name]) => name.endsWith(".fits"));
  const portable = Object.fromEntries(rest.map(([name, text]) => [name, text.replaceAll(root, ROOT)]));
  rmSync(join(FIXTURES, "observatory"), { recursive: true, force: true });
  writeTree(join(FIXTURES, "observatory"), portable);
  save(
    "images.json",
    images.map(([name]) => name),
  );
}

async function recordAnswers() {
  const root = join(scratch, "reopened");
  restore(root);
  const { dir, ok, served } = await open(root, REOPENED);
  const progress: Record<string, unknown> = {};
  for (const file_path of readdirSync(dir).filter((name) => name.endsWith(".json"))) {
    progress[file_path] = (await ok("get_plan_progress", { file_path })).data;
  }
  const night = (await ok("plan_night")).data;
  const {
    markdown_path: _markdown,
    html_path: _html,
    ...report
  } = (await ok("write_report", { date: FIRST_NIGHT })).data;
  save("answers.json", { progress, night, report });
  await served.close();
}

await recordTools();
await recordNights();
await recordAnswers();
rmSync(scratch, { recursive: true });
