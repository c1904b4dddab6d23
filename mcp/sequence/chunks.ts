// How often a target is centred again.
import { sumBy } from "es-toolkit";
import type { Shots } from "../model/exposure.ts";
import type { Plan } from "../model/plan.ts";
import { interleave, type Round } from "./batches.ts";

/** Frames between two centrings, taken `repeats` times over. */
export interface Chunk {
  repeats: number;
  rounds: Round[];
}

/** With a plan's defaults, this makes half an hour, in which a centring costs 2 to 3 %. */
const LEAST_SECONDS_PER_LIGHT_AND_ARCMIN = 200;
/** A chunk may run this much over, sooner than leave a few frames to a centring of their own. */
const STRETCH = 1.2;

/** The exposure time between two centrings. Short lights are pooled, and the more so the more drift a plan allows. */
export function secondsBetweenCentrings({ guiding }: Plan, exposureSeconds: number): number {
  const leastSeconds = guiding.max_drift_arcmin * LEAST_SECONDS_PER_LIGHT_AND_ARCMIN;
  return guiding.check_drift_every_n_exposures * Math.max(exposureSeconds, leastSeconds);
}

/** Equal units between which a centring may come: whole rounds while exposures take turns, and otherwise frames. */
interface Run {
  units: number;
  /** One unit, as a part of the time between two centrings. */
  share: number;
  take(units: number): Round;
}

function runsOf({ turns, batches }: Round, plan: Plan): Run[] {
  const shareOf = ({ exposure: { seconds = 0 }, count }: Shots): number =>
    (count * seconds) / secondsBetweenCentrings(plan, seconds);
  if (turns > 1)
    return [{ units: turns, share: sumBy(batches, shareOf), take: (units) => ({ turns: units, batches }) }];
  return batches.map(({ exposure, count }) => ({
    units: count,
    share: shareOf({ exposure, count: 1 }),
    take: (units) => ({ turns: 1, batches: [{ exposure, count: units }] }),
  }));
}

/** The frames in their order. The first chunk never repeats, and follows the centring with which a target begins. */
export function chunksOf(shots: Shots[], plan: Plan): Chunk[] {
  const chunks: Chunk[] = [];
  let open: Chunk | undefined;
  let filled = 0;
  for (const { units, share, take } of interleave(shots, plan.batch_size).flatMap((round) => runsOf(round, plan))) {
    const perChunk = Math.max(1, Math.round(1 / share));
    const repeats = units * share <= STRETCH ? 0 : Math.ceil(units / perChunk) - 1;
    const odd = units - repeats * perChunk;
    if (!open || filled + odd * share > STRETCH) {
      open = { repeats: 1, rounds: [] };
      filled = 0;
      chunks.push(open);
    }
    open.rounds.push(take(odd));
    filled += odd * share;
    if (repeats === 0) continue;
    chunks.push({ repeats, rounds: [take(perChunk)] });
    open = undefined;
  }
  return chunks;
}
