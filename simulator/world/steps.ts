import type { Scenario } from "../scenario.ts";

/** Seconds for the steps of a centring and of an autofocus. */
export interface StepSeconds {
  solveExposure: number;
  solve: number;
  sync: number;
  focusExposure: number;
  moveFocuser: number;
}

export const SOLVE_EXPOSURE_SECONDS = 2;
export const FOCUS_EXPOSURE_SECONDS = 4;
/** A slew of under a degree takes this share of a long one's time. */
export const NUDGE_SHARE = 0.1;
const USUAL_SETTLE_SECONDS = 5;
const USUAL_FOCUS_FRAMES = 10;

/**
 * A scenario gives the time of a whole usual run. For a centring that is two frames and their solves, a sync and a
 * nudge. The solver and the focuser take what the frames leave. If nothing is left, the frames shrink to fit.
 */
export function stepSecondsOf({ durations, profile }: Scenario): StepSeconds {
  const centringSeconds = Math.max(0, durations.center - durations.slew * NUDGE_SHARE);
  const fixedSeconds = 2 * SOLVE_EXPOSURE_SECONDS + USUAL_SETTLE_SECONDS;
  const pace = Math.min(1, centringSeconds / fixedSeconds);
  const pointSeconds = durations.autofocus / USUAL_FOCUS_FRAMES;
  return {
    solveExposure: SOLVE_EXPOSURE_SECONDS * pace,
    solve: Math.max(0, centringSeconds - fixedSeconds) / 2,
    sync: Math.max(2, profile.mountSettleSeconds) * pace,
    focusExposure: Math.min(FOCUS_EXPOSURE_SECONDS, pointSeconds),
    moveFocuser: Math.max(0, pointSeconds - FOCUS_EXPOSURE_SECONDS),
  };
}
