// npm run soak [-- --nights N] [-- --from SEED] [-- --seeds 1,2,roof] [-- --trace SEED] [-- --jobs N]
import { fork } from "node:child_process";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { DRILLS } from "./drills.ts";
import type { Night } from "./night.ts";
import type { Outcome } from "./play.ts";
import { randomNight } from "./random-night.ts";
import { tally, yieldOf } from "./tally.ts";

/** Below this something has broken. The bound knows the weather and pays for no slew, so no night reaches it. */
const LEAST_YIELD = 0.85;

const { values: flags } = parseArgs({
  options: {
    nights: { type: "string", default: "1000" },
    from: { type: "string", default: "1" },
    seeds: { type: "string" },
    trace: { type: "string" },
    jobs: { type: "string", default: String(availableParallelism()) },
    json: { type: "boolean", default: false },
  },
});

function nightOf(id: string): Night {
  const night = /^\d+$/.test(id) ? randomNight(Number(id)) : DRILLS.find((drill) => drill.id === id);
  if (!night) throw new Error(`"${id}" is neither a seed nor one of ${DRILLS.map((drill) => drill.id).join(", ")}.`);
  return night;
}

/** Each night replaces its process's clocks, so nights run one after another in each of several processes. */
async function playAll(ids: string[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  const waiting = ids.map(nightOf);
  async function job(): Promise<void> {
    // A night makes a great deal of short-lived garbage.
    const child = fork(fileURLToPath(import.meta.url), { execArgv: [...process.execArgv, "--max-semi-space-size=64"] });
    let night: Night | undefined;
    child.on("message", (outcome: Outcome | "ready") => {
      if (outcome !== "ready") {
        outcomes.push(outcome);
        const { id, failures } = outcome;
        const more = failures.length > 4 ? `; and ${failures.length - 4} more` : "";
        if (failures.length > 0) console.error(`seed ${id}: ${failures.slice(0, 4).join("; ")}${more}`);
        if (outcomes.length % 100 === 0) console.error(`${outcomes.length} nights`);
      }
      night = waiting.shift();
      if (night) child.send(night.id);
      else child.disconnect();
    });
    const [code] = await once(child, "exit");
    if (code !== 0) throw new Error(`Seed ${night?.id} crashed the soak.`);
  }
  await Promise.all(Array.from({ length: Math.min(Number(flags.jobs), ids.length) }, job));
  return outcomes.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
}

if (process.send) {
  const { play } = await import("./play.ts");
  // The product is told "no" thousands of times a night, and nobody reads those stacks. `--trace` keeps them.
  Error.stackTraceLimit = 0;
  process.on("message", (id: string) => void play(nightOf(id)).then((outcome) => process.send?.(outcome)));
  process.send("ready");
} else if (flags.trace) {
  const { play } = await import("./play.ts");
  const night = nightOf(flags.trace);
  console.log(JSON.stringify({ ...night, start: new Date(night.startMs) }));
  console.log(await play(night, console.log));
} else {
  const range = Array.from({ length: Number(flags.nights) }, (_, index) => String(Number(flags.from) + index));
  const outcomes = await playAll(flags.seeds?.split(",") ?? range);
  console.log(flags.json ? JSON.stringify(outcomes) : tally(outcomes).join("\n"));
  const hasFailed = outcomes.some((night) => night.failures.length > 0) || yieldOf(outcomes) < LEAST_YIELD;
  if (hasFailed && !flags.json) process.exitCode = 1;
}
