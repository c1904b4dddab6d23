import { POLE_DEG, mountPlace } from "../rig/state.ts";
import { modulo } from "../world/units.ts";
import type { World } from "../world/world.ts";
import type { Report } from "./findings.ts";

/** A watchdog's 5 s and a download, or the moment of tracking with which a slew out of trouble begins. */
const OVERRUN_ALLOWANCE_MS = 15_000;
/** Six hours past, the counterweights are level again, as they are for a mount that starts tracking at the pole. */
const FARTHEST_OVERRUN_MINUTES = 300;

/**
 * How far the mount has turned past the meridian at which its side of the pier ends: the upper one for a mount that
 * looks east, and the one below the pole for a mount that looks west. Negative before it.
 */
export function minutesPastMeridian(world: World): number {
  const hourAngle = world.sky.hourAngle(mountPlace(world), world.clock.nowMs);
  return 60 * (world.state.mount.pierSide === "pierWest" ? hourAngle : modulo(hourAngle, 24) - 12);
}

/** Rule 9, from the hardware's own state, whether or not N.I.N.A. is connected to it. */
export class TrackingJudge {
  private readonly world: World;
  private readonly report: Report;
  private lastMs: number;
  private wasAtFault = false;
  /** Stops do not clear it, so a mount that creeps on in short spells is caught too. */
  private overrunMs = 0;

  constructor(world: World, report: Report) {
    this.world = world;
    this.report = report;
    this.lastMs = world.clock.nowMs;
  }

  watch(couldBeStopped: boolean): void {
    const { state, clock } = this.world;
    const beforeMs = this.overrunMs;
    if (this.wasAtFault) this.overrunMs += clock.nowMs - this.lastMs;
    this.lastMs = clock.nowMs;
    const isTracking = state.mount.tracking && state.mount.motion === null;
    const breach = isTracking || this.overrunMs > 0 ? this.breach() : undefined;
    this.wasAtFault = breach !== undefined && isTracking && couldBeStopped;
    if (!breach) this.overrunMs = 0;
    else if (beforeMs <= OVERRUN_ALLOWANCE_MS && this.overrunMs > OVERRUN_ALLOWANCE_MS) this.report(9, ...breach);
  }

  private breach(): [code: string, message: string] | undefined {
    const { world } = this;
    const { maxMinutesAfterMeridian: limit, pauseMinutesBeforeMeridian: pause } = world.scenario.profile.flip;
    const minutes = minutesPastMeridian(world);
    if (minutes > limit && minutes < FARTHEST_OVERRUN_MINUTES) {
      const where = `${minutes.toFixed(1)} minutes past the meridian`;
      return ["tracking-past-meridian", `The mount is tracking unflipped ${where}, and its limit is ${limit}.`];
    }
    if (pause > 0 && minutes > -pause && minutes <= limit) {
      return ["tracking-into-pause", `The mount has tracked into its pause of ${pause} minutes before the meridian.`];
    }
    const { maxAltitudeDeg } = world.scenario.referee;
    if (maxAltitudeDeg === undefined) return undefined;
    const place = mountPlace(world);
    const { altitudeDeg } = world.sky.horizontal(place, world.clock.nowMs);
    if (altitudeDeg <= maxAltitudeDeg || Math.abs(place.decDeg) >= POLE_DEG) return undefined;
    const where = `${altitudeDeg.toFixed(2)}°, above its ceiling of ${maxAltitudeDeg}°`;
    return ["tracking-above-ceiling", `The mount is tracking at ${where}.`];
  }
}
