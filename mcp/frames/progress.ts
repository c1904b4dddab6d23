import { sumBy } from "es-toolkit";
import { UserError } from "../base/errors.ts";
import { itemAt } from "../base/lists.ts";
import { goalsOf } from "../model/goal.ts";
import { planId } from "../model/plan-id.ts";
import { type CalibrationType, FRAME_TYPES, type Plan } from "../model/plan.ts";
import type { CountingRig } from "../model/rig.ts";
import type { Archive } from "./archive.ts";
import { lightsByPointing } from "./attribution.ts";
import {
  calibrationCounter,
  calibrationNear,
  type CalibrationProgress,
  calibrationWindow,
  type Counts,
  temperatureWarning,
} from "./calibration.ts";
import { type Credit, creditGoals } from "./credit.ts";
import type { Frame } from "./frame.ts";
import { type Thresholds, thresholdsFor } from "./quality.ts";
import { checkCalibration, checkLights } from "./unrecorded.ts";

export type { Thresholds } from "./quality.ts";

export type LightProgress = Plan["light_frames"][number] & Counts & { rejected_count?: number };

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

const CALIBRATION_TYPES = ["flat", "dark", "bias"] as const;

/** What each pointing has and lacks. Throws if the plan's lights cannot be counted truthfully. */
export function planProgress(plan: Plan, archive: Archive, rig: CountingRig, given?: Thresholds): PlanProgress {
  if (archive.failure) throw new UserError(archive.failure);
  const id = planId(plan);
  const stamped = { ...plan, plan_id: id };
  const lights = lightsByPointing(stamped, archive.frames);
  const lightCheck = checkLights(stamped, archive, lights.flat(), rig);
  if (lightCheck.error) throw new UserError(`Cannot count the frames of ${plan.target || id}. ${lightCheck.error}`);

  const thresholds = thresholdsFor(plan, given);
  const windows = lights.map((frames) => calibrationWindow(plan, frames, rig));
  const calibration = calibrationNear(plan, windows, archive.frames);
  const flat = calibrationCounter(plan, "flat", calibration, rig);
  const dark = calibrationCounter(plan, "dark", calibration, rig);
  const bias = calibrationCounter(plan, "bias", calibration, rig);
  const goals = goalsOf(plan);
  const pointings = plan.pointings.map(({ label }, index): PointingProgress => {
    const window = itemAt(windows, index);
    const light = lightProgress(plan, creditGoals(goals, itemAt(lights, index), thresholds, rig));
    const frame_types = { light, flat: flat(window), dark: dark(window), bias: bias(window) };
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
    strayWarning(lights, pointings),
    ...checks.map(({ warning }) => warning),
    ...CALIBRATION_TYPES.map((type) => deficitWarning(type, pointings)),
    ...owed.map((type) => temperatureWarning(plan, type, calibration, itemAt(windows, 0), rig)),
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

function lightProgress(plan: Plan, credits: Credit[]): LightProgress[] {
  return credits.map(({ kept, rejected, remaining }, index) => ({
    ...itemAt(plan.light_frames, index),
    acquired_count: kept,
    remaining_count: remaining,
    ...(rejected > 0 && { rejected_count: rejected }),
  }));
}

function patternWarning({ profile }: CountingRig): string | undefined {
  if (profile.filePatterns.light.includes("$$TARGETNAME$$")) return undefined;
  return "N.I.N.A.'s image file pattern lacks $$TARGETNAME$$, so new lights cannot be traced to a plan. Add it in Options > Imaging.";
}

/** Lights that count for nothing would otherwise look like a target that was never begun. */
function strayWarning(lights: Frame[][], pointings: PointingProgress[]): string | undefined {
  const stray = pointings.findIndex(
    ({ frame_types }, index) =>
      itemAt(lights, index).length > 0 &&
      frame_types.light.every((group) => !group.acquired_count && !group.rejected_count),
  );
  const frame = lights[stray]?.[0];
  if (!frame) return undefined;
  const { filter = "", seconds, gain = "none", offset = "none", binning = "none" } = frame.exposure;
  return (
    `Pointing ${stray + 1} has ${itemAt(lights, stray).length} light(s) that match none of the plan's groups, such as filter ` +
    `"${filter}", ${seconds} s, gain ${gain}, offset ${offset}, binning ${binning}.`
  );
}

function deficitWarning(type: CalibrationType, pointings: PointingProgress[]): string | undefined {
  const short = pointings.filter(({ frame_types }) => frame_types[type].some((group) => group.deficit_count));
  if (!short[0]) return undefined;
  const groups: CalibrationProgress[] = short[0].frame_types[type];
  const deficit = sumBy(groups, (group) => group.deficit_count ?? 0);
  const others = short.length > 1 ? ` (and ${short.length - 1} more)` : "";
  return (
    `The calibration window of pointing ${short[0].pointing_index}${others} is closed with a deficit of ${deficit} ` +
    `${type} frame(s), which are missing and will not be shot. Raise calibration_window_days to reopen it.`
  );
}

function archiveWarnings({ faults, unreadableFolders }: Archive): string[] {
  const all = [
    ...unreadableFolders.map(({ path, cause }) => `${path} cannot be read (${cause}); frames in it are not counted.`),
    ...faults.toReversed().map(({ path, text }) => `${path} ${text}.`),
  ];
  return all.length > 3 ? [...all.slice(0, 3), `${all.length - 3} more rows or folders could not be read.`] : all;
}
