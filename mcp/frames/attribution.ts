import { planId } from "../model/plan-id.ts";
import type { Plan } from "../model/plan.ts";
import { tokenReader } from "../model/target-name.ts";
import type { Archive } from "./archive.ts";
import type { Frame } from "./frame.ts";
import { rejectionReason, type Thresholds, thresholdsFor } from "./quality.ts";

/** The lights that carry each pointing's token, by index from 0. */
export function lightsByPointing(plan: Plan, frames: Frame[]): Frame[][] {
  const pointingOf = tokenReader(planId(plan));
  const lights = plan.pointings.map((): Frame[] => []);
  for (const frame of frames) {
    if (frame.type === "light") lights[(pointingOf(frame.recordedPath) ?? 0) - 1]?.push(frame);
  }
  return lights;
}

export interface JudgedLight {
  frame: Frame;
  pointingIndex: number;
  /** Why it does not count: the threshold that it fails, or that it was deleted. */
  rejection?: string;
}

/** Every light ever recorded for a plan, oldest first. */
export function judgeLights(plan: Plan, archive: Archive, thresholds?: Thresholds): JudgedLight[] {
  const limits = thresholdsFor(plan, thresholds);
  const judge = (frames: Frame[], reason: (frame: Frame) => string | undefined): JudgedLight[] =>
    lightsByPointing(plan, frames).flatMap((lights, index) =>
      lights.map((frame) => ({ frame, pointingIndex: index + 1, rejection: reason(frame) })),
    );
  return [
    ...judge(archive.frames, (frame) => rejectionReason(frame, limits)),
    ...judge(archive.deleted, () => "its file was deleted or moved"),
  ].sort((a, b) => a.frame.startMs - b.frame.startMs);
}
