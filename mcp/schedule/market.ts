// Shares out a season's clear hours by prices, and chooses which pictures to finish.

/** Hours for sale, and the needs that bid for them. Cell `c` has the bids from `starts[c]` up to `starts[c + 1]`. */
export interface Market {
  starts: Int32Array;
  bidders: Int32Array;
  qualities: Float64Array;
  needs: { picture: number; hours: number }[];
  /** `bonus` is what finishing adds, apart from the full worth of the hours still to come. */
  pictures: { weight: number; bonus: number; mustFinish: boolean }[];
}

/** One more hour of a need, of a quality q, gains the season `slope` × q - `price`. */
export interface Quote {
  slope: number;
  /** Below zero for a picture that is short of time, and worth finishing at others' cost. */
  price: number;
}

/** What a picture's hours are worth if it is left unfinished. */
export const UNFINISHED_SHARE = 0.5;
/** Falling short by this share of its hours loses a picture all that finishing adds. It stands for the weather's luck. */
const SHORTFALL_SHARE = 0.6;
const FIRST_ROUNDS = 20;
const TRIAL_ROUNDS = 16;
/** Bids looked at, after which no more pictures are tried one by one. */
const MOST_WORK = 15e6;
/** With more pictures to try than this, hopeless trials are cut short, so that more of them fit into that work. */
const MANY_TRIALS = 40;
/** As a share of a need's full worth. Below twice this, an hour is better left for later. */
const LOWEST_BID = 0.004;

interface State {
  isChosen: boolean[];
  /** What each need offers for its best hour. For a worse one it offers less, by the difference in worth. */
  bids: Float64Array;
  usedHours: Float64Array;
  /** Of the whole season, by the Lagrangian, which is little moved by bids that have not quite settled. */
  value: number;
}

/** Of one more picture among the chosen. */
interface Trial {
  picture: number;
  toBeat: number;
}

class Auction {
  private readonly peaks: Float64Array;
  private readonly meanQualities: Float64Array;
  private readonly openHours: Float64Array;
  private readonly needsOf: number[][];
  private readonly powers: Float64Array;
  private readonly idlePower: number;
  private work = 0;

  constructor(
    private readonly market: Market,
    private readonly hours: Float64Array,
  ) {
    const { starts, bidders, qualities, needs, pictures } = market;
    this.peaks = new Float64Array(needs.length).fill(1e-3);
    this.meanQualities = new Float64Array(needs.length);
    this.openHours = new Float64Array(needs.length);
    this.powers = new Float64Array(needs.length);
    for (let cell = 0; cell < hours.length; cell++) {
      for (let at = starts[cell]!; at < starts[cell + 1]!; at++) {
        const need = bidders[at]!;
        this.peaks[need] = Math.max(this.peaks[need]!, qualities[at]!);
        this.openHours[need]! += hours[cell]!;
        this.meanQualities[need]! += hours[cell]! * qualities[at]!;
      }
    }
    this.meanQualities = this.meanQualities.map((sum, need) => sum / (this.openHours[need] || 1));
    this.needsOf = pictures.map(() => []);
    needs.forEach(({ picture, hours: wanted }, need) => wanted > 0 && this.needsOf[picture]!.push(need));
    this.idlePower = (2 * LOWEST_BID * Math.min(...pictures.map(({ weight }) => weight))) ** 16;
  }

  private slope(need: number, isChosen: boolean[]): number {
    const { picture } = this.market.needs[need]!;
    return this.market.pictures[picture]!.weight * (isChosen[picture] ? 1 : UNFINISHED_SHARE);
  }

  private hoursOf(picture: number): number {
    return this.needsOf[picture]!.reduce((sum, need) => sum + this.market.needs[need]!.hours, 0);
  }

  /** All that finishing a picture adds to leaving it just short. */
  private prize(picture: number): number {
    const { weight, bonus } = this.market.pictures[picture]!;
    const toCome = this.needsOf[picture]!.reduce(
      (sum, need) => sum + this.market.needs[need]!.hours * this.meanQualities[need]!,
      0,
    );
    return bonus + weight * (1 - UNFINISHED_SHARE) * toCome;
  }

