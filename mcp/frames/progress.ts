import { UserError } from "../base/errors.ts";
import { DAY_MS } from "../base/time.ts";
import { planId } from "../model/plan-id.ts";
import { type CalibrationType, FRAME_TYPES, type Plan } from "../model/plan.ts";
import type { CountingRig } from "../model/rig.ts";
import type { Archive } from "./archive.ts";
import {
  calibrationWindow,
  type CalibrationWindow,
  countByGroup,
  groupsOf,
  inWindow,
  isAtSetpoint,
  lightsByPointing,
  type Match,
  matchFrames,
  SETPOINT_TOLERANCE_C,
} from "./attribution.ts";
import type { Frame } from "./frame.ts";
import { rejectionReason, type Thresholds, thresholdsFor } from "./quality.ts";
import { checkCalibration, checkLights } from "./unrecorded.ts";

export type { Thresholds } from "./quality.ts";

interface Counts {
  acquired_count: number;
  remaining_count: number;
}

export type LightProgress = Plan["light_frames"][number] & Counts & { rejected_count?: number };

export type CalibrationProgress<Type extends CalibrationType = CalibrationType> = Plan[`${Type}_frames`][number] &
  Counts & {
    window_open: boolean;
    window_end: string;
    /** What the group still lacked when its window closed. */
    deficit_count?: number;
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

const CALIBRATION_TYPES = ["flat", "dark", "bias"] as const;

/** What each pointing has and lacks. Throws if the plan's lights cannot be counted truthfully. */
export function planProgress(plan: Plan, archive: Archive, rig: CountingRig, given?: Thresholds): PlanProgress {
  if (archive.failure) throw new UserError(archive.failure);
  const id = planId(plan);
  const stamped = { ...plan, plan_id: id };
  const lights = lightsByPointing(stamped, archive.frames);
  const lightVerdict = checkLights(stamped, archive, lights.flat(), rig);
  if (lightVerdict.error) throw new UserError(`Cannot count the frames of ${plan.target || id}. ${lightVerdict.error}`);

  const thresholds = thresholdsFor(plan, given);
  const windows = lights.map((frames) => calibrationWindow(plan, frames, rig));
  const calibration = calibrationNear(plan, windows, archive.frames);
  const flat = calibrationCounter(plan, "flat", calibration, rig);
  const dark = calibrationCounter(plan, "dark", calibration, rig);
  const bias = calibrationCounter(plan, "bias", calibration, rig);
  const pointings = plan.pointings.map(({ label }, index): PointingProgress => {
    const window = windows[index]!;
    const light = countLights(plan, lights[index]!, thresholds, rig);
    const frame_types = { light, flat: flat(window), dark: dark(window), bias: bias(window) };
    const complete = FRAME_TYPES.every((type) => frame_types[type].every((group) => group.remaining_count === 0));
    return { pointing_index: index + 1, label, plan_id: `${id}-${index + 1}`, complete, frame_types };
  });

  const owed = CALIBRATION_TYPES.filter((type) =>
    pointings.some(({ frame_types }) => frame_types[type].some((group) => group.remaining_count > 0)),
  );
  const verdicts = owed.map((type) => ({ type, ...checkCalibration(stamped, type, archive, rig) }));
  const uncountable = verdicts.flatMap(({ type, error }) => (error ? [[type, error]] : []));
  const warnings = [
    patternWarning(rig),
    lightVerdict.warning,
    strayWarning(lights, pointings),
    ...verdicts.map(({ warning }) => warning),
    ...CALIBRATION_TYPES.map((type) => deficitWarning(type, pointings)),
    ...owed.map((type) => temperatureWarning(plan, type, calibration, windows[0]!, rig)),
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

function countLights(plan: Plan, lights: Frame[], thresholds: Thresholds, rig: CountingRig): LightProgress[] {
  const matches = matchFrames(plan, "light", lights, rig);
  const [passed, failed]: [Match[], Match[]] = [[], []];
  for (const match of matches) (rejectionReason(match.frame, thresholds) ? failed : passed).push(match);
  const acquired = countByGroup(plan.light_frames, passed);
  const rejected = countByGroup(plan.light_frames, failed);
  return plan.light_frames.map((group, index) => ({
    ...group,
    acquired_count: acquired[index]!,
    remaining_count: Math.max(group.total_count - acquired[index]!, 0),
    ...(rejected[index]! > 0 && { rejected_count: rejected[index] }),
  }));
}

/** Most of a large archive is far outside every window, and need not be matched against the plan's groups. */
function calibrationNear(plan: Plan, windows: CalibrationWindow[], frames: Frame[]): Frame[] {
  const anchorsMs = windows.map(({ anchorMs }) => anchorMs);
  const marginMs = (plan.calibration_window_days + 1) * DAY_MS;
  const [fromMs, toMs] = [Math.min(...anchorsMs) - marginMs, Math.max(...anchorsMs) + marginMs];
  return frames.filter(({ type, startMs }) => type !== "light" && startMs >= fromMs && startMs <= toMs);
}

/** Counts one type within a window. The panes of a mosaic that have no light yet all share one. */
function calibrationCounter<Type extends CalibrationType>(
  plan: Plan,
  type: Type,
  frames: Frame[],
  rig: CountingRig,
): (window: CalibrationWindow) => CalibrationProgress<Type>[] {
  const groups = groupsOf(plan, type);
  const matches = matchFrames(plan, type, frames, rig);
  const countsByAnchor = new Map<number, number[]>();
  return (window) => {
    const counts = countsByAnchor.get(window.anchorMs) ?? countByGroup(groups, inWindow(matches, window));
    countsByAnchor.set(window.anchorMs, counts);
    const isOpen = window.holds(rig.nowMs);
    return groups.map((group, index) => {
      const lacking = Math.max(group.total_count - counts[index]!, 0);
      return {
        ...group,
        acquired_count: counts[index]!,
        remaining_count: isOpen ? lacking : 0,
        window_open: isOpen,
        window_end: window.end,
        ...(!isOpen && lacking > 0 && { deficit_count: lacking }),
      } as CalibrationProgress<Type>;
    });
  };
}

function patternWarning({ profile }: CountingRig): string | undefined {
  if (profile.filePatterns.light.includes("$$TARGETNAME$$")) return undefined;
  return "N.I.N.A.'s image file pattern lacks $$TARGETNAME$$, so new lights cannot be traced to a plan. Add it in Options > Imaging.";
}

/** Lights that count for nothing would otherwise look like a target that was never begun. */
function strayWarning(lights: Frame[][], pointings: PointingProgress[]): string | undefined {
  const stray = pointings.findIndex(
    ({ frame_types }, index) =>
      lights[index]!.length > 0 && frame_types.light.every((group) => !group.acquired_count && !group.rejected_count),
  );
  const frame = lights[stray]?.[0];
  if (!frame) return undefined;
  return (
    `Pointing ${stray + 1} has ${lights[stray]!.length} light(s) that match none of the plan's groups, such as filter ` +
    `"${frame.filter}", ${frame.exposureSeconds} s, gain ${frame.gain}, offset ${frame.offset}, binning ${frame.binning}.`
  );
}

function deficitWarning(type: CalibrationType, pointings: PointingProgress[]): string | undefined {
  const short = pointings.filter(({ frame_types }) => frame_types[type].some((group) => group.deficit_count));
  if (!short[0]) return undefined;
  const groups: CalibrationProgress[] = short[0].frame_types[type];
  const deficit = groups.reduce((sum, group) => sum + (group.deficit_count ?? 0), 0);
  const others = short.length > 1 ? ` (and ${short.length - 1} more)` : "";
  return (
    `The calibration window of pointing ${short[0].pointing_index}${others} is closed with a deficit of ${deficit} ` +
    `${type} frame(s), which are missing and will not be shot. Raise calibration_window_days to reopen it.`
  );
}

function temperatureWarning(
  plan: Plan,
  type: CalibrationType,
  frames: Frame[],
  window: CalibrationWindow,
  rig: CountingRig,
): string | undefined {
  if (type === "flat") return undefined;
  const off = frames.filter((frame) => frame.type === type && !isAtSetpoint(frame, plan, rig));
  const uncooled = { ...plan, cooler: { ...plan.cooler, on: false } };
  const count = inWindow(matchFrames(uncooled, type, off, rig), window).length;
  if (count === 0) return undefined;
  return (
    `${count} ${type} frame(s) do not count: they were not within ${SETPOINT_TOLERANCE_C} °C of the set point, ` +
    `${plan.cooler.setpoint_celsius} °C. If the cooler cannot reach it, raise cooler.setpoint_celsius.`
  );
}

function archiveWarnings({ faults, unreadableFolders }: Archive): string[] {
  const all = [
    ...unreadableFolders.map(({ path, cause }) => `${path} cannot be read (${cause}); frames in it are not counted.`),
    ...faults.toReversed().map(({ path, text }) => `${path} ${text}.`),
  ];
  return all.length > 3 ? [...all.slice(0, 3), `${all.length - 3} more rows or folders could not be read.`] : all;
}
