import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { answer, type Request } from "./api/router.ts";
import { ApiError, envelopeReply, htmlReply, newtonsoftEnvelope, type Reply } from "./api/wire.ts";
import type { Clock } from "./clock.ts";
import type { Moment } from "./fault-schema.ts";
import type { Frame } from "./files/frame.ts";
import { Nina } from "./nina.ts";
import { Referee } from "./referee/referee.ts";
import { moveShutter } from "./rig/dome.ts";
import type { RigState } from "./rig/state.ts";
import {
  DEVICES,
  parseFault,
  parseScenario,
  type Fault,
  type FaultInput,
  type Scenario,
  type ScenarioInput,
} from "./scenario.ts";
import { CANCELLED, sleep } from "./token.ts";
import { World, type DeviceCall } from "./world/world.ts";

export interface SimulatorOptions {
  scenario?: ScenarioInput;
  /** Overrides the scenario's `start`. With neither, the clock starts at the real time. */
  startMs?: number;
  imagesDir: string;
}

/** Call it to unsubscribe. `answersPing` turns false when the link has died silently. */
export type Subscription = (() => void) & { answersPing(): boolean };

interface Listener {
  onMessage(text: string): void;
  onClose(): void;
}

/** A stand-in N.I.N.A. with its observatory. It opens no socket and sets no real timer. */
export class Simulator {
  readonly scenario: Scenario;
  readonly world: World;
  readonly clock: Clock;
  readonly referee: Referee;
  readonly state: RigState;
  readonly frames: Frame[];
  /** Every command that a device has had, in order. */
  readonly calls: DeviceCall[];
  readonly imagesDir: string;
  readonly startMs: number;
  private nina: Nina | undefined;
  private readonly listeners = new Set<Listener>();
  private lastLaunchMs = NaN;
  private cancelAllClear: (() => void) | undefined;
  private isClosingShutter = false;

  constructor({ scenario = {}, startMs, imagesDir }: SimulatorOptions) {
    this.scenario = parseScenario(scenario);
    this.startMs = startMs ?? (this.scenario.start ? Date.parse(this.scenario.start) : Date.now());
    this.imagesDir = resolve(imagesDir);
    mkdirSync(this.imagesDir, { recursive: true });
    this.world = new World(this.scenario, this.startMs);
    ({ clock: this.clock, state: this.state, frames: this.frames, calls: this.calls } = this.world);
    this.referee = new Referee(this.world, () => this.nina);
    this.world.on("changed", () => this.closeShutterIfUnsafe());
    this.launch();
    for (const spell of this.scenario.weather.unsafe) this.schedule({ kind: "unsafe", ...spell });
    for (const fault of this.scenario.faults) this.schedule(fault);
  }

  get isUp(): boolean {
    return this.nina !== undefined;
  }

  get isSequenceRunning(): boolean {
    return this.nina?.sequencer.isRunning ?? false;
  }

  /** Rejects while N.I.N.A. is down, and when it goes down before it has answered. */
  async request(request: Request): Promise<Reply> {
    const nina = this.running();
    const { faults } = this.world;
    try {
      // A fault spoils the reply, not the command: the client cannot tell whether it was carried out.
      const reply = await answer(nina, request, (action) => this.referee.clientActed(action));
      const slow = faults.strike("slowReplies", request.url);
      if (slow) await sleep(this.clock, slow.seconds * 1000, nina.lifetime);
      if (faults.strike("emptyReplies", request.url)) return { ...reply, body: "" };
      if (faults.strike("garbledReplies", request.url)) {
        return { ...reply, body: reply.body.slice(0, reply.body.length >> 1) };
      }
      if (faults.strike("errorReplies", request.url)) return envelopeReply("", new ApiError(500, "Unknown error"));
      return faults.strike("htmlReplies", request.url) ? htmlReply(500) : reply;
    } catch (error) {
      throw error === CANCELLED ? Object.assign(new Error("N.I.N.A. went away."), { code: "ECONNRESET" }) : error;
    }
  }

  /** Opens the event socket. Throws while N.I.N.A. is down. */
  subscribe(onMessage: (text: string) => void, onClose: () => void): Subscription {
    this.running();
    const listener = { onMessage, onClose };
    this.listeners.add(listener);
    return Object.assign(() => void this.listeners.delete(listener), {
      answersPing: () => this.listeners.has(listener),
    });
  }

  /** Starts a fault now, or at its `at`, which like any scenario time counts from the start. */
  inject(input: FaultInput): Fault {
    const fault = parseFault(input);
    this.schedule(fault);
    return fault;
  }

  setSafe(safe: boolean): void {
    const { state, world, scenario } = this;
    this.cancelAllClear?.();
    if (scenario.rig.dome?.closesWhenUnsafe && !world.faults.has("shutterClosed")) moveShutter(world, safe);
    if (safe && scenario.rig.dome?.closesWhenUnsafe && state.shutter === "ShutterOpening") {
      // Such a roof's own controller feeds the monitor, and gives the all-clear once it is open.
      this.cancelAllClear = this.clock.after(1000, () => this.setSafe(true));
      return;
    }
    if (state.safe === safe) return;
    state.safe = safe;
    world.emit("changed");
    if (state.connected.safetyMonitor) this.nina?.journal.emit("SAFETY-CHANGED", { IsSafe: safe });
  }

  /** The process vanishes. The mount, the cooler and the roof carry on as they were. */
  crash(): void {
    this.nina?.end();
    this.nina = undefined;
    for (const device of DEVICES) this.state.connected[device] = false;
    this.world.emit("changed");
    const listeners = [...this.listeners];
    this.listeners.clear();
    for (const listener of listeners) listener.onClose();
  }

