import { type Job, type Opening, progress, type Visit, wholeS } from "./problem.ts";

// Which frames a visit holds.

export function framesS({ opening, counts }: Visit, part: "cycleS" | "exposureS"): number {
  return counts.reduce((sum, count, index) => sum + count * opening.job.groups[index]![part], 0);
}

/** From the first exposure to the end. */
export const durationS = (visit: Visit): number => wholeS(framesS(visit, "cycleS")) + visit.opening.flipS;

export const hasFrames = (visit: Visit): boolean => visit.counts.some((count) => count > 0);

export const emptyVisit = (opening: Opening, firstS: number): Visit => ({
  opening,
  counts: opening.job.groups.map(() => 0),
  firstS,
});

/** The job's frames over the whole night, by group. */
export function takenBy(job: Job, visits: readonly Visit[]): number[] {
  const taken = job.groups.map(() => 0);
  for (const { opening, counts } of visits) {
    if (opening.job === job) counts.forEach((count, index) => (taken[index]! += count));
  }
  return taken;
}

/** Added to a group's progress, so that a lane that is worth more is served in full before the next. */
const laneRank = ({ lanes }: Opening, group: number): number =>
  lanes[0]!.curve ? 2 * lanes.findIndex((lane) => lane.groups.includes(group)) : 0;

/**
 * The visit with as many more frames as let it last `limitS`, each from the group that is furthest behind. When that
 * group's frame is too long, `anyThatFits` goes on with shorter ones. Null if none can be added.
 */
export function filled(visit: Visit, visits: readonly Visit[], limitS: number, anyThatFits: boolean): Visit | null {
  const { job, groups, flipS } = visit.opening;
  const taken = takenBy(job, visits);
  const counts = [...visit.counts];
  let busyS = framesS(visit, "cycleS");
  const fits = (index: number): boolean => wholeS(busyS + job.groups[index]!.cycleS) + flipS <= limitS;
  const behind = (index: number): number => progress(job.groups[index]!, taken[index]!);
  const ranks = job.groups.map((_, index) => laneRank(visit.opening, index));
  for (let added = 0; ; added++) {
    let next: number | undefined;
    for (const index of groups) {
      if (behind(index) > 1 || (anyThatFits && !fits(index))) continue;
      if (next === undefined || ranks[index]! + behind(index) < ranks[next]! + behind(next)) next = index;
    }
    if (next === undefined || !fits(next)) return added > 0 ? { ...visit, counts } : null;
    counts[next]!++;
    taken[next]!++;
    busyS += job.groups[next]!.cycleS;
  }
}

/** The visit with one frame less, from the group that is furthest ahead. */
export function shortened(visit: Visit, visits: readonly Visit[]): Visit {
  const { job, groups } = visit.opening;
  const taken = takenBy(job, visits);
  const ahead = (index: number): number =>
    laneRank(visit.opening, index) + progress(job.groups[index]!, taken[index]! - 1);
  const last = groups.filter((index) => visit.counts[index]! > 0).reduce((a, b) => (ahead(b) >= ahead(a) ? b : a));
  return { ...visit, counts: visit.counts.with(last, visit.counts[last]! - 1) };
}

/**
 * The searches give all Moon-free time to broadband first. Where a job still cannot be finished, this shares that time
 * out again, so that together with the narrowband taken under the Moon its filters end up in proportion.
 */
export function rebalanced(visits: readonly Visit[]): Visit[] {
  const isShared = ({ opening: { job, lanes } }: Visit): boolean =>
    lanes.length > 1 &&
    !lanes[0]!.curve &&
    takenBy(job, visits).some((taken, index) => taken < job.groups[index]!.count);
  const result = visits.map((visit) => (isShared(visit) ? emptyVisit(visit.opening, visit.firstS) : visit));
  for (const [index, visit] of result.entries()) {
    if (!hasFrames(visit)) result[index] = filled(visit, result, durationS(visits[index]!), true) ?? visit;
  }
  return result.filter(hasFrames);
}
