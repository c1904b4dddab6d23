// Brings a night's mishaps about, and records which of them struck.
import { join } from "node:path";
import type { Simulator } from "../../simulator/index.ts";
import { damageFile, troubleDisk } from "./disk.ts";
import type { Mishap, Night } from "./night.ts";
import { Owner } from "./owner.ts";
import { personsSequence } from "./persons-sequence.ts";
import type { Closure } from "./possible.ts";
import { TARGETS } from "./sites.ts";
import { type Host, openToolServer, Supervisor } from "./virtual-host.ts";
import { loadByHand } from "./wishes.ts";

type MishapOf<What extends Mishap["what"]> = Extract<Mishap, { what: What }>;

const CLOUD_SECONDS = 600;
const LONG_LOSS_SECONDS = 120;

export class Stage {
  /** When nobody could have imaged, or a person chose not to. */
  readonly closed: Closure[] = [];
  /** When frames were ruined by cloud that the monitor did not see. */
  readonly veiled: Closure[] = [];
  /** When the product could not reach N.I.N.A. or its own files, or was dead. */
  readonly hindered: Closure[] = [];
  readonly owner: Owner;
  /** When the last mishap that has an end is over. */
  calmMs: number;
  /** When a person's `stow` answered that the mount was stowed. */
  personStowedMs: number | undefined;
  /** When the link to a tracking mount was lost for long enough to be noticed. */
  readonly lostLinksMs: number[] = [];
  supervisor: Supervisor;
  private readonly night: Night;
  private readonly host: Host;
  private readonly simulator: Simulator;
  private readonly checks = new Map<Mishap, () => boolean>();

  constructor(host: Host, night: Night) {
    this.host = host;
    this.simulator = host.simulator;
    this.night = night;
    this.calmMs = night.startMs;
    this.owner = new Owner(host, night);
    this.supervisor = new Supervisor(host);
    // If this fails, the rejection ends the soak.
    if (night.isLoadedByHand) void openToolServer(host).then((callTool) => loadByHand(callTool, night.wishes));
    for (const mishap of Object.values(night.mishaps).flat()) {
      const at = mishap.what === "fault" ? mishap.fault.at : "at" in mishap ? mishap.at : 0;
      this.simulator.clock.at(this.lasts(Number(at ?? 0)), () => this.begin(mishap));
    }
  }

  hasStruck(mishap: Mishap): boolean {
    return this.checks.get(mishap)?.() ?? false;
  }

  private begin(mishap: Mishap): void {
    const { simulator, host } = this;
    const { clock } = simulator;
    const strike = (): void => void this.checks.set(mishap, () => true);
    host.log(`MISHAP: ${JSON.stringify(mishap)}`);
    switch (mishap.what) {
      case "fault":
        return this.inject(mishap);
      case "kill":
        return this.kill(mishap, strike);
      case "disk": {
        const end = troubleDisk({ trouble: mishap.trouble, folder: host.projectDir, onStrike: strike });
        this.hindered.push(this.fromNow(mishap.forSeconds));
        return void clock.at(this.lasts(mishap.forSeconds), end);
      }
      case "damaged state":
        return void (damageFile(join(host.projectDir, ".nina-planner", "state.json")) && strike());
      case "person stows":
        return this.stowAsPerson(mishap, strike);
      case "person's sequence":
        return this.runPersonsSequence(mishap, strike);
      case "steers":
        this.lasts(mishap.forSeconds);
        return void this.owner.steer(mishap).then((isDone) => isDone && strike());
      case "crash at the panel": {
        const crash = (): void => {
          strike();
          simulator.inject({ kind: "crash", restartAfterSeconds: 60 });
        };
        return void clock.poll(clock.nowMs, 30_000, () => simulator.state.lightOn, crash);
      }
    }
  }

  /** Notes that something goes on for this long from now, and returns its end. */
  private lasts(seconds = Infinity): number {
    const untilMs = this.simulator.clock.nowMs + seconds * 1000;
    if (untilMs < Infinity) this.calmMs = Math.max(this.calmMs, untilMs);
    return untilMs;
  }

  private fromNow(seconds?: number): Closure {
    return { fromMs: this.simulator.clock.nowMs, untilMs: this.lasts(seconds) };
  }

  private closeSky(seconds?: number): void {
    this.closed.push(this.fromNow(seconds));
  }

  private endByOwner(): void {
    this.closed.push({ ...this.fromNow(), isOwnersEnd: true });
  }

