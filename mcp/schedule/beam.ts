import { SECOND_MS } from "../base/time.ts";
import {
  type Lane,
  meanWorth,
  type Opening,
  type Problem,
  REVISIT_COST_S,
  toSeconds,
  type Visit,
  wholeS,
} from "./problem.ts";
import type { YieldEstimate } from "./yield-estimate.ts";

/** How many of the most promising targets each partial night tries to switch to. */
const SWITCHES_TRIED = 12;
/** What narrowband is worth in time that the same target's broadband frames are waiting for. */
const USURPED_SHARE = 0.7;
const KEY_MASK = 2 ** 30 - 1;

/** A night up to `atS`. Its last step took `frames` of `lane`, or waited. */
interface Partial {
  parent: Partial | null;
  atS: number;
  opening: Opening | undefined;
  lane: Lane | undefined;
  frames: number;
  /** When the step began a visit, its first exposure; otherwise NaN. */
  firstS: number;
  score: number;
  /** The score, plus the estimate of what can follow. */
  promise: number;
  /** A hash of `taken`. */
  key: number;
  /** Frames so far, by lane. Until this night is extended it is still the parent's list, as most never are. */
  taken: number[];
}

/** The most promising partial nights that end in one slot, with only the best of any that are alike. */
class Shortlist {
  /** Anything less promising cannot make the list. */
  cutoff = -Infinity;
  private nights = new Map<number, Partial>();

  constructor(private readonly width: number) {}

  add(night: Partial): void {
    const key = (night.key + Math.imul(night.opening?.id ?? -1, 0x2545f491)) & KEY_MASK;
    if ((this.nights.get(key)?.promise ?? -Infinity) >= night.promise) return;
    this.nights.set(key, night);
    if (this.nights.size % this.width === 0) this.raiseCutoff();
  }

  take(): Partial[] {
    if (this.nights.size > this.width) this.raiseCutoff();
    const best: Partial[] = [];
    for (const night of this.nights.values()) {
      if (night.promise >= this.cutoff && best.length < 2 * this.width) best.push(night);
    }
    this.nights = new Map();
    return best;
  }

  private raiseCutoff(): void {
    const promises = new Float64Array(this.nights.size);
    let index = 0;
    for (const night of this.nights.values()) promises[index++] = night.promise;
    this.cutoff = promises.sort().at(-this.width)!;
  }
}

/** Builds nights from dusk on, in real frames and seconds, keeping the `width` most promising in each slot. */
class BeamSearch {
  private readonly shortlists: Shortlist[];
  private readonly priced: Lane[];
  private readonly laneKeys: number[];
  private readonly laneEndsS: number[];
  private best: Partial;

  constructor(
    private readonly problem: Problem,
    private readonly outlook: YieldEstimate,
    width: number,
  ) {
    this.shortlists = Array.from({ length: outlook.slots + 1 }, () => new Shortlist(width));
    this.priced = problem.lanes.filter((lane) => outlook.prices[lane.id]! > 0);
    let seed = 1;
    this.laneKeys = problem.lanes.map(() => (seed = (seed * 48_271) % 0x7fffffff));
    this.laneEndsS = problem.lanes.map((lane) => toSeconds(problem, lane.windows.at(-1)!.endMs));
    const taken = problem.lanes.map(() => 0);
    this.best = {
      parent: null,
      atS: 0,
      opening: undefined,
      lane: undefined,
      frames: 0,
      firstS: NaN,
      score: 0,
      promise: 0,
      key: 0,
      taken,
    };
  }

  run(): Partial {
    this.shortlists[0]!.add(this.best);
    for (let slot = 0; slot < this.outlook.slots; slot++) {
      const entries = this.outlook.entries(slot);
      // A very short visit ends in the slot where it began.
      for (let nights = this.shortlists[slot]!.take(); nights.length > 0; nights = this.shortlists[slot]!.take()) {
        for (const night of nights) this.extend(night, entries, (slot + 1) * this.outlook.slotS);
      }
    }
    return this.best;
  }

