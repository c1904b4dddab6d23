import { CANCELLED, sleepUntil, Token } from "../token.ts";
import { separationArcmin, type Equatorial } from "../world/sky.ts";
import { NUDGE_SHARE } from "../world/steps.ts";
import { degreesText, hoursText, MINUTE_MS } from "../world/units.ts";
import { Driver } from "./driver.ts";
import { mountPlace, pointingErrorArcmin, polePlace, usesPierSide, usualSide, type MountState } from "./state.ts";

/** What the call log says of a slew. */
export interface SlewNote {
  j2000?: Equatorial;
  /** The small slew that follows a centring's sync. */
  correction?: true;
}

const SLEW_ERROR_ARCMIN = 4;
const SYNCED_ERROR_ARCMIN = 0.2;
const MOTION_LIMIT_MS = 10 * MINUTE_MS;
const FLIP_RETRIES = 20;

/** The driver gets every command before anything looks at the token, and a cancelled motion is never aborted. */
export class Mount extends Driver {
  /** Where the mount believes that it points, in J2000. */
  position(): Equatorial {
    if (!this.state.connected.mount) throw new Error("Object reference not set to an instance of an object.");
    return this.world.sky.toJ2000(mountPlace(this.world));
  }

  async park(token: Token): Promise<boolean> {
    const origin = "TelescopeVM.ParkTelescope";
    const { mount, connected } = this.state;
    this.journal.log("INFO", origin, "Mount has been commanded to park");
    let parked = mount.atPark;
    if (parked) this.journal.log("INFO", origin, "Mount commanded to park but it is already parked");
    else {
      const travel = async (): Promise<boolean> => connected.mount && this.travelToRest("park", token);
      // For a mount that cannot park, N.I.N.A. gives "is it tracking?" as the result, and so reports failure.
      parked = (await this.failIfCancelled("Park", this.call("park", {}, travel))) && this.canPark();
    }
    this.journal.log(parked ? "INFO" : "ERROR", origin, parked ? "Mount has parked" : "Mount failed to park");
    if (parked) this.journal.emit("MOUNT-PARKED");
    return parked;
  }

  /** A mount that is still on its way to park counts as unparked, and goes on to park. */
  async unpark(token: Token): Promise<boolean> {
    const origin = "TelescopeVM.UnparkTelescope";
    const { mount, connected, shutter } = this.state;
    this.journal.log("INFO", origin, "Mount ordered to unpark");
    if (this.scenario.profile.dome.refuseUnparkWithoutShutterOpen && !(connected.dome && shutter === "ShutterOpen")) {
      const message = `Attempt to unpark the mount while the dome shutter or roof status is ${shutter} or is not connected`;
      this.journal.log("ERROR", origin, message);
      return false;
    }
    if (mount.atPark) {
      const unparking = this.call("unpark", {}, async () => {
        mount.atPark = false;
        await this.wait(this.scenario.durations.unpark, token);
        return true;
      });
      if (!(await this.failIfCancelled("Unpark", unparking))) return false;
    } else this.journal.log("INFO", origin, "Mount is already unparked");
    this.journal.log("INFO", origin, "Mount has unparked");
    this.journal.emit("MOUNT-UNPARKED");
    return true;
  }

  async findHome(token: Token): Promise<boolean> {
    const { mount } = this.state;
    this.journal.log("INFO", "TelescopeVM.FindHome", "Mount ordered to locate home position");
    if (!this.scenario.rig.mount?.canHome || mount.atPark || mount.atHome) return false;
    const homed = await this.call("findHome", {}, () => this.travelToRest("home", token));
    if (homed) this.journal.emit("MOUNT-HOMED");
    return homed;
  }

  async setTracking(tracking: boolean): Promise<boolean> {
    const { mount, connected } = this.state;
    if (mount.atPark || !connected.mount) return false;
    return this.call("setTracking", { tracking }, async () => {
      if (!tracking && this.world.faults.strike("stopIgnored")) return true;
      this.point(mountPlace(this.world), { tracking, atHome: mount.atHome && !tracking });
      this.state.guiding &&= tracking;
      return true;
    });
  }

  /** Slews to a place in the equinox of date, and leaves tracking on. */
  async slew(place: Equatorial, token: Token, note: SlewNote = {}): Promise<boolean> {
    const origin = "TelescopeVM.SlewAsyncInternal";
    const { mount, connected } = this.state;
    const giveUpMs = this.world.clock.nowMs + MOTION_LIMIT_MS;
    // N.I.N.A. lets an earlier motion end first, unless it is cancelled. If that was a park, the slew then fails.
    const mayGo = (): boolean => !mount.motion || token.cancelled || this.world.clock.nowMs >= giveUpMs;
    if (!mayGo()) await sleepUntil(this.world.clock, 1000, mayGo, new Token());
    if (mount.atPark) this.journal.log("ERROR", origin, "Slew requested while mount is parked");
    if (mount.atPark || !connected.mount) return false;
    const text = `RA: ${hoursText(place.raHours)}; Dec: ${degreesText(place.decDeg)}; Epoch: JNOW`;
    this.journal.log("INFO", origin, `Slewing to ${text}`);
    const { j2000, ...rest } = note;
    const detail = { raHours: j2000?.raHours, decDeg: j2000?.decDeg, ...rest };
    return this.call("slew", detail, () => this.travelTo(place, this.scenario.durations.slew, token));
  }

