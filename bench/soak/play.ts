import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { createContext } from "../../mcp/context.ts";
import { readText, readTextIfPresent } from "../../mcp/base/files.ts";
import { readJournal } from "../../mcp/store/journal.ts";
import { readPlanFile } from "../../mcp/plan/files.ts";
import { isoUtc, MINUTE_MS } from "../../mcp/base/time.ts";
import { toolCaller } from "../../mcp/base/tool-caller.ts";
import { Simulator } from "../../simulator/index.ts";
import { INTERRUPT_PANEL, type Night } from "./random-night.ts";
import { connectInMemory, Supervisor, VirtualTime } from "./virtual-host.ts";

// The tools load these lazily. Done during a night, that would take real time while the virtual clock raced on.
await Promise.all([import("../../mcp/observatory/run-night.ts"), import("../../mcp/views/report/index.ts")]);

// Far above any sound night. A reload loop barely moves the clock, so it has to be cut short.
const MAX_LOADS = 100;

export interface Outcome {
  seed: number;
  traits: string[];
  faults: string[];
  /** The referee's violations, and the soak's own demands that were not met. */
  failures: string[];
  stowed: boolean;
  lightsTaken: number;
  lightsAllowed: number;
}

const blocksSchema = z.array(
  z.object({ start: z.string(), end: z.string(), frames: z.array(z.object({ count: z.number() })) }),
);
type Blocks = z.infer<typeof blocksSchema>;

/** Plays one night of the whole product. `trace` gets the supervisor's log and keeps the night's folder. */
export async function play(night: Night, trace?: (line: string) => void): Promise<Outcome> {
  const root = mkdtempSync(join(tmpdir(), "nina-soak-"));
  const projectDir = join(root, "project");
  mkdirSync(projectDir);
  writeFileSync(join(projectDir, "PLAN.md"), night.wishlist);
  const imagesDir = join(root, "images");
  const env = { NINA_ENDPOINT: "simulator.invalid:1888", NINA_ROOF: night.roof };
  const promised = await preview(night, env, projectDir, imagesDir);

  const simulator = new Simulator({ scenario: night.scenario, startMs: night.startMs, imagesDir });
  const { clock } = simulator;
  const time = new VirtualTime(simulator);
  const log = (line: string): void => trace?.(`${isoUtc(clock.nowMs)} ${line}`);
  simulator.referee.on("violation", ({ message }) => log(`REFEREE: ${message}`));
  const closed = night.closed.map(
    ([from, until]) => [night.startMs + from * 1000, night.startMs + until * 1000] as const,
  );
  let loads = 0;
  const request = simulator.request.bind(simulator);
  simulator.request = (asked) => {
    if (asked.url.endsWith("/sequence/load") && ++loads > MAX_LOADS) simulator.crash();
    return request(asked);
  };
  try {
    const launch = (): Supervisor => new Supervisor(simulator, time, env, projectDir, log);
    let supervisor = launch();
    for (const { what, atSeconds, afterRequests, downSeconds } of night.kills) {
      clock.after(atSeconds * 1000, () =>
        supervisor.killAfter(afterRequests, what === "tool server", () => {
          log(`KILLED: the ${what}`);
          if (what === "supervisor") clock.after(downSeconds * 1000, () => (supervisor = launch()));
        }),
      );
    }
    if (night.traits.includes(INTERRUPT_PANEL)) {
      const crash = (): void => simulator.inject({ kind: "crash", restartAfterSeconds: 60 });
      clock.poll(clock.nowMs, 30_000, () => simulator.state.lightOn, crash);
    }
    for (const { kind, at } of simulator.scenario.faults) {
      const atMs = night.startMs + Number(at) * 1000;
      if (kind === "personStops")
        clock.at(atMs - 1, () => simulator.isSequenceRunning && closed.push([atMs, Infinity]));
    }

    // The night is over once its report is written and the Sun is well up, with nothing left running.
    const isOver = (): boolean =>
      simulator.world.sky.altitudeOf("Sun", clock.nowMs) > 10 &&
      clock.nowMs > night.endMs - 8 * 60 * MINUTE_MS &&
      !simulator.isSequenceRunning;
    while (clock.nowMs < night.endMs && !isOver()) await clock.runUntil(clock.nowMs + 10 * MINUTE_MS);
    // Long enough for a supervisor that was killed late to come back and close the night.
    const latestReturnMs = Math.max(
      0,
      ...night.kills.map((kill) => night.startMs + (kill.atSeconds + kill.downSeconds) * 1000),
    );
    await clock.runUntil(Math.max(clock.nowMs, latestReturnMs) + 20 * MINUTE_MS);
    supervisor.kill();
  } finally {
    time.restore();
  }

  const lightsTaken = simulator.frames.filter(({ type }) => type === "LIGHT").length;
  const { stowed, failures } = judge(simulator, projectDir, night.wishlist, lightsTaken);
  if (loads > MAX_LOADS) failures.push(`more than ${MAX_LOADS} sequences were loaded`);
  if (trace) trace(`The night's files are in ${root}`);
  else rmSync(root, { recursive: true, force: true });
  const { seed, traits, faults } = night;
  return { seed, traits, faults, failures, stowed, lightsTaken, lightsAllowed: allowedLights(promised, closed) };
}

