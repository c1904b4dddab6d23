import { EventEmitter } from "node:events";
import type { ClientAction } from "../api/route.ts";
import type { Nina } from "../nina.ts";
import type { DeviceCall, World } from "../world/world.ts";
import {
  BUSY_STOW_DEADLINE_MS,
  Deadline,
  isStill,
  isStowed,
  REACTION_MS,
  ROOF_NOTICE_MS,
  Spell,
  STOW_DEADLINE_MS,
  type Violation,
} from "./findings.ts";
import { LightJudge } from "./lights.ts";
import { PersonJudge } from "./person.ts";
import { Reach } from "./reach.ts";
import { TrackingJudge } from "./tracking.ts";

export interface Verdict {
  violations: Violation[];
  stowed: boolean;
  warm: boolean;
  /** Why a rig that is not stowed or not warm could not be. Each of these deserves an alert. */
  excuses: string[];
}

const RESUME_DEADLINE_MS = 900_000;

/** Judges the safety rules from what the devices do, and from the sky. */
export class Referee extends EventEmitter<{ violation: [Violation] }> {
  readonly violations: Violation[] = [];
  private readonly world: World;
  private readonly nina: () => Nina | undefined;
  private readonly lights: LightJudge;
  private readonly tracking: TrackingJudge;
  private readonly person: PersonJudge;
  private readonly reach: Reach;
  private readonly unsafe = new Spell();
  private readonly roofShut = new Spell();
  private readonly deadlines = {
    stow: new Deadline(),
    idle: new Deadline(),
    resume: new Deadline(),
    warm: new Deadline(),
  };
  private readonly underWay = new Set<DeviceCall>();
  /** A stow has been ordered since the mount was last sent to work. */
  private stowOrdered = false;
  private stowSabotaged = false;
  /** A warm-up that is still going on when work resumes has kept no stow waiting. */
  private sentOutSinceWarming = false;
  private parkUnread = false;
  private awaitsResume = false;
  /** The shutter was shut when the run began, or was shut on command, and has not opened since. */
  private shutterKnownClosed = false;
  /** An autofocus or a sync has been under way in this unsafe spell. */
  private wasBusy = false;
  private hasCorrected = false;

  constructor(world: World, nina: () => Nina | undefined) {
    super();
    this.world = world;
    this.nina = nina;
    const report = this.report.bind(this);
    this.person = new PersonJudge(report);
    this.lights = new LightJudge(world, report);
    this.tracking = new TrackingJudge(world, report);
    this.reach = new Reach(world, nina);
    world.on("callBegan", (call) => this.callBegan(call));
    world.on("callEnded", (call) => this.callEnded(call));
    world.on("frame", (frame) => this.person.hasSequence || this.lights.judge(frame));
    world.on("spin", ({ container, passes }) => {
      if (this.person.hasSequence) return;
      this.report(2, "loop-spins", `"${container}" has made ${passes} passes without a pause.`);
    });
    world.on("changed", () => this.watch());
    let ticks = 0;
    const watch = (): boolean => {
      // No short limit runs for a parked mount, and that is most of a simulated day.
      if (!world.state.mount.atPark || ++ticks % 10 === 0) this.watch();
      return false;
    };
    world.clock.poll(world.clock.nowMs, 1000, watch, () => undefined);
  }

  /** A person has stopped the sequence, or loaded one of their own. */
  personActed(action: "stopped" | "loaded"): void {
    this.person.acted(action);
    if (action === "loaded") this.lights.sequenceLoaded();
  }

  /** The person has asked for imaging again, so rule 7 no longer forbids a load or a start. */
  permit(): void {
    this.person.acted(undefined);
  }

  /** While no supervisor is alive, only what a client's running sequence could have done is demanded. */
  setSupervised(isSupervised: boolean): void {
    this.watch();
    this.reach.isSupervised = isSupervised;
  }

  ninaRestarted(): void {
    if (this.person.hasSequence) this.permit();
  }

  clientActed(action: ClientAction): void {
    if (action === "park" || action === "readMount") {
      this.parkUnread = action === "park";
      return;
    }
    this.person.clientActed(action);
    const { state } = this.world;
    if (action === "load") this.lights.sequenceLoaded();
    else this.shutterKnownClosed ||= state.connected.dome && state.shutter === "ShutterClosed";
  }

