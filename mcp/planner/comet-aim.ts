// A plan file holds the place that its comet had when it was written, so each load needs a fresh one.
import { sumBy } from "es-toolkit";
import { MINUTE_MS, SECOND_MS } from "../base/time.ts";
import { fieldOf } from "../model/field.ts";
import { goalsOf } from "../model/goal.ts";
import type { Rig } from "../model/rig.ts";
import type { Comet } from "../model/target.ts";
import { type LightStep, pointingOf } from "../sequence/step.ts";
import { centringLastsMs, cometPosition } from "../sky/comet-orbit.ts";
import { findNight } from "../sky/ephemeris.ts";
import { targetWindows } from "../sky/windows.ts";
import { oldElementsRemark, trailingRemarks } from "./comet-remarks.ts";

/** Points the step at where the comet is halfway through it, if it begins as soon as it can. Returns what to tell. */
export function aimAtComet(step: LightStep, comet: Comet, rig: Rig): string[] {
  const { profile, horizon, nowMs } = rig;
  const night = findNight(profile.site, nowMs, step.twilight) ?? { startMs: nowMs, endMs: nowMs };
  const dark = { startMs: Math.max(night.startMs, nowMs), endMs: night.endMs };
  const [up = dark] = targetWindows(profile.site, cometPosition(comet, dark.startMs), dark, { ...step, horizon });
  const exposureMs = sumBy(step.shots, ({ exposure, count }) => count * (exposure.seconds ?? 0)) * SECOND_MS;
  const lastsMs = Math.min(exposureMs, up.endMs - up.startMs);
  const { raHours, decDeg } = cometPosition(comet, up.startMs + lastsMs / 2);
  const pointing = { ...pointingOf(step), ra_hours: raHours, dec_deg: decDeg };
  step.plan = { ...step.plan, pointings: step.plan.pointings.with(step.pointingIndex - 1, pointing) };

  const minutes = Math.round(centringLastsMs(comet, nowMs, fieldOf(rig)) / MINUTE_MS);
  const drift = `${comet.name} stays near the middle for ${minutes} minutes, from the first moment that it can be shot. run_night follows it for longer.`;
  return [drift, ...[oldElementsRemark(comet, nowMs) ?? []].flat(), ...trailingRemarks(comet, goalsOf(step.plan), rig)];
}
