import { EventEmitter } from "node:events";
import { Clock } from "../clock.ts";
import type { Frame } from "../files/frame.ts";
import { initialState, type RigState } from "../rig/state.ts";
import type { Scenario } from "../scenario.ts";
import { ActiveFaults } from "./faults.ts";
import { Sky } from "./sky.ts";
import { stepSecondsOf, type StepSeconds } from "./steps.ts";
import { clamp, HOUR_MS, seededRandom } from "./units.ts";
import { zoneFor } from "./zone.ts";

/** One command to a device, or a whole centring or autofocus around its steps. `untilMs` and `outcome` are set when it ends. */
export interface DeviceCall {
  call: string;
  atMs: number;
  untilMs?: number;
  outcome?: "ok" | "failed" | "cancelled";
  detail: Record<string, unknown>;
}

interface Happenings {
  callBegan: [DeviceCall];
  callEnded: [DeviceCall];
  frame: [Frame];
  /** A device's state changed by itself, or the weather did. */
  changed: [];
  /** A loop has made very many passes in next to no time. Told once each time that it begins to. */
  spin: [{ container: string; passes: number }];
  /** One of N.I.N.A.'s socket events. */
  event: [name: string, payload: Record<string, unknown>];
}

/** Everything that outlives N.I.N.A.: the time, the sky, the weather and the hardware. */
export class World extends EventEmitter<Happenings> {
  readonly scenario: Scenario;
  readonly clock: Clock;
  readonly sky: Sky;
  readonly stepSeconds: StepSeconds;
  readonly state: RigState;
  readonly faults = new ActiveFaults();
  readonly calls: DeviceCall[] = [];
  readonly frames: Frame[] = [];
  readonly random: () => number;

  constructor(scenario: Scenario, startMs: number) {
    super();
    this.scenario = scenario;
    this.clock = new Clock(startMs);
    this.sky = new Sky(scenario, zoneFor(scenario), startMs);
    this.stepSeconds = stepSecondsOf(scenario);
    this.random = seededRandom(scenario.seed);
    this.state = initialState(this);
  }

  /** The air is warmest at 15:00 solar time and coldest at 03:00. */
  airC(): number {
    const solarHours = this.clock.nowMs / HOUR_MS + this.scenario.site.longitudeDeg / 15;
    return this.scenario.weather.temperatureC + 5 * Math.cos(((solarHours - 15) / 12) * Math.PI);
  }

  focuserC(): number {
    return this.state.connected.focuser && this.scenario.rig.focuser?.thermometer ? this.airC() : NaN;
  }

  bestFocus(): number {
    return Math.round(24_000 + 15 * this.airC());
  }

  sensorC(): number {
    const { fromC, toC, fromMs, toMs } = this.state.camera.ramp;
    return fromC + (toC - fromC) * (toMs > fromMs ? clamp((this.clock.nowMs - fromMs) / (toMs - fromMs), 0, 1) : 1);
  }

  filters(): string[] {
    return this.scenario.rig.filterWheel?.filters ?? [];
  }

  /** The filter as N.I.N.A. knows it: empty without a connected wheel. */
  filterName(): string {
    return this.state.connected.filterWheel ? (this.filters()[this.state.filterSlot] ?? "") : "";
  }

  /** What the safety conditions read: a disconnected monitor is unsafe. */
  readsSafe(): boolean {
    return this.state.connected.safetyMonitor && this.state.safe;
  }
}