  private inject(mishap: MishapOf<"fault">): void {
    const fault = this.simulator.inject({ ...mishap.fault, at: undefined });
    this.checks.set(mishap, () => this.simulator.world.faults.struck.has(fault));
    if ("forSeconds" in fault) this.lasts(fault.forSeconds);
    if (fault.kind === "disconnect") this.lasts(fault.reconnectableAfterSeconds ?? Infinity);
    if (fault.kind === "crash") this.lasts(fault.restartAfterSeconds);
    if (fault.kind.endsWith("Replies") && "forSeconds" in fault) this.hindered.push(this.fromNow(fault.forSeconds));
    if (fault.kind === "thinCloud") this.veiled.push(this.fromNow(fault.forSeconds));
    if (fault.kind === "fieldWillNotSolve") {
      const line = this.night.wishes.lines.find(({ name }) => TARGETS[name].raHours === fault.raHours);
      this.closed.push({ ...this.fromNow(fault.forSeconds), target: line?.name });
    }
    if (!this.hasStruck(mishap)) return;
    const { clock, state } = this.simulator;
    if (
      fault.kind === "disconnect" &&
      fault.device === "mount" &&
      state.mount.tracking &&
      this.owner.tookOverMs === Infinity
    ) {
      if ((fault.reconnectableAfterSeconds ?? Infinity) >= LONG_LOSS_SECONDS) this.lostLinksMs.push(clock.nowMs);
    }
    if (fault.kind === "unsafe" || fault.kind === "shutterClosed") this.closeSky(fault.forSeconds);
    if (fault.kind === "close") this.closeSky(fault.restartAfterSeconds);
    if (fault.kind === "personStops") {
      this.owner.hasStopped = true;
      this.endByOwner();
    }
  }

  private kill({ victim, afterRequests, downSeconds }: MishapOf<"kill">, strike: () => void): void {
    const { clock, referee } = this.simulator;
    this.supervisor.killAfter(afterRequests, victim === "tool server", () => {
      strike();
      this.host.log(`KILLED: the ${victim}`);
      if (victim !== "supervisor") return;
      referee.setSupervised(false);
      this.hindered.push(this.fromNow(downSeconds));
      clock.at(this.lasts(downSeconds), () => {
        referee.setSupervised(true);
        this.supervisor = new Supervisor(this.host);
      });
    });
  }

  private stowAsPerson({ intoPlanningSeconds }: MishapOf<"person stows">, strike: () => void): void {
    const { simulator, host } = this;
    const stow = async (): Promise<void> => {
      const askedMs = simulator.clock.nowMs;
      this.owner.hasStopped = true;
      const { isError, text, data } = await (await openToolServer(host))("stow");
      host.log(`PERSON: stow answered: ${text}`);
      if (isError) return;
      strike();
      simulator.referee.personActed("stopped");
      this.closed.push({ fromMs: askedMs, untilMs: Infinity, isOwnersEnd: true });
      if (data?.stowed === true) this.personStowedMs ??= simulator.clock.nowMs;
    };
    const call = (): void => void stow().catch((error: unknown) => host.log(`PERSON: stow failed: ${String(error)}`));
    if (intoPlanningSeconds === undefined) return call();
    this.supervisor.beforeNext("run_night", () => {
      // Planning takes no virtual time unless N.I.N.A. does.
      simulator.inject({ kind: "slowReplies", path: "/api/profile/", seconds: 4, forSeconds: 20 });
      simulator.clock.after(intoPlanningSeconds * 1000, call);
    });
  }

  /** The person first sees to it that N.I.N.A. is there and the sky is open and dark. */
  private runPersonsSequence(mishap: MishapOf<"person's sequence">, strike: () => void): void {
    const { simulator } = this;
    const { clock, state } = simulator;
    const isOpen = state.shutter === "ShutterOpen" || state.shutter === "ShutterNone";
    const isDark = simulator.world.sky.altitudeOf("Sun", clock.nowMs) < simulator.scenario.referee.maxSunAltitudeDeg;
    if (!simulator.isUp || !state.connected.mount || !state.safe || !isOpen || !isDark) return;
    this.owner.hasStopped = true;
    this.owner.tookOverMs = clock.nowMs;
    strike();
    this.endByOwner();
    this.personStowedMs = undefined;
    this.lasts(mishap.forSeconds);
    simulator.inject({ kind: "personLoads", sequence: personsSequence(mishap.forSeconds), start: true });
    if (mishap.cloudAfterSeconds === undefined) return;
    this.lasts(mishap.cloudAfterSeconds + CLOUD_SECONDS);
    clock.after(mishap.cloudAfterSeconds * 1000, () => simulator.inject({ kind: "unsafe", forSeconds: CLOUD_SECONDS }));
  }
}
