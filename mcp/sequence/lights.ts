// A light step's limits: darkness, its planned times, the altitude floor and the horizon.
import * as device from "./devices.ts";
import * as flow from "./flow.ts";
import { UserError } from "../base/errors.ts";
import type { Span } from "../base/spans.ts";
import { clockTime, DAY_MS, HOUR_MS, MINUTE_MS } from "../base/time.ts";
import { CONTAINER } from "../model/container-names.ts";
import { findNight, findSunCrossingMs } from "../sky/ephemeris.ts";
import { centreAndFocus } from "./acquire.ts";
import type { RigCapabilities } from "./capabilities.ts";
import { beforeInstant, clockChangeMs, until, waitOutChange } from "./clock.ts";
import { spareTime } from "./darks.ts";
import { onceWhile, type Parts, required, type SequenceTime, type SunEvent } from "./flow.ts";
import type { Entity } from "./json.ts";
import { lightFrames } from "./light-frames.ts";
import { reachMount, standBy, stowAndClose, stowMount, stowUnlessQuick, waitProtected } from "./protection.ts";
import { acrossGaps } from "./sides.ts";
import { type LightStep, positionOf, setTemperature, type Step } from "./step.ts";

const DARKNESS = {
  astronomical: { dusk: "Dusk", dawn: "Dawn", sunDeg: -18 },
  nautical: { dusk: "NauticalDusk", dawn: "NauticalDawn", sunDeg: -12 },
} as const;

export const SUNSET_DEG = -0.833;
// Keeps the Sun's limit from being false at the very moment that the wait for it ends.
const SUN_MARGIN_DEG = 0.05;
const COOLING_LEAD_MINUTES = 15;
/** N.I.N.A. samples the Sun hourly, and finds no dusk or dawn in a night of about an hour (trace 32). */
const SHORT_NIGHT_MS = 2 * HOUR_MS;

/** The darkness that a light step is written for. */
export function nightOf({ twilight }: LightStep, { site, nowMs }: RigCapabilities): Span {
  const night = findNight(site, nowMs, twilight);
  if (!night) throw new UserError(`There is no ${twilight} darkness here in the next 24 hours.`);
  return night;
}

/**
 * The meridian and a ceiling are kept by times of day, which are four minutes out by the next night. From that night's
 * sunset, steps with lights must be loaded afresh. Until then, a step whose dawn has passed is only skipped.
 */
export function staleAfterMs(steps: Step[], can: RigCapabilities): number | undefined {
  const endsMs = steps.flatMap((step) => (step.action === "light" ? [nightOf(step, can).endMs] : []));
  if (endsMs.length === 0) return undefined;
  const dawnMs = Math.min(...endsMs);
  return findSunCrossingMs(can.site, dawnMs, SUNSET_DEG, "setting", DAY_MS) ?? dawnMs;
}

/** Whether the mount may be still but not parked when the step begins, and may be left so when it ends. */
export interface HandOver {
  into: boolean;
  outOf: boolean;
}

export function lights(step: LightStep, can: RigCapabilities, handOver: HandOver, ended: Entity): Parts {
  const { dusk, dawn, sunDeg } = DARKNESS[step.twilight];
  const { notBeforeMs, deadlineMs, minAltitudeDeg, horizonOffsetDeg } = step;
  const position = positionOf(step);
  const night = nightOf(step, can);
  const at = (atMs: number): SequenceTime => ({ atMs, zone: can.zone });
  const twilight = (event: SunEvent, atMs: number, offsetMinutes = 0): SequenceTime =>
    night.endMs - night.startMs < SHORT_NIGHT_MS ? at(atMs + offsetMinutes * MINUTE_MS) : { event, offsetMinutes };

  const changeMs = notBeforeMs === undefined ? undefined : clockChangeMs(can, notBeforeMs);
  const waitsAcross = changeMs !== undefined && (step.reachedMs ?? can.nowMs) < changeMs;
  // It may run only once, so it is not among the waits that the monitor watches. The roof closes for it.
  const pastChange = waitsAcross && [stowAndClose(can), waitOutChange(changeMs, can)];
  const coolingMs = notBeforeMs && Math.max(notBeforeMs - COOLING_LEAD_MINUTES * MINUTE_MS, changeMs ?? 0);
  const untilDark = [
    can.cooler && flow.waitUntil(twilight(dusk, night.startMs, -COOLING_LEAD_MINUTES)),
    can.cooler && coolingMs !== undefined && flow.waitUntil(at(coolingMs)),
    setTemperature(can, step.plan),
    required(flow.waitUntil(twilight(dusk, night.startMs))),
    flow.waitForSunBelow(sunDeg),
    notBeforeMs !== undefined && flow.waitUntil(at(notBeforeMs)),
  ];
  const untilHigh = [
    required(flow.waitForAltitude(position, minAltitudeDeg)),
    required(flow.waitForHorizon(position, horizonOffsetDeg)),
  ];
  const frames = lightFrames(step, can);
  const sides = acrossGaps(step, can, night, (options) => [centreAndFocus(step, can), frames(options)]);
  const whileHigh = onceWhile(
    CONTAINER.whileDark,
    [flow.whileSunBelow(sunDeg + SUN_MARGIN_DEG), flow.untilSetBelow(position, minAltitudeDeg)],
    [
      waitProtected(can, untilHigh),
      onceWhile(CONTAINER.onTarget, [flow.whileAboveHorizon(position, horizonOffsetDeg)], sides),
    ],
  );
  const deadlines = [
    { condition: flow.before(twilight(dawn, night.endMs)), atMs: night.endMs },
    ...(deadlineMs === undefined ? [] : [{ condition: beforeInstant(deadlineMs, can), atMs: deadlineMs }]),
  ];
  const name = deadlineMs === undefined ? "Until dawn" : `Until ${clockTime(deadlineMs, can.zone)}`;
  const { early, late } = spareTime(step, can, night, [required(flow.waitUntil(twilight(dusk, night.startMs)))]);
  const stopGuiding = can.guider && device.stopGuiding;
  const takeOver = handOver.into && [stowUnlessQuick(can, [stopGuiding, untilDark, untilHigh]), stopGuiding];
  return [
    until(name, deadlines, can, [takeOver, early, pastChange, waitProtected(can, untilDark), late, whileHigh]),
    // A limit can cut the shelter short, and the next step may begin with a wait.
    reachMount(),
    handOver.outOf ? device.stopTracking : [standBy(can, ended), stowMount(can), stopGuiding],
  ];
}