  /** The mount tracks on, past its limit, for as long as N.I.N.A. keeps trying. */
  async flip(place: Equatorial, token: Token): Promise<boolean> {
    const origin = "AscomTelescope.MeridianFlip";
    const { world } = this;
    const { mount, connected } = this.state;
    if (!connected.mount) return false;
    if (usesPierSide(world) && mount.pierSide === usualSide(world, place)) return true;
    const attempt = async (): Promise<boolean> =>
      !world.faults.strike("flipFails") && this.travelTo(place, this.scenario.durations.flip, token);
    for (let retry = 1; ; retry++) {
      if (connected.mount && !mount.atPark && (await this.call("flip", {}, attempt))) return true;
      if (retry > FLIP_RETRIES) break;
      this.journal.log("WARNING", origin, `Failed to slew for Meridian Flip. Retry ${retry} of ${FLIP_RETRIES} times`);
      await this.wait(60, token);
    }
    this.journal.log("ERROR", origin, "Failed to slew for Meridian Flip, even after retrying");
    return false;
  }

  /** Tells the mount the J2000 place where it truly points, and lets it settle. */
  sync(j2000: Equatorial, token: Token): Promise<boolean> {
    return this.call("sync", {}, async () => {
      const { tracking } = this.state.mount;
      if (tracking) this.point(this.world.sky.ofDate(j2000), { errorArcmin: SYNCED_ERROR_ARCMIN });
      await this.wait(this.world.stepSeconds.sync, token);
      return tracking;
    });
  }

  stopSlew(): void {
    const { mount } = this.state;
    mount.halt?.();
    mount.motion = null;
    this.world.emit("changed");
  }

  private canPark(): boolean {
    return Boolean(this.scenario.rig.mount?.canPark);
  }

  private failIfCancelled(command: "Park" | "Unpark", work: Promise<boolean>): Promise<boolean> {
    return work.catch((error: unknown) => {
      if (error !== CANCELLED) throw error;
      this.journal.log("WARNING", `TelescopeVM.${command}Telescope`, `${command} cancelled`);
      return false;
    });
  }

  private travelTo(place: Equatorial, seconds: number, token: Token): Promise<boolean> {
    const from = mountPlace(this.world);
    const pierSide = usualSide(this.world, place);
    const isNudge = separationArcmin(place, from) < 60 && pierSide === this.state.mount.pierSide;
    this.point(from, { tracking: true });
    const arrive = (): void => this.point(place, isNudge ? {} : { pierSide, errorArcmin: SLEW_ERROR_ARCMIN });
    return this.travel("slew", seconds * (isNudge ? NUDGE_SHARE : 1), token, arrive);
  }

  private async travelToRest(motion: "park" | "home", token: Token): Promise<boolean> {
    const { faults } = this.world;
    const fails = faults.strike("parkFails");
    const ignored = faults.strike("parkIgnored");
    const neverArrives = faults.strike("parkNeverArrives");
    const seconds = faults.strike("slowPark")?.seconds ?? this.scenario.durations[motion];
    if (fails || ignored) {
      await this.wait(2, token);
      if (fails) this.journal.log("ERROR", "AscomTelescope.Park", "The driver refused the command");
      // The ASCOM wrapper logs the driver's error and returns as if all were well.
      return !fails || Boolean(this.scenario.rig.mount?.ascom);
    }
    const atPark = motion === "park" && this.canPark();
    const arrival = { tracking: false, atPark, atHome: motion === "home", pierSide: "pierEast" as const };
    return this.withinTimeLimit(token, async (limited) => {
      if (neverArrives) await this.wait(Infinity, limited);
      return this.travel(motion, seconds, limited, () => this.point(polePlace(this.world), arrival));
    });
  }

  private async withinTimeLimit(token: Token, work: (limited: Token) => Promise<boolean>): Promise<boolean> {
    const limited = new Token(token);
    const cancelTimer = this.world.clock.after(MOTION_LIMIT_MS, () => limited.cancel());
    try {
      return await work(limited);
    } catch (error) {
      if (error !== CANCELLED || token.cancelled) throw error;
      this.journal.log("ERROR", "TelescopeVM.ParkTelescope", "Park has timed out after 10 minutes");
      return false;
    } finally {
      cancelTimer();
      limited.release();
    }
  }

  /** A motion ends on the hardware's own time, whatever becomes of N.I.N.A. A later one takes its place. */
  private async travel(
    motion: MountState["motion"],
    seconds: number,
    token: Token,
    arrive: () => void,
  ): Promise<boolean> {
    const { mount } = this.state;
    if (motion !== "slew" && mount.motion === motion) {
      await sleepUntil(this.world.clock, 1000, () => mount.motion !== motion, token);
      return mount.motion === null;
    }
    let arrived = false;
    const finish = (): void => {
      mount.motion = null;
      arrived = true;
      arrive();
      this.world.emit("changed");
    };
    mount.halt?.();
    Object.assign(mount, { motion, atHome: false });
    this.state.guiding = false;
    if (seconds > 0) mount.halt = this.world.clock.after(seconds * 1000, finish);
    else finish();
    await this.wait(seconds, token);
    return arrived;
  }

  private point(place: Equatorial, changes: Partial<MountState>): void {
    const errorArcmin = pointingErrorArcmin(this.world);
    Object.assign(this.state.mount, { place, errorArcmin, sinceMs: this.world.clock.nowMs }, changes);
  }
}
