import { CANCELLED, sleepUntil, type Token } from "../token.ts";
import { seesStars } from "../world/optics.ts";
import { separationArcmin, type Equatorial } from "../world/sky.ts";
import { degreesText, hoursText } from "../world/units.ts";
import { Driver } from "./driver.ts";
import { expectedPierSide, mountPlace, polePlace, type MountState } from "./state.ts";

export type CentringCause = "instruction" | "drift" | "flip";

const SLEW_ERROR_ARCMIN = 4;
const CENTRED_ERROR_ARCMIN = 0.2;

export class Mount extends Driver {
  /** A cancelled park reports failure, as in N.I.N.A., and the mount still travels on. */
  async park(token: Token): Promise<boolean> {
    const log = (level: "INFO" | "WARNING" | "ERROR", message: string): void =>
      this.journal.log(level, "TelescopeVM.ParkTelescope", message);
    log("INFO", "Mount has been commanded to park");
    let parked = true;
    if (this.state.mount.atPark) log("INFO", "Mount commanded to park but it is already parked");
    else {
      parked = await this.call("park", {}, () => this.travelToPark(token)).catch((error: unknown) => {
        if (error !== CANCELLED) throw error;
        log("WARNING", "Park cancelled");
        return false;
      });
    }
    log(parked ? "INFO" : "ERROR", parked ? "Mount has parked" : "Mount failed to park");
    if (parked) this.journal.emit("MOUNT-PARKED");
    return parked;
  }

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
      // The driver gets the command even when the instruction was cancelled on its way in.
      await this.call("unpark", {}, async () => {
        mount.atPark = false;
        await this.wait(this.scenario.durations.unpark, token);
      });
    } else this.journal.log("INFO", origin, "Mount is already unparked");
    this.journal.log("INFO", origin, "Mount has unparked");
    this.journal.emit("MOUNT-UNPARKED");
    return true;
  }

  async findHome(token: Token): Promise<boolean> {
    const { mount } = this.state;
    this.journal.log("INFO", "TelescopeVM.FindHome", "Mount ordered to locate home position");
    if (!this.scenario.rig.mount?.canHome || mount.atPark || mount.atHome) return false;
    const homed = await this.call("findHome", {}, () => this.travelToRest("home", this.scenario.durations.home, token));
    if (homed) this.journal.emit("MOUNT-HOMED");
    return homed;
  }

  async setTracking(tracking: boolean): Promise<boolean> {
    const { mount, connected } = this.state;
    if (mount.atPark || !connected.mount) return false;
    return this.call("setTracking", { tracking }, async () => {
      this.point(mountPlace(this.world), { tracking, atHome: mount.atHome && !tracking });
      this.state.guiding &&= tracking;
      return true;
    });
  }

  /** Slews to a place in the equinox of date, and leaves tracking on. The call log names it by `j2000`. */
  async slew(place: Equatorial, token: Token, name: "slew" | "flip" = "slew", j2000?: Equatorial): Promise<boolean> {
    const { mount, connected } = this.state;
    token.throwIfCancelled();
    // N.I.N.A. lets an earlier motion end first. If that was a park, the slew then fails.
    await sleepUntil(this.world.clock, 1000, () => mount.motion === null, token);
    if (mount.atPark || !connected.mount) return false;
    const sideNow = (): MountState["pierSide"] =>
      expectedPierSide(place, this.world.sky.siderealHours(this.world.clock.nowMs));
    const isNudge = separationArcmin(place, mountPlace(this.world)) < 60 && sideNow() === mount.pierSide;
    const seconds = this.scenario.durations[name] / (isNudge ? 10 : 1);
    const text = `RA: ${hoursText(place.raHours)}; Dec: ${degreesText(place.decDeg)}; Epoch: JNOW`;
    this.journal.log("INFO", "TelescopeVM.SlewToCoordinatesAsync", `Slewing to ${text}`);
    return this.call(name, { raHours: j2000?.raHours, decDeg: j2000?.decDeg }, () => {
      this.point(mountPlace(this.world), { tracking: true });
      const arrival = { pierSide: sideNow(), errorArcmin: SLEW_ERROR_ARCMIN };
      return this.travel("slew", seconds, token, () => this.point(place, arrival));
    });
  }

  stopSlew(): void {
    const { mount } = this.state;
    mount.halt?.();
    mount.motion = null;
    this.world.emit("changed");
  }

  /** Solves and corrects until the mount is on `place`. */
  center(place: Equatorial, cause: CentringCause, token: Token): Promise<boolean> {
    return this.call("center", { cause }, async () => {
      await this.wait(this.scenario.durations.center, token);
      this.journal.send({ Event: "IMAGE-PREPARED" });
      const { connected } = this.state;
      if (
        this.world.faults.strike("centringFails") ||
        !connected.camera ||
        !connected.mount ||
        !seesStars(this.world)
      ) {
        this.journal.log("ERROR", "ASTAPSolver.ReadResult", "ASTAP - Plate solve failed.");
        this.journal.emit("ERROR-PLATESOLVE");
        return false;
      }
      this.point(place, { errorArcmin: CENTRED_ERROR_ARCMIN });
      return true;
    });
  }

  private async travelToPark(token: Token): Promise<boolean> {
    if (!this.state.connected.mount) return false;
    return this.travelToRest("park", this.scenario.durations.park, token);
  }

  private async travelToRest(motion: "park" | "home", usualSeconds: number, token: Token): Promise<boolean> {
    const { faults } = this.world;
    const fails = faults.strike("parkFails");
    const ignored = faults.strike("parkIgnored");
    const seconds = faults.strike("slowPark")?.seconds ?? usualSeconds;
    if (fails || ignored) {
      await this.wait(2, token);
      return !fails;
    }
    const atPark = motion === "park" && Boolean(this.scenario.rig.mount?.canPark);
    const arrival = { tracking: false, atPark, atHome: motion === "home", pierSide: "pierEast" as const };
    return this.travel(motion, seconds, token, () => this.point(polePlace(this.world), arrival));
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
    Object.assign(this.state.mount, { place, sinceMs: this.world.clock.nowMs }, changes);
  }
}
