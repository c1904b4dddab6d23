// How far a target's lights go towards its goals.
import { partition } from "es-toolkit";
import { itemAt } from "../base/lists.ts";
import { framesFor, type Goal } from "../model/goal.ts";
import type { CountingRig } from "../model/rig.ts";
import type { Frame } from "./frame.ts";
import { countMatches, matchExposures } from "./matching.ts";
import { rejectionReason, type Thresholds } from "./quality.ts";

/** In frames. */
export interface Credit {
  kept: number;
  rejected: number;
  remaining: number;
}

/** One credit for each goal, from the lights of one pane. */
export function creditGoals(goals: Goal[], lights: Frame[], thresholds: Thresholds, rig: CountingRig): Credit[] {
  const exposures = goals.map(({ exposure }) => exposure);
  const matches = matchExposures(exposures, lights, rig);
  const [passed, failed] = partition(matches, ({ frame }) => rejectionReason(frame, thresholds) === undefined);
  const wanted = goals.map(framesFor);
  const rejected = countMatches(wanted, failed);
  return countMatches(wanted, passed).map((kept, index) => ({
    kept,
    rejected: itemAt(rejected, index),
    remaining: Math.max(itemAt(wanted, index) - kept, 0),
  }));
}
