// Getting on target. No frame can follow a centring that failed.
import * as device from "./devices.ts";
import { CONTAINER } from "../model/container-names.ts";
import type { RigCapabilities } from "./capabilities.ts";
import { leaveLoop, onceWhile, type Parts, pause, required, untilLeft, whateverFits, within } from "./flow.ts";
import type { Entity } from "./json.ts";
import { ifSafe, openUp, shelter, standStill } from "./protection.ts";
import { type LightStep, pointingOf, positionOf, setTemperature } from "./step.ts";

const RETRY_SECONDS = 60;
/** Left alone, N.I.N.A. retries a failing solve for 20 minutes, tracking all the while (traces 39 and 47). */
const CENTRING_MINUTES = 3;
const MOUNT_READING_SECONDS = 3;

/** Repeats until the target is centred in safe weather. */
function centre(step: LightStep, can: RigCapabilities): Entity {
  const position = positionOf(step);
  const angleDeg = can.rotator ? (pointingOf(step).position_angle_deg ?? undefined) : undefined;
  const limited = onceWhile(
    `At most ${CENTRING_MINUTES} minutes`,
    [within({ minutes: CENTRING_MINUTES })],
    [required(device.centre(position, angleDeg)), whateverFits("Centred", leaveLoop)],
  );
  const acquire = onceWhile("Centre while safe", ifSafe(can), [
    openUp(can),
    required(device.startTracking),
    can.wheel && required(device.switchFilter(step.plan.autofocus.reference_filter_name)),
    // A long slew must not use up the centring's time.
    required(device.slewTo(position)),
    // A park that was cancelled travels on, and the slew ends when the mount arrives there.
    can.stowsBy === "park" && [pause(MOUNT_READING_SECONDS), required(device.unpark)],
    limited,
  ]);
  // The cause may be a device that dropped out, and a camera comes back with its cooler off.
  const retry = onceWhile(CONTAINER.retry, ifSafe(can), [
    standStill(can),
    pause(RETRY_SECONDS),
    device.connectAll,
    step.plan.cooler.on && setTemperature(can, step.plan),
  ]);
  return untilLeft(CONTAINER.getReady, [shelter(can), acquire, retry]);
}

export const centreAndGuide = (step: LightStep, can: RigCapabilities): Parts => [
  centre(step, can),
  can.guider && onceWhile("Guide while safe", ifSafe(can), [device.startGuiding]),
];

/** Bad weather during the autofocus starts both over. */
export function centreAndFocus(step: LightStep, can: RigCapabilities): Entity {
  const focus = [can.focuser && device.autofocus, can.guider && device.startGuiding, leaveLoop];
  return untilLeft("Centre and focus", [centre(step, can), onceWhile("Focus while safe", ifSafe(can), focus)]);
}
