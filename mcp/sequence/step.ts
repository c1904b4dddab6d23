import { itemAt } from "../base/lists.ts";
import type { Exposure, Shots } from "../model/exposure.ts";
import type { Plan } from "../model/plan.ts";
import type { Position, Twilight } from "../model/target.ts";
import type { RigCapabilities } from "./capabilities.ts";
import { cool, warm } from "./devices.ts";
import type { PointingLimits } from "./flat-aim.ts";
import type { Parts } from "./flow.ts";

interface Common {
  plan: Plan;
  /** From 1. */
  pointingIndex: number;
  shots: Shots[];
}

interface Calibration extends Common {
  /** It is for the library, and is filed under no target. Only the plan's cooler matters then. */
  isShared?: true;
}

export interface LightStep extends Common {
  action: "light";
  twilight: Twilight;
  minAltitudeDeg: number;
  /** The mount is stowed while the target stands higher. */
  maxAltitudeDeg?: number;
  horizonOffsetDeg: number;
  notBeforeMs?: number;
  /** When the lights before it are planned to end, and so its wait begins. */
  reachedMs?: number;
  /** Nothing begins that would end later, so that a late step cannot push out the next. */
  deadlineMs?: number;
  /** Later steps, which may begin while this one waits for its time or for safe weather. */
  spareDarks?: DarkStep[];
  /** Until then none of the night's remaining lights could be taken. */
  idleUntilMs?: number;
}

export interface DarkStep extends Calibration {
  action: "dark" | "bias";
  variant: "wheel" | "cover" | "shutter";
  /** The wheel's opaque slot, where it is not called `Dark`. */
  darkFilter?: string;
  /** It ends when the Sun is higher. Without it, it runs at any hour. */
  sun?: { belowDeg: number; awaitsDusk: boolean };
}

export interface FlatStep extends Calibration {
  action: "flat";
  variant: "dawn" | "dusk" | "panel";
  /** Where the rotator stood for the lights. Without it, the rotator stays where it is. */
  rotatorMechanicalDeg?: number;
  limits?: PointingLimits;
}

/** One container of a sequence's Target area. */
export type Step = LightStep | DarkStep | FlatStep;

export const needsSky = (step: Step): boolean =>
  step.action === "light" || (step.action === "flat" && step.variant !== "panel");

export const pointingOf = (step: Step): Plan["pointings"][number] =>
  itemAt(step.plan.pointings, step.pointingIndex - 1);

export function positionOf(step: Step): Position {
  const { ra_hours, dec_deg } = pointingOf(step);
  return { raHours: ra_hours, decDeg: dec_deg };
}

/** Without a wheel there is nothing to select, whatever the plan calls its filter. */
export const filterOf = (can: RigCapabilities, exposure: Exposure): string | undefined =>
  (can.wheel && exposure.filter) || undefined;

/** `5 x Ha 300 s` */
export function describeShots({ count, exposure: { filter, seconds } }: Shots): string {
  const what = [filter, seconds && `${seconds} s`].filter(Boolean).join(" ");
  return `${count} x ${what || "frame"}`;
}

export function setTemperature(can: RigCapabilities, { cooler }: Plan): Parts {
  if (!can.cooler) return [];
  return [cooler.on ? cool(cooler.setpoint_celsius, can.coolingMinutes) : warm(can.warmingMinutes)];
}
