import { UserError } from "../base/errors.ts";
import { itemAt } from "../base/lists.ts";
import { goalsOf } from "../model/goal.ts";
import { planId } from "../model/plan-id.ts";
import { CALIBRATION_TYPES, type CalibrationType, FRAME_TYPES, type Plan } from "../model/plan.ts";
import type { CountingRig } from "../model/rig.ts";
import type { VerdictOf } from "../store/ledger-verdicts.ts";
import type { Archive } from "./archive.ts";
import { judgePlanLights } from "./attribution.ts";
import { type CalibrationCount, type CalibrationProgress, countInWindows, type Counts } from "./calibration.ts";
import { creditGoals, lotsOf } from "./credit.ts";
import type { Frame } from "./frame.ts";
import { type Thresholds, thresholdsFor } from "./quality.ts";
import type { GoalTally } from "./tally.ts";
import { checkCalibration, checkLights } from "./unrecorded.ts";

export type { Thresholds } from "./quality.ts";

export type LightProgress = Plan["light_frames"][number] &
  Counts & {
    rejected_count?: number;
    /** Why no more are shot for now. */
    held?: string;
  };

export interface PointingProgress {
  pointing_index: number;
  label: string | null;
  plan_id: string;
  complete: boolean;
  frame_types: {
    light: LightProgress[];
    flat: CalibrationProgress<"flat">[];
    dark: CalibrationProgress<"dark">[];
    bias: CalibrationProgress<"bias">[];
  };
}

export interface PlanProgress {
  plan_id: string;
  target: string;
  pointing_count: number;
  complete: boolean;
  pointings: PointingProgress[];
  /** The limits that lights were held to, if any. */
  thresholds?: Thresholds;
  /** Calibration that is owed, yet would not count if it were shot now; the text says what to mend. */
  uncountable?: Partial<Record<CalibrationType, string>>;
  warnings?: string[];
}

/** A plan's lights, counted. */
export interface LightCount {
  /** By pointing: those on disk that carry its token. */
  frames: Frame[][];
  panes: GoalTally[][];
  thresholds: Thresholds;
  warning?: string;
}

/** For a plan file that the wishlist does not use: by token, with no grading. */
export function countPlanLights(
  plan: Plan,
  archive: Archive,
  rig: CountingRig,
  given?: Thresholds,
  verdictOf?: VerdictOf,
): LightCount {
  const thresholds = thresholdsFor(plan, given);
  const lights = judgePlanLights(plan, archive.frames, {
    thresholds,
    verdictOf,
    hasWheel: rig.profile.has.filter_wheel,
  });
  const frames = lights.map((own) => own.map(({ frame }) => frame));
  const panes = lights.map((own) => creditGoals(goalsOf(plan), lotsOf(own)).tallies);
  return { frames, panes, thresholds, warning: strayWarning(frames, panes) };
}

/**
 * What each pointing has and lacks. Throws if the plan's lights cannot be counted truthfully. A line of a wishlist
 * brings its own count of calibration, and any other plan is counted within its window.
 */
export function progressFrom(
  plan: Plan,
  archive: Archive,
  rig: CountingRig,
  count: LightCount,
  calibration: CalibrationCount = countInWindows(plan, count.frames, archive.frames, rig),
): PlanProgress {
  if (archive.failure) throw new UserError(archive.failure);
  const id = planId(plan);
  const stamped = { ...plan, plan_id: id };
  const { frames: lights, thresholds } = count;
  const lightCheck = checkLights(stamped, archive, lights.length === 1 ? itemAt(lights, 0) : lights.flat(), rig);
  if (lightCheck.error) throw new UserError(`Cannot count the frames of ${plan.target || id}. ${lightCheck.error}`);

  const pointings = plan.pointings.map(({ label }, index): PointingProgress => {
    const frame_types = {
      light: lightProgress(plan, itemAt(count.panes, index)),
      flat: calibration.groups("flat", index + 1),
      dark: calibration.groups("dark", index + 1),
      bias: calibration.groups("bias", index + 1),
    };
    const complete = FRAME_TYPES.every((type) => frame_types[type].every((group) => group.remaining_count === 0));
    return { pointing_index: index + 1, label, plan_id: `${id}-${index + 1}`, complete, frame_types };
  });

  const owed = CALIBRATION_TYPES.filter((type) =>
    pointings.some(({ frame_types }) => frame_types[type].some((group) => group.remaining_count > 0)),
  );
  const checks = owed.map((type) => ({ type, ...checkCalibration(stamped, type, archive, rig) }));
  const uncountable = checks.flatMap(({ type, error }) => (error ? [[type, error]] : []));
  const warnings = [
    patternWarning(rig),
    lightCheck.warning,
    count.warning,
    ...checks.map(({ warning }) => warning),
    ...(calibration.warnings?.(owed) ?? []),
    ...archiveWarnings(archive),
  ].filter((warning) => warning !== undefined);

  return {
    plan_id: id,
    target: plan.target,
    pointing_count: pointings.length,
    complete: pointings.every(({ complete }) => complete),
    pointings,
    ...(Object.keys(thresholds).length > 0 && { thresholds }),
    ...(uncountable.length > 0 && { uncountable: Object.fromEntries(uncountable) }),
    ...(warnings.length > 0 && { warnings }),
  };
}

export const planProgress = (
  plan: Plan,
  archive: Archive,
  rig: CountingRig,
  given?: Thresholds,
  verdictOf?: VerdictOf,
): PlanProgress => progressFrom(plan, archive, rig, countPlanLights(plan, archive, rig, given, verdictOf));

function lightProgress(plan: Plan, tallies: GoalTally[]): LightProgress[] {
  return tallies.map(({ wanted, kept, rejected, remaining, held }, index) => ({
    ...itemAt(plan.light_frames, index),
    // A line that is never complete wants no count of its own.
    total_count: wanted.frames || kept.frames + remaining.frames,
    acquired_count: kept.frames,
    remaining_count: remaining.frames,
    ...(rejected.frames > 0 && { rejected_count: rejected.frames }),
    ...(held && { held }),
  }));
}

function patternWarning({ profile }: CountingRig): string | undefined {
  if (profile.filePatterns.light.includes("$$TARGETNAME$$")) return undefined;
  return "N.I.N.A.'s image file pattern lacks $$TARGETNAME$$, so new lights cannot be traced to a plan. Add it in Options > Imaging.";
}

/** Lights that count for nothing would otherwise look like a target that was never begun. */
function strayWarning(lights: Frame[][], panes: GoalTally[][]): string | undefined {
  const stray = panes.findIndex(
    (tallies, index) =>
      itemAt(lights, index).length > 0 && tallies.every(({ kept, rejected }) => kept.frames + rejected.frames === 0),
  );
  const frame = lights[stray]?.[0];
  if (!frame) return undefined;
  const { filter = "", seconds, gain = "none", offset = "none", binning = "none" } = frame.exposure;
  return (
    `Pointing ${stray + 1} has ${itemAt(lights, stray).length} light(s) that match none of the plan's groups, such as filter ` +
    `"${filter}", ${seconds} s, gain ${gain}, offset ${offset}, binning ${binning}.`
  );
}

function archiveWarnings({ faults, unreadableFolders }: Archive): string[] {
  const all = [
    ...unreadableFolders.map(({ path, cause }) => `${path} cannot be read (${cause}); frames in it are not counted.`),
    ...faults.toReversed().map(({ path, text }) => `${path} ${text}.`),
  ];
  return all.length > 3 ? [...all.slice(0, 3), `${all.length - 3} more rows or folders could not be read.`] : all;
}
