import type { Exposure, ExposureRequest } from "../files/frame.ts";
import type { Token } from "../token.ts";
import { hfrAt, measure, seesStars } from "../world/optics.ts";
import { round } from "../world/units.ts";
import { Driver } from "./driver.ts";
import { mountPlace, pointingErrorArcmin, rotatorSkyDeg } from "./state.ts";

export interface FocusRun {
  atMs: number;
  filter: string;
  temperatureC: number;
  fromPosition: number;
  position: number;
  hfr: number;
  points: { position: number; hfr: number }[];
}

const WARM_C = 20;
const COOLER_REACH_C = 45;
const FOCUS_STEPS = [4, 3, 2, 1, 0, -1, -2, -3, -4];

export class Camera extends Driver {
  lastFocusRun: FocusRun | undefined;

  capture(request: ExposureRequest, token: Token): Promise<Exposure> {
    token.throwIfCancelled();
    const { world, state } = this;
    const { profile, durations } = this.scenario;
    const { type, exposureSeconds } = request;
    const gain = request.gain < 0 ? profile.gain : request.gain;
    const offset = request.offset < 0 ? profile.offset : request.offset;
    const settings = `Filter: ${world.filterName()}; Gain: ${gain}; Offset ${offset}; Binning: ${request.binning}x${request.binning};`;
    this.journal.log("INFO", "CameraVM.Capture", `Starting Exposure - Exposure Time: ${exposureSeconds}s; ${settings}`);
    return this.call("capture", { type, exposureSeconds, filter: world.filterName() }, async () => {
      const begun = this.conditionsNow();
      state.camera.exposingUntilMs = begun.startMs + exposureSeconds * 1000;
      try {
        await this.wait(exposureSeconds, token);
      } finally {
        state.camera.exposingUntilMs = null;
      }
      const statistics = measure(world, type, exposureSeconds, begun.startMs);
      await this.wait(durations.download, token);
      if (!state.connected.camera) throw new Error("Camera connection lost");
      if (world.faults.strike("exposureFails")) throw new Error("Camera download failed");
      this.journal.send({ Event: "IMAGE-PREPARED" });
      return { ...request, gain, offset, ...begun, ...statistics };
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

  async autofocus(afterFlip: boolean, token: Token): Promise<boolean> {
    const { world, state, journal } = this;
    token.throwIfCancelled();
    journal.emit("AUTOFOCUS-STARTING");
    return this.call("autofocus", { afterFlip }, async () => {
      if (afterFlip && world.faults.strike("autofocusHangsAtFlip")) await this.wait(Infinity, token);
      const fromPosition = state.focuserPosition;
      const points: FocusRun["points"] = [];
      for (const step of FOCUS_STEPS) {
        await this.wait(this.scenario.durations.autofocus / FOCUS_STEPS.length, token);
        const position = fromPosition + step * 60;
        const hfr = seesStars(world) ? round(hfrAt(world, position), 4) : 0;
        points.push({ position, hfr });
        journal.emit("AUTOFOCUS-POINT-ADDED", { Position: position, HFR: hfr });
      }
      const equipped = state.connected.camera && state.connected.focuser;
      if (world.faults.strike("autofocusFails") || !equipped || !seesStars(world)) {
        journal.log(
          "WARNING",
          "AutoFocusVM.StartAutoFocus",
          "Potentially bad auto-focus. Restoring original focus position.",
        );
        return false;
      }
      const position = world.bestFocus();
      state.focuserPosition = position;
      const conditions = { atMs: world.clock.nowMs, filter: world.filterName(), temperatureC: world.focuserC() };
      this.lastFocusRun = { ...conditions, fromPosition, position, hfr: hfrAt(world, position), points };
      journal.emit("AUTOFOCUS-FINISHED");
      return true;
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
