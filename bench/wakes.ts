// How often two whole nights wake the model with the default options, and how much it has to read.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { countBy, sumBy } from "es-toolkit";
import { listed } from "../mcp/tools/listing.ts";
import { tools } from "../mcp/tools/index.ts";
import { readDefinitions } from "../plugin/opencode/definitions.ts";
import { WORKER_TOOLS } from "../plugin/opencode/worker-rules.ts";
import { Simulator } from "../simulator/index.ts";
import { Phone } from "./soak/phone.ts";
import { Supervisor } from "./soak/virtual-host.ts";
import { VirtualTime } from "./soak/virtual-time.ts";
// For the tools that it loads ahead of need.
import "./soak/play.ts";

const WISHLIST = "- M31  L 120s x 90\n- Heart Nebula  Ha 300s x 40\n- M42  L 60s x 120\n";
const START = "2026-11-09T12:30:00-06:00";
const END = "2026-11-10T11:30:00-06:00";
const FAILING = { kind: "centringFails" as const, at: "2026-11-09T19:00:00-06:00", until: "2026-11-09T22:00:00-06:00" };

const NIGHTS = [
  { name: "a clean night", faults: [], mostWakes: 15 },
  { name: "a night with three hours of failing centring", faults: [FAILING], mostWakes: 20 },
];

async function play({ name, faults, mostWakes }: (typeof NIGHTS)[number], dir: string): Promise<boolean> {
  writeFileSync(join(dir, "PLAN.md"), WISHLIST);
  const simulator = new Simulator({ scenario: { faults }, startMs: Date.parse(START), imagesDir: join(dir, "images") });
  const time = new VirtualTime(simulator);
  const phone = new Phone(simulator, () => {});
  const prompts: string[] = [];
  try {
    const host = { simulator, time, env: { NINA_ENDPOINT: "simulator.invalid:1888" }, projectDir: dir, log: () => {} };
    const supervisor = new Supervisor(host, { worker: async ({ prompt }) => void prompts.push(prompt) });
    await simulator.clock.runUntil(Date.parse(END));
    supervisor.kill();
  } finally {
    time.restore();
    phone.restore();
  }

  const workerTools = tools.filter((tool) => WORKER_TOOLS.includes(tool.name)).map(listed);
  const standing = readDefinitions(dir).worker.text.length + JSON.stringify(workerTools).length;
  const prompted = sumBy(prompts, (prompt) => prompt.length);
  const triggers = Object.entries(countBy(prompts, (prompt) => /^Trigger: (.*)\./.exec(prompt)?.[1] ?? ""));
  const lights = simulator.frames.filter(({ type }) => type === "LIGHT").length;
  console.log(
    `wakes: ${name}: ${prompts.length} wakes (target: at most ${mostWakes}), ${prompted} characters of prompts, ` +
      `${prompted + standing * prompts.length} with the instructions and tools; ${lights} lights\n` +
      `  ${triggers.map(([trigger, count]) => `${count} x ${trigger}`).join(", ")}\n` +
      `  alerts: ${phone.alerts.map(({ kind }) => kind).join(", ")}`,
  );
  // A night in which nothing happened would be cheap too.
  const wasAsMeant = lights > 0 && phone.heardOfEnd && phone.rangSince(0) === faults.length > 0;
  return wasAsMeant && prompts.length <= mostWakes;
}

export async function run(): Promise<boolean> {
  const met: boolean[] = [];
  for (const night of NIGHTS) {
    const dir = mkdtempSync(join(tmpdir(), "nina-bench-"));
    met.push(await play(night, dir).finally(() => rmSync(dir, { recursive: true, force: true })));
  }
  return met.every(Boolean);
}
