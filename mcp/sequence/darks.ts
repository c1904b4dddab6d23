// Darks and bias: as a step of their own, and in the time that a light step cannot use.
import * as device from "./devices.ts";
import * as flow from "./flow.ts";
import type { Span } from "../base/spans.ts";
import { MINUTE_MS, SECOND_MS } from "../base/time.ts";
import { CONTAINER } from "../model/container-names.ts";
import type { Shots } from "../model/exposure.ts";
import type { RigCapabilities } from "./capabilities.ts";
import { beforeInstant, repeatedHour } from "./clock.ts";
import { block, leaveLoop, onceWhile, type Parts, required, times, untilLeft, whateverFits } from "./flow.ts";
import type { Entity } from "./json.ts";
import { protect, stowAndClose, waitProtected } from "./protection.ts";
import { type DarkStep, describeShots, type LightStep, setTemperature } from "./step.ts";
import { withTarget } from "./target.ts";

export const DARK_FILTER = "Dark";

const CAMERA_RETRY_SECONDS = 60;
const CAMERA_TRIES = 5;
// Keeps the Sun's limit from being false at the very moment that the wait for it ends.
const SUN_MARGIN_DEG = 0.1;
/** A shorter wait is needed for cooling. */
const LEAST_WAIT_MS = 15 * MINUTE_MS;
const BEFORE_LIGHTS_MS = MINUTE_MS;

/** One count for a set wherever it stands in a sequence, so that each place takes only what the last one left. */
const counters = new WeakMap<Shots, Entity>();

function counterOf(shots: Shots): Entity {
  const counter = counters.get(shots) ?? flow.sharedCount(shots.count);
  counters.set(shots, counter);
  return counter;
}

/**
 * A camera that dropped out fails every frame at once, which would use up the count. After the last try comes a wait
 * that fits this frame's 24 hours but not the step's 20, and so ends the step without ever running (trace 48).
 */
function oneDark(step: DarkStep, can: RigCapabilities, { exposure }: Shots): Entity {
  const attempt = [
    block("Try", [required(device.expose(step.action === "dark" ? "DARK" : "BIAS", exposure)), leaveLoop]),
    flow.pause(CAMERA_RETRY_SECONDS),
    device.connect("Camera"),
    step.plan.cooler.on && setTemperature(can, step.plan),
  ];
  return untilLeft("Take one frame", [block("Tries", attempt, [times(CAMERA_TRIES)]), flow.pause(22 * 3600)]);
}

/** What fails here leaves the frames out. `beforeEach` runs before each dark. */
function inTheDark(step: DarkStep, can: RigCapabilities, beforeEach: Parts = []): Parts {
  const { variant, isShared, darkFilter = DARK_FILTER } = step;
  // Frames at another temperature would never count, and would be taken again every night.
  const mustCool = isShared && step.plan.cooler.on;
  const loops = step.shots.map((shots) =>
    block(describeShots(shots), [step.action === "dark" && beforeEach, oneDark(step, can, shots)], [counterOf(shots)]),
  );
  return [
    mustCool && device.connect("Camera"),
    flow.flatten(setTemperature(can, step.plan)).map((item) => (mustCool ? required(item) : item)),
    can.panel !== "no" && device.panelOff,
    variant === "wheel" && required(device.switchFilter(darkFilter)),
    variant === "cover" ? required(device.closeCover) : isShared && can.cover === "yes" && device.closeCover,
    onceWhile("Unless the camera is gone", [flow.within({ hours: 20 })], loops),
  ];
}

/** No safety gate, so it runs under a closed roof. */
export function darks(step: DarkStep, can: RigCapabilities): Parts {
  const { sun } = step;
  return [
    stowAndClose(can),
    sun?.awaitsDusk && flow.waitForSunBelow(sun.belowDeg - SUN_MARGIN_DEG),
    onceWhile(CONTAINER.calibration, [sun && flow.whileSunBelow(sun.belowDeg)], inTheDark(step, can)),
    step.variant === "cover" && !step.isShared && device.openCover,
  ];
}

/**
 * Darks before a light step's frames: `early` from dusk, while no light could be taken or it is unsafe, and `late`
 * from the step's time until it reads safe. A limit cancels the dark that runs, and its count stays (traces 04, 46).
 */
export function spareTime(
  { spareDarks = [], idleUntilMs = 0, notBeforeMs = 0, deadlineMs = Infinity }: LightStep,
  can: RigCapabilities,
  night: Span,
  untilDusk: Parts,
): { early?: Parts; late?: Parts } {
  const twice = repeatedHour(can);
  // A time of day in the hour that comes twice errs late, which would be at the cost of the lights.
  if (spareDarks.length === 0 || (twice && twice.startMs < night.endMs)) return {};
  const lengths = spareDarks.flatMap(({ shots }) => shots.map(({ exposure }) => exposure.seconds ?? 0));
  const longestMs = Math.max(CAMERA_RETRY_SECONDS, can.coolingMinutes * 60, ...lengths) * SECOND_MS;
  // The step's own deadline would refuse a dark that does not fit, and so end the step.
  const lastMs = Math.min(deadlineMs, night.endMs) - longestMs - BEFORE_LIGHTS_MS;
  const idleEndMs = Math.min(idleUntilMs - BEFORE_LIGHTS_MS, lastMs);
  const fromMs = Math.max(can.nowMs, night.startMs);

  const part = (name: string, limits: Parts, stow: Parts, beforeEach?: Parts): Entity => {
    const sets = spareDarks.map((step) => block("Darks or bias", inTheDark(step, can, beforeEach)));
    const limited = onceWhile(name, limits, [whateverFits("Whatever fits", [stow, sets])]);
    return withTarget(block(CONTAINER.spareTime, [limited]), "");
  };
  const idle =
    idleEndMs - fromMs >= LEAST_WAIT_MS && part("While idle", [beforeInstant(idleEndMs, can)], stowAndClose(can));
  // As in the shelter, a stow that failed is tried again.
  const cloudy =
    can.monitor &&
    lastMs > fromMs &&
    part("While unsafe", [flow.whileUnsafe, beforeInstant(lastMs, can)], protect(can), protect(can));
  const waits = notBeforeMs - fromMs >= LEAST_WAIT_MS && (idle || cloudy);
  return { early: [waits && [waitProtected(can, untilDusk), idle, cloudy]], late: [cloudy] };
}