  private extend(night: Partial, entries: Opening[], slotEndS: number): void {
    if (night.lane) {
      night.taken = night.taken.slice();
      night.taken[night.lane.id]! += night.frames;
    }
    if (night.opening) this.expose(night, night.opening, night.atS, false);
    let tried = 0;
    for (const opening of entries) {
      if (opening === night.opening) continue;
      const firstS = Math.max(night.atS + this.problem.switchS, opening.fromS);
      if (this.expose(night, opening, firstS + opening.flipS, true) && ++tried === SWITCHES_TRIED) break;
    }
    this.offer(night, slotEndS, undefined, undefined, 0, NaN, night.score);
  }

  /** Takes frames from `fromS` until its slot is over. Returns whether any could be taken. */
  private expose(night: Partial, opening: Opening, fromS: number, isNewVisit: boolean): boolean {
    const { job, yieldsTo } = opening;
    const toSlotEndS = (this.outlook.slotOf(fromS) + 1) * this.outlook.slotS - fromS;
    for (const lane of opening.lanes) {
      const { busyS, exposedS } = lane;
      const before = night.taken[lane.id]!;
      const spentS = busyS[before]!;
      let after = before;
      while (after + 1 < busyS.length && busyS[after]! - spentS < toSlotEndS) {
        if (fromS + wholeS(busyS[after + 1]! - spentS) > opening.toS) break;
        after++;
      }
      if (after === before) continue;

      const durationS = wholeS(busyS[after]! - spentS);
      let gain = (exposedS[after]! - exposedS[before]!) * meanWorth(lane, fromS, durationS);
      if (yieldsTo && this.isWaiting(night, yieldsTo, fromS + durationS / 2)) gain *= USURPED_SHARE;
      if (isNewVisit && job.lanes.some(({ id }) => night.taken[id]! > 0)) gain -= REVISIT_COST_S;
      const firstS = isNewVisit ? fromS - opening.flipS : NaN;
      this.offer(night, fromS + durationS, opening, lane, after - before, firstS, night.score + job.weight * gain);
      return true;
    }
    return false;
  }

  private isWaiting(night: Partial, lane: Lane, atS: number): boolean {
    const atMs = this.problem.originMs + atS * SECOND_MS;
    const wantsMore = night.taken[lane.id]! < lane.order.length;
    return wantsMore && lane.windows.some((window) => window.startMs <= atMs && atMs < window.endMs);
  }

  private offer(
    parent: Partial,
    atS: number,
    opening: Opening | undefined,
    lane: Lane | undefined,
    frames: number,
    firstS: number,
    score: number,
  ): void {
    const { taken } = parent;
    let promise = score + this.outlook.valueAt(atS, opening);
    // The outlook charged for all the time that it uses, so frames in hand are credit while they can still be taken.
    for (const other of this.priced) {
      const leftS = other.busyS[other.order.length]! - other.busyS[taken[other.id]! + (other === lane ? frames : 0)]!;
      promise += this.outlook.prices[other.id]! * Math.max(0, Math.min(leftS, this.laneEndsS[other.id]! - atS));
    }
    const shortlist = this.shortlists[this.outlook.slotOf(atS)]!;
    if (promise <= shortlist.cutoff && score <= this.best.score) return;

    const key = lane ? (parent.key + Math.imul(this.laneKeys[lane.id]!, frames)) & KEY_MASK : parent.key;
    const night = { parent, atS, opening, lane, frames, firstS, score, promise, key, taken };
    if (score > this.best.score) this.best = night;
    shortlist.add(night);
  }
}

export function beamSearch(problem: Problem, outlook: YieldEstimate, width: number): Visit[] {
  const steps: Partial[] = [];
  for (let step: Partial | null = new BeamSearch(problem, outlook, width).run(); step; step = step.parent)
    steps.push(step);

  const visits: Visit[] = [];
  const taken = problem.lanes.map(() => 0);
  for (const { opening, lane, frames, firstS } of steps.reverse()) {
    if (!opening || !lane) continue;
    if (!Number.isNaN(firstS)) visits.push({ opening, counts: opening.job.groups.map(() => 0), firstS });
    for (let frame = 0; frame < frames; frame++) visits.at(-1)!.counts[lane.order[taken[lane.id]!++]!]!++;
  }
  return visits;
}
