// npm run soak [-- --nights N] [-- --from SEED] [-- --seeds 1,2,3] [-- --trace SEED]
import { fork } from "node:child_process";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { type Outcome, play } from "./play.ts";
import { randomNight } from "./random-night.ts";

const YIELD_TARGET = 0.9;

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

/** Each night replaces its process's clocks, so nights run one after another in each of several processes. */
async function playAll(seeds: number[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  const waiting = [...seeds];
  async function job(): Promise<void> {
    const child = fork(fileURLToPath(import.meta.url));
    child.on("message", (outcome: Outcome | "ready") => {
      if (outcome !== "ready") {
        outcomes.push(outcome);
        if (outcome.failures.length > 0) console.error(`seed ${outcome.seed}: ${outcome.failures.join("; ")}`);
        if (outcomes.length % 100 === 0) console.error(`${outcomes.length} nights`);
      }
      const seed = waiting.shift();
      if (seed === undefined) child.disconnect();
      else child.send(seed);
    });
    const [code] = await once(child, "exit");
    if (code !== 0) throw new Error("A night crashed the soak.");
  }
  await Promise.all(Array.from({ length: Math.min(Number(flags.jobs), seeds.length) }, job));
  return outcomes.sort((a, b) => a.seed - b.seed);
}

/** A night that beats its allowance does not make up for one that falls short. */
function yieldOf(outcomes: Outcome[]): { taken: number; allowed: number; share: number } {
  const allowed = outcomes.reduce((sum, night) => sum + night.lightsAllowed, 0);
  const taken = outcomes.reduce((sum, night) => sum + Math.min(night.lightsTaken, night.lightsAllowed), 0);
  return { taken, allowed, share: allowed === 0 ? 1 : taken / allowed };
}

function report(outcomes: Outcome[]): boolean {
  const percent = (nights: Outcome[]): string => `${(100 * yieldOf(nights).share).toFixed(1)} %`;
  for (const key of ["traits", "faults"] as const) {
    for (const name of [...new Set(outcomes.flatMap((night) => night[key]))].sort()) {
      const nights = outcomes.filter((night) => night[key].includes(name));
      console.log(`  ${name.padEnd(38)} ${String(nights.length).padStart(4)} nights, yield ${percent(nights)}`);
    }
  }
  const { taken, allowed, share } = yieldOf(outcomes);
  const failed = outcomes.filter((night) => night.failures.length > 0);
  const unstowed = outcomes.filter((night) => !night.stowed);
  console.log(`Nights: ${outcomes.length}. Faults scheduled: ${outcomes.flatMap((night) => night.faults).length}.`);
  console.log(`Violations: ${failed.flatMap((night) => night.failures).length}, in ${failed.length} nights.`);
  console.log(`Ended stowed: ${outcomes.length - unstowed.length}. Could not stow: ${unstowed.length}.`);
  console.log(`Yield: ${taken} of the ${allowed} frames that the weather allowed, ${percent(outcomes)}.`);
  return failed.length === 0 && share >= YIELD_TARGET;
}

if (process.send) {
  process.on("message", (seed: number) => void play(randomNight(seed)).then((outcome) => process.send!(outcome)));
  process.send("ready");
} else if (flags.trace) {
  const night = randomNight(Number(flags.trace));
  console.log(JSON.stringify({ ...night, start: new Date(night.startMs) }));
  console.log(await play(night, console.log));
} else {
  const range = Array.from({ length: Number(flags.nights) }, (_, index) => Number(flags.from) + index);
  const outcomes = await playAll(flags.seeds?.split(",").map(Number) ?? range);
  if (flags.json) console.log(JSON.stringify(outcomes));
  else process.exitCode = report(outcomes) ? 0 : 1;
}
