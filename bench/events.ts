// How many prompts a real night's events cost, and how soon a safety change reaches the model.
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import pDebounce from "p-debounce";
import { z } from "zod";
import { createContext } from "../mcp/context.ts";
import { packagePath, readText } from "../mcp/base/files.ts";
import { MINUTE_MS, parseTime, sleep } from "../mcp/base/time.ts";
import { toolCaller } from "../mcp/base/tool-caller.ts";
import { parseOptions } from "../plugin/options.ts";
import { every } from "../mcp/base/timers.ts";
import { startWatcher } from "../plugin/watcher.ts";
import { serve, Simulator } from "../simulator/index.ts";
import { eventSource } from "../test/support/opencode/event-source.ts";
import { shipInto, startHost, until } from "../test/support/opencode/host.ts";
import { startModel } from "../test/support/opencode/model.ts";
import { connectInMemory } from "./soak/virtual-host.ts";
import { VirtualTime } from "./soak/virtual-time.ts";

const MAX_PROMPTS = 15;
const MAX_LATENCY_MS = 3000;
const STREAM_GAP_MS = 100;
const SAFETY_CHANGES = 4;
const CAPTURE_OFFSET_MINUTES = -420;

const captureSchema = z.object({ Response: z.array(z.looseObject({ Event: z.string(), Time: z.string() })) });

/** Raises each captured event at its own time, on a virtual clock, before the real watcher and guard. */
async function replay(capturePath: string, dir: string): Promise<boolean> {
  const entries = captureSchema.parse(JSON.parse(readText(capturePath))).Response;
  const timed = entries.map(({ Time, ...event }) => ({ event, atMs: parseTime(Time, () => CAPTURE_OFFSET_MINUTES) }));
  const times = timed.map(({ atMs }) => atMs);
  const simulator = new Simulator({ startMs: Math.min(...times) - MINUTE_MS, imagesDir: join(dir, "images") });
  const context = createContext({ NINA_ENDPOINT: "simulator.invalid:1888" }, dir, (sent) => simulator.request(sent));
  const client = await connectInMemory(context);
  const source = eventSource();
  const count = { heard: 0, prompts: 0, plain: 0 };

  const time = new VirtualTime(simulator);
  try {
    const watcher = startWatcher({
      context,
      options: parseOptions({ intervalCheck: 0, wake: "notable" }),
      callTool: toolCaller(client),
      worker: async () => void count.prompts++,
      log: (line) => line.startsWith("event:") && count.heard++,
      WebSocket: source.WebSocket,
    });
    const plainDebounce = pDebounce(() => count.plain++, 1000);
    for (const { event, atMs } of timed) {
      simulator.clock.at(atMs, () => {
        source.raise(event);
        void plainDebounce();
      });
    }
    await simulator.clock.runUntil(Math.max(...times) + MINUTE_MS);
    await Promise.all([watcher.stop(), simulator.clock.runUntil(simulator.clock.nowMs + MINUTE_MS)]);
  } finally {
    time.restore();
    await client.close();
  }
  console.log(
    `events: ${count.heard} of ${entries.length} captured events heard, ${count.prompts} prompts with wake "notable" ` +
      `(target: at most ${MAX_PROMPTS}; a plain 1 s debounce: ${count.plain})`,
  );
  return count.heard === entries.length && count.prompts <= MAX_PROMPTS;
}

/** In the real opencode, while the flat panel raises an event about ten times a second. */
async function safetyLatency(wake: string, dir: string): Promise<boolean> {
  const simulator = new Simulator({ startMs: Date.parse("2026-11-09T20:00:00-06:00"), imagesDir: join(dir, "images") });
  const served = await serve(simulator, { speed: 100 });
  const model = await startModel(() => ({ text: "Noted." }));
  const streaming = new AbortController();
  shipInto(dir, { wake, pluginLogs: "plugin.log" });
  const host = await startHost({ dir, modelUrl: model.url, env: { NINA_ENDPOINT: served.endpoint } });
  const latenciesMs: number[] = [];
  const heard = (): number => readText(join(dir, "plugin.log")).split("event: FLAT-LIGHT-TOGGLED").length - 1;
  const beganMs = performance.now();
  try {
    void every(STREAM_GAP_MS, streaming.signal, () => {
      const url = `/v2/api/equipment/flatdevice/set-light?on=${!simulator.state.lightOn}`;
      void simulator.request({ method: "GET", url });
    });
    await until(() => heard() >= 20, "the stream");
    for (let change = 0; change < SAFETY_CHANGES; change++) {
      const safe = !simulator.state.safe;
      const changedMs = performance.now();
      simulator.setSafe(safe);
      const arrived = await until(
        () => model.turns.find(({ user, atMs }) => atMs > changedMs && user.includes(`"IsSafe":${safe}`)),
        "the safety change",
      );
      latenciesMs.push(Math.round(arrived.atMs - changedMs));
      await sleep(1700);
    }
    const rate = (1000 * heard()) / (performance.now() - beganMs);
    console.log(
      `events: with wake "${wake}" and ${rate.toFixed(0)} events a second, SAFETY-CHANGED reached the model in ` +
        `${latenciesMs.join(", ")} ms (target: under ${MAX_LATENCY_MS})`,
    );
  } finally {
    streaming.abort();
    await host.stop();
    model.close();
    await served.close();
  }
  return Math.max(...latenciesMs) < MAX_LATENCY_MS;
}

export async function run(): Promise<boolean> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "nina-bench-")));
  const folder = (name: string): string => mkdirSync(join(root, name), { recursive: true }) ?? join(root, name);
  const dataDir = resolve(process.env.NINA_REFERENCE_DATA ?? packagePath("..", "shared", "data"));
  const capturePath = join(dataDir, "api", "2025-08", "event-history.json");
  const met: boolean[] = [];
  try {
    if (existsSync(capturePath)) met.push(await replay(capturePath, folder("replay")));
    else console.log(`events: replay skipped, as there is no ${capturePath}. Set NINA_REFERENCE_DATA.`);
    for (const wake of ["needed", "all"]) met.push(await safetyLatency(wake, folder(wake)));
  } finally {
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  }
  return met.every(Boolean);
}
