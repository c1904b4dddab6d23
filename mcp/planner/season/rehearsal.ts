// The rest of the season played in advance, with every night as clear as the average.
import { sumBy } from "es-toolkit";
import { itemAt } from "../../base/lists.ts";
import { type Chances, deadlinesMs } from "./chances.ts";
import { priceNeeds, type Standing, type Worth } from "./prices.ts";
import type { Climate } from "./types.ts";

const NIGHTS_PER_PRICING = 4;
/** Prices grow staler by this share of the nights played, and by more for a long list, to bound the time. */
const STALENESS = 0.08;
const NEEDS_PRICED_QUICKLY = 40;
const LEAST_HOURS = 1e-6;

export interface Fate {
  /** The night of its last frame. Null if the season ends first. */
  doneOn: string | null;
  /** The share that it gets of what it still wants: in all, and before its `by` or the end of its own season. */
  share: number;
  shareInTime: number;
}

/** One for each picture. Without `looksAhead`, each hour goes by priority and altitude alone. */
export function rehearse(chances: Chances, standing: Standing, climate: Climate, looksAhead: boolean): Fate[] {
  const { pictures, needs } = chances;
  const isEndless = (need: number): boolean => !!itemAt(pictures, itemAt(needs, need).picture).endless;
  const hoursLeft = [...standing.hoursLeft];
  const keptHours = [...standing.keptHours];
  const endsMs = deadlinesMs(chances, standing.nowMs);
  const leftInTime = [...hoursLeft];
  const lastNights = pictures.map((): string | null => null);
  const slowness = Math.max(1, needs.length / NEEDS_PRICED_QUICKLY);
  let worths = needs.map(
    ({ picture }): Worth =>
      (quality) =>
        itemAt(pictures, picture).weight * quality,
  );
  let nextPricing = 0;

  const nights = chances.nights.filter(({ night }) => night.dark.endMs > standing.nowMs);
  for (const [index, { night, chances: slots }] of nights.entries()) {
    if (hoursLeft.every((hours, need) => hours <= 0 || isEndless(need))) break;
    const nowMs = Math.max(standing.nowMs, night.dark.startMs);
    if (looksAhead && index >= nextPricing) {
      worths = priceNeeds(chances, { nowMs, hoursLeft, keptHours }, climate);
      nextPricing = index + slowness * (NIGHTS_PER_PRICING + STALENESS * index);
    }
    for (const { slot, hours, cell } of slots) {
      if (slot.endMs <= nowMs) continue;
      const bids = cell.needs
        .flatMap((need, at) =>
          itemAt(hoursLeft, need) > 0 ? { need, bid: itemAt(worths, need)(itemAt(cell.qualities, at)) } : [],
        )
        .sort((a, b) => b.bid - a.bid);
      let clearHours = hours * climate.share;
      for (const { need } of bids) {
        const { picture } = itemAt(needs, need);
        const taken = isEndless(need) ? clearHours : Math.min(clearHours, itemAt(hoursLeft, need));
        if (!isEndless(need)) hoursLeft[need] = itemAt(hoursLeft, need) - taken;
        if (slot.startMs < itemAt(endsMs, picture)) leftInTime[need] = itemAt(hoursLeft, need);
        keptHours[picture] = itemAt(keptHours, picture) + taken;
        lastNights[picture] = night.date;
        if ((clearHours -= taken) < LEAST_HOURS) break;
      }
    }
  }
  return pictures.map((_, picture) => {
    const own = [...needs.keys()].filter((need) => itemAt(needs, need).picture === picture);
    const total = (hours: readonly number[]): number => sumBy(own, (need) => itemAt(hours, need));
    const shareOf = (left: number[]): number => 1 - total(left) / (total(standing.hoursLeft) || 1);
    const doneOn = total(hoursLeft) > 0 ? null : (lastNights[picture] ?? null);
    return { doneOn, share: shareOf(hoursLeft), shareInTime: shareOf(leftInTime) };
  });
}
