import { intersectSpans, type Span, totalMs } from "../base/spans.ts";
import { SECOND_MS } from "../base/time.ts";
import { DEFAULT_SWITCH_SECONDS } from "../model/rules.ts";
import { SIDEREAL_DAY_MS } from "../sky/ephemeris.ts";
import { bandOf } from "../sky/moon-avoidance.ts";
import { meridianGap } from "../sky/tracking-gaps.ts";
import type { ScheduleInput } from "./types.ts";
import type { NightView, View } from "./views.ts";

// The searches count time in seconds from the start of the night; such names end in S.

export interface Group {
  exposureS: number;
  /** The exposure and its overhead. */
  cycleS: number;
  count: number;
}

/** A candidate that can take at least one frame. */
export interface Job {
  candidateIndex: number;
  view: View;
  /** Relative to the most important job. */
  weight: number;
  transitS: number;
  crossings: Span[];
  /** For one crossing. */
  flipS: number;
  groups: Group[];
  lanes: Lane[];
  openings: Opening[];
}

/** A job's groups that share their windows: all of them, or one band where the Moon treats the two differently. */
export interface Lane {
  id: number;
  job: Job;
  groups: number[];
  windows: Span[];
  /** The group of each frame, in an order that keeps any leading part in proportion. */
  order: number[];
  /** Time taken, and time exposed, by the first n frames. */
  busyS: number[];
  exposedS: number[];
}

/** One way to visit a job: within one window, and either on one side of the meridian or paying to cross it. */
export interface Opening {
  id: number;
  job: Job;
  /** The one with the least time comes first. */
  lanes: Lane[];
  groups: number[];
  window: Span;
  /** The earliest first exposure, and the latest end. */
  fromS: number;
  toS: number;
  flipS: number;
  /** A lane with less time that this opening leaves out; it has first call on its own windows. */
  yieldsTo?: Lane;
}

export interface Problem {
  originMs: number;
  lengthS: number;
  switchS: number;
  jobs: Job[];
  lanes: Lane[];
  openings: Opening[];
}

/** A stay on one job; `counts` goes by the job's groups. */
export interface Visit {
  opening: Opening;
  counts: number[];
  firstS: number;
}

export const TURN_RAD_PER_S = (2 * Math.PI * SECOND_MS) / SIDEREAL_DAY_MS;

/** Coming back to a job must gain more than this many seconds of it at the zenith. */
export const REVISIT_COST_S = 15;

// Any further below the top priority, a weight would be lost in rounding.
const MOST_PRIORITY_STEPS = 12;
const PARK_S = 30;

/** Up to a whole second, forgiving the rounding in a sum of fractions. */
export const wholeS = (seconds: number): number => Math.ceil(seconds - 1e-6);

export const toSeconds = (problem: Problem, atMs: number): number => (atMs - problem.originMs) / SECOND_MS;

/** The mean of sin(altitude) over a time that begins at `fromS`. */
export function meanSine(job: Job, fromS: number, durationS: number): number {
  const { sineMean, sineSwing } = job.view.track;
  const halfRad = (durationS / 2) * TURN_RAD_PER_S;
  const flattening = halfRad < 0.1 ? 1 - (halfRad * halfRad) / 6 : Math.sin(halfRad) / halfRad;
  return sineMean + sineSwing * flattening * Math.cos((fromS - job.transitS) * TURN_RAD_PER_S + halfRad);
}

/** How far along a group is with `taken` frames; serving the lowest first shares frames in proportion. */
export const progress = (group: Group, taken: number): number => (taken + 0.5) / group.count;

/** The sequence stops at the meridian: it loses the frame that runs, parks, waits, and gets on target afresh. */
function flipSeconds({ rules, flip }: ScheduleInput, groups: Group[], switchS: number): number {
  if (rules.flip_seconds != null) return rules.flip_seconds;
  if (!flip) return 0;
  const gap = meridianGap(0, flip);
  const lostS = Math.max(0, ...groups.map(({ count, exposureS }) => (count > 0 ? exposureS : 0)));
  return lostS + Math.max(PARK_S, (gap.endMs - gap.startMs) / SECOND_MS) + switchS;
}

/** Each passage of the meridian, with the stop that belongs to it. A block that touches one pays for it. */
function crossingsOf({ track, gaps }: View, night: Span): Span[] {
  const passages = track.meridianCrossingsMs(night).map((atMs) => ({ startMs: atMs, endMs: atMs }));
  const stops = gaps.map(({ startMs, endMs, crossingMs }) => ({ startMs: Math.min(startMs, crossingMs), endMs }));
  const isCovered = ({ startMs: atMs }: Span): boolean =>
    gaps.some((gap) => Math.abs(gap.crossingMs - atMs) < SECOND_MS);
  return [...stops, ...passages.filter((passage) => !isCovered(passage))].sort((a, b) => a.startMs - b.startMs);
}

export const crossingsIn = ({ crossings }: Job, span: Span): Span[] =>
  crossings.filter(({ startMs, endMs }) => endMs > span.startMs && startMs < span.endMs);

function createLane(job: Job, groups: number[], windows: Span[]): Lane {
  const lane: Lane = { id: -1, job, groups, windows, order: [], busyS: [0], exposedS: [0] };
  const roomS = totalMs(windows) / SECOND_MS;
  const taken = job.groups.map(() => 0);
  const behind = (index: number): number => progress(job.groups[index]!, taken[index]!);
  while (lane.busyS.at(-1)! < roomS) {
    const next = groups.reduce((best, index) => (behind(index) < behind(best) ? index : best));
    const { count, cycleS, exposureS } = job.groups[next]!;
    if (++taken[next]! > count) break;
    lane.order.push(next);
    lane.busyS.push(lane.busyS.at(-1)! + cycleS);
    lane.exposedS.push(lane.exposedS.at(-1)! + exposureS);
  }
  return lane;
}

