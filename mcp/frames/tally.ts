// The shape of the one count, which status, season, report and export all show.
import { sumBy } from "es-toolkit";
import type { Goal } from "../model/goal.ts";

export interface Amount {
  frames: number;
  seconds: number;
}

export interface Tally {
  wanted: Amount;
  /** It may pass what is wanted. It holds `have` and archived lights. */
  kept: Amount;
  rejected: Amount;
  /** Whole frames of the goal's length, and the time that they take. */
  remaining: Amount;
}

export interface GoalTally extends Tally {
  /** On a rig with no wheel, its filter is the fitted one that it asks for, if any. */
  goal: Goal;
  /** Why no more of it may be shot for now, although some remains. */
  held?: string;
}

export const amountOf = (frames: number, eachSeconds: number): Amount => ({ frames, seconds: frames * eachSeconds });

export function addTallies(tallies: Tally[]): Tally {
  const total = (key: keyof Tally): Amount => ({
    frames: sumBy(tallies, (tally) => tally[key].frames),
    seconds: sumBy(tallies, (tally) => tally[key].seconds),
  });
  return { wanted: total("wanted"), kept: total("kept"), rejected: total("rejected"), remaining: total("remaining") };
}
