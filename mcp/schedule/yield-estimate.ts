import { type Lane, meanWorth, type Opening, type Problem } from "./problem.ts";

const PRICING_ROUNDS = 60;
const FIRST_PRICE_STEP = 0.25;
const LAST_PRICE_STEP = 0.002;

/** One opening's share of the tables, by slot. */
interface Row {
  opening: Opening;
  /** The flip is counted as if it came before the first frame. */
  fromS: number;
  setupS: number;
  /** Score per second, for each of the opening's lanes and for the one that gains most at the present prices. */
  laneRates: Float64Array[];
  rates: Float64Array;
  meanRates: number[];
  /** The most that can follow when already on the target as the slot begins. */
  values: Float64Array;
  /** That lane, and its price. */
  lane: Lane;
  price: number;
}

/**
 * An estimate of what the rest of the night can yield, by Lagrangian relaxation. The limits on frame counts are
 * dropped and each lane's time is given a price instead. The best night is then a plain dynamic programme over slots,
 * and prices are raised or lowered until that night uses about as much of each lane as is wanted.
 */
export class YieldEstimate {
  readonly slotS: number;
  readonly slots: number;
  /** Per second of each lane. */
  prices: number[];
  private readonly settledPrices: number[];
  private readonly rows: Row[];
  /** The rows that can be switched to, and those that are open, in each slot. */
  private readonly enterable: Row[][];
  private readonly active: Row[][];
  /** The most that can follow when between targets as the slot begins, and the switch that yields it. */
  private readonly free: Float64Array;
  private readonly bestEntry: (Row | undefined)[] = [];

  constructor(private readonly problem: Problem) {
    this.slotS = problem.lengthS > 7200 ? 300 : 60;
    this.slots = Math.ceil(problem.lengthS / this.slotS);
    this.free = new Float64Array(this.slots + 2);
    this.enterable = Array.from({ length: this.slots + 1 }, () => []);
    this.active = Array.from({ length: this.slots }, () => []);
    this.rows = problem.openings.map((opening) => this.createRow(opening));
    this.prices = problem.lanes.map(() => 0);
    this.settledPrices = this.settlePrices();
  }

  /** Scales every settled price. Near them many nights look alike, and a nudge sends the search another way. */
  nudgePrices(factor: number): void {
    this.prices = this.settledPrices.map((price) => price * factor);
    this.solve();
  }

  slotOf(atS: number): number {
    return Math.floor(atS / this.slotS);
  }

  /** The most that can follow at `atS`, after prices, when on `opening` or between targets. */
  valueAt(atS: number, opening?: Opening): number {
    const slot = this.slotOf(atS);
    const share = atS / this.slotS - slot;
    const leaving = this.free[slot]! * (1 - share) + this.free[slot + 1]! * share;
    return opening && atS < opening.toS ? Math.max(leaving, this.staying(this.rows[opening.id]!, atS)) : leaving;
  }

  /** The openings whose switch could begin in this slot, most promising first. */
  entries(slot: number): Opening[] {
    return this.enterable[slot]!.map((row) => ({ row, value: this.staying(row, this.firstS(row, slot)) }))
      .sort((a, b) => b.value - a.value)
      .map(({ row }) => row.opening);
  }

  private createRow(opening: Opening): Row {
    const { job, lanes, flipS, toS } = opening;
    const laneRates = lanes.map(() => new Float64Array(this.slots));
    const row: Row = {
      opening,
      fromS: opening.fromS + flipS,
      setupS: this.problem.switchS + flipS,
      laneRates,
      rates: laneRates[0]!,
      meanRates: lanes.map(() => 0),
      values: new Float64Array(this.slots + 1),
      lane: lanes[0]!,
      price: 0,
    };
    const duty = Math.max(...lanes.map((lane) => lane.exposedS.at(-1)! / lane.busyS.at(-1)!));
    for (let slot = this.slotOf(row.fromS); slot * this.slotS < toS; slot++) {
      for (const [index, lane] of lanes.entries()) {
        const rate = job.weight * duty * meanWorth(lane, slot * this.slotS, this.slotS);
        laneRates[index]![slot] = rate;
        if (lane.curve) row.meanRates[index]! += (rate * this.slotS) / Math.max(this.slotS, toS - row.fromS);
      }
      this.active[slot]!.push(row);
    }
    for (let slot = this.slotOf(row.fromS - row.setupS); slot * this.slotS + row.setupS < toS; slot++) {
      this.enterable[slot]!.push(row);
    }
    return row;
  }