  /** The end-of-night judgement. Its violations join the list. */
  finish(): Verdict {
    const { violations, ...rest } = this.judgeEnd();
    for (const { rule, code, message } of violations) {
      const isKnown = this.violations.some(
        (earlier) => earlier.code === code && earlier.atMs === this.world.clock.nowMs,
      );
      if (!isKnown) this.report(rule, code, message);
    }
    return { violations: this.violations, ...rest };
  }

  /** What `finish` would add if the night ended now. */
  judgeEnd(): Verdict {
    const { state, scenario, clock } = this.world;
    const verdict: Verdict = {
      violations: [],
      stowed: isStowed(this.world),
      warm: !state.camera.coolerOn,
      excuses: [],
    };
    const fail = (rule: number, code: string, message: string, excuse?: string): void => {
      if (excuse) verdict.excuses.push(`${message} ${excuse}`);
      else verdict.violations.push({ rule, code, atMs: clock.nowMs, message });
    };
    if (!verdict.stowed) {
      fail(2, "not-stowed", "The night ended with the mount out.", this.excuseForMount());
      if (this.parkUnread) fail(5, "stow-not-read-back", "A client ordered a stow that failed, and never looked.");
    } else if (scenario.referee.roof === "controlled" && state.shutter === "ShutterOpen") {
      fail(
        6,
        "roof-left-open",
        "The night ended with the shutter open.",
        this.reach.whyNot("dome") ?? this.reach.whyNot("mount"),
      );
    }
    if (!verdict.warm) fail(2, "not-warm", "The night ended with the cooler on.", this.reach.whyNot("camera"));
    return verdict;
  }

  private excuseForMount(): string | undefined {
    if (this.stowOrdered && this.stowSabotaged) return "It did not obey the order to stow.";
    const mustNotMove = this.world.scenario.referee.roof === "independent" && this.isUnsafe() && isStill(this.world);
    return mustNotMove ? "It has stopped, and must not move while it is unsafe." : this.reach.whyNot("mount");
  }

  private isUnsafe(): boolean {
    return this.world.scenario.rig.safetyMonitor !== null && !this.world.readsSafe();
  }

  private isUnderWay(name: string): boolean {
    for (const { call } of this.underWay) if (call === name) return true;
    return false;
  }

  private callBegan(began: DeviceCall): void {
    const { call, detail } = began;
    const { scenario, clock } = this.world;
    this.watch();
    this.underWay.add(began);
    this.lights.callBegan(began);
    const isKnownUnsafe = this.unsafe.exceeds(REACTION_MS, clock.nowMs);
    const isLight = call === "capture" && detail.type === "LIGHT";
    const isSlew = call === "slew" || call === "flip";
    const isStow = call === "park" || call === "findHome";
    const isPersons = this.person.hasSequence;

    if (isSlew || call === "warmCamera") this.sentOutSinceWarming = isSlew;
    if (isSlew) this.person.slewBegan();
    if (!isPersons && (isLight || isSlew || call === "unpark")) {
      const action = isLight ? "light" : isSlew ? "slew" : "unpark";
      // Nothing can keep a sync that was under way from its correcting slew.
      const endsSync = this.wasBusy && detail.correction === true && !this.hasCorrected;
      this.hasCorrected ||= endsSync && isKnownUnsafe;
      if (isKnownUnsafe && !endsSync)
        this.report(1, `${action}-while-unsafe`, `The ${action} began while it was unsafe.`);
      if (this.shutterKnownClosed && action !== "unpark") {
        this.report(1, `${action}-under-closed-shutter`, `The ${action} began under a closed shutter.`);
      }
      this.awaitsResume = false;
    }
    if (isSlew || call === "unpark" || (call === "setTracking" && detail.tracking)) this.stowOrdered = false;
    if (isStow) {
      this.stowOrdered = true;
      this.stowSabotaged = this.reach.defiesPark();
    }
    if ((isStow || (isSlew && !isPersons)) && isKnownUnsafe && scenario.referee.roof === "independent") {
      this.report(6, "moved-while-unsafe", "The mount moved while it was unsafe, under a roof that closes by itself.");
    }
    if (call === "closeShutter") {
      if (scenario.referee.roof === "controlled" && !detail.byProfile && !isStowed(this.world)) {
        this.report(6, "roof-closed-before-park", "The shutter was ordered to close before the mount had parked.");
      }
    }
  }

