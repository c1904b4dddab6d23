import { UserError } from "../base/errors.ts";
import type { Plan } from "../model/plan.ts";

/** N.I.N.A. 3.3 fails an instruction whose value lies outside these. */
export const RANGES = { longestExposureSeconds: 3600, mostFramesPerDither: 32, leastHfrRisePercent: 1 } as const;

/** A dither or a refocus may come a little sooner or later than asked, but a shorter exposure is another frame. */
export function checkExposureLengths({ light_frames, dark_frames }: Plan): void {
  const seconds = Math.max(...[...light_frames, ...dark_frames].map((group) => group.exposure_time_seconds));
  if (seconds <= RANGES.longestExposureSeconds) return;
  throw new UserError(
    `An exposure of ${seconds} s is over N.I.N.A.'s limit of ${RANGES.longestExposureSeconds} s. Take more, shorter frames.`,
  );
}
