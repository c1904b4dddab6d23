import { emptyVisit, filled, hasFrames, rebalanced, shortened } from "./frames.ts";
import type { Opening, Problem, Visit } from "./problem.ts";
import { retime, slack, type Timed } from "./timing.ts";

const MOST_ROUNDS = 20;
/** Smaller gains are rounding. */
const LEAST_GAIN = 1e-8;

/** Small changes to a good night, kept while they gain: the beam works slot by slot, and these work to the second. */
class Polish {
  night: Timed;

  constructor(
    private readonly problem: Problem,
    visits: Visit[],
  ) {
    this.night = retime(problem, visits) ?? { visits, value: Infinity };
  }

  private accept(visits: Visit[] | null): boolean {
    const timed = visits && retime(this.problem, visits);
    if (!timed || timed.value <= this.night.value + LEAST_GAIN) return false;
    this.night = timed;
    return true;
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

  grow(anyThatFits: boolean): boolean {
    let gained = false;
    for (let index = 0; index < this.night.visits.length; index++) {
      const { visits } = this.night;
      gained = this.accept(this.grown(visits, visits[index]!, anyThatFits)) || gained;
    }
    return gained;
  }

  /** Takes a frame from one visit and gives its time to another that is near it or has the same target. */
  trade(): boolean {
    let gained = false;
    for (let from = 0; from < this.night.visits.length; from++) {
      for (let to = 0; to < this.night.visits.length; to++) {
        const { visits } = this.night;
        const giver = visits[from];
        const taker = visits[to]!;
        if (!giver || from === to) continue;
        const sameJob = giver.opening.job === taker.opening.job;
        // The score cannot tell the bands apart, so it has no say in how they share a target's time.
        if (sameJob ? giver.opening.yieldsTo !== taker.opening.yieldsTo : Math.abs(from - to) > 3) continue;
        const fewer = visits.with(from, shortened(giver, visits)).filter(hasFrames);
        gained = this.accept(this.grown(fewer, taker, false)) || gained;
      }
    }
    return gained;
  }

  /** Swaps neighbours. */
  swap(): boolean {
    let gained = false;
    for (let index = 1; index < this.night.visits.length; index++) {
      const { visits } = this.night;
      const [first, second] = [visits[index - 1]!, visits[index]!];
      if (first.opening.job !== second.opening.job)
        gained = this.accept(visits.toSpliced(index - 1, 2, second, first)) || gained;
    }
    return gained;
  }

  /** Adds visits in idle time, the most important targets first. */
  insert(): boolean {
    let gained = false;
    let limits = slack(this.problem, this.night.visits);
    for (const opening of this.problem.openings.toSorted((a, b) => b.job.weight - a.job.weight)) {
      const { visits } = this.night;
      for (let index = 0; index <= visits.length; index++) {
        const roomS = this.roomS(opening, limits.endsS[index]!, limits.startsS[index]!);
        const added = roomS > 0 && filled(emptyVisit(opening, 0), visits, roomS, true);
        if (added) this.accept(visits.toSpliced(index, 0, added));
      }
      if (this.night.visits === visits) continue;
      gained = true;
      limits = slack(this.problem, this.night.visits);
    }
    return gained;
  }
}

export function polish(problem: Problem, visits: Visit[]): Timed {
  const work = new Polish(problem, rebalanced(visits));
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const gains = [work.grow(false), work.trade(), work.swap()];
    if (!gains.includes(true) && !work.insert()) break;
  }
  work.grow(true);
  return work.night;
}