  /** A person closes the window. N.I.N.A. disconnects its devices first, and neither stops nor parks anything. */
  close(): void {
    const { nina } = this;
    nina?.journal.log("INFO", "ApplicationVM.Closing", "Application shutting down");
    for (const device of DEVICES) if (this.state.connected[device]) nina?.accessories.disconnect(device);
    this.crash();
  }

  /** Launches N.I.N.A. again, with every device disconnected. If it is still running, it crashes first. */
  restart(): void {
    if (this.nina) this.crash();
    // A client tells a restart by a new start time.
    if (this.clock.nowMs === this.lastLaunchMs) this.clock.nowMs++;
    this.launch();
    this.referee.ninaRestarted();
  }

  private launch(): void {
    this.lastLaunchMs = this.clock.nowMs;
    this.nina = new Nina(this.world, this.imagesDir, (response) => {
      if (this.listeners.size === 0) return;
      const text = newtonsoftEnvelope(response, "Socket");
      for (const listener of this.listeners) listener.onMessage(text);
    });
  }

  private running(): Nina {
    if (!this.nina) throw Object.assign(new Error("N.I.N.A. is not running."), { code: "ECONNREFUSED" });
    return this.nina;
  }

  /** The profile's `CloseOnUnsafe`, which works outside any sequence. */
  private closeShutterIfUnsafe(): void {
    const { nina, state } = this;
    const isDue =
      state.connected.dome && state.connected.safetyMonitor && !state.safe && state.shutter === "ShutterOpen";
    if (!nina || !isDue || this.isClosingShutter || !this.scenario.profile.dome.closeOnUnsafe) return;
    nina.journal.log("WARNING", "DomeVM.UpdateDeviceInfo", "Closing dome shutter due to unsafe conditions");
    this.isClosingShutter = true;
    nina.background(null, (token) => nina.dome.close(token, true).finally(() => (this.isClosingShutter = false)));
  }

  private toMs(moment: Moment): number {
    return typeof moment === "number" ? this.startMs + moment * 1000 : Date.parse(moment);
  }

  private schedule(fault: Fault): void {
    const atMs = fault.at === undefined ? this.clock.nowMs : this.toMs(fault.at);
    const { until, forSeconds } = fault as { until?: Moment; forSeconds?: number };
    const seconds = (fault.kind === "disconnect" ? fault.reconnectableAfterSeconds : forSeconds) ?? Infinity;
    const untilMs = until === undefined ? atMs + seconds * 1000 : this.toMs(until);
    if (fault.at !== undefined && untilMs < atMs)
      throw new Error(
        `The ${fault.kind} spell at ${fault.at} ends before it begins. "until" counts from the start too.`,
      );
    const begin = (): void => {
      if (untilMs <= this.clock.nowMs && fault.kind !== "disconnect") return;
      if (this.wouldStrike(fault)) this.world.faults.struck.add(fault);
      this.world.faults.begin(fault);
      this.begin(fault);
      if (untilMs <= this.clock.nowMs) this.end(fault);
      else this.clock.at(untilMs, () => this.end(fault));
    };
    if (atMs <= this.clock.nowMs) begin();
    else this.clock.at(atMs, begin);
  }

  /** Whether a fault that acts at once finds anything to act on. One that spoils calls strikes when it does so. */
  private wouldStrike(fault: Fault): boolean {
    switch (fault.kind) {
      case "unsafe":
      case "restart":
        return true;
      case "shutterClosed":
        return this.scenario.rig.dome !== null;
      case "disconnect":
        return this.state.connected[fault.device];
      case "crash":
      case "close":
      case "personLoads":
        return this.isUp;
      case "socketDies":
        return this.listeners.size > 0;
      case "personStops":
        return this.isSequenceRunning;
      default:
        return false;
    }
  }

  private begin(fault: Fault): void {
    const { nina, state, world } = this;
    switch (fault.kind) {
      case "unsafe":
        return this.setSafe(false);
      case "shutterClosed":
        if (this.clock.nowMs === this.startMs && this.scenario.rig.dome) state.shutter = "ShutterClosed";
        return moveShutter(world, false);
      case "disconnect":
        // A driver that drops out raises no event.
        state.connected[fault.device] = false;
        if (fault.device === "guider") state.guiding = false;
        return void world.emit("changed");
      case "crash":
      case "close":
        this[fault.kind]();
        if (fault.restartAfterSeconds === undefined) return;
        return void this.clock.after(fault.restartAfterSeconds * 1000, () => this.nina ?? this.restart());
      case "restart":
        return this.restart();
      case "socketDies":
        return this.listeners.clear();
      case "personStops":
        if (!nina?.sequencer.isRunning) return;
        this.referee.personActed("stopped");
        return nina.sequencer.stop();
      case "personLoads":
        return this.loadAsPerson(fault.sequence, fault.start);
    }
  }

  private end(fault: Fault): void {
    const { faults } = this.world;
    faults.end(fault);
    if (fault.kind === "unsafe" && !faults.has("unsafe")) this.setSafe(true);
    if (fault.kind === "shutterClosed" && !faults.has("shutterClosed")) moveShutter(this.world, true);
  }

  /** A person has to stop a running sequence before they can load their own. */
  private loadAsPerson(sequence: object, start: boolean): void {
    const { nina } = this;
    if (!nina) return;
    this.referee.personActed("loaded");
    if (nina.sequencer.isRunning) {
      nina.sequencer.stop();
      this.clock.after(1000, () => this.loadAsPerson(sequence, start));
      return;
    }
    try {
      nina.sequencer.load(sequence);
      if (start) void nina.sequencer.start(true);
    } catch (error) {
      nina.journal.log("ERROR", "Sequence2VM.LoadSequence", String(error));
    }
  }
}
