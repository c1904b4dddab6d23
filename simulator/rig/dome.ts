import type { Journal } from "../journal.ts";
import { sleepUntil, type Token } from "../token.ts";
import type { World } from "../world/world.ts";
import { Driver } from "./driver.ts";
import type { Mount } from "./mount.ts";

/** Sets the shutter moving, whoever asks. */
export function moveShutter(world: World, open: boolean): void {
  const { state } = world;
  const [moving, there] = open
    ? (["ShutterOpening", "ShutterOpen"] as const)
    : (["ShutterClosing", "ShutterClosed"] as const);
  if (state.shutter === "ShutterNone" || state.shutter === there || state.shutter === moving) return;
  state.shutter = moving;
  world.clock.after(world.scenario.durations.shutter * 1000, () => {
    if (state.shutter === moving) state.shutter = there;
    world.emit("changed");
  });
}

export class Dome extends Driver {
  private readonly mount: Mount;

  constructor(world: World, journal: Journal, mount: Mount) {
    super(world, journal);
    this.mount = mount;
  }

  async open(token: Token): Promise<boolean> {
    const { state } = this;
    if (state.shutter === "ShutterOpen") return true;
    if (state.connected.safetyMonitor && !state.safe) {
      return this.refuse("OpenShutter", "Cannot open dome shutter due to unsafe conditions");
    }
    if (this.scenario.profile.dome.refuseUnsafeShutterMove && !this.mountReadsParked()) {
      return this.refuse("OpenShutter", "Dome shutter ordered to open but the mount is unparked!");
    }
    return this.move(true, false, token);
  }

  /** `byProfile` marks a closing that N.I.N.A. makes by itself, for `CloseOnUnsafe`. */
  async close(token: Token, byProfile = false): Promise<boolean> {
    const { state } = this;
    const settings = this.scenario.profile.dome;
    if (state.shutter === "ShutterClosed") return true;
    if (settings.parkMountBeforeShutterMove) {
      if (!state.connected.mount) {
        return this.refuse("CloseShutter", "Dome shutter ordered to close but the mount is disconnected!");
      }
      if (!state.mount.atPark) await this.mount.park(token);
    }
    if (settings.refuseUnsafeShutterMove && !this.mountReadsParked()) {
      return this.refuse("CloseShutter", "Dome shutter ordered to close but the mount is unparked!");
    }
    return this.move(false, byProfile, token);
  }

  private async move(open: boolean, byProfile: boolean, token: Token): Promise<boolean> {
    const { state, world } = this;
    token.throwIfCancelled();
    const moved = await this.call(open ? "openShutter" : "closeShutter", { byProfile }, async () => {
      if (!open || !world.faults.has("shutterClosed")) moveShutter(world, open);
      await sleepUntil(world.clock, 1000, () => !state.shutter.endsWith("ing"), token);
      return state.shutter === (open ? "ShutterOpen" : "ShutterClosed");
    });
    if (moved) this.journal.emit(open ? "DOME-SHUTTER-OPENED" : "DOME-SHUTTER-CLOSED");
    return moved;
  }

  private mountReadsParked(): boolean {
    return this.state.connected.mount && this.state.mount.atPark;
  }

  private refuse(method: string, message: string): false {
    this.journal.log("ERROR", `DomeVM.${method}`, message);
    return false;
  }
}
