import type { Device, Scenario } from "../scenario.ts";
import type { Token } from "../token.ts";
import { canGuide } from "../world/optics.ts";
import { clamp, modulo } from "../world/units.ts";
import { Driver } from "./driver.ts";

export const MAX_BRIGHTNESS = 255;

const EVENT_PREFIXES: Partial<Record<Device, string>> = { flatDevice: "FLAT", safetyMonitor: "SAFETY" };

const ROTATOR_SPANS_DEG = { FULL: 360, HALF: 180, QUARTER: 90 };

export function foldIntoRange(angleDeg: number, { range, rangeStartDeg }: Scenario["profile"]["rotator"]): number {
  return modulo(rangeStartDeg + modulo(angleDeg - rangeStartDeg, ROTATOR_SPANS_DEG[range]), 360);
}

/** The guider, wheel, rotator and flat device, and the connections of every device. */
export class Accessories extends Driver {
  /** The latest connect of each device, for as long as it runs or waits. */
  private readonly connecting = new Map<Device, Promise<boolean>>();

  async startGuiding(token: Token): Promise<boolean> {
    const { state, world } = this;
    if (!state.connected.guider) return false;
    const guiding =
      state.guiding ||
      (await this.call("startGuiding", {}, async () => {
        await this.wait(this.scenario.durations.startGuiding, token);
        state.guiding = !world.faults.strike("guidingFails") && state.connected.guider && canGuide(world);
        return state.guiding;
      }));
    if (guiding) this.journal.emit("GUIDER-START");
    return guiding;
  }

  /** Returns whether it had been guiding. */
  async stopGuiding(token: Token): Promise<boolean> {
    if (!this.state.connected.guider || !this.state.guiding) return false;
    await this.call("stopGuiding", {}, async () => {
      this.state.guiding = false;
      await this.wait(this.scenario.durations.stopGuiding, token);
    });
    this.journal.emit("GUIDER-STOP");
    return true;
  }

  async dither(token: Token): Promise<void> {
    const canMove = this.state.guiding || this.scenario.rig.guider?.dithersOnly;
    await this.call("dither", {}, () => this.wait(canMove ? this.scenario.durations.dither : 0, token));
    this.journal.emit("GUIDER-DITHER");
  }

  async changeFilter(slot: number, token: Token): Promise<void> {
    const previous = this.state.filterSlot;
    if (slot === previous || !this.state.connected.filterWheel) return;
    const names = this.world.filters();
    this.journal.log("INFO", "FilterWheelVM.ChangeFilter", `Moving to Filter ${names[slot]} at Position ${slot}`);
    await this.call("changeFilter", { filter: names[slot] }, async () => {
      // A manual wheel asks for a person, and there is nobody.
      await this.wait(this.scenario.rig.filterWheel?.manual ? Infinity : this.scenario.durations.changeFilter, token);
      this.state.filterSlot = slot;
    });
    const describe = (id: number): object => ({ Name: names[id], Id: id });
    this.journal.emit("FILTERWHEEL-CHANGED", { Previous: describe(previous), New: describe(slot) });
  }

  /** The change that a flat's own capture makes. A trace does not list it. */
  changeFilterForCapture(slot: number, token: Token): Promise<void> {
    return this.changeFilter(slot, token);
  }

  /** Moves to a mechanical angle, which is first folded into the profile's range. */
  async rotate(wantedDeg: number, token: Token): Promise<void> {
    const angleDeg = foldIntoRange(wantedDeg, this.scenario.profile.rotator);
    const fromDeg = this.state.rotatorDeg;
    if (fromDeg === angleDeg) return;
    await this.call("rotate", { angleDeg }, async () => {
      await this.wait(this.scenario.durations.rotate, token);
      this.state.rotatorDeg = angleDeg;
    });
    this.journal.emit("ROTATOR-MOVED-MECHANICAL", { From: fromDeg, To: angleDeg });
  }

  async setCover(closed: boolean, token: Token): Promise<boolean> {
    const { state } = this;
    const wanted = closed ? "Closed" : "Open";
    if (state.cover === wanted || state.cover === "NotPresent") return state.cover === wanted;
    token.throwIfCancelled();
    await this.call(closed ? "closeCover" : "openCover", {}, async () => {
      const seconds = this.scenario.durations.cover;
      state.cover = "NeitherOpenNorClosed";
      // The motor finishes its travel even if N.I.N.A. stops waiting.
      this.world.clock.after(seconds * 1000, () => (state.cover = wanted));
      await this.wait(Math.max(seconds, 0.001), token);
    });
    this.journal.emit(closed ? "FLAT-COVER-CLOSED" : "FLAT-COVER-OPENED");
    return true;
  }

  async setLight(lightOn: boolean, _token: Token): Promise<void> {
    if (this.state.lightOn === lightOn) return;
    await this.call("toggleLight", { lightOn }, async () => void (this.state.lightOn = lightOn));
    this.journal.emit("FLAT-LIGHT-TOGGLED");
  }

  async setBrightness(wanted: number, _token: Token): Promise<void> {
    const previous = this.state.brightness;
    const brightness = clamp(wanted, 0, MAX_BRIGHTNESS);
    await this.call("setBrightness", { brightness }, async () => void (this.state.brightness = brightness));
    this.journal.emit("FLAT-BRIGHTNESS-CHANGED", { Previous: previous, New: brightness });
  }

  /** A connect that finds another under way waits for it, and then connects all over again. */
  async connect(device: Device, token: Token): Promise<boolean> {
    const begin = (): Promise<boolean> => this.reconnect(device, token);
    const turn = this.connecting.get(device)?.then(begin) ?? begin();
    this.connecting.set(device, turn);
    try {
      return await turn;
    } finally {
      if (this.connecting.get(device) === turn) this.connecting.delete(device);
    }
  }

  disconnect(device: Device): void {
    this.setConnected(device, false);
  }

  /** N.I.N.A. disconnects first, even a device that is working. Only the guider is spared. */
  private async reconnect(device: Device, token: Token): Promise<boolean> {
    const { rig, profile, durations } = this.scenario;
    if (device !== "guider") this.disconnect(device);
    const connected = await this.call("connect", { device }, async () => {
      const asksAboutSite = device === "mount" && rig.mount?.siteDiffers && profile.locationSync === "PROMPT";
      await this.wait(asksAboutSite ? Infinity : durations.connect, token);
      return rig[device] !== null && !this.world.faults.isAway(device);
    });
    if (connected) this.setConnected(device, true);
    return connected;
  }

  private setConnected(device: Device, connected: boolean): void {
    if (!this.journal.open) return;
    this.state.connected[device] = connected;
    this.world.emit("changed");
    this.journal.emit(`${EVENT_PREFIXES[device] ?? device.toUpperCase()}-${connected ? "" : "DIS"}CONNECTED`);
  }
}