  /** Shares every cell by the 16th power of the bids, so nearly all goes to the highest. Returns the sum of the winning bids. */
  private sell(bids: Float64Array, slopes: Float64Array, usedHours: Float64Array): number {
    const { starts, bidders, qualities } = this.market;
    const { hours, powers, peaks } = this;
    const bases = bids.map((bid, need) => bid - slopes[need]! * peaks[need]!);
    usedHours.fill(0);
    let takings = 0;
    for (let cell = 0; cell < hours.length; cell++) {
      const first = starts[cell]!;
      const end = starts[cell + 1]!;
      let total = this.idlePower;
      let paid = 0;
      for (let at = first; at < end; at++) {
        const need = bidders[at]!;
        const bid = bases[need]! + slopes[need]! * qualities[at]!;
        // The bid or zero, without a branch.
        let power = ((bid + Math.abs(bid)) * bid) / 2;
        power *= power;
        power *= power;
        power *= power;
        powers[at - first] = power;
        total += power;
        paid += power * bid;
      }
      const hoursPerPower = hours[cell]! / total;
      takings += paid * hoursPerPower;
      for (let at = first; at < end; at++) usedHours[bidders[at]!]! += powers[at - first]! * hoursPerPower;
    }
    this.work += bidders.length;
    return takings;
  }

  /**
   * Raises the bids that win too little and lowers the rest, in steps that grow until they overshoot. At any bids the
   * Lagrangian bounds the season's value from above, so a trial can end as soon as it falls short of the value to beat.
   */
  private settle(isChosen: boolean[], from: Float64Array, rounds: number, trial?: Trial): State {
    const { needs, pictures } = this.market;
    const slopes = from.map((_, need) => this.slope(need, isChosen));
    const highest = slopes.map((slope, need) => {
      const { picture, hours } = needs[need]!;
      const subsidy = isChosen[picture] && hours > 0 ? this.prize(picture) / (SHORTFALL_SHARE * hours) : 0;
      return slope * this.peaks[need]! + subsidy;
    });
    const bids = from.map((bid, need) => Math.min(bid, highest[need]!));
    const steps = bids.map((_, need) => (!trial || needs[need]!.picture === trial.picture ? 0.3 : 0.06));
    const signs = new Int8Array(bids.length);
    const usedHours = new Float64Array(bids.length);
    const state: State = { isChosen, bids, usedHours, value: Infinity };
    const bonuses = pictures.reduce((sum, { bonus }, picture) => sum + (isChosen[picture] ? bonus : 0), 0);
    for (let round = 0; round < rounds && state.value > (trial?.toBeat ?? -Infinity); round++) {
      let value = this.sell(bids, slopes, usedHours) + bonuses;
      for (let need = 0; need < bids.length; need++) {
        const { hours } = needs[need]!;
        value += (slopes[need]! * this.peaks[need]! - bids[need]!) * hours;
        const sign = usedHours[need]! < hours ? 1 : -1;
        const step = (steps[need] = Math.min(1, steps[need]! * (sign === -signs[need]! ? 0.5 : 1.25)));
        signs[need] = sign;
        const bid = sign > 0 ? bids[need]! * (1 + step) : bids[need]! / (1 + step);
        bids[need] = Math.min(highest[need]!, Math.max(LOWEST_BID * slopes[need]!, bid));
      }
      state.value = value;
    }
    return state;
  }

  /** Pictures are added to the chosen, those that gain most for an hour first, as long as the season gains. */
  run(): Quote[] {
    const { needs, pictures } = this.market;
    const gets = (picture: number, hours: Float64Array, share: number): boolean =>
      this.needsOf[picture]!.every((need) => hours[need]! >= share * needs[need]!.hours);
    const forced = pictures.map(({ mustFinish }) => mustFinish);
    const opening = this.peaks.map((peak, need) => peak * this.slope(need, forced));
    let best = this.settle(forced, opening, FIRST_ROUNDS);
    const { usedHours, bids } = best;
    const hasRoom = (picture: number): boolean =>
      this.needsOf[picture]!.every(
        (need) => bids[need]! < 0.9 * opening[need]! || usedHours[need]! >= needs[need]!.hours,
      );
    best = this.settle(
      forced.map((is, picture) => is || hasRoom(picture)),
      bids,
      FIRST_ROUNDS,
    );
    const order = pictures
      .map((_, picture) => ({ picture, gain: this.prize(picture) / this.hoursOf(picture) }))
      .filter(({ picture }) => !best.isChosen[picture] && gets(picture, this.openHours, 1 - SHORTFALL_SHARE))
      .sort((a, b) => b.gain - a.gain);
    for (const { picture } of order) {
      if (this.work > MOST_WORK) break;
      const toBeat = order.length > MANY_TRIALS ? best.value : -Infinity;
      const trial = this.settle(best.isChosen.with(picture, true), best.bids, TRIAL_ROUNDS, {
        picture,
        toBeat,
      });
      if (trial.value > best.value) best = trial;
    }
    return needs.map((_, need) => {
      const slope = this.slope(need, best.isChosen);
      return { slope, price: slope * this.peaks[need]! - best.bids[need]! };
    });
  }
}

/** For each need, given the clear `hours` of each cell. */
export const quoteNeeds = (market: Market, hours: Float64Array): Quote[] => new Auction(market, hours).run();
