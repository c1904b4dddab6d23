// The flats, darks and bias that a generated plan asks for.
import { uniqBy } from "es-toolkit";
import type { Goal, TimedExposure } from "../model/goal.ts";
import type { CalibrationType, Plan } from "../model/plan.ts";

type CalibrationGroups = Pick<Plan, "flat_frames" | "dark_frames" | "bias_frames">;

export const CALIBRATION_COUNTS: Record<CalibrationType, number> = { flat: 20, dark: 20, bias: 30 };

/** Flats for each filter, darks for each exposure, and bias for each camera setting. */
export function calibrationFor(goals: Goal[]): CalibrationGroups {
  const each = <T>(type: CalibrationType, own: (exposure: TimedExposure) => T): (T & { total_count: number })[] =>
    uniqBy(
      goals.map(({ exposure }) => {
        const { gain, offset, binning } = exposure;
        return { ...own(exposure), total_count: CALIBRATION_COUNTS[type], gain, offset, binning };
      }),
      (group) => JSON.stringify(group),
    );
  return {
    flat_frames: each("flat", ({ filter }) => ({ filter_name: filter })),
    dark_frames: each("dark", ({ seconds }) => ({ exposure_time_seconds: seconds })),
    bias_frames: each("bias", () => ({})),
  };
}

/** Follows the change from `before` to `after`, except where the owner has made `stored` differ from `before`. */
export function reviseCalibration(
  stored: CalibrationGroups,
  before: CalibrationGroups,
  after: CalibrationGroups,
): CalibrationGroups {
  const follow = <Type extends keyof CalibrationGroups>(type: Type): Plan[Type] => {
    const fields = ["gain", "offset", "binning", type === "flat_frames" ? "filter_name" : "exposure_time_seconds"];
    const key = (group: object): string => JSON.stringify(group, fields);
    const has = (groups: object[], group: object): boolean => groups.some((other) => key(other) === key(group));
    const kept = stored[type].filter((group) => has(after[type], group) || !has(before[type], group));
    return [...kept, ...after[type].filter((group) => !has(before[type], group) && !has(kept, group))] as Plan[Type];
  };
  return { flat_frames: follow("flat_frames"), dark_frames: follow("dark_frames"), bias_frames: follow("bias_frames") };
}