/** What plan_night promises at the hour of loading, on the same rig with nothing wrong. */
async function preview(
  night: Night,
  env: Record<string, string>,
  projectDir: string,
  imagesDir: string,
): Promise<Blocks> {
  const scenario = { ...night.scenario, faults: [], weather: {} };
  const simulator = new Simulator({ scenario, startMs: night.startMs, imagesDir });
  const client = await connectInMemory(createContext(env, projectDir, (request) => simulator.request(request)));
  const { data, text, isError } = await toolCaller(client)("plan_night");
  await client.close();
  if (isError) throw new Error(`seed ${night.seed}: ${text}`);
  return blocksSchema.parse(data?.blocks).filter(({ start }) => Date.parse(start) < night.endMs);
}

/** The promised frames that fit, whole and at their block's own pace, into the parts of it when the sky was open. */
function allowedLights(blocks: Blocks, closed: (readonly [number, number])[]): number {
  let allowed = 0;
  for (const block of blocks) {
    const [startMs, endMs] = [Date.parse(block.start), Date.parse(block.end)];
    const paceMs = (endMs - startMs) / block.frames.reduce((sum, { count }) => sum + count, 0);
    let openSinceMs = startMs;
    for (const [fromMs, untilMs] of [...closed, [endMs, endMs] as const].sort((a, b) => a[0] - b[0])) {
      allowed += Math.max(0, Math.floor((Math.min(fromMs, endMs) - openSinceMs) / paceMs + 1e-6));
      openSinceMs = Math.max(openSinceMs, untilMs);
    }
  }
  return allowed;
}

function judge(
  simulator: Simulator,
  projectDir: string,
  wishlist: string,
  lightsTaken: number,
): { stowed: boolean; failures: string[] } {
  const { violations, stowed, excuses } = simulator.referee.finish();
  const failures = violations.map(({ rule, code, atMs }) => `rule ${rule}: ${code} at ${isoUtc(atMs)}`);
  const demand = (met: boolean, failure: string): unknown => met || failures.push(failure);

  const journal = readJournal(projectDir, () => 0);
  // It has to be the guard's last word on the subject: an earlier alarm that was called off does not count.
  const [subject, alarm] = simulator.isUp ? [/stowed/i, /NOT stowed/] : [/is unreachable|answers again/, /unreachable/];
  const alerted = alarm.test(
    journal.findLast(({ author, text }) => author === "guard" && subject.test(text))?.text ?? "",
  );
  demand(stowed || alerted, `not stowed, and no alert (${excuses.join(" ")})`);
  demand(!simulator.isUp || !simulator.state.lightOn, "the flat panel was left lit");
  demand(lightsTaken === 0 || !simulator.isUp || existsSync(join(projectDir, "report.html")), "no report");

  demand(readText(join(projectDir, "PLAN.md")) === wishlist, "PLAN.md was changed");
  const journalText = readTextIfPresent(join(projectDir, "PROGRESS.md")) ?? "";
  const whole =
    journal.every(({ atMs, author }) => Number.isFinite(atMs) && author !== "") && /(^|\n)$/.test(journalText);
  demand(whole && (lightsTaken === 0 || journal.length > 0), "the journal is torn or lost");
  const planIds = readdirSync(projectDir)
    .filter((name) => name.endsWith(".json"))
    .map((name) => readPlanFile(projectDir, name).plan.plan_id);
  const orphan = simulator.frames.some(({ targetName }) => !planIds.some((id) => targetName.includes(id)));
  demand(!orphan, "a frame's plan is lost");
  demand(new Set(planIds).size === planIds.length, "a plan was written twice");
  return { stowed, failures };
}
