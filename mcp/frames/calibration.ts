// Which flats, darks and bias count for a plan file that is used by itself.
import { minBy, sumBy } from "es-toolkit";
import { itemAt } from "../base/lists.ts";
import { DAY_MS, isoZoneless, MINUTE_MS } from "../base/time.ts";
import { cameraSettings } from "../model/camera-settings.ts";
import { CALIBRATION_TYPES, type CalibrationType, groupsOf, type Plan } from "../model/plan.ts";
import type { CountingRig, NinaTime } from "../model/rig.ts";
import type { Frame } from "./frame.ts";
import { countMatches, type Match, matchExposures } from "./matching.ts";

export const TEMPERATURE_TOLERANCE_C = 2;

export interface Counts {
  acquired_count: number;
  remaining_count: number;
}

export type CalibrationProgress<Type extends CalibrationType = CalibrationType> = Plan[`${Type}_frames`][number] &
  Counts & {
    window_open: boolean;
    window_end: string;
    /** What the group still lacked when its window closed. */
    deficit_count?: number;
  };

export interface CalibrationCount {
  /** In the order of the plan's groups. Pointings count from 1. */
  groups<Type extends CalibrationType>(type: Type, pointingIndex: number): CalibrationProgress<Type>[];
  warnings?(owed: CalibrationType[]): (string | undefined)[];
}

/** The frames of one type that fit some group of the plan, whenever they were taken. */
export function matchCalibration(plan: Plan, type: CalibrationType, frames: Frame[], rig: CountingRig): Match[] {
  const wanted = groupsOf(plan, type).map((group) => ({
    filter: group.filter_name,
    seconds: type === "dark" ? group.exposure_time_seconds : undefined,
    ...cameraSettings(plan, type, group),
  }));
  const usable = frames.filter((frame) => frame.type === type && (type === "flat" || isAtSetpoint(frame, plan, rig)));
  return matchExposures(wanted, usable, rig);
}

function isAtSetpoint(frame: Frame, plan: Plan, rig: CountingRig): boolean {
  const camera = rig.equipment?.camera;
  const hasCooler = camera?.connected ? camera.hasCooler : frame.setpointC !== null;
  if (!plan.cooler.on || !hasCooler) return true;
  const errorC = Math.abs((frame.cameraTempC ?? NaN) - plan.cooler.setpoint_celsius);
  return errorC <= TEMPERATURE_TOLERANCE_C + 1e-9;
}

interface CalibrationWindow {
  anchorMs: number;
  holds(atMs: number): boolean;
  /** Zoneless, on N.I.N.A.'s wall clock. */
  end: string;
}

/** Around a pointing's first light, or around now while it has none. Frames' times count to the minute, as recorded. */
export function calibrationWindow(plan: Plan, lights: Frame[], { nowMs, zone }: NinaTime): CalibrationWindow {
  const first = minBy(lights, ({ startMs }) => startMs);
  const anchorMs = first ? toMinute(first.startMs) : nowMs;
  const spanMs = plan.calibration_window_days * DAY_MS;
  // The row's own local time still holds after the clocks have changed.
  const wallMs = anchorMs + (first?.series.utcOffsetMinutes ?? zone(anchorMs)) * MINUTE_MS;
  return { anchorMs, holds: (atMs) => Math.abs(atMs - anchorMs) <= spanMs, end: isoZoneless(wallMs + spanMs, () => 0) };
}

export const inWindow = (matches: Match[], window: CalibrationWindow): Match[] =>
  matches.filter(({ frame }) => window.holds(toMinute(frame.startMs)));

const toMinute = (atMs: number): number => Math.floor(atMs / MINUTE_MS) * MINUTE_MS;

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
  const matches = matchCalibration(plan, type, frames, rig);
  const wantedCounts = groups.map((group) => group.total_count);
  const countsByAnchor = new Map<number, number[]>();
  return (window) => {
    const counts = countsByAnchor.get(window.anchorMs) ?? countMatches(wantedCounts, inWindow(matches, window));
    countsByAnchor.set(window.anchorMs, counts);
    const isOpen = window.holds(rig.nowMs);
    return groups.map((group, index) => {
      const lacking = Math.max(group.total_count - itemAt(counts, index), 0);
      return {
        ...group,
        acquired_count: itemAt(counts, index),
        remaining_count: isOpen ? lacking : 0,
        window_open: isOpen,
        window_end: window.end,
        ...(!isOpen && lacking > 0 && { deficit_count: lacking }),
      } as CalibrationProgress<Type>;
    });
  };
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
  const count = inWindow(matchCalibration(uncooled, type, off, rig), window).length;
  if (count === 0) return undefined;
  return (
    `${count} ${type} frame(s) do not count: they were not within ${TEMPERATURE_TOLERANCE_C} °C of the set point, ` +
    `${plan.cooler.setpoint_celsius} °C. If the cooler cannot reach it, raise cooler.setpoint_celsius.`
  );
}

function deficitWarning(type: CalibrationType, pointings: CalibrationProgress[][]): string | undefined {
  const short = [...pointings.entries()].filter(([, groups]) => groups.some((group) => group.deficit_count));
  if (!short[0]) return undefined;
  const [index, groups] = short[0];
  const deficit = sumBy(groups, (group) => group.deficit_count ?? 0);
  const others = short.length > 1 ? ` (and ${short.length - 1} more)` : "";
  return (
    `The calibration window of pointing ${index + 1}${others} is closed with a deficit of ${deficit} ` +
    `${type} frame(s), which are missing and will not be shot. Raise calibration_window_days to reopen it.`
  );
}

/** `lights` are by pointing. */
export function countInWindows(plan: Plan, lights: Frame[][], all: Frame[], rig: CountingRig): CalibrationCount {
  const windows = lights.map((frames) => calibrationWindow(plan, frames, rig));
  const near = calibrationNear(plan, windows, all);
  const counters: { [Type in CalibrationType]: (window: CalibrationWindow) => CalibrationProgress<Type>[] } = {
    flat: calibrationCounter(plan, "flat", near, rig),
    dark: calibrationCounter(plan, "dark", near, rig),
    bias: calibrationCounter(plan, "bias", near, rig),
  };
  return {
    groups: (type, pointingIndex) => counters[type](itemAt(windows, pointingIndex - 1)),
    warnings: (owed) => [
      ...CALIBRATION_TYPES.map((type) =>
        deficitWarning(
          type,
          windows.map((window) => counters[type](window)),
        ),
      ),
      ...owed.map((type) => temperatureWarning(plan, type, near, itemAt(windows, 0), rig)),
    ],
  };
}
