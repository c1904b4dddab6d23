// How a sequence protects the telescope by itself, under each roof policy.
import * as device from "./devices.ts";
import { CONTAINER } from "../model/container-names.ts";
import type { RigCapabilities } from "./capabilities.ts";
import {
  block,
  flatten,
  leaveLoop,
  onceWhile,
  type Parts,
  pause,
  required,
  times,
  untilLeft,
  whateverFits,
  within,
  whileSafe,
  whileUnsafe,
} from "./flow.ts";
import type { Entity } from "./json.ts";

const SHELTER_RETRY_SECONDS = 60;
const HAND_OVER_SECONDS = 30;
const PARK_ATTEMPTS = 3;
const RECONNECT_SECONDS = 30;
const RECONNECT_TRIES = 20;

/** With no monitor the condition would skip everything. */
export const ifSafe = (can: RigCapabilities): Parts => [can.monitor && whileSafe];

/** Tracking first: it must not wait for a guider that hangs. */
export const standStill = (can: RigCapabilities): Parts => [
  can.mount && device.stopTracking,
  can.guider && device.stopGuiding,
];

/** Tracking is stopped before as well as after, for a park that fails or that is accepted and never happens. */
function goToRest(can: RigCapabilities): Parts {
  if (!can.mount || can.stowsBy === "stopping") return standStill(can);
  const move = can.stowsBy === "park" ? { ...device.park, attempts: PARK_ATTEMPTS } : device.findHome;
  return [device.stopTracking, move, device.stopTracking];
}

/** Brings the mount to rest and leaves the roof as it is. Under an independent roof it moves only while safe. */
export function stowMount(can: RigCapabilities): Parts {
  const items =
    can.roof === "independent"
      ? [standStill(can), onceWhile("Park if safe", [whileSafe], goToRest(can))]
      : goToRest(can);
  return [can.mount && block(CONTAINER.stow, [device.connect("Mount"), items])];
}

/** For a stow that no other follows soon: a link that is down just then would leave the mount tracking for hours. */
export function reachMount(): Entity {
  const attempt = [block("Try", [required(device.connect("Mount")), leaveLoop]), pause(RECONNECT_SECONDS)];
  return untilLeft("Reach the mount", attempt, RECONNECT_TRIES);
}

/** As `stowMount`, and a controlled roof closes, but only after a park that succeeded. */
export function stowAndClose(can: RigCapabilities): Parts {
  if (can.roof !== "controlled") return stowMount(can);
  const close = block("Park, then close the roof", [
    required(device.park, PARK_ATTEMPTS),
    device.connect("Dome"),
    { ...device.closeShutter, attempts: 2 },
  ]);
  return [block(CONTAINER.stow, [device.connect("Mount"), device.stopTracking, close, device.stopTracking])];
}

/** All that may be done while it is unsafe. */
export const protect = (can: RigCapabilities): Parts =>
  can.roof === "independent" ? [can.mount && device.connect("Mount"), standStill(can)] : stowAndClose(can);

/** Skipped when safe. Otherwise it stows, keeps trying to, and ends within 5 s of safe. */
export function shelter(can: RigCapabilities): Parts {
  return [can.monitor && block(CONTAINER.shelter, [protect(can), pause(SHELTER_RETRY_SECONDS)], [whileUnsafe])];
}

/**
 * Waits happen with the mount stowed, which needs no watching unless a controlled roof is open above it. There they
 * run first under the monitor; if that is cut short, the roof closes and they go on.
 */
export function waitProtected(can: RigCapabilities, waits: Parts): Parts {
  if (can.roof !== "controlled" || !can.monitor || flatten(waits).length === 0) return waits;
  const tolerant = flatten(waits).map((wait) => ({ ...wait, required: false }));
  const watched = block("Wait while safe", [tolerant, leaveLoop], [whileSafe]);
  return [untilLeft("Close the roof if it turns unsafe", [watched, stowAndClose(can)], 1), waits];
}

/**
 * For a mount that stands still and is not parked. It stays so only if `items` are over in a moment and in safe
 * weather. Otherwise it is stowed, and the caller runs them again.
 */
export function stowUnlessQuick(can: RigCapabilities, items: Parts): Entity {
  const tolerant = flatten(items).map((item) => ({ ...item, required: false }));
  const limited = onceWhile(
    `At most ${HAND_OVER_SECONDS} seconds`,
    [within({ seconds: HAND_OVER_SECONDS })],
    [whateverFits("Ready", [tolerant, leaveLoop])],
  );
  const ready = onceWhile("Get ready while safe", ifSafe(can), [limited]);
  return untilLeft("Stow unless it can go on at once", [ready, stowMount(can)], 1);
}

/** Off until it is edited. It lets a new plan take over without a park, and `ended` tells the guard to make one. */
export const standBy = (can: RigCapabilities, ended: Entity): Entity =>
  block(CONTAINER.standBy, [device.stopTracking, ended, pause(HAND_OVER_SECONDS)], [ifSafe(can), times(0)]);

/** From stowed to looking at the sky. A step that fails leaves the enclosing container. */
export function openUp(can: RigCapabilities): Parts {
  return [
    required(device.connect("Mount")),
    can.roof === "controlled" && required(device.openShutter),
    can.stowsBy === "park" && required(device.unpark),
    // A device that was not connected may have no cover or light, so its failure cannot be fatal.
    can.panel !== "no" && { ...device.panelOff, required: can.panel === "yes" },
    can.cover !== "no" && { ...device.openCover, required: can.cover === "yes" },
  ];
}