/** The ways to use one window: any run of its parts between meridian crossings. */
function sidesOf(problem: Problem, job: Job, window: Span): Pick<Opening, "fromS" | "toS" | "flipS">[] {
  // The switch may come before the target is up, but keeps to the night, the owner's window and the ceiling.
  const { allowed, underCeiling } = job.view;
  const around = (spans: Span[]): number => spans.find((span) => span.endMs >= window.endMs)!.startMs;
  const freeS = toSeconds(problem, Math.max(around(allowed), around(underCeiling)));
  const fromS = Math.max(toSeconds(problem, window.startMs), freeS + problem.switchS);
  const toS = toSeconds(problem, window.endMs);
  const fromSlew = { startMs: problem.originMs + (fromS - problem.switchS) * SECOND_MS, endMs: window.endMs };
  const crossings = job.flipS > 0 ? crossingsIn(job, fromSlew) : [];
  const startsS = [fromS, ...crossings.map(({ endMs }) => Math.ceil(toSeconds(problem, endMs)) + problem.switchS)];
  const endsS = [...crossings.map(({ startMs }) => Math.floor(toSeconds(problem, startMs))), toS];
  return startsS.flatMap((startS, first) =>
    endsS.slice(first).map((endS, flips) => ({ fromS: startS, toS: endS, flipS: flips * job.flipS })),
  );
}

/** One lane, or two with the more restricted first. A group whose frame fits in no window is left out. */
function createLanes(problem: Problem, job: Job): Lane[] {
  const bands = [...job.view.clear]
    .map(([band, windows]) => {
      const sides = windows.flatMap((window) => sidesOf(problem, job, window));
      const longestS = Math.max(...sides.map((side) => side.toS - side.fromS - side.flipS));
      const groups = job.groups.flatMap(({ count, cycleS }, index) => {
        const inBand = bandOf(job.view.candidate.groups[index]!.filterName) === band;
        return inBand && count > 0 && wholeS(cycleS) <= longestS ? [index] : [];
      });
      return { groups, windows };
    })
    .filter(({ groups }) => groups.length > 0)
    .sort((a, b) => totalMs(a.windows) - totalMs(b.windows));

  const [strict, lenient] = bands;
  if (strict && lenient && totalMs(intersectSpans(strict.windows, lenient.windows)) === totalMs(lenient.windows)) {
    const groups = [...strict.groups, ...lenient.groups].sort((a, b) => a - b);
    return [createLane(job, groups, strict.windows)];
  }
  return bands.map(({ groups, windows }) => createLane(job, groups, windows));
}

function createOpenings(problem: Problem, job: Job): Opening[] {
  const open = (lanes: Lane[], windows: Span[], yieldsTo?: Lane): Opening[] => {
    const groups = lanes.flatMap((lane) => lane.groups);
    const shortestS = wholeS(Math.min(...groups.map((index) => job.groups[index]!.cycleS)));
    return windows
      .flatMap((window) =>
        sidesOf(problem, job, window).map((side) => ({ id: -1, job, lanes, groups, window, ...side, yieldsTo })),
      )
      .filter(({ fromS, toS, flipS }) => toS - fromS - flipS >= shortestS);
  };
  const [strict, lenient] = job.lanes;
  if (!strict || !lenient) return strict ? open([strict], strict.windows) : [];
  const shared = intersectSpans(strict.windows, lenient.windows);
  return [
    ...open([strict, lenient], shared),
    ...(totalMs(shared) < totalMs(strict.windows) ? open([strict], strict.windows) : []),
    ...open([lenient], lenient.windows, strict),
  ];
}

export function createProblem(input: ScheduleInput, { night, views }: NightView): Problem {
  const problem: Problem = {
    originMs: night.startMs,
    lengthS: (night.endMs - night.startMs) / SECOND_MS,
    switchS: wholeS(input.rules.switch_seconds ?? DEFAULT_SWITCH_SECONDS),
    jobs: [],
    lanes: [],
    openings: [],
  };
  for (const [candidateIndex, view] of views.entries()) {
    const groups = view.candidate.groups.map(({ exposureSeconds, overheadSeconds, count }) => ({
      exposureS: exposureSeconds,
      cycleS: exposureSeconds + (input.rules.frame_overhead_seconds ?? overheadSeconds),
      count,
    }));
    const transitS = toSeconds(problem, view.track.transitMs);
    const meridian = {
      crossings: crossingsOf(view, night),
      flipS: wholeS(flipSeconds(input, groups, problem.switchS)),
    };
    const job: Job = { candidateIndex, view, weight: 1, transitS, ...meridian, groups, lanes: [], openings: [] };
    job.lanes = createLanes(problem, job);
    job.openings = createOpenings(problem, job);
    if (job.openings.length === 0) continue;
    problem.jobs.push(job);
    for (const lane of job.lanes) lane.id = problem.lanes.push(lane) - 1;
    for (const opening of job.openings) opening.id = problem.openings.push(opening) - 1;
  }

  const topPriority = Math.min(...problem.jobs.map((job) => job.view.candidate.priority));
  for (const job of problem.jobs) {
    job.weight = 4 ** -Math.min(job.view.candidate.priority - topPriority, MOST_PRIORITY_STEPS);
  }
  return problem;
}
