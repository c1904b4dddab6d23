// From a schedule to the light steps of one sequence.
import { MINUTE_MS } from "../base/time.ts";
import { type Plan, pointingAt } from "../model/plan.ts";
import type { LightStep } from "../sequence/step.ts";
import type { NightPlan, PlannedBlock } from "./types.ts";

// A block may begin this much early when the one before it ends early. It keeps the time that it gains.
export const EARLY_START_MS = 20 * MINUTE_MS;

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
    return notBeforeMs > nowMs ? { ...step, notBeforeMs, reachedMs: blocks[index - 1]?.endMs } : step;
  });
}
