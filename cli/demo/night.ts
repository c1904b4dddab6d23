// Plays the demo's night, and says what happens. Every line is read back, from N.I.N.A. or from a tool.
import { z } from "zod";
import { clockTime, HOUR_MS, MINUTE_MS } from "../../mcp/base/time.ts";
import type { ToolCaller } from "../../mcp/base/tool-caller.ts";
import { STEP_FINISHED } from "../../mcp/model/container-names.ts";
import { parseSocketMessage, reportsSafe } from "../../mcp/nina/events.ts";
import type { Simulator } from "../../simulator/index.ts";

const UTC_OFFSET_MINUTES = -360;
const STRIDE_MS = 20_000;

const statusSchema = z.object({
  progress: z.array(z.object({ target: z.string(), hours_kept: z.number(), hours_wanted: z.number() })),
});
const framesSchema = z.object({
  frames: z.array(z.object({ start: z.string(), target: z.string(), reason: z.string() })),
});

type Say = (text: string) => void;

export const hourOf = (iso: string): string => iso.slice(11, 16);

/** How often a target's lights have gone on from the other side of the pier. */
function countCrossings({ frames }: Simulator): number {
  const lights = frames.filter(({ type }) => type === "LIGHT");
  return lights.filter(({ targetName, pierSide }, index) => {
    const before = lights[index - 1];
    return before?.targetName === targetName && before.pierSide !== pierSide;
  }).length;
}

/** What the guard does between two targets: it counts, and lets run_night replan. */
function stockTaker(call: ToolCaller, say: Say): () => Promise<void> {
  const hoursTold = new Map<string, number>();
  let rejectsTold = 0;
  return async () => {
    const rejects = await call("list_frames", { verdict: "rejected", offset: rejectsTold });
    const { frames } = framesSchema.parse(rejects.data);
    rejectsTold += frames.length;
    for (const { target, start, reason } of frames)
      say(`${target}: the ${hourOf(start)} frame is ruined (${reason}), and does not count.`);
    const { progress } = statusSchema.parse((await call("get_night_status")).data);
    for (const { target, hours_kept, hours_wanted } of progress) {
      if (hours_kept > (hoursTold.get(target) ?? 0)) say(`${target}: ${hours_kept} of ${hours_wanted} h kept.`);
      hoursTold.set(target, hours_kept);
    }
    if ((await call("run_night", { unattended: true })).data?.outcome === "started")
      say(frames.length > 0 ? "Replanned, to take the ruined frame again." : "Replanned the rest of the night.");
  };
}

export async function watchNight(simulator: Simulator, call: ToolCaller, print: Say): Promise<void> {
  const { clock } = simulator;
  const say: Say = (text) => print(`${clockTime(clock.nowMs, () => UTC_OFFSET_MINUTES)}  ${text}`);
  const takeStock = stockTaker(call, say);
  let stepEnded = false;
  let isParkAwaited = false;
  let framesTold = 0;
  let crossingsTold = 0;
  simulator.subscribe(
    (text) => {
      const event = parseSocketMessage(text);
      if (event?.name === "SAFETY-CHANGED") {
        isParkAwaited = !reportsSafe(event);
        say(reportsSafe(event) ? "It is clear again, and imaging goes on." : "Cloud: the safety monitor says UNSAFE.");
      }
      if (event?.name === "MOUNT-PARKED" && isParkAwaited) {
        isParkAwaited = false;
        say("The sequence has parked the mount, and waits.");
      }
      stepEnded ||= event?.name === STEP_FINISHED;
    },
    () => {},
  );

  for (const giveUpMs = clock.nowMs + 20 * HOUR_MS; simulator.isSequenceRunning && clock.nowMs < giveUpMs;) {
    await clock.runUntil(clock.nowMs + STRIDE_MS);
    if (countCrossings(simulator) > crossingsTold) {
      crossingsTold++;
      say("Across the meridian, and centred again from the other side of the pier.");
    }
    if (!stepEnded) continue;
    stepEnded = false;
    // Frames are saved in the background.
    await clock.runUntil(clock.nowMs + STRIDE_MS);
    const type = simulator.frames[framesTold]?.type;
    const count = simulator.frames.slice(framesTold).filter((frame) => frame.type === type).length;
    framesTold += count;
    if (type === "LIGHT") await takeStock();
    else if (type) say(`${count} ${type.toLowerCase()} frames taken.`);
  }
  await clock.runUntil(clock.nowMs + MINUTE_MS);
  say("The sequence has ended.");
}
