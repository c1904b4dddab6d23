// The two moments at which a running night is loaded afresh for the sake of its calibration.
import { MINUTE_MS } from "../base/time.ts";
import type { Context } from "../context.ts";
import { CONTAINER } from "../model/container-names.ts";
import type { Rig } from "../model/rig.ts";
import { type NightSteps, nightSteps } from "../planner/calibration-steps.ts";
import type { NightPlan } from "../planner/index.ts";
import { capabilitiesOf } from "../sequence/capabilities.ts";
import { readNightRecord } from "../store/night-record.ts";
import { hasLightsAhead } from "./keep-running.ts";
import type { SequenceStatus } from "./sequence-status.ts";

// Darks that fail at once must not set off reload after reload.
const REST_MS = 2 * MINUTE_MS;

/**
 * A count inside a target's loops would start again with each of their passes, so the shelter itself takes no darks.
 * A new sequence begins with them.
 */
function sheltersIdly({ ours, path, stepIndex = 0 }: SequenceStatus, { profile, equipment, nowMs }: Rig): boolean {
  const { mount, safety_monitor: monitor } = equipment;
  const isStill = mount.connected && !mount.tracking && (mount.atPark || !mount.slewing);
  const isUnsafe = profile.has.safety_monitor && !monitor.safe;
  const isIdle = ours?.steps[stepIndex]?.lights && !path.includes(CONTAINER.spareTime) && isUnsafe && isStill;
  return Boolean(isIdle && ours.owesDarks && nowMs - (ours.basis?.plannedAtMs ?? 0) >= REST_MS);
}

export interface Reload {
  plan: NightPlan;
  date: string;
}

/** The calibration of a night that is over. After dawn, the plan that is given is already the next night's. */
export function afterDawn(plan: NightPlan, date: string, { projectDir }: Context): Reload {
  return { plan: { ...plan, blocks: [], skipped: readNightRecord(projectDir, date)?.skipped ?? [] }, date };
}

/** What to load in place of the running night: for darks under cloud, or for flats after the last light. */
export function reloadForCalibration(
  status: SequenceStatus,
  fresh: Reload,
  rig: Rig,
  context: Context,
): Reload | undefined {
  const { ours } = status;
  if (status.state !== "running" || !ours?.basis) return undefined;
  const stepsOf = ({ plan }: Reload): NightSteps => nightSteps(plan, rig, capabilitiesOf(rig, context.settings));
  const isTonight = ours.basis.date === fresh.date;
  // Cloud that is there at dusk is met by the sequence itself.
  const isDark = rig.nowMs >= (fresh.plan.span?.startMs ?? Infinity) - MINUTE_MS;
  if (isTonight && isDark && sheltersIdly(status, rig)) return stepsOf(fresh).lights[0]?.spareDarks && fresh;
  // Only now can the rotator's angles be read from the lights.
  if (!ours.turnsRotator || hasLightsAhead(status) || (isTonight && fresh.plan.blocks.length > 0)) return undefined;
  const rest = isTonight ? fresh : afterDawn(fresh.plan, ours.basis.date, context);
  const { calibration } = stepsOf(rest);
  const waitsForEvening = calibration.some((step) => "sun" in step && step.sun?.awaitsDusk);
  return calibration.some(({ action }) => action === "flat") && !waitsForEvening ? rest : undefined;
}
