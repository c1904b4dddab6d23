import type { PlanProgress } from "../frames/progress.ts";
import { cameraSettings } from "../model/camera-settings.ts";
import type { Exposure, Shots } from "../model/exposure.ts";
import type { FrameGroup, FrameType, Plan } from "../model/plan.ts";

export const exposureOf = (plan: Plan, type: FrameType, group: FrameGroup): Exposure => ({
  filter: group.filter_name,
  seconds: group.exposure_time_seconds,
  ...cameraSettings(plan, type, group),
});

const isHeld = (counted: object = {}): boolean => "held" in counted;

/** A plan's groups of one type as they are to be shot: all of each, or with `progress` what is still missing. */
export function shotsToTake(plan: Plan, type: FrameType, pointingIndex: number, progress?: PlanProgress): Shots[] {
  const counted = progress?.pointings[pointingIndex - 1]?.frame_types[type];
  return (plan[`${type}_frames`] as FrameGroup[])
    .map((group, index) => ({
      exposure: exposureOf(plan, type, group),
      count: isHeld(counted?.[index]) ? 0 : (counted?.[index]?.remaining_count ?? group.total_count),
    }))
    .filter(({ count }) => count > 0);
}

/** Lights on disk and lights wanted, over all of a plan's pointings. Frames beyond a group's count are left out. */
export function countLights(progress: PlanProgress): { taken: number; wanted: number } {
  const groups = progress.pointings.flatMap((pointing) => pointing.frame_types.light);
  const wanted = groups.reduce((sum, group) => sum + group.total_count, 0);
  return { wanted, taken: wanted - groups.reduce((sum, group) => sum + group.remaining_count, 0) };
}
