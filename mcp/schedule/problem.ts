import { intersectSpans, type Span, totalMs } from "../base/spans.ts";
import { SECOND_MS } from "../base/time.ts";
import { DEFAULT_SWITCH_SECONDS } from "../model/rules.ts";
import { SIDEREAL_DAY_MS } from "../sky/ephemeris.ts";
import { meridianGap } from "../sky/tracking-gaps.ts";
import type { ScheduleInput } from "./types.ts";
import type { Band, NightView, View } from "./views.ts";
import { needsCurves, type WorthCurve, worthCurve } from "./worth.ts";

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
  /** The top of its lanes' curves. */
  peakWorth: number;
  transitS: number;
  crossings: Span[];
  /** For one crossing. */
  flipS: number;
  groups: Group[];
  lanes: Lane[];
  openings: Opening[];
}

/** A job's groups that share their windows and their worth: all of them, unless the Moon tells them apart. */
export interface Lane {
  id: number;
  job: Job;
  groups: number[];
  windows: Span[];
  /** Without one, a second is worth the job's weight × sin(altitude). */
  curve?: WorthCurve;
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
  /** In the order in which they are served: by worth, and else the one with the least time first. */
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
  hasCurves: boolean;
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
/** A less restricted lane is served first only when it is worth this much more. */
const STRICTER_LANE_LEAD = 1.05;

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

/** The mean worth of a lane's exposed second, as a share of its job's weight. */
export const meanWorth = ({ job, curve }: Lane, fromS: number, durationS: number): number =>
  curve ? curve.mean(fromS, durationS) / job.peakWorth : meanSine(job, fromS, durationS);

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

function createLane(job: Job, { groups, windows, curve }: Pick<Lane, "groups" | "windows" | "curve">): Lane {
  const lane: Lane = { id: -1, job, groups, windows, curve, order: [], busyS: [0], exposedS: [0] };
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

/** The more restricted come first. A group whose frame fits in no window is left out. */
function createLanes(problem: Problem, job: Job, curveOf: (band: Band) => WorthCurve | undefined): Lane[] {
  const bands = job.view.bands
    .flatMap((band) => {
      const sides = band.clear.flatMap((window) => sidesOf(problem, job, window));
      const longestS = Math.max(...sides.map((side) => side.toS - side.fromS - side.flipS));
      const groups = band.groups.filter((index) => wholeS(job.groups[index]!.cycleS) <= longestS);
      return groups.length > 0 ? [{ groups, windows: band.clear, curve: curveOf(band) }] : [];
    })
    .sort((a, b) => totalMs(a.windows) - totalMs(b.windows));

  const merged: typeof bands = [];
  for (const band of bands) {
    const alike = merged.find(
      ({ windows, curve }) =>
        totalMs(intersectSpans(windows, band.windows)) === totalMs(band.windows) &&
        (curve?.isLike(band.curve!) ?? true),
    );
    if (alike) alike.groups = [...alike.groups, ...band.groups].sort((a, b) => a - b);
    else merged.push(band);
  }
  return merged.map((band) => createLane(job, band));
}

function inServingOrder(lanes: Lane[], fromS: number, toS: number): Lane[] {
  const worth = (lane: Lane): number =>
    lane.curve!.mean(fromS, toS - fromS) * STRICTER_LANE_LEAD ** -lanes.indexOf(lane);
  return lanes.length > 1 && lanes[0]!.curve ? lanes.toSorted((a, b) => worth(b) - worth(a)) : lanes;
}

/** Each lane with all that are less restricted, and alone where that gives it more time or another choice. */
function createOpenings(problem: Problem, job: Job): Opening[] {
  const open = (lanes: Lane[], windows: Span[], yieldsTo?: Lane): Opening[] => {
    const groups = lanes.flatMap((lane) => lane.groups);
    const shortestS = wholeS(Math.min(...groups.map((index) => job.groups[index]!.cycleS)));
    return windows.flatMap((window) =>
      sidesOf(problem, job, window)
        .filter(({ fromS, toS, flipS }) => toS - fromS - flipS >= shortestS)
        .map((side) => {
          const served = inServingOrder(lanes, side.fromS, side.toS);
          return { id: -1, job, lanes: served, groups, window, ...side, yieldsTo };
        }),
    );
  };
  // The season's worths already say which band needs the dark.
  const yields = !job.view.candidate.groups.some(({ worth }) => worth);
  return job.lanes.flatMap((lane, index) => {
    const lanes = job.lanes.slice(index);
    const yieldsTo = yields ? job.lanes[index - 1] : undefined;
    if (lanes.length === 1) return open(lanes, lane.windows, yieldsTo);
    const shared = lanes.reduce((spans, { windows }) => intersectSpans(spans, windows), lane.windows);
    const together = open(lanes, shared, yieldsTo);
    const isApart = totalMs(shared) < totalMs(lane.windows) || together.some((opening) => opening.lanes[0] !== lane);
    return isApart ? [...together, ...open([lane], lane.windows, yieldsTo)] : together;
  });
}

export function createProblem(input: ScheduleInput, sky: NightView): Problem {
  const { night, views } = sky;
  const problem: Problem = {
    originMs: night.startMs,
    lengthS: (night.endMs - night.startMs) / SECOND_MS,
    switchS: wholeS(input.rules.switch_seconds ?? DEFAULT_SWITCH_SECONDS),
    hasCurves: needsCurves(input, sky),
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
    const job: Job = {
      candidateIndex,
      view,
      weight: 1,
      peakWorth: 1,
      transitS,
      ...meridian,
      groups,
      lanes: [],
      openings: [],
    };
    job.lanes = createLanes(problem, job, (band) =>
      problem.hasCurves ? worthCurve(input, sky, view, band) : undefined,
    );
    job.openings = createOpenings(problem, job);
    if (job.openings.length === 0) continue;
    job.peakWorth = Math.max(...job.lanes.map(({ curve }) => curve?.peak ?? 1));
    problem.jobs.push(job);
    for (const lane of job.lanes) lane.id = problem.lanes.push(lane) - 1;
    for (const opening of job.openings) opening.id = problem.openings.push(opening) - 1;
  }

  const topPriority = Math.min(...problem.jobs.map((job) => job.view.candidate.priority));
  const topWorth = Math.max(...problem.jobs.map((job) => job.peakWorth));
  for (const job of problem.jobs) {
    const weight = problem.hasCurves ? job.peakWorth / topWorth : 4 ** (topPriority - job.view.candidate.priority);
    job.weight = Math.max(weight, 4 ** -MOST_PRIORITY_STEPS);
  }
  return problem;
}
