import { DEVICES, type Device } from "../scenario.ts";
import type { Equatorial } from "../world/sky.ts";
import { modulo } from "../world/units.ts";
import type { World } from "../world/world.ts";

export type PierSide = "pierEast" | "pierWest";

export interface MountState {
  atPark: boolean;
  atHome: boolean;
  tracking: boolean;
  /** What the mount is moving for, or null when it is not slewing. */
  motion: "slew" | "park" | "home" | null;
  pierSide: PierSide;
  /** Where it pointed at `sinceMs`, in the equinox of date. */
  place: Equatorial;
  sinceMs: number;
  /** How far the true pointing was from `place` at `sinceMs`. */
  errorArcmin: number;
  /** Cancels the arrival of the motion under way. */
  halt?: () => void;
}

export interface RigState {
  /** The weather, whether or not a monitor reports it. */
  safe: boolean;
  connected: Record<Device, boolean>;
  mount: MountState;
  camera: {
    coolerOn: boolean;
    setPointC: number;
    ramp: { fromC: number; toC: number; fromMs: number; toMs: number };
    /** When the exposure under way ends; null when idle. */
    exposingUntilMs: number | null;
  };
  filterSlot: number;
  focuserPosition: number;
  /** The mechanical angle. */
  rotatorDeg: number;
  /** What the last sync adds to the mechanical angle to give the sky's. */
  rotatorSyncDeg: number;
  guiding: boolean;
  cover: "Open" | "Closed" | "NeitherOpenNorClosed" | "NotPresent";
  lightOn: boolean;
  brightness: number;
  shutter: "ShutterNone" | "ShutterOpen" | "ShutterClosed" | "ShutterOpening" | "ShutterClosing";
}

export const POLE_DEG = 89;

/** The parked and the home position: counterweights down, looking at the pole. */
export function polePlace({ sky, clock }: World): Equatorial {
  const decDeg = sky.site.latitudeDeg < 0 ? -POLE_DEG : POLE_DEG;
  return { raHours: modulo(sky.siderealHours(clock.nowMs) + 6, 24), decDeg };
}

export function initialState(world: World): RigState {
  const { rig } = world.scenario;
  const { nowMs } = world.clock;
  const resting = rig.mount?.parked ?? true;
  const canPark = rig.mount?.canPark ?? true;
  const sensorC = rig.camera?.cooledToC ?? world.airC() + 5;
  const connections = DEVICES.map((device) => [device, rig[device]?.connected ?? false]);
  return {
    safe: true,
    connected: Object.fromEntries(connections) as Record<Device, boolean>,
    mount: {
      atPark: resting && canPark,
      atHome: resting && !canPark && Boolean(rig.mount?.canHome),
      tracking: !resting,
      motion: null,
      pierSide: "pierEast",
      place: resting ? polePlace(world) : world.sky.equatorial({ altitudeDeg: 70, azimuthDeg: 270 }, nowMs),
      sinceMs: nowMs,
      errorArcmin: 0,
    },
    camera: {
      coolerOn: rig.camera?.cooledToC !== undefined,
      setPointC: rig.camera?.cooledToC ?? 20,
      ramp: { fromC: sensorC, toC: sensorC, fromMs: nowMs, toMs: nowMs },
      exposingUntilMs: null,
    },
    filterSlot: 0,
    focuserPosition: world.bestFocus() + 20,
    rotatorDeg: 0,
    rotatorSyncDeg: 0,
    guiding: false,
    cover: rig.flatDevice?.cover ? (rig.flatDevice.coverClosed ? "Closed" : "Open") : "NotPresent",
    lightOn: false,
    brightness: 0,
    shutter: rig.dome ? (rig.dome.shutterOpen ? "ShutterOpen" : "ShutterClosed") : "ShutterNone",
  };
}

/** Where the mount points now. While it stands still, the sky turns past it. */
export function mountPlace({ state: { mount }, sky, clock }: World): Equatorial {
  if (mount.tracking) return mount.place;
  const turnedHours = sky.siderealHours(clock.nowMs) - sky.siderealHours(mount.sinceMs);
  return { raHours: modulo(mount.place.raHours + turnedHours, 24), decDeg: mount.place.decDeg };
}

export function pointingErrorArcmin({ state: { mount }, scenario, clock }: World): number {
  const hours = (clock.nowMs - mount.sinceMs) / 3_600_000;
  return mount.errorArcmin + hours * (scenario.rig.mount?.driftArcminPerHour ?? 0);
}

export function expectedPierSide(place: Equatorial, siderealHours: number): PierSide {
  return modulo(place.raHours - siderealHours, 24) < 12 ? "pierWest" : "pierEast";
}

/** The side on which a slew to this place would leave the mount now. */
export function usualSide({ sky, clock }: World, place: Equatorial): PierSide {
  return expectedPierSide(place, sky.siderealHours(clock.nowMs));
}

export function rotatorSkyDeg({ rotatorDeg, rotatorSyncDeg }: RigState): number {
  return modulo(rotatorDeg + rotatorSyncDeg, 360);
}

/** Whether N.I.N.A. goes by the side of pier: the profile must allow it, and the driver must know it. */
export function usesPierSide({ scenario }: World): boolean {
  return scenario.profile.flip.useSideOfPier && Boolean(scenario.rig.mount?.reportsPierSide);
}

/** Hours until the latest moment for a flip, as the mount's info reports it. */
export function hoursToFlip(world: World): number {
  const { mount } = world.state;
  if (!mount.tracking) return 24;
  const { maxMinutesAfterMeridian } = world.scenario.profile.flip;
  const graceHours = maxMinutesAfterMeridian / 60;
  const siderealHours = world.sky.siderealHours(world.clock.nowMs);
  const toMeridian = modulo(mount.place.raHours - siderealHours, 12);
  const toFlip = modulo(toMeridian + graceHours, 12);
  if (!usesPierSide(world)) return toFlip;
  const onExpectedSide = expectedPierSide(mount.place, siderealHours) === mount.pierSide;
  const alreadyFlipped = onExpectedSide ? toFlip < 1 && toMeridian > 12 - graceHours : toMeridian < 1;
  return alreadyFlipped ? toFlip + 12 : toFlip;
}
