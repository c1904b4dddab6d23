import * as device from "./devices.ts";
import * as flow from "./flow.ts";
import { clockTime, MINUTE_MS } from "../base/time.ts";
import { CONTAINER } from "../model/container-names.ts";
import type { Exposure } from "../model/exposure.ts";
import { interleave } from "./batches.ts";
import type { RigCapabilities } from "./capabilities.ts";
import { block, leaveLoop, onceWhile, type Parts, required, times, untilLeft } from "./flow.ts";
import type { Entity } from "./json.ts";
import { ifSafe, openUp, shelter, standStill, stowMount, waitProtected } from "./protection.ts";
import { describeShots, filterOf, type LightStep, pointingOf, positionOf, setTemperature } from "./step.ts";

const DARKNESS = {
  astronomical: { dusk: "Dusk", dawn: "Dawn", sunDeg: -18 },
  nautical: { dusk: "NauticalDusk", dawn: "NauticalDawn", sunDeg: -12 },
} as const;

// Keeps the Sun's limit from being false at the very moment that the wait for it ends.
const SUN_MARGIN_DEG = 0.05;
const COOLING_LEAD_MINUTES = 15;
const RETRY_SECONDS = 60;

export function lights(step: LightStep, can: RigCapabilities): Parts {
  const { dusk, dawn, sunDeg } = DARKNESS[step.twilight];
  const { notBeforeMs, deadlineMs, minAltitudeDeg, horizonOffsetDeg } = step;
  const position = positionOf(step);
  const at = (atMs: number): flow.SequenceTime => ({ atMs, zone: can.zone });

  const untilDark = [
    can.cooler && flow.waitUntil({ event: dusk, offsetMinutes: -COOLING_LEAD_MINUTES }),
    can.cooler && notBeforeMs !== undefined && flow.waitUntil(at(notBeforeMs - COOLING_LEAD_MINUTES * MINUTE_MS)),
    setTemperature(can, step.plan),
    required(flow.waitUntil({ event: dusk })),
    flow.waitForSunBelow(sunDeg),
    notBeforeMs !== undefined && flow.waitUntil(at(notBeforeMs)),
  ];
  const untilHigh = [
    required(flow.waitForAltitude(position, minAltitudeDeg)),
    required(flow.waitForHorizon(position, horizonOffsetDeg)),
  ];
  const whileHigh = onceWhile(
    `While dark and above ${minAltitudeDeg} degrees`,
    [flow.whileSunBelow(sunDeg + SUN_MARGIN_DEG), flow.untilSetBelow(position, minAltitudeDeg)],
    [
      waitProtected(can, untilHigh),
      onceWhile(
        CONTAINER.onTarget,
        [flow.whileAboveHorizon(position, horizonOffsetDeg)],
        [getReady(step, can, { focus: true }), frames(step, can)],
      ),
    ],
  );
  return [
    onceWhile(
      deadlineMs === undefined ? "Until dawn" : `Until ${clockTime(deadlineMs, can.zone)}`,
      [flow.before({ event: dawn }), deadlineMs !== undefined && flow.beforeInstant(deadlineMs, can)],
      [waitProtected(can, untilDark), whileHigh],
    ),
    // A limit can cut the shelter short, and the next step may begin with a wait.
    stowMount(can),
    can.guider && device.stopGuiding,
  ];
}

/** Repeats until the target is centred in safe weather, so no frame can follow a failed centring. */
function getReady(step: LightStep, can: RigCapabilities, { focus }: { focus: boolean }): Entity {
  const angleDeg = can.rotator ? (pointingOf(step).position_angle_deg ?? undefined) : undefined;
  const acquire = onceWhile("Centre while safe", ifSafe(can), [
    openUp(can),
    required(device.startTracking),
    can.wheel && required(device.switchFilter(step.plan.autofocus.reference_filter_name)),
    required(device.centre(positionOf(step), angleDeg)),
    focus && can.focuser && device.autofocus,
    can.guider && device.startGuiding,
    leaveLoop,
  ]);
  // The cause may be a device that dropped out, and a camera comes back with its cooler off.
  const retry = onceWhile(CONTAINER.retry, ifSafe(can), [
    standStill(can),
    flow.pause(RETRY_SECONDS),
    device.connectAll,
    step.plan.cooler.on && setTemperature(can, step.plan),
  ]);
  return untilLeft(CONTAINER.getReady, [shelter(can), acquire, retry]);
}

function frames(step: LightStep, can: RigCapabilities): Entity {
  const { guiding, batch_size } = step.plan;
  const rounds = interleave(step.shots, batch_size).map(({ turns, batches: round }): Parts => {
    const batches = round.map((batch) =>
      block(describeShots(batch), [oneFrame(step, can, batch.exposure)], [times(batch.count)]),
    );
    return turns === 1 ? batches : [block(`${turns} rounds`, batches, [times(turns)])];
  });
  // The drift trigger counts frames, and would start again from 0 inside `oneFrame`.
  const drift = device.recentreOnDrift(
    positionOf(step),
    guiding.max_drift_arcmin,
    guiding.check_drift_every_n_exposures,
  );
  return block("Frames", rounds, [], [drift, can.guider && device.restoreGuiding]);
}

/**
 * Ends only when a frame has been completed in safe weather. Recovery happens inside it, so the count around it
 * neither restarts after bad weather nor is used up by frames that failed.
 */
function oneFrame(step: LightStep, can: RigCapabilities, taken: Exposure): Entity {
  const { autofocus, guiding } = step.plan;
  const filterName = filterOf(can, taken);
  // On an outer container the flip could fire ahead of a park. The others hold back for a flip only if they see it.
  const triggers = [
    can.flips && device.flipAtMeridian,
    can.focuser && [
      can.wheel && device.focusOnFilterChange,
      device.focusEvery(autofocus.every_n_exposures),
      device.focusOnTemperature(autofocus.threshold_celsius),
      device.focusOnHfrRise(autofocus.hfr_increase_threshold_percent, autofocus.hfr_increase_sample_size),
    ],
    can.dithers && guiding.dither_every_n_exposures > 0 && device.ditherEvery(guiding.dither_every_n_exposures),
  ];
  const exposure = [
    filterName !== undefined && required(device.switchFilter(filterName)),
    required(device.expose("LIGHT", taken)),
    leaveLoop,
  ];
  return untilLeft(CONTAINER.frame, [
    block("Expose while safe", exposure, ifSafe(can), triggers),
    getReady(step, can, { focus: false }),
  ]);
}
