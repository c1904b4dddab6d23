// From a schedule to the steps of one sequence.
import { sumBy } from "es-toolkit";
import { DAY_MS, MINUTE_MS, SECOND_MS } from "../base/time.ts";
import type { Shots } from "../model/exposure.ts";
import { type CalibrationType, type Plan, pointingAt } from "../model/plan.ts";
import type { Rig } from "../model/rig.ts";
import { DARK_FILTER, flatTwilight, SKY_FLAT_SUN_DEG } from "../sequence/calibration.ts";
import type { RigCapabilities } from "../sequence/capabilities.ts";
import type { DarkStep, FlatStep, LightStep, Step } from "../sequence/step.ts";
import { findSunCrossingMs } from "../sky/ephemeris.ts";
import { countLights, shotsToTake } from "./groups.ts";
import type { NightPlan, PlannedBlock, PlannedTarget } from "./types.ts";

// A block may begin this much early when the one before it ends early. It keeps the time that it gains.
export const EARLY_START_MS = 20 * MINUTE_MS;
const CALIBRATION_OVERHEAD_SECONDS = 10;
const COOLING_ALLOWANCE_MS = 15 * MINUTE_MS;

/** The id is stamped, so a comet's frames keep their token wherever it stands. */
function aimedPlan({ target: { plan }, pointingIndex, at }: PlannedBlock): Plan {
  if (!at) return plan;
  const pointing = { ...pointingAt(plan, pointingIndex), ra_hours: at.raHours, dec_deg: at.decDeg };
  return { ...plan, pointings: plan.pointings.with(pointingIndex - 1, pointing) };
}

export function lightSteps({ blocks, twilight }: NightPlan, nowMs: number): LightStep[] {
  return blocks.map((block, index) => {
    const { pointingIndex, minAltitudeDeg, maxAltitudeDeg, horizonOffsetDeg, window, startMs, endMs, spare } = block;
    // The deadline ends a block that keeps to time. One that runs ahead goes on with its spare frames.
    const shots = block.shots.map(({ exposure, count }) => ({
      exposure,
      count: count + (spare?.exposure === exposure ? spare.count : 0),
    }));
    const followsDirectly = startMs - (blocks[index - 1]?.endMs ?? -Infinity) < EARLY_START_MS;
    const earlyMs = followsDirectly ? startMs - EARLY_START_MS : startMs;
    // Begun just before the meridian, it would only have to stop and begin again.
    const notBeforeMs = Math.max(window.startMs, earlyMs, block.resumeMs ?? 0);
    // The schedule lets a block set up before its window opens. The sequence waits, and makes that time up at the end.
    const ownEndMs = endMs + Math.max(0, window.startMs - startMs);
    const deadlineMs = Math.min(window.endMs, Math.max(ownEndMs, blocks[index + 1]?.startMs ?? Infinity));
    const limits = { twilight, minAltitudeDeg, maxAltitudeDeg, horizonOffsetDeg, deadlineMs };
    const step: LightStep = { action: "light", plan: aimedPlan(block), pointingIndex, shots, ...limits };
    return notBeforeMs > nowMs ? { ...step, notBeforeMs } : step;
  });
}

export interface Calibration {
  steps: Step[];
  /** What is owed but cannot be taken unattended, and why. */
  notes: string[];
}

/** What the lights on disk and tonight's still need, as far as this rig can take it with nobody there. */
export function calibrationSteps(night: NightPlan, rig: Rig, can: RigCapabilities): Calibration {
  const hasLights = (target: PlannedTarget): boolean =>
    countLights(target.progress).taken > 0 ||
    night.blocks.some((block) => block.target.plan.plan_id === target.plan.plan_id);
  const targets = night.targets.filter(hasLights);
  const notes = new Set<string>();
  const darkVariant = chooseDarkVariant(rig, can);
  const flatVariant = can.cover === "yes" && can.panel === "yes" ? "panel" : flatTwilight(can) && "dawn";

  const darks = (["bias", "dark"] as const).flatMap((action) =>
    owed(targets, action, notes).flatMap((due): DarkStep[] => {
      if (darkVariant) return [{ ...due, action, variant: darkVariant }];
      notes.add(
        `Darks or bias are owed, but the rig has no cover, ${DARK_FILTER} filter or shutter. Cap it and use load_sequence.`,
      );
      return [];
    }),
  );
  const flats = owed(targets, "flat", notes).flatMap((due): FlatStep[] => {
    if (flatVariant) return [{ ...due, action: "flat", variant: flatVariant }];
    notes.add("Flats are owed, but the rig has no motorised panel and there is no twilight.");
    return [];
  });
  const lightsEndMs = night.blocks.at(-1)?.endMs ?? rig.nowMs;
  const steps =
    flatVariant === "dawn" && flats.length > 0 ? aroundDawnFlats(darks, flats, lightsEndMs, can) : [...flats, ...darks];
  return { steps, notes: [...notes] };
}

function chooseDarkVariant({ profile, equipment }: Rig, can: RigCapabilities): DarkStep["variant"] | undefined {
  if (can.cover === "yes") return "cover";
  if (can.wheel && profile.filters.some(({ name }) => name === DARK_FILTER)) return "wheel";
  return equipment.camera.hasShutter ? "shutter" : undefined;
}

type Due = Pick<Step, "plan" | "pointingIndex" | "shots">;

/** Calibration is shared between plans, so equal frames are taken once, for the plan that lacks the most. */
function owed(targets: PlannedTarget[], type: CalibrationType, notes: Set<string>): Due[] {
  const largest = new Map<string, { target: PlannedTarget; shots: Shots }>();
  for (const target of targets) {
    const { plan, progress } = target;
    const uncountable = progress.uncountable?.[type];
    if (uncountable) notes.add(uncountable);
    const missing = uncountable
      ? []
      : plan.pointings.flatMap((_, index) => shotsToTake(plan, type, index + 1, progress));
    for (const shots of missing) {
      const { filter, seconds, gain, offset, binning = 1 } = shots.exposure;
      const match = type === "flat" ? filter : [type === "dark" && seconds, plan.cooler];
      const key = JSON.stringify([match, gain, offset, binning]);
      if (shots.count > (largest.get(key)?.shots.count ?? 0)) largest.set(key, { target, shots });
    }
  }
  return targets.flatMap((target) => {
    const shots = [...largest.values()].filter((entry) => entry.target === target).map((entry) => entry.shots);
    return shots.length > 0 ? [{ plan: target.plan, pointingIndex: 1, shots }] : [];
  });
}

/** Twilight does not wait, so darks go first only if they fit before it. */
function aroundDawnFlats(darks: DarkStep[], flats: FlatStep[], lightsEndMs: number, { site }: RigCapabilities): Step[] {
  const flatsStartMs = findSunCrossingMs(site, lightsEndMs, SKY_FLAT_SUN_DEG, "rising", DAY_MS) ?? lightsEndMs;
  const darkSeconds = sumBy(
    darks.flatMap((step) => step.shots),
    ({ exposure, count }) => count * ((exposure.seconds ?? 0) + CALIBRATION_OVERHEAD_SECONDS),
  );
  const fits = lightsEndMs + darkSeconds * SECOND_MS + COOLING_ALLOWANCE_MS < flatsStartMs;
  return fits ? [...darks.map((step) => ({ ...step, deadlineMs: flatsStartMs })), ...flats] : [...flats, ...darks];
}
