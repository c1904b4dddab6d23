import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { join } from "node:path";
import { z } from "zod";
import { UserError } from "../../mcp/base/errors.ts";
import { packagePath, packageVersion } from "../../mcp/base/files.ts";
import { clockTime, HOUR_MS, MINUTE_MS } from "../../mcp/base/time.ts";
import { toolCaller, type ToolReply } from "../../mcp/base/tool-caller.ts";
import { STEP_FINISHED } from "../../mcp/model/container-names.ts";
import { parseSocketMessage, reportsSafe } from "../../mcp/nina/events.ts";
import { readNightRecord } from "../../mcp/store/night-record.ts";
import { serve, type Simulator } from "../../simulator/index.ts";
import { AFTERNOON, DATE, setStage, WISHLIST } from "./stage.ts";

const UTC_OFFSET_MINUTES = -360;
const STRIDE_MS = 20_000;
const REPLANNING_SPEED = 10;

const statusSchema = z.object({
  progress: z.array(z.object({ target: z.string(), hours_kept: z.number(), hours_wanted: z.number() })),
});
const framesSchema = z.object({
  frames: z.array(z.object({ start: z.string(), target: z.string(), reason: z.string() })),
});
const previewSchema = z.object({
  blocks: z.array(z.object({ target: z.string(), start: z.string(), end: z.string(), reason: z.string() })),
});

const hourOf = (iso: string): string => iso.slice(11, 16);

type Call = (name: string, input?: Record<string, unknown>) => Promise<ToolReply>;

/** One night on the simulator, through the real tool server, in a folder that it may fill. */
export async function runDemo(dir: string): Promise<void> {
  const simulator = setStage(dir, AFTERNOON);
  console.log(`A simulated night in ${dir}\n\nPLAN.md says:\n\n${WISHLIST}`);

  const served = await serve(simulator, { speed: 0 });
  const client = new Client({ name: "nina-planner demo", version: packageVersion() });
  try {
    // Of the owner's environment the server gets only the basics, so no setting can point it at a real telescope.
    const env = { NINA_ENDPOINT: served.endpoint };
    const args = [packagePath("dist/cli/main.js"), "mcp"];
    await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: dir, env }));
    const call: Call = async (name, input) => {
      // A new plan stops the sequence first, and N.I.N.A. takes time to obey.
      if (name === "run_night" && simulator.isSequenceRunning) served.setSpeed(REPLANNING_SPEED);
      const reply = await toolCaller(client)(name, input).finally(() => served.setSpeed(0));
      if (reply.isError) throw new UserError(`${name} failed: ${reply.text}`);
      return reply;
    };
    console.log("Tonight's plan:\n");
    for (const { target, start, end, reason } of previewSchema.parse((await call("run_night")).data).blocks)
      console.log(`${hourOf(start)}-${hourOf(end)}  ${target}: ${reason}`);
    console.log("\nThe night:\n");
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
  let rejectsTold = 0;
  const hoursTold = new Map<string, number>();
  let crossingsTold = 0;
  simulator.subscribe(
    (text) => {
      const event = parseSocketMessage(text);
      if (!event) return;
      const { name } = event;
      if (name === "SAFETY-CHANGED")
        say(reportsSafe(event) ? "Safe again." : "Cloud: UNSAFE, so the sequence shelters by itself.");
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
    const { frames } = framesSchema.parse(
      (await call("list_frames", { verdict: "rejected", offset: rejectsTold })).data,
    );
    rejectsTold += frames.length;
    for (const { target, start, reason } of frames) say(`Rejected the ${hourOf(start)} frame of ${target}: ${reason}.`);
    const { progress } = statusSchema.parse((await call("get_night_status")).data);
    for (const { target, hours_kept, hours_wanted } of progress) {
      if (hours_kept > (hoursTold.get(target) ?? 0)) say(`${target}: ${hours_kept} of ${hours_wanted} h kept.`);
      hoursTold.set(target, hours_kept);
    }
    if ((await call("run_night", { unattended: true })).data?.outcome === "started")
      say("Replanned, to take the lost frames again.");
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
  console.log(`${(await call("get_season")).text}\n`);
  await call("write_report", { date: DATE });
  console.log("To watch and steer a night on the live page, run: nina-planner demo --web");
  console.log(`Open the report: ${join(dir, "report.html")}`);
  if (!complete || !stowed || !warm || violations.length > 0)
    throw new UserError("The demo night did not end as it should.");
}