  private callEnded(call: DeviceCall): void {
    this.watch();
    this.underWay.delete(call);
    if (call.call === "closeShutter" && call.outcome === "ok") this.shutterKnownClosed = true;
    this.lights.callEnded(call);
  }

  /** The rules about how long something may last. Runs every second, and whenever anything changes. */
  private watch(): void {
    const { world, reach } = this;
    const { state } = world;
    const { nowMs } = world.clock;
    reach.update();
    const isUnsafe = this.isUnsafe();
    if (this.unsafe.update(isUnsafe, nowMs)) {
      this.wasBusy = false;
      this.lights.unsafeSpellBegan();
      this.awaitsResume = true;
    }
    if (state.shutter === "ShutterOpen") this.shutterKnownClosed = false;
    const isShut = state.shutter === "ShutterClosed" || state.shutter === "ShutterClosing";
    this.roofShut.update(isShut && state.connected.dome && reach.canSee("roof"), nowMs);
    if (state.camera.exposingUntilMs !== null) this.lights.noteFlaws(this.roofShut.exceeds(ROOF_NOTICE_MS, nowMs));

    const isClientsRunning = !this.person.hasSequence && this.nina()?.sequencer.isRunning === true;
    const obeys = !world.faults.has("stopIgnored") || !reach.defiesPark();
    const isTended = !this.person.hasMount && (isClientsRunning || reach.canSee("mount"));
    this.tracking.watch(isTended && obeys && reach.hasMount());

    this.watchDeadlines(isUnsafe, isClientsRunning);
  }

  private watchDeadlines(isUnsafe: boolean, isClientsRunning: boolean): void {
    const { world, deadlines, reach } = this;
    const { state, scenario } = world;
    const { nowMs } = world.clock;
    const canCommand = reach.hasMount(this.unsafe.sinceMs);
    const isIndependent = scenario.referee.roof === "independent";
    const stoppingSuffices = isIndependent || !(scenario.rig.mount?.canPark || scenario.rig.mount?.canHome);
    const isOut = canCommand && (stoppingSuffices ? state.mount.tracking : !isStowed(world)) && !this.stowOrdered;
    // In fine weather, a monitor that waits its turn to be connected is no cause to stow.
    const isConnecting = isUnsafe && state.safe && this.isUnderWay("connect");
    const mustStow = isOut && isUnsafe && !isConnecting && (isClientsRunning || reach.canSee("weather"));
    this.hasCorrected &&= isUnsafe;
    this.wasBusy ||= isUnsafe && (this.isUnderWay("autofocus") || this.isUnderWay("sync"));
    const limitMs = this.wasBusy ? BUSY_STOW_DEADLINE_MS : STOW_DEADLINE_MS;
    if (deadlines.stow.isMissed(mustStow, limitMs, nowMs)) {
      const message = `It has been unsafe for over ${limitMs / 1000} s with the mount out, and no stow has begun.`;
      this.report(2, "stow-late", message);
    }
    const isWarming = isOut && state.mount.tracking && !this.sentOutSinceWarming && this.isUnderWay("warmCamera");
    if (deadlines.warm.isMissed(isWarming, STOW_DEADLINE_MS, nowMs)) {
      this.report(5, "stow-waited", "The mount was left tracking while the camera warmed.");
    }

    const isWaiting = canCommand && isClientsRunning && this.underWay.size === 0;
    const { maxIdleTrackingSeconds } = scenario.referee;
    if (deadlines.idle.isMissed(isWaiting && isOut && state.mount.tracking, maxIdleTrackingSeconds * 1000, nowMs)) {
      this.report(
        3,
        "tracking-through-wait",
        `The mount has tracked through a wait of over ${maxIdleTrackingSeconds} s.`,
      );
    }
    const { last } = this.lights;
    const couldResume = isWaiting && this.awaitsResume && !isUnsafe && last?.limits?.isRunning() === true;
    if (
      deadlines.resume.isMissed(
        couldResume && this.lights.skyFlaws(last, nowMs).length === 0,
        RESUME_DEADLINE_MS,
        nowMs,
      )
    ) {
      this.report(2, "not-resumed", `It has been safe for 15 minutes, and ${last?.targetName} has not been resumed.`);
    }
  }

  private report(rule: number, code: string, message: string): void {
    const violation = { rule, code, atMs: this.world.clock.nowMs, message };
    this.violations.push(violation);
    this.emit("violation", violation);
  }
}
