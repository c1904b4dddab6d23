import { intersectSpans, type Span, totalMs } from "../base/spans.ts";
import { SECOND_MS } from "../base/time.ts";
import { parseTieBreak } from "../model/tie-break.ts";
import { outsideGaps } from "../sky/tracking-gaps.ts";
import { beamSearch } from "./beam.ts";
import { durationS } from "./frames.ts";
import { followOrder } from "./greedy.ts";
import { fillIdleTime, polish } from "./polish.ts";
import { createProblem, crossingsIn, meanSine, type Problem, type Visit } from "./problem.ts";
import { asFiller, moonNote, whyImpossible, whyOutranked } from "./reasons.ts";
import type { Block, Candidate, Schedule, ScheduleInput } from "./types.ts";
import { viewNight } from "./views.ts";
import { looksAhead } from "./worth.ts";
import { YieldEstimate } from "./yield-estimate.ts";

export type * from "./types.ts";

/** Several narrow searches at different prices miss less than one wide search. */
const PRICE_FACTORS = [1, 0.7, 1.2, 0.85, 0.5];

/** Beyond this many visits in a night the searches grow slow, while each choice matters less. */
const MANY_VISITS = 16;

/** How many jobs the night could finish if it took the shortest first. */
function mostVisits({ jobs, switchS, lengthS }: Problem): number {
  const lengthsS = jobs.map((job) => job.lanes.reduce((sum, lane) => sum + lane.busyS.at(-1)!, switchS));
  let leftS = lengthS;
  return lengthsS.sort((a, b) => a - b).filter((jobS) => (leftS -= jobS) >= 0).length;
}

/** The effort is set by the problem's size alone, so that the answer never depends on the machine's speed. */
function bestVisits(problem: Problem): Visit[] {
  const size = problem.jobs.length;
  if (size === 0) return [];
  const outlook = new YieldEstimate(problem);
  const effort = Math.min(1, MANY_VISITS / mostVisits(problem));
  const width = Math.max(2, Math.round(Math.min(4 * size, 40) * effort));
  const searches = Math.ceil((size > 5 ? PRICE_FACTORS.length : Math.min(size, 3)) * effort ** 2);
  const nights = PRICE_FACTORS.slice(0, searches).map((factor) => {
    outlook.nudgePrices(factor);
    return polish(problem, beamSearch(problem, outlook, width));
  });
  return nights.reduce((best, night) => (night.value > best.value ? night : best)).visits;
}

function toBlock(problem: Problem, moonUp: Span[], visit: Visit): Block {
  const { opening, counts, firstS } = visit;
  const { job } = opening;
  const toMs = (atS: number): number => problem.originMs + atS * SECOND_MS;
  const startMs = toMs(firstS - problem.switchS);
  const framesEndS = firstS + durationS(visit) - opening.flipS;
  // A visit may have room set aside for a flip that it turns out not to need.
  let flipSeconds = 0;
  const crossings = (): number => crossingsIn(job, { startMs, endMs: toMs(framesEndS + flipSeconds) }).length;
  while (flipSeconds < Math.min(opening.flipS, crossings() * job.flipS)) flipSeconds += job.flipS;
  const endMs = toMs(framesEndS + flipSeconds);
  return {
    candidateIndex: job.candidateIndex,
    startMs,
    firstExposureMs: toMs(firstS),
    endMs,
    counts,
    window: opening.window,
    resumeMs: job.view.gaps.findLast((gap) => gap.endMs <= startMs)?.endMs,
    flipSeconds,
    moonlitShare: totalMs(intersectSpans([{ startMs, endMs }], moonUp)) / (endMs - startMs),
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

function scheduleAll(input: ScheduleInput): Schedule {
  const sky = viewNight(input);
  const problem = createProblem(input, sky);
  const order = parseTieBreak(input.rules.tie_break ?? "").keys;
  const found = order.length > 0 ? followOrder(problem, input.site, order) : bestVisits(problem);
  const visits = looksAhead(input) ? fillIdleTime(problem, found) : found;

  const blocks = visits.map((visit) => toBlock(problem, sky.moon?.up ?? [], visit));
  const score = visits.reduce((sum, visit) => sum + scoreOf(visit), 0);
  const schedule: Schedule = { blocks, skipped: [], notes: [], score };
  const jobs = new Map(problem.jobs.map((job) => [job.candidateIndex, job]));
  for (const [candidateIndex, view] of sky.views.entries()) {
    const job = jobs.get(candidateIndex);
    if (!job) {
      const moonless = { ...view, bands: view.bands.map((band) => ({ ...band, clear: view.open })) };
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

const wantingNothing = (candidate: Candidate): Candidate => ({ ...candidate, groups: [] });

/** The best night for these candidates or, with a `tie_break`, the night that its order gives. Pure and repeatable. */
export function scheduleNight(input: ScheduleInput): Schedule {
  const { candidates, night } = input;
  if (!candidates.some(({ filler }) => filler)) return scheduleAll(input);
  const main = scheduleAll({ ...input, candidates: candidates.map((one) => (one.filler ? wantingNothing(one) : one)) });
  const idle = outsideGaps(night, main.blocks);
  const rest = scheduleAll({
    ...input,
    candidates: candidates.map((one) =>
      one.filler ? { ...one, allowed: intersectSpans(one.allowed ?? [night], idle) } : wantingNothing(one),
    ),
  });
  const isFiller = ({ candidateIndex }: { candidateIndex: number }): boolean => !!candidates[candidateIndex]!.filler;
  const fillersSkipped = rest.skipped.filter(isFiller).map((skip) => (main.blocks.length > 0 ? asFiller(skip) : skip));
  return {
    blocks: [...main.blocks, ...rest.blocks].sort((a, b) => a.startMs - b.startMs),
    skipped: [...main.skipped.filter((skip) => !isFiller(skip)), ...fillersSkipped],
    notes: [...main.notes, ...rest.notes],
    score: main.score + rest.score,
  };
}

/** For each candidate and group, how many frames it could take with the night to itself. */
export function framesThatFit(input: ScheduleInput): number[][] {
  const fits = input.candidates.map(({ groups }) => groups.map(() => 0));
  for (const { job, order } of createProblem(input, viewNight(input)).lanes) {
    for (const group of order) fits[job.candidateIndex]![group]!++;
  }
  return fits;
}
