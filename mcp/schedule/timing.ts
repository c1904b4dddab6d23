import { durationS, framesS } from "./frames.ts";
import { type Job, meanSine, meanWorth, type Problem, REVISIT_COST_S, TURN_RAD_PER_S, type Visit } from "./problem.ts";
import { WORTH_STEP_S } from "./worth.ts";

const MOST_SHIFTS = 48;

/** Visits that follow each other with no gap. `shiftS` is the idle time before them, from `lowS` to `highS`. */
interface Run {
  size: number;
  lowS: number;
  highS: number;
  /** The score varies with the shift as one sine wave, the sum of each visit's; these are its two components. */
  cosine: number;
  sine: number;
  shiftS: number;
}

export interface Timed {
  visits: Visit[];
  /** The weighted score, less the cost of revisits. */
  value: number;
}

function settle(run: Run): Run {
  const height = (shiftS: number): number =>
    run.cosine * Math.cos(shiftS * TURN_RAD_PER_S) + run.sine * Math.sin(shiftS * TURN_RAD_PER_S);
  const dayS = (2 * Math.PI) / TURN_RAD_PER_S;
  const anyPeakS = Math.atan2(run.sine, run.cosine) / TURN_RAD_PER_S;
  const peakS = Math.round(anyPeakS + Math.ceil((run.lowS - anyPeakS) / dayS) * dayS);
  if (peakS <= run.highS) run.shiftS = peakS;
  else run.shiftS = height(run.highS) > height(run.lowS) ? run.highS : run.lowS;
  return run;
}

/** Worth curves have any shape, so their best shift is searched for. Of equal ones it takes the earliest. */
function search(run: Run, valueAt: (shiftS: number) => number): Run {
  const stepS = Math.max(WORTH_STEP_S, Math.ceil((run.highS - run.lowS) / MOST_SHIFTS));
  let best = -Infinity;
  for (let shiftS = run.lowS; shiftS < run.highS + stepS; shiftS += stepS) {
    const value = valueAt(Math.min(shiftS, run.highS));
    if (value <= best) continue;
    best = value;
    run.shiftS = Math.min(shiftS, run.highS);
  }
  return run;
}

/** The filters take turns, so each lane has its mean worth over the whole visit. */
function curveValue({ opening: { job, lanes }, counts }: Visit, firstS: number, lengthS: number): number {
  let value = 0;
  for (const lane of lanes) {
    let exposedS = 0;
    for (const index of lane.groups) exposedS += counts[index]! * job.groups[index]!.exposureS;
    if (exposedS > 0) value += exposedS * meanWorth(lane, firstS, lengthS);
  }
  return job.weight * value;
}

/**
 * The same visits in the same order at the best times, or null if they do not fit. Each goes to its own best time, and
 * neighbours that would overlap are pooled and moved as one.
 */
export function retime(problem: Problem, visits: readonly Visit[]): Timed | null {
  const durationsS = visits.map(durationS);
  const worths = visits.map((visit) => visit.opening.job.weight * framesS(visit, "exposureS"));
  const packedS: number[] = [];
  const runs: Run[] = [];
  let atS = problem.switchS;
  const idleS = durationsS.reduce((leftS, lengthS) => leftS - lengthS - problem.switchS, problem.lengthS);
  const place = (run: Run, last: number): Run =>
    problem.hasCurves
      ? search(run, (shiftS) => {
          let value = 0;
          for (let at = last - run.size + 1; at <= last; at++) {
            value += curveValue(visits[at]!, packedS[at]! + shiftS, durationsS[at]!);
          }
          return value;
        })
      : settle(run);
  for (const [index, { opening }] of visits.entries()) {
    packedS.push(atS);
    const lengthS = durationsS[index]!;
    const halfRad = (lengthS / 2) * TURN_RAD_PER_S;
    const swing = (worths[index]! * opening.job.view.track.sineSwing * Math.sin(halfRad)) / halfRad;
    const peakRad = (opening.job.transitS - atS) * TURN_RAD_PER_S - halfRad;
    const run: Run = {
      size: 1,
      lowS: Math.max(0, opening.fromS - atS),
      highS: Math.min(opening.toS - lengthS - atS, problem.hasCurves ? idleS : Infinity),
      cosine: swing * Math.cos(peakRad),
      sine: swing * Math.sin(peakRad),
      shiftS: 0,
    };
    for (;;) {
      if (run.lowS > run.highS) return null;
      if (place(run, index).shiftS >= (runs.at(-1)?.shiftS ?? 0)) break;
      const before = runs.pop()!;
      run.size += before.size;
      run.lowS = Math.max(run.lowS, before.lowS);
      run.highS = Math.min(run.highS, before.highS);
      run.cosine += before.cosine;
      run.sine += before.sine;
    }
    runs.push(run);
    atS += lengthS + problem.switchS;
  }

  const timed: Timed = { visits: [], value: 0 };
  const seen = new Set<Job>();
  for (const { size, shiftS } of runs) {
    for (let member = 0; member < size; member++) {
      const index = timed.visits.length;
      const { opening, counts } = visits[index]!;
      const firstS = packedS[index]! + shiftS;
      timed.visits.push({ opening, counts, firstS });
      timed.value += problem.hasCurves
        ? curveValue(visits[index]!, firstS, durationsS[index]!)
        : worths[index]! * meanSine(opening.job, firstS, durationsS[index]!);
      if (seen.has(opening.job)) timed.value -= opening.job.weight * REVISIT_COST_S;
      seen.add(opening.job);
    }
  }
  return timed;
}

/** For each place in the order, the earliest that the visits before it can end and the latest that the rest can start. */
export function slack(problem: Problem, visits: readonly Visit[]): { endsS: number[]; startsS: number[] } {
  const endsS = [0];
  for (const visit of visits)
    endsS.push(Math.max(endsS.at(-1)! + problem.switchS, visit.opening.fromS) + durationS(visit));
  const startsS = [problem.lengthS];
  for (const visit of visits.toReversed()) {
    startsS.push(Math.min(startsS.at(-1)!, visit.opening.toS) - durationS(visit) - problem.switchS);
  }
  return { endsS, startsS: startsS.reverse() };
}
