import type { Exposure } from "./exposure.ts";
import type { Plan } from "./plan.ts";

/** The exposure of a light that is planned, or of any frame that was taken: its length is known. */
export type TimedExposure = Exposure & { seconds: number };

/** Time is kept in seconds, which divide into whole frames where a fraction of an hour would not. */
export type Want = { frames: number } | { totalSeconds: number };

/** How much of one exposure a `Target` should have in the end. The panes of a mosaic each have the same goals. */
export interface Goal {
  exposure: TimedExposure;
  want: Want;
}

type LightGroup = Plan["light_frames"][number];

/** The frames that meet a goal, starting from none. */
export const framesFor = ({ exposure, want }: Goal): number =>
  "frames" in want ? want.frames : Math.ceil(want.totalSeconds / exposure.seconds);

/** A plan file's lights, in their order. */
export const goalsOf = (plan: Plan): Goal[] =>
  plan.light_frames.map(({ filter_name, exposure_time_seconds, total_count, gain, offset, binning }) => ({
    exposure: { filter: filter_name, seconds: exposure_time_seconds, gain, offset, binning },
    want: { frames: total_count },
  }));

/** A goal as a plan file holds it. */
export function toLightGroup(goal: Goal): LightGroup {
  const { filter, seconds, gain, offset, binning } = goal.exposure;
  return { filter_name: filter, exposure_time_seconds: seconds, total_count: framesFor(goal), gain, offset, binning };
}
