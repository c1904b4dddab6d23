// How a sequence protects the telescope by itself, under each roof policy.
import * as device from "./devices.ts";
import type { Fit } from "./fit.ts";
import { block, flatten, leaveLoop, onceWhile, type Parts, pause, required, untilLeft } from "./flow.ts";
import { whileSafe, whileUnsafe } from "./flow.ts";
import { CONTAINER } from "./names.ts";

const SHELTER_RETRY_SECONDS = 60;
const PARK_ATTEMPTS = 3;

/** With no monitor the condition would skip everything. */
export const ifSafe = (fit: Fit): Parts => [fit.monitor && whileSafe];

/** Tracking first: it must not wait for a guider that hangs. */
export const standStill = (fit: Fit): Parts => [fit.mount && device.stopTracking, fit.guider && device.stopGuiding];

/** Tracking is stopped before as well as after, for a park that fails or that is accepted and never happens. */
function goToRest(fit: Fit): Parts {
  if (!fit.mount || fit.stowsBy === "stopping") return standStill(fit);
  const move = fit.stowsBy === "park" ? { ...device.park, attempts: PARK_ATTEMPTS } : device.findHome;
  return [device.stopTracking, move, device.stopTracking];
}

/** Brings the mount to rest and leaves the roof as it is. Under an independent roof it moves only while safe. */
export function stowMount(fit: Fit): Parts {
  const items =
    fit.roof === "independent"
      ? [standStill(fit), onceWhile("Park if safe", [whileSafe], goToRest(fit))]
      : goToRest(fit);
  return [fit.mount && block(CONTAINER.stow, items)];
}

/** As `stowMount`, and a controlled roof closes, but only after a park that succeeded. */
export function stowAndClose(fit: Fit): Parts {
  if (fit.roof !== "controlled") return stowMount(fit);
  const close = block("Park, then close the roof", [
    required(device.park, PARK_ATTEMPTS),
    device.connect("Dome"),
    { ...device.closeShutter, attempts: 2 },
  ]);
  return [block(CONTAINER.stow, [device.stopTracking, close, device.stopTracking])];
}

/** Skipped when safe. Otherwise it stows, keeps trying to, and ends within 5 s of safe. */
export function shelter(fit: Fit): Parts {
  const protect = fit.roof === "independent" ? standStill(fit) : stowAndClose(fit);
  const reconnect = fit.mount && device.connect("Mount");
  return [fit.monitor && block(CONTAINER.shelter, [reconnect, protect, pause(SHELTER_RETRY_SECONDS)], [whileUnsafe])];
}

/**
 * Waits happen with the mount stowed, which needs no watching unless a controlled roof is open above it. There they
 * run first under the monitor; if that is cut short, the roof closes and they go on.
 */
export function waitProtected(fit: Fit, waits: Parts): Parts {
  if (fit.roof !== "controlled" || !fit.monitor || flatten(waits).length === 0) return waits;
  const tolerant = flatten(waits).map((wait) => ({ ...wait, required: false }));
  const watched = block("Wait while safe", [tolerant, leaveLoop], [whileSafe]);
  return [untilLeft("Close the roof if it turns unsafe", [watched, stowAndClose(fit)], 1), waits];
}

/** From stowed to looking at the sky. A step that fails leaves the enclosing container. */
export function openUp(fit: Fit): Parts {
  return [
    fit.roof === "controlled" && required(device.openShutter),
    fit.stowsBy === "park" && required(device.unpark),
    // A device that was not connected may have no cover or light, so its failure cannot be fatal.
    fit.panel !== "no" && { ...device.panelOff, required: fit.panel === "yes" },
    fit.cover !== "no" && { ...device.openCover, required: fit.cover === "yes" },
  ];
}
