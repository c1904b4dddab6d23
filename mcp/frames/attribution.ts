import { DAY_MS, isoZoneless, MINUTE_MS, parseTime } from "../base/time.ts";
import { cameraSettings, sameExposure } from "../model/camera-settings.ts";
import { planId } from "../model/plan-id.ts";
import type { FrameGroup, FrameType, Plan } from "../model/plan.ts";
import type { CountingRig, NinaTime } from "../model/rig.ts";
import { tokenReader } from "../model/target-name.ts";
import type { Archive } from "./archive.ts";
import type { Frame } from "./frame.ts";
import { cellsOf } from "./layout.ts";
import { rejectionReason, type Thresholds, thresholdsFor } from "./quality.ts";

export const SETPOINT_TOLERANCE_C = 2;

export const groupsOf = (plan: Plan, type: FrameType): FrameGroup[] => plan[`${type}_frames`];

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

/** A frame, and the groups that it could count towards, the most particular first. */
export interface Match {
  frame: Frame;
  groupIndexes: number[];
}

/** The frames of one type that fit some group of the plan. Tokens, thresholds and the window are not looked at. */
export function matchFrames(plan: Plan, type: FrameType, frames: Frame[], rig: CountingRig): Match[] {
  const tests = groupsOf(plan, type)
    .map((group, index) => ({ index, ...groupTest(plan, type, group, rig) }))
    .sort((a, b) => b.particulars - a.particulars);
  const matches: Match[] = [];
  for (const frame of frames) {
    if (frame.type !== type) continue;
    const groupIndexes = tests.filter(({ fits }) => fits(frame)).map(({ index }) => index);
    if (groupIndexes.length > 0) matches.push({ frame, groupIndexes });
  }
  return matches;
}

/** One frame counts towards one group: the first that still lacks any, and a surplus towards the last. */
export function countByGroup(groups: FrameGroup[], matches: Match[]): number[] {
  const counts = groups.map(() => 0);
  const lacks = (index: number): boolean => counts[index]! < groups[index]!.total_count;
  // Frames that fit only one group go first, so that the others fill what is left.
  for (const { groupIndexes } of matches) if (groupIndexes.length === 1) counts[groupIndexes[0]!]!++;
  for (const { groupIndexes } of matches) {
    if (groupIndexes.length > 1) counts[groupIndexes.find(lacks) ?? groupIndexes.at(-1)!]!++;
  }
  return counts;
}

function groupTest(
  plan: Plan,
  type: FrameType,
  group: FrameGroup,
  rig: CountingRig,
): { fits: (frame: Frame) => boolean; particulars: number } {
  const { gain, offset, binning } = cameraSettings(plan, type, group);
  const { filter_name: filter, exposure_time_seconds: exposureSeconds = 0 } = group;
  const hasWheel = rig.profile.has.filter_wheel;
  // A camera that has no such setting records none, and shooting again would not change that.
  const agrees = (wanted: number | undefined, recorded: number | null): boolean =>
    wanted === undefined || recorded === null || wanted === recorded;
  const fits = (frame: Frame): boolean =>
    (filter === undefined || filter === frame.filter || (!hasWheel && frame.filter === "")) &&
    (type === "flat" || type === "bias" || sameExposure(exposureSeconds, frame.exposureSeconds)) &&
    agrees(gain, frame.gain) &&
    agrees(offset, frame.offset) &&
    agrees(binning, frame.binning) &&
    (type === "light" || type === "flat" || isAtSetpoint(frame, plan, rig));
  return { fits, particulars: [filter, gain, offset, binning].filter((value) => value !== undefined).length };
}

export function isAtSetpoint(frame: Frame, plan: Plan, rig: CountingRig): boolean {
  const camera = rig.equipment?.camera;
  const hasCooler = camera?.connected ? camera.hasCooler : frame.setpointC !== null;
  if (!plan.cooler.on || !hasCooler) return true;
  const errorC = Math.abs((frame.cameraTempC ?? NaN) - plan.cooler.setpoint_celsius);
  return errorC <= SETPOINT_TOLERANCE_C + 1e-9;
}

export interface CalibrationWindow {
  anchorMs: number;
  holds(atMs: number): boolean;
  /** Zoneless, on N.I.N.A.'s wall clock. */
  end: string;
}

/** Around a pointing's first light, or around now while it has none. Frames' times count to the minute, as recorded. */
export function calibrationWindow(plan: Plan, lights: Frame[], { nowMs, zone }: NinaTime): CalibrationWindow {
  const first = lights.reduce<Frame | undefined>((a, b) => (a && a.startMs <= b.startMs ? a : b), undefined);
  const anchorMs = first ? toMinute(first.startMs) : nowMs;
  const spanMs = plan.calibration_window_days * DAY_MS;
  // The row's own local time still holds after the clocks have changed.
  const wallMs =
    parseTime((first && cellsOf(first).ExposureStart) ?? "", () => 0) || anchorMs + zone(anchorMs) * MINUTE_MS;
  return { anchorMs, holds: (atMs) => Math.abs(atMs - anchorMs) <= spanMs, end: isoZoneless(wallMs + spanMs, () => 0) };
}

export const inWindow = (matches: Match[], window: CalibrationWindow): Match[] =>
  matches.filter(({ frame }) => window.holds(toMinute(frame.startMs)));

const toMinute = (atMs: number): number => Math.floor(atMs / MINUTE_MS) * MINUTE_MS;
