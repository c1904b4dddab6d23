import { round, sumBy } from "es-toolkit";
import { HOUR_MS, SECOND_MS } from "../../base/time.ts";
import type { Amount, Tally } from "../../frames/tally.ts";
import type { LineOutlook } from "../../planner/season/outlook.ts";

export const toHours = ({ seconds }: Amount): number => (seconds * SECOND_MS) / HOUR_MS;

export const hoursOf = ({ goals }: LineOutlook, part: keyof Tally): number =>
  sumBy(goals, (goal) => toHours(goal[part]));

export const isFinished = (line: LineOutlook): boolean =>
  line.goals.length > 0 && !line.wish.endless && hoursOf(line, "remaining") === 0;

/** `3.5 of 12 h` */
export function progressOf(line: LineOutlook): string {
  const kept = round(hoursOf(line, "kept"), 1);
  return line.wish.endless ? `${kept} h, with no goal` : `${kept} of ${round(hoursOf(line, "wanted"), 1)} h`;
}