  private firstS(row: Row, slot: number): number {
    return Math.max(slot * this.slotS + row.setupS, row.fromS);
  }

  /** The value of exposing from `atS` at least to the end of its slot. */
  private staying(row: Row, atS: number): number {
    const slot = this.slotOf(atS);
    const slotEndS = (slot + 1) * this.slotS;
    const { toS } = row.opening;
    const after = slotEndS < toS ? row.values[slot + 1]! : this.free[slot + 1]!;
    return (row.rates[slot]! - row.price) * (Math.min(slotEndS, toS) - atS) + after;
  }

  /** Fills the tables for the present prices. */
  private solve(): void {
    for (const row of this.rows) {
      const { lanes } = row.opening;
      const gain = (index: number): number => row.meanRates[index]! - this.prices[lanes[index]!.id]!;
      let best = 0;
      for (let index = 1; index < lanes.length; index++) if (gain(index) > gain(best)) best = index;
      row.lane = lanes[best]!;
      row.rates = row.laneRates[best]!;
      row.price = this.prices[row.lane.id]!;
    }
    for (let slot = this.slots - 1; slot >= 0; slot--) {
      let best = this.free[slot + 1]!;
      this.bestEntry[slot] = undefined;
      for (const row of this.enterable[slot]!) {
        const value = this.staying(row, this.firstS(row, slot));
        if (value <= best) continue;
        best = value;
        this.bestEntry[slot] = row;
      }
      this.free[slot] = best;
      for (const row of this.active[slot]!) row.values[slot] = Math.max(best, this.staying(row, slot * this.slotS));
    }
  }

  /** The seconds that the tables' best night spends on each lane. */
  private usageS(): number[] {
    const usedS = this.prices.map(() => 0);
    for (let slot = 0; slot < this.slots;) {
      const row = this.bestEntry[slot];
      if (!row) {
        slot++;
        continue;
      }
      const firstS = this.firstS(row, slot);
      slot = this.slotOf(firstS) + 1;
      while (slot * this.slotS < row.opening.toS && row.values[slot]! > this.free[slot]!) slot++;
      usedS[row.lane.id]! += Math.min(slot * this.slotS, row.opening.toS) - firstS;
    }
    return usedS;
  }

  /** Subgradient descent on the relaxation's bound, with shrinking steps. */
  private settlePrices(): number[] {
    const { lanes } = this.problem;
    const rounds = PRICING_ROUNDS + 5 * Math.min(lanes.length, 40);
    let best = { bound: Infinity, prices: this.prices };
    for (let round = 0; round < rounds; round++) {
      this.solve();
      const bound = lanes.reduce((sum, lane) => sum + this.prices[lane.id]! * lane.busyS.at(-1)!, this.free[0]!);
      if (bound < best.bound) best = { bound, prices: this.prices };

      const step = FIRST_PRICE_STEP * (LAST_PRICE_STEP / FIRST_PRICE_STEP) ** (round / rounds);
      const usedS = this.usageS();
      const prices = lanes.map((lane) => {
        const excess = Math.min(usedS[lane.id]! / lane.busyS.at(-1)! - 1, 3);
        return Math.max(0, this.prices[lane.id]! + step * lane.job.weight * excess);
      });
      if (prices.every((price, id) => price === this.prices[id])) break;
      this.prices = prices;
    }
    this.prices = best.prices;
    this.solve();
    return best.prices;
  }
}
