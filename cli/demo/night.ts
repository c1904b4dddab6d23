import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { UserError } from "../../mcp/base/errors.ts";
import { packagePath, packageVersion } from "../../mcp/base/files.ts";
import { clockTime, HOUR_MS, MINUTE_MS } from "../../mcp/base/time.ts";
import { toolCaller, type ToolReply } from "../../mcp/base/tool-caller.ts";
import { STEP_FINISHED } from "../../mcp/model/container-names.ts";
import { parseSocketMessage, reportsSafe } from "../../mcp/nina/events.ts";
import { readNightRecord } from "../../mcp/store/night-record.ts";
import { type ScenarioInput, serve, Simulator } from "../../simulator/index.ts";

const DATE = "2026-11-09";
const UTC_OFFSET_MINUTES = -360;
const STRIDE_MS = 20_000;

const WISHLIST = `# Tonight

- M31               L 180s x 24, R 180s x 10   prio 1
- Heart Nebula      Ha 300s x 20               prio 2
- M33               L 180s x 20
- Pleiades          L 180s x 20
- Horsehead         Ha 300s x 16               "after midnight"
`;

// Without a flat panel, darks go through the Dark filter and flats come from the dawn sky.
const SCENARIO: ScenarioInput = {
  start: `${DATE}T17:00:00-06:00`,
  rig: { flatDevice: false },
  weather: { unsafe: [{ at: `${DATE}T21:40:00-06:00`, until: `${DATE}T22:00:00-06:00` }] },
};

const statusSchema = z.object({
  progress: z.array(z.object({ target: z.string(), taken: z.number(), wanted: z.number() })),
});

type Call = (name: string, input?: Record<string, unknown>) => Promise<ToolReply>;

/** One night on the simulator, through the real tool server, in a folder that it may fill. */
export async function runDemo(dir: string): Promise<void> {
  if (["PLAN.md", "PROGRESS.md", "report.md", "images"].some((name) => existsSync(join(dir, name)))) {
    throw new UserError(
      `${dir} already holds an observatory, which the demo would write into. Choose an empty folder.`,
    );
  }
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, "PLAN.md"), WISHLIST);
  console.log(`A simulated night in ${dir}\n\nPLAN.md says:\n\n${WISHLIST}`);

  const simulator = new Simulator({ scenario: SCENARIO, imagesDir: join(dir, "images") });
  const served = await serve(simulator, { speed: 0 });
  const client = new Client({ name: "nina-planner demo", version: packageVersion() });
  try {
    // Of the owner's environment the server gets only the basics, so no setting can point it at a real telescope.
    const env = { NINA_ENDPOINT: served.endpoint };
    const args = [packagePath("dist/cli/main.js"), "mcp"];
    await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: dir, env }));
    const call: Call = async (name, input) => {
      const reply = await toolCaller(client)(name, input);
      if (reply.isError) throw new UserError(`${name} failed: ${reply.text}`);
      return reply;
    };
    console.log(`${(await call("run_night")).text}\n`);
    await watchNight(simulator, call);
    await conclude(simulator, call, dir);
  } finally {
    await client.close();
    await served.close();
  }
}

/** How often a target's lights have gone on from the other side of the pier. */
function countCrossings({ frames }: Simulator): number {
  const lights = frames.filter(({ type }) => type === "LIGHT");
  return lights.filter(({ targetName, pierSide }, index) => {
    const before = lights[index - 1];
    return before?.targetName === targetName && before.pierSide !== pierSide;
  }).length;
}

/** Does what the worker would: looks in now and then, and lets run_night replan between observations. */
async function watchNight(simulator: Simulator, call: Call): Promise<void> {
  const { clock } = simulator;
  const say = (text: string): void => console.log(`${clockTime(clock.nowMs, () => UTC_OFFSET_MINUTES)}  ${text}`);
  let stepEnded = false;
  let framesTold = 0;
  let crossingsTold = 0;
  simulator.subscribe(
    (text) => {
      const event = parseSocketMessage(text);
      if (!event) return;
      const { name } = event;
      if (name === "SAFETY-CHANGED")
        say(reportsSafe(event) ? "Safe again." : "UNSAFE: the sequence shelters by itself.");
      if (name === "MOUNT-PARKED" && !simulator.state.safe && parkNews.delete(name)) say("The mount is parked.");
      stepEnded ||= name === STEP_FINISHED;
    },
    () => {},
  );
  const parkNews = new Set(["MOUNT-PARKED"]);

  for (const giveUpMs = clock.nowMs + 20 * HOUR_MS; simulator.isSequenceRunning && clock.nowMs < giveUpMs;) {
    await clock.runUntil(clock.nowMs + STRIDE_MS);
    if (countCrossings(simulator) > crossingsTold) {
      crossingsTold++;
      say("Across the meridian: stowed, and centred again from the other side of the pier.");
    }
    if (!stepEnded) continue;
    stepEnded = false;
    // Frames are saved in the background.
    await clock.runUntil(clock.nowMs + STRIDE_MS);
    const type = simulator.frames[framesTold]?.type;
    const count = simulator.frames.slice(framesTold).filter((frame) => frame.type === type).length;
    framesTold += count;
    if (type === undefined) continue;
    if (type !== "LIGHT") {
      say(`${count} ${type.toLowerCase()} frames taken.`);
      continue;
    }
    const { progress } = statusSchema.parse((await call("get_night_status")).data);
    say(`Lights: ${progress.map(({ target, taken, wanted }) => `${target} ${taken}/${wanted}`).join(", ")}`);
    if ((await call("run_night", { unattended: true })).data?.outcome === "started")
      say("Replanned, to make up lost frames.");
  }
  await clock.runUntil(clock.nowMs + MINUTE_MS);
  say("The sequence has ended.\n");
}

/** Everything claimed here is read back: from the frames on disk, from N.I.N.A., and from the simulator's referee. */
async function conclude(simulator: Simulator, call: Call, dir: string): Promise<void> {
  let complete = true;
  for (const { name, path } of readNightRecord(dir, DATE)?.targets ?? []) {
    const done = (await call("get_plan_progress", { file_path: path })).data?.complete === true;
    console.log(`${name}: progress ${done ? "complete" : "NOT complete"}`);
    complete &&= done;
  }
  const { violations, stowed, warm } = simulator.referee.finish();
  for (const { rule, message } of violations) console.log(`Safety rule ${rule} broken: ${message}`);
  console.log(`The mount is ${stowed ? "parked" : "NOT parked"} and the camera is ${warm ? "warm" : "NOT warm"}.`);
  console.log(`The referee found ${violations.length} violations.\n`);
  await call("write_report", { date: DATE });
  console.log(`Open the report: ${join(dir, "report.html")}`);
  if (!complete || !stowed || !warm || violations.length > 0)
    throw new UserError("The demo night did not end as it should.");
}
