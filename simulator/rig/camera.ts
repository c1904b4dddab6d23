import type { Exposure, ExposureRequest } from "../files/frame.ts";
import type { Token } from "../token.ts";
import { hfrAt, measure, seesStars } from "../world/optics.ts";
import { round } from "../world/units.ts";
import { Driver } from "./driver.ts";
import { mountPlace, pointingErrorArcmin, rotatorSkyDeg } from "./state.ts";

const WARM_C = 20;
const COOLER_REACH_C = 45;

export class Camera extends Driver {
  capture(request: ExposureRequest, token: Token): Promise<Exposure> {
    const { world } = this;
    const { profile, durations } = this.scenario;
    const gain = request.gain < 0 ? profile.gain : request.gain;
    const offset = request.offset < 0 ? profile.offset : request.offset;
    const begun = { ...request, gain, offset, ...this.conditionsNow() };
    return this.expose(begun, token, async () => {
      const statistics = measure(world, request.type, request.exposureSeconds, begun.startMs);
      await this.wait(durations.download, token);
      this.needLink();
      if (world.faults.strike("exposureFails")) throw new Error("Camera download failed");
      return { ...begun, ...statistics };
    });
  }

  /** A frame of a centring or an autofocus, which is not saved. Gives its HFR, or 0 without stars. */
  snapshot(exposureSeconds: number, token: Token): Promise<number> {
    const { world } = this;
    const { gain, offset } = this.scenario.profile;
    return this.expose({ type: "SNAPSHOT", exposureSeconds, gain, offset, binning: 1 }, token, async () => {
      this.needLink();
      return seesStars(world) ? hfrAt(world, this.state.focuserPosition) : 0;
    });
  }

  async moveFocuser(position: number, token: Token): Promise<void> {
    const { state } = this;
    token.throwIfCancelled();
    if (!state.connected.focuser) throw new Error("Focuser not connected");
    if (position === state.focuserPosition) return;
    await this.call("moveFocuser", { position }, async () => {
      await this.wait(this.world.stepSeconds.moveFocuser, token);
      state.focuserPosition = position;
    });
  }

  cool(targetC: number, minutes: number, token: Token): Promise<boolean> {
    this.journal.log("INFO", "CameraVM.CoolCamera", `Cooling Camera. Target: ${targetC} Duration: ${minutes} min`);
    return this.call("coolCamera", { targetC }, async () => {
      token.throwIfCancelled();
      const reachableC = Math.max(targetC, this.world.airC() - COOLER_REACH_C);
      const isThere = Math.abs(this.world.sensorC() - targetC) <= 1;
      Object.assign(this.state.camera, { coolerOn: true, setPointC: targetC });
      await this.regulate(reachableC, isThere ? 0 : Math.max(minutes * 60, this.scenario.durations.cool), token);
      if (reachableC <= targetC + 1) return this.state.connected.camera;
      await this.wait(120, token);
      const message = `Could not reach target temperature. Target Temp: ${targetC}, Current Temp: ${round(reachableC, 1)}`;
      this.journal.log("ERROR", "CameraVM.CoolCamera", message);
      return false;
    });
  }

  warm(minutes: number, token: Token): Promise<boolean> {
    const { camera, connected } = this.state;
    this.journal.log("INFO", "CameraVM.WarmCamera", `Warming Camera. Duration: ${minutes} min`);
    return this.call("warmCamera", {}, async () => {
      token.throwIfCancelled();
      if (camera.coolerOn) {
        camera.setPointC = WARM_C;
        const seconds = Math.max(minutes * 60, this.scenario.durations.warm);
        await this.regulate(Math.min(WARM_C, this.world.airC() + 5), seconds, token);
      }
      await this.wait(20, token);
      if (connected.camera) camera.coolerOn = false;
      return connected.camera;
    });
  }

  private needLink(): void {
    if (!this.state.connected.camera) throw new Error("Camera connection lost");
  }

  private async expose<T>(request: ExposureRequest, token: Token, download: () => Promise<T>): Promise<T> {
    const { type, exposureSeconds, gain, offset, binning } = request;
    const { camera } = this.state;
    const filter = this.world.filterName();
    token.throwIfCancelled();
    this.needLink();
    const settings = `Filter: ${filter}; Gain: ${gain}; Offset ${offset}; Binning: ${binning}x${binning};`;
    this.journal.log("INFO", "CameraVM.Capture", `Starting Exposure - Exposure Time: ${exposureSeconds}s; ${settings}`);
    return this.call("capture", { type, exposureSeconds, filter }, async () => {
      camera.exposingUntilMs = this.world.clock.nowMs + exposureSeconds * 1000;
      try {
        await this.wait(exposureSeconds, token);
      } finally {
        camera.exposingUntilMs = null;
      }
      const result = await download();
      this.journal.send({ Event: "IMAGE-PREPARED" });
      return result;
    });
  }

  /** N.I.N.A. steps the set point itself, so a cancelled ramp stays where it had got to. */
  private async regulate(toC: number, seconds: number, token: Token): Promise<void> {
    const { camera } = this.state;
    const { clock } = this.world;
    const ramp = { fromC: this.world.sensorC(), toC, fromMs: clock.nowMs, toMs: clock.nowMs + seconds * 1000 };
    camera.ramp = ramp;
    try {
      await this.wait(seconds, token);
    } catch (error) {
      if (camera.ramp === ramp) {
        camera.setPointC = Math.round(this.world.sensorC());
        Object.assign(ramp, { toC: camera.setPointC, toMs: clock.nowMs });
      }
      throw error;
    }
  }

  private conditionsNow(): Omit<Exposure, keyof ExposureRequest | keyof ReturnType<typeof measure>> {
    const { world, state } = this;
    const startMs = world.clock.nowMs;
    const place = mountPlace(world);
    const hasCooler = this.scenario.rig.camera?.cooler;
    return {
      startMs,
      filter: world.filterName(),
      sensorC: hasCooler ? round(world.sensorC(), 1) : NaN,
      setPointC: hasCooler ? state.camera.setPointC : NaN,
      place,
      placeJ2000: world.sky.toJ2000(place),
      ...world.sky.horizontal(place, startMs),
      pierSide: state.connected.mount ? state.mount.pierSide : null,
      pointingErrorArcmin: pointingErrorArcmin(world),
      focuserPosition: state.connected.focuser ? state.focuserPosition : null,
      focuserC: round(world.focuserC(), 2),
      rotatorDeg: state.connected.rotator ? state.rotatorDeg : NaN,
      rotatorSkyDeg: state.connected.rotator ? rotatorSkyDeg(state) : NaN,
    };
  }
}
