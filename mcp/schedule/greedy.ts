import { SECOND_MS } from "../base/time.ts";
import type { Site } from "../model/target.ts";
import type { TieBreakKey } from "../model/tie-break.ts";
import { moonPath } from "../sky/ephemeris.ts";
import { durationS, emptyVisit, filled, framesS, rebalanced, takenBy } from "./frames.ts";
import { type Job, type Opening, type Problem, toSeconds, type Visit } from "./problem.ts";

/** The usual rule, which also settles whatever the owner's order leaves tied. */
const GREEDY_ORDER: readonly TieBreakKey[] = ["priority", "altitude", "earliest available"];

/** A target that rises this soon after another is as good as available with it. */
const PATIENCE_S = 120;

type Ranking = (visit: Visit) => number;

/** For each key, a number that is lowest for the visit to take next. */
function rankings(problem: Problem, site: Site, visits: readonly Visit[]): Record<TieBreakKey, Ranking> {
  const moon = moonPath(site);
  const firstMs = (visit: Visit): number => problem.originMs + visit.firstS * SECOND_MS;
  const altitudeDeg: Ranking = (visit) => visit.opening.job.view.track.altitudeDeg(firstMs(visit));
  const toTransitMs: Ranking = (visit) =>
    visit.opening.job.view.track.nearestTransitMs(firstMs(visit)) - firstMs(visit);
  const remainingS: Ranking = ({ opening: { job } }) =>
    takenBy(job, visits).reduce(
      (sum, taken, index) => sum + (job.groups[index]!.count - taken) * job.groups[index]!.exposureS,
      0,
    );
  const nameOf = (job: Job): string => job.view.candidate.name;
  let byName: Job[] | undefined;
  return {
    priority: ({ opening }) => opening.job.view.candidate.priority,
    altitude: (visit) => -altitudeDeg(visit),
    "lowest altitude": altitudeDeg,
    "earliest available": ({ opening }) => opening.job.view.open[0]!.startMs,
    // Of those that last until dawn, the one further west sets first.
    "setting first": (visit) => visit.opening.job.view.open.at(-1)!.endMs + toTransitMs(visit) / 1e6,
    "transit first": toTransitMs,
    "nearest meridian": (visit) => Math.abs(toTransitMs(visit)),
    "listed order": ({ opening }) => opening.job.candidateIndex,
    "least remaining": remainingS,
    "most remaining": (visit) => -remainingS(visit),
    "moon distance": (visit) => -moon(firstMs(visit)).separationDeg(visit.opening.job.view.track),
    name: ({ opening }) => {
      byName ??= problem.jobs.toSorted((a, b) => nameOf(a).localeCompare(nameOf(b), "en", { numeric: true }));
      return byName.indexOf(opening.job);
    },
  };
}

/** The longest visit that the opening allows to a telescope that is free from `freeS`. */
function longestVisit(problem: Problem, opening: Opening, visits: readonly Visit[], freeS: number): Visit | null {
  const { job, lanes, yieldsTo } = opening;
  const firstS = Math.max(freeS + problem.switchS, opening.fromS);
  let toS = opening.toS;
  if (firstS >= toS) return null;
  if (yieldsTo) {
    const taken = takenBy(job, visits);
    const isWaiting = yieldsTo.groups.some((index) => taken[index]! < job.groups[index]!.count);
    const nextS = yieldsTo.windows.map((window) => toSeconds(problem, window.startMs)).find((atS) => atS > firstS);
    if (isWaiting && nextS !== undefined) toS = Math.min(toS, nextS);
  }
  // Lane by lane, so that broadband has first call on the time that both bands can use.
  let visit: Visit | null = null;
  for (const { groups } of lanes) {
    const sofar: Visit = { ...(visit ?? emptyVisit(opening, firstS)), opening: { ...opening, groups } };
    visit = filled(sofar, [...visits, sofar], toS - firstS, true) ?? visit;
  }
  return visit && { ...visit, opening };
}

/** No look-ahead: take the first in `order` of those that can start soonest, and stay until it is done or sets. */
export function followOrder(problem: Problem, site: Site, order: readonly TieBreakKey[]): Visit[] {
  const visits: Visit[] = [];
  const byKey = rankings(problem, site, visits);
  const ranks: Ranking[] = [
    ...[...order, ...GREEDY_ORDER, "listed order" as const].map((key) => byKey[key]),
    (visit) => (visit.opening.yieldsTo ? 1 : 0),
    (visit) => -framesS(visit, "exposureS"),
    (visit) => visit.firstS + durationS(visit),
  ];
  for (let freeS = 0; ;) {
    let choices = problem.openings.flatMap((opening) => longestVisit(problem, opening, visits, freeS) ?? []);
    if (choices.length === 0) return rebalanced(visits);
    const soonestS = Math.min(...choices.map((visit) => visit.firstS));
    choices = choices.filter((visit) => visit.firstS < soonestS + PATIENCE_S);
    for (const rank of ranks) {
      if (choices.length === 1) break;
      const values = choices.map(rank);
      const lowest = Math.min(...values);
      choices = choices.filter((_, index) => values[index] === lowest);
    }
    const next = choices[0]!;
    visits.push(next);
    freeS = next.firstS + durationS(next);
  }
}
