// This import comes first: it wraps node:fs before any library has kept a copy.
import { mendDisk } from "./disk.ts";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isoUtc, MINUTE_MS } from "../../mcp/base/time.ts";
import { Simulator } from "../../simulator/index.ts";
import { unmetDemands } from "./demands.ts";
import { Harvest } from "./harvest.ts";
import type { Night } from "./night.ts";
import { Phone } from "./phone.ts";
import { possibleSeconds } from "./possible.ts";
import { Stage } from "./stage.ts";
import { VirtualTime } from "./virtual-time.ts";
import { refereeLimits, wishlistText } from "./wishes.ts";

// The tools load these lazily. Done during a night, that would take real time while the virtual clock raced on.
await Promise.all([
  import("../../mcp/observatory/run-night.ts"),
  import("../../mcp/observatory/change-target.ts"),
  import("../../mcp/observatory/pause.ts"),
  import("../../mcp/observatory/steer.ts"),
  import("../../mcp/views/report/index.ts"),
  import("../../mcp/views/status.ts"),
  import("../../mcp/planner/season/finished.ts"),
  import("../../mcp/planner/season/outlook.ts"),
]);

// Far above any sound night. A reload loop barely moves the clock, so it has to be cut short.
const MAX_LOADS = 100;
/** Long enough for a supervisor to close the night after the last thing that kept it from doing so. */
const CLOSING_MS = 20 * MINUTE_MS;
/** For darks that go on all morning. */
const OVERTIME_MS = 120 * MINUTE_MS;

export interface Outcome {
  id: string;
  traits: string[];
  /** One entry for each mishap, by its name. */
  scheduled: string[];
  struck: string[];
  /** The referee's violations, and the soak's own demands that were not met. */
  failures: string[];
  stowed: boolean;
  imagedSeconds: number;
  possibleSeconds: number;
}

/** Plays one night of the whole product. `trace` gets the supervisor's log and keeps the night's folder. */
export async function play(night: Night, trace?: (line: string) => void): Promise<Outcome> {
  const root = mkdtempSync(join(tmpdir(), "nina-soak-"));
  const projectDir = join(root, "project");
  mkdirSync(projectDir);
  if (!night.isLoadedByHand) writeFileSync(join(projectDir, "PLAN.md"), wishlistText(night.wishes));
  const scenario = { ...night.scenario, referee: refereeLimits(night) };
  const simulator = new Simulator({ scenario, startMs: night.startMs, imagesDir: join(root, "images") });
  const log = (line: string): void => trace?.(`${isoUtc(simulator.clock.nowMs)} ${line}`);
  simulator.referee.on("violation", ({ message }) => log(`REFEREE: ${message}`));
  if (trace) {
    simulator.world.on("callBegan", ({ call, detail }) => log(`RIG: ${call} ${JSON.stringify(detail)}`));
  }
  let loads = 0;
  const request = simulator.request.bind(simulator);
  simulator.request = (asked) => {
    if (asked.url.endsWith("/sequence/load") && ++loads > MAX_LOADS) simulator.crash();
    return request(asked);
  };

  const phone = new Phone(simulator, log);
  const time = new VirtualTime(simulator);
  const env = { NINA_ENDPOINT: "simulator.invalid:1888", NINA_ROOF: night.roof };
  const stage = new Stage({ simulator, time, env, projectDir, log }, night);
  const harvest = new Harvest(simulator, night.wishes.lines, stage.veiled);
  try {
    await runToMorning(simulator, night, stage, phone);
    stage.supervisor.kill();
  } finally {
    time.restore();
    phone.restore();
    mendDisk();
  }

  const { violations, stowed } = simulator.referee.finish();
  const closed = [...stage.closed, ...stage.veiled, ...stage.owner.bans];
  const failures = [
    ...violations.map(({ rule, code, atMs }) => `rule ${rule}: ${code} at ${isoUtc(atMs)}`),
    ...unmetDemands({ night, simulator, projectDir, stage, phone, harvest, closed, stowed }),
    ...(loads > MAX_LOADS ? [`more than ${MAX_LOADS} sequences were loaded`] : []),
  ];
  if (trace) trace(`The night's files are in ${root}`);
  else rmSync(root, { recursive: true, force: true });
  const mishaps = Object.entries(night.mishaps).flatMap(([name, list]) => list.map((mishap) => ({ name, mishap })));
  return {
    id: night.id,
    traits: night.traits,
    scheduled: mishaps.map(({ name }) => name),
    struck: mishaps.filter(({ mishap }) => stage.hasStruck(mishap)).map(({ name }) => name),
    failures,
    stowed,
    imagedSeconds: harvest.seconds,
    possibleSeconds: possibleSeconds(night, simulator.world.sky, closed),
  };
}

/** A night is over once dawn is well past, with nothing running and every passing trouble past. */
async function runToMorning(simulator: Simulator, night: Night, stage: Stage, phone: Phone): Promise<void> {
  const { clock, world } = simulator;
  const isOver = (): boolean =>
    world.sky.altitudeOf("Sun", clock.nowMs) > (phone.heardOfEnd ? -10 : 10) &&
    clock.nowMs > Math.max(night.endMs - 8 * 60 * MINUTE_MS, stage.calmMs) &&
    !simulator.isSequenceRunning;
  while (clock.nowMs < night.endMs + OVERTIME_MS && !isOver()) await clock.runUntil(clock.nowMs + 10 * MINUTE_MS);
  await clock.runUntil(clock.nowMs + CLOSING_MS);
}
