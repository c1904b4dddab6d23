import * as device from "./devices.ts";
import * as flow from "./flow.ts";
import { UserError } from "../base/errors.ts";
import { DAY_MS } from "../base/time.ts";
import { CONTAINER } from "../model/container-names.ts";
import type { Shots } from "../model/exposure.ts";
import { findSunCrossingMs } from "../sky/ephemeris.ts";
import type { RigCapabilities } from "./capabilities.ts";
import { aimFlats } from "./flat-aim.ts";
import { block, leaveLoop, onceWhile, type Parts, required, untilLeft } from "./flow.ts";
import type { Entity } from "./json.ts";
import { ifSafe, openUp, shelter, stowAndClose, stowMount, waitProtected } from "./protection.ts";
import { describeShots, filterOf, type FlatStep, setTemperature } from "./step.ts";

export const SKY_FLAT_SUN_DEG = -8;

const DIM_SKY_PAUSE_SECONDS = 45;
const DIM_SKY_TRIES = 30;
const FIRST_FLAT_MAX_SECONDS = 8;

/** Flats at another angle would not match their lights, so a failed move leaves them out. */
const turnRotator = ({ rotatorMechanicalDeg }: FlatStep, can: RigCapabilities): Parts => [
  can.rotator && rotatorMechanicalDeg !== undefined && required(device.rotateTo(rotatorMechanicalDeg)),
];

const flatTitle = (shots: Shots): string =>
  describeShots({ count: shots.count, exposure: { filter: shots.exposure.filter } });

export function flats(step: FlatStep, can: RigCapabilities): Parts {
  if (step.variant !== "panel") return [twilightFlats(step, can), stowMount(can)];
  const perFilter = step.shots.map((shots) =>
    device.panelFlats(flatTitle(shots), shots, filterOf(can, shots.exposure), can.panelBrightness),
  );
  const frames = block(CONTAINER.calibration, [setTemperature(can, step.plan), turnRotator(step, can), perFilter]);
  // An interruption leaves the light on.
  return [stowAndClose(can), frames, device.panelOff];
}

/** The darkest twilight that N.I.N.A. can name tonight. A time that does not occur would skip the step. */
export function flatTwilight({ site, nowMs }: RigCapabilities): "Nautical" | "Civil" | undefined {
  const reaches = (deg: number): boolean => findSunCrossingMs(site, nowMs, deg, "setting", DAY_MS) !== null;
  if (!reaches(-1)) return undefined;
  return reaches(-12.5) ? "Nautical" : reaches(-6.5) ? "Civil" : undefined;
}

function twilightFlats(step: FlatStep, can: RigCapabilities): Entity {
  const twilight = flatTwilight(can);
  if (!twilight) throw new UserError('The Sun does not cross twilight here tonight. Use the variant "panel".');
  const temperature = setTemperature(can, step.plan);

  if (step.variant === "dusk") {
    const limits = [flow.before({ event: `${twilight}Dusk` }), flow.whileSunAbove(SKY_FLAT_SUN_DEG)];
    const shoot = step.shots.toReversed().map((shots) => skyFlatGroup(step, can, shots));
    return onceWhile("Until the sky is too dark", limits, [waitProtected(can, temperature), shoot]);
  }
  const untilTwilight = [
    required(flow.waitUntil({ event: `${twilight}Dawn` })),
    temperature,
    flow.waitForSunAbove(SKY_FLAT_SUN_DEG),
  ];
  const shoot = step.shots.map((shots) => skyFlatGroup(step, can, shots));
  return onceWhile("Until sunrise", [flow.before({ event: "Sunrise" })], [waitProtected(can, untilTwilight), shoot]);
}

/** Bad weather forfeits the rest of one filter: entered again, sky flats would start over from frame 1. */
function skyFlatGroup(step: FlatStep, can: RigCapabilities, shots: Shots): Parts {
  const dawn = step.variant === "dawn";
  const aim = aimFlats(can, dawn ? "dawn" : "dusk", step.limits);
  if (!aim) throw new UserError('The limits in PLAN.md leave no part of the sky for flats. Use the variant "panel".');
  return [
    shelter(can),
    onceWhile(CONTAINER.skyFlats, ifSafe(can), [
      turnRotator(step, can),
      openUp(can),
      required(device.slewToAltAz(aim.altitudeDeg, aim.azimuthDeg)),
      // The slew leaves tracking on. Without it, stars trail and stack away.
      device.stopTracking,
      dawn
        ? onceBrightEnough(shots, filterOf(can, shots.exposure))
        : device.skyFlats(flatTitle(shots), shots, filterOf(can, shots.exposure)),
    ]),
  ];
}

/**
 * N.I.N.A. fails sky flats while the sky is too dim, and gives up after one frame when it is only just bright enough.
 * At dawn both cure themselves, so the first frame is tried until it succeeds with time to spare.
 */
function onceBrightEnough(shots: Shots, filterName: string | undefined): Parts {
  const first = device.skyFlats(CONTAINER.firstFlat, { ...shots, count: 1 }, filterName, FIRST_FLAT_MAX_SECONDS);
  const rest = { ...shots, count: shots.count - 1 };
  const tries = [block("Try", [required(first), leaveLoop]), flow.pause(DIM_SKY_PAUSE_SECONDS)];
  return [
    untilLeft("Until the sky is bright enough", tries, DIM_SKY_TRIES),
    rest.count > 0 && device.skyFlats(flatTitle(rest), rest, filterName),
  ];
}
