import { SECOND_MS } from "../../time.ts";
import { beamSearch } from "./beam.ts";
import { durationS } from "./frames.ts";
import { followOrder } from "./greedy.ts";
import { Outlook } from "./outlook.ts";
import { polish } from "./polish.ts";
import { createProblem, meanSine, type Problem, type Visit } from "./problem.ts";
import { moonNote, whyImpossible, whyOutranked } from "./reasons.ts";
import { parseTieBreak } from "./tie-break.ts";
import type { Block, Schedule, ScheduleInput } from "./types.ts";
import { viewNight } from "./views.ts";

export type * from "./types.ts";

/** Set by the problem's size alone, so that the answer never depends on the machine's speed. */
function beamWidth({ lanes }: Problem): number {
  return Math.min(4 * lanes.length ** 2, 200);
}

function bestVisits(problem: Problem): Visit[] {
  if (problem.jobs.length === 0) return [];
  return polish(problem, beamSearch(problem, new Outlook(problem), beamWidth(problem))).visits;
}

function toBlock(problem: Problem, visit: Visit): Block {
  const { opening, counts, firstS } = visit;
  const toMs = (atS: number): number => problem.originMs + atS * SECOND_MS;
  const startMs = toMs(firstS - problem.switchS);
  const framesEndS = firstS + durationS(visit) - opening.flipS;
  // A visit may have room set aside for a flip that it turns out not to need.
  let flipSeconds = 0;
  const crossings = (): number =>
    opening.job.view.track.meridianCrossingsMs({ startMs, endMs: toMs(framesEndS + flipSeconds) }).length;
  while (flipSeconds < Math.min(opening.flipS, crossings() * problem.flipS)) flipSeconds += problem.flipS;
  return {
    candidateIndex: opening.job.candidateIndex,
    startMs,
    firstExposureMs: toMs(firstS),
    endMs: toMs(framesEndS + flipSeconds),
    counts,
    window: opening.window,
    flipSeconds,
  };
}

/** With the groups taking turns in batches, as they do in the sequence. */
function scoreOf({ opening: { job }, counts, firstS }: Visit): number {
  const { batchSize, priority } = job.view.candidate;
  const left = [...counts];
  let atS = firstS;
  let score = 0;
  while (left.some((count) => count > 0)) {
    for (const [index, { cycleS, exposureS }] of job.groups.entries()) {
      const frames = Math.min(left[index]!, batchSize || Infinity);
      score += frames * exposureS * meanSine(job, atS, frames * cycleS);
      atS += frames * cycleS;
      left[index]! -= frames;
    }
  }
  return score * 4 ** (1 - priority);
}

/** The best night for these candidates or, with a `tie_break`, the night that its order gives. Pure and repeatable. */
export function scheduleNight(input: ScheduleInput): Schedule {
  const sky = viewNight(input);
  const problem = createProblem(input, sky);
  const order = parseTieBreak(input.rules.tie_break ?? "").keys;
  const visits = order.length > 0 ? followOrder(problem, input.site, order) : bestVisits(problem);

  const blocks = visits.map((visit) => toBlock(problem, visit));
  const score = visits.reduce((sum, visit) => sum + scoreOf(visit), 0);
  const schedule: Schedule = { blocks, skipped: [], notes: [], score };
  const jobs = new Map(problem.jobs.map((job) => [job.candidateIndex, job]));
  for (const [candidateIndex, view] of sky.views.entries()) {
    const job = jobs.get(candidateIndex);
    if (!job) {
      const moonless = { ...view, clear: new Map([...view.clear.keys()].map((band) => [band, view.open])) };
      const fitsWithoutMoon = (): boolean => createProblem(input, { ...sky, views: [moonless] }).jobs.length > 0;
      schedule.skipped.push({ candidateIndex, ...whyImpossible(sky, view, fitsWithoutMoon) });
    } else if (blocks.some((block) => block.candidateIndex === candidateIndex)) {
      const text = moonNote(sky, job);
      if (text) schedule.notes.push({ candidateIndex, text });
    } else {
      schedule.skipped.push({ candidateIndex, ...whyOutranked(sky, job, blocks, order.length > 0) });
    }
  }
  return schedule;
}
