import { sum } from "es-toolkit";
import { FRAME_TYPES } from "../model/plan.ts";
import type { PlanProgress, PointingProgress } from "./progress.ts";

const LONGEST_TEXT = 60;

/** What stands above a large plan's list of pointings. */
export function digestHead({ pointings, ...rest }: PlanProgress): object {
  const unfinished = pointings.filter(({ complete }) => !complete);
  return {
    ...rest,
    target: rest.target.slice(0, LONGEST_TEXT),
    complete_pointings: pointings.length - unfinished.length,
    first_incomplete_pointing_index: unfinished[0]?.pointing_index ?? null,
    note: "One line per pointing; calibration is shared between them. Give limit and offset to see each group's counts.",
  };
}

/** `12 Pane 12: lacks 6 light, 25 flat` */
export function digestLine({ pointing_index, label, complete, frame_types }: PointingProgress): string {
  const lacking = FRAME_TYPES.flatMap((type) => {
    const count = sum(frame_types[type].map((group) => group.remaining_count));
    return count > 0 ? [`${count} ${type}`] : [];
  });
  const name = `${pointing_index} ${label?.slice(0, LONGEST_TEXT) ?? ""}`.trim();
  return `${name}: ${complete ? "complete" : `lacks ${lacking.join(", ")}`}`;
}
