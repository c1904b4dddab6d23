import { emptyVisit, filled, framesS, hasFrames, rebalanced, shortened, takenBy } from "./frames.ts";
import type { Opening, Problem, Visit } from "./problem.ts";
import { retime, slack, type Timed } from "./timing.ts";

const MOST_ROUNDS = 20;
const REACH = 4;
/** Visits timed, after which only gaps are filled. It matters only in nights of very many short visits. */
const MOST_WORK = 400_000;
/** Smaller gains are rounding. */
const LEAST_GAIN = 1e-8;
/** A shorter visit is not worth moving better targets from their best time. */
const LEAST_FILL_S = 600;

/** Small changes to a good night, kept while they gain: the beam works slot by slot, and these work to the second. */
class Polish {
  night: Timed;
  private work = 0;

  constructor(
    private readonly problem: Problem,
    visits: Visit[],
  ) {
    this.night = retime(problem, visits) ?? { visits, value: Infinity };
  }

  private accept(visits: Visit[] | null, evenAtLoss = false): boolean {
    this.work += this.night.visits.length;
    const timed = visits && retime(this.problem, visits);
    if (!timed || (!evenAtLoss && timed.value <= this.night.value + LEAST_GAIN)) return false;
    this.night = timed;
    return true;
  }

  /** Places in the order whose visits are near each other or share a target. The night may change meanwhile. */
  private *pairs(): Generator<[number, number]> {
    for (let from = 0; from < this.night.visits.length && this.work < MOST_WORK; from++) {
      for (let to = 0; Math.max(from, to) < this.night.visits.length; to++) {
        const { visits } = this.night;
        const isNear = Math.abs(from - to) <= REACH || visits[from]!.opening.job === visits[to]!.opening.job;
        if (isNear && from !== to) yield [from, to];
      }
    }
  }

  /** The longest that a visit can last between two limits, its switch aside. */
  private roomS(opening: Opening, afterS: number, beforeS: number): number {
    return Math.min(beforeS, opening.toS) - Math.max(afterS + this.problem.switchS, opening.fromS);
  }

  /** The night with one visit grown as far as the others can make way. */
  private grown(visits: Visit[], visit: Visit, anyThatFits: boolean): Visit[] | null {
    const index = visits.indexOf(visit);
    const { endsS, startsS } = slack(this.problem, visits);
    const longer = filled(visit, visits, this.roomS(visit.opening, endsS[index]!, startsS[index + 1]!), anyThatFits);
    return longer && visits.with(index, longer);
  }

  grow(anyThatFits: boolean, evenAtLoss = false): boolean {
    let gained = false;
    for (let index = 0; index < this.night.visits.length; index++) {
      const { visits } = this.night;
      gained = this.accept(this.grown(visits, visits[index]!, anyThatFits), evenAtLoss) || gained;
    }
    return gained;
  }

  /** Takes a frame from one visit and gives its time to another. */
  trade(): boolean {
    let gained = false;
    for (const [from, to] of this.pairs()) {
      const { visits } = this.night;
      const [giver, taker] = [visits[from]!, visits[to]!];
      // The score cannot tell the bands apart, so it has no say in how they share a target's time.
      if (giver.opening.job === taker.opening.job && giver.opening.yieldsTo !== taker.opening.yieldsTo) continue;
      const fewer = visits.with(from, shortened(giver, visits)).filter(hasFrames);
      gained = this.accept(this.grown(fewer, taker, false)) || gained;
    }
    return gained;
  }

  /** Moves a visit to a nearby place in the order, swaps it with another, or joins it to one of the same target. */
  reorder(): boolean {
    let gained = false;
    for (const [from, to] of this.pairs()) {
      const { visits } = this.night;
      const [moved, other] = [visits[from]!, visits[to]!];
      const rest = visits.toSpliced(from, 1);
      if (moved.opening.job !== other.opening.job) {
        const swapped = visits.with(from, other).with(to, moved);
        gained = this.accept(rest.toSpliced(to, 0, moved)) || this.accept(swapped) || gained;
      } else if (moved.opening.yieldsTo === other.opening.yieldsTo) {
        gained = this.accept(this.grown(rest, other, false)) || gained;
      }
    }
    return gained;
  }

  /** Adds visits in idle time, the most important targets first. */
  insert(evenAtLoss = false): boolean {
    let gained = false;
    let limits = slack(this.problem, this.night.visits);
    for (const opening of this.problem.openings.toSorted((a, b) => b.job.weight - a.job.weight)) {
      const { visits } = this.night;
      const taken = takenBy(opening.job, visits);
      const wanted = opening.job.groups.filter(
        ({ count }, group) => opening.groups.includes(group) && taken[group]! < count,
      );
      const shortestS = Math.min(...wanted.map((group) => group.cycleS)) + opening.flipS;
      for (let index = 0; index <= visits.length; index++) {
        const roomS = this.roomS(opening, limits.endsS[index]!, limits.startsS[index]!);
        const added = roomS >= shortestS && filled(emptyVisit(opening, 0), visits, roomS, true);
        if (!added) continue;
        const isFirstFit = this.night.visits === visits && framesS(added, "exposureS") >= LEAST_FILL_S;
        this.accept(visits.toSpliced(index, 0, added), evenAtLoss && isFirstFit);
        if (this.work >= MOST_WORK) break;
      }
      if (this.night.visits === visits) continue;
      gained = true;
      limits = slack(this.problem, this.night.visits);
    }
    return gained;
  }
}

export function polish(problem: Problem, visits: Visit[]): Timed {
  const draft = new Polish(problem, rebalanced(visits));
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const gains = [draft.grow(false), draft.trade(), draft.reorder()];
    if (!gains.includes(true) && !draft.insert()) break;
  }
  draft.grow(true);
  return draft.night;
}

/** Gives idle time to whatever is still wanted, even where that moves a better target from its best hour. */
export function fillIdleTime(problem: Problem, visits: Visit[]): Visit[] {
  const draft = new Polish(problem, visits);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const gains = [draft.grow(true, true), draft.insert(true), draft.reorder()];
    if (!gains.includes(true)) break;
  }
  return draft.night.visits;
}
