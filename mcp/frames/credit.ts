// How far a pane's lights go towards its goals.
import { itemAt } from "../base/lists.ts";
import { sameExposure, settingsAgree } from "../model/camera-settings.ts";
import { matchFilters } from "../model/filter-names.ts";
import { framesFor, type Goal, type TimedExposure } from "../model/goal.ts";
import type { Had } from "../wishlist/types.ts";
import type { Light } from "./lights.ts";
import { amountOf, type GoalTally } from "./tally.ts";

/** Alike lights, which may be many. */
export interface Lot {
  filter: string | undefined;
  exposure: TimedExposure;
  frames: number;
  isRejected: boolean;
}

/** Stands for the filter of a light from a rig with no wheel, when nobody said what was fitted. */
export const UNKNOWN_FILTER = "";

const FITS_FRAMES = 10;

const filterPairs = new Map<string, boolean>();

/** For a rig with no wheel, where the owner's own words are the only names. */
export function isSameFilter(a: string, b: string): boolean {
  const key = `${a}\n${b}`;
  if (!filterPairs.has(key))
    filterPairs.set(key, matchFilters(a, [b], String).length + matchFilters(b, [a], String).length > 0);
  return filterPairs.get(key) === true;
}

/** 0 if the goal cannot take the light. Goals in frames rank above goals in hours, and particular ones above others. */
export function affinity({ exposure: asked, want }: Goal, filter: string | undefined, taken: TimedExposure): number {
  if (asked.filter !== undefined && filter !== asked.filter && filter !== UNKNOWN_FILTER) return 0;
  const [isSameLength, agrees] = [sameExposure(asked.seconds, taken.seconds), settingsAgree(asked, taken)];
  if (!("frames" in want)) return 1 + (agrees ? 2 : 0) + (isSameLength ? 1 : 0);
  if (!isSameLength || !agrees) return 0;
  const given = (value: unknown): number => (value === undefined ? 0 : 1);
  return FITS_FRAMES + given(asked.filter) + given(asked.gain) + given(asked.offset) + given(asked.binning);
}

export function lotsOf(lights: Light[]): Lot[] {
  const byExposure = new Map<TimedExposure, Lot[]>();
  for (const { frame, filter, rejection } of lights) {
    const { exposure } = frame;
    if (!byExposure.has(exposure)) byExposure.set(exposure, []);
    const [lots = [], isRejected] = [byExposure.get(exposure), rejection !== undefined];
    const lot = lots.find((known) => known.filter === filter && known.isRejected === isRejected);
    if (lot) lot.frames += 1;
    else lots.push({ filter, exposure, frames: 1, isRejected });
  }
  return [...byExposure.values()].flat();
}

const lackingSeconds = ({ wanted, kept }: GoalTally): number => Math.max(wanted.seconds - kept.seconds, 0);

/** How many lights of a length would complete a goal. */
function lacking(tally: GoalTally, eachSeconds: number): number {
  if ("frames" in tally.goal.want) return Math.max(tally.wanted.frames - tally.kept.frames, 0);
  // Cameras record a 300 s frame as 299.99 s, and that must not cost another.
  return Math.max(Math.ceil(lackingSeconds(tally) / eachSeconds - 0.01), 0);
}

function add(amount: GoalTally["kept"], frames: number, eachSeconds: number): void {
  amount.frames += frames;
  amount.seconds += frames * eachSeconds;
}

function creditLot({ exposure, frames, isRejected }: Lot, takers: GoalTally[]): void {
  if (isRejected) return add(itemAt(takers, 0).rejected, frames, exposure.seconds);
  let left = frames;
  for (const tally of takers) {
    const taken = Math.min(left, lacking(tally, exposure.seconds));
    add(tally.kept, taken, exposure.seconds);
    left -= taken;
  }
  add((takers.find(({ goal }) => !("frames" in goal.want)) ?? itemAt(takers, -1)).kept, left, exposure.seconds);
}

/** With no filter named, a count is for each goal and a time is shared between them. */
function creditHad({ exposure: { filter, seconds }, amount }: Had, tallies: GoalTally[]): boolean {
  const ofFilter = tallies.filter(({ goal }) => !filter || (goal.exposure.filter ?? filter) === filter);
  const takers = ofFilter.filter(({ goal }) =>
    affinity(goal, goal.exposure.filter, { seconds: seconds ?? goal.exposure.seconds }),
  );
  const wantedSeconds = takers.reduce((sum, { wanted }) => sum + wanted.seconds, 0);
  for (const { goal, kept, wanted } of "frames" in amount && filter ? takers.slice(0, 1) : takers) {
    const eachSeconds = seconds ?? goal.exposure.seconds;
    const hadSeconds =
      "frames" in amount ? amount.frames * eachSeconds : (amount.totalSeconds * wanted.seconds) / wantedSeconds;
    kept.frames += Math.floor(hadSeconds / eachSeconds + 1e-9);
    kept.seconds += hadSeconds;
  }
  return takers.length > 0;
}

/** One tally for each goal. Each light goes to one goal. `unusedHad` fits none. */
export function creditGoals(goals: Goal[], lots: Lot[], had: Had[] = []): { tallies: GoalTally[]; unusedHad: Had[] } {
  const tallies = goals.map((goal): GoalTally => {
    const { want, exposure } = goal;
    const wanted = {
      frames: framesFor(goal),
      seconds: "frames" in want ? want.frames * exposure.seconds : want.totalSeconds,
    };
    return { goal, wanted, kept: amountOf(0, 0), rejected: amountOf(0, 0), remaining: amountOf(0, 0) };
  });
  const unusedHad = had.filter((entry) => !creditHad(entry, tallies));
  const offers = lots.map((lot) => {
    const fit = ({ goal }: GoalTally): number => affinity(goal, lot.filter, lot.exposure);
    const takers = tallies.filter(fit).sort((a, b) => fit(b) - fit(a));
    // A light that has a goal in hours of its own length and settings never fills another's.
    const bestHours = takers.map(fit).find((value) => value < FITS_FRAMES);
    return { lot, takers: takers.filter((tally) => fit(tally) >= (bestHours ?? 0)) };
  });
  // Lights that fit only one goal go first, so that the others fill what is left.
  for (const { lot, takers } of offers.sort((a, b) => a.takers.length - b.takers.length)) {
    if (takers.length > 0) creditLot(lot, takers);
  }
  for (const tally of tallies) {
    const { seconds } = tally.goal.exposure;
    tally.remaining = amountOf(lacking(tally, seconds), seconds);
  }
  return { tallies, unusedHad };
}
