import type { Equipment, Host } from "../engine/host.ts";
import type { Exposure, ExposureRequest } from "../files/frame.ts";
import { recordCall } from "../rig/driver.ts";
import { offBy, type Solution } from "../rig/solver.ts";
import { usualSide, type MountState } from "../rig/state.ts";
import { sleep, Token } from "../token.ts";
import { BIAS_ADU, FULL_SCALE_ADU } from "../world/optics.ts";
import type { Equatorial } from "../world/sky.ts";
import { round } from "../world/units.ts";
import type { World } from "../world/world.ts";
import type { TraceWorld } from "./trace.ts";

const NEVER_CANCELLED = new Token();

/** For commands that have no result with which to report a failure. */
async function orThrow(succeeded: Promise<boolean>): Promise<void> {
  if (!(await succeeded)) throw new Error("The device failed");
}

/**
 * Devices as a trace has them: each call takes a set time, fails when the trace says so, and is always made.
 * They decide nothing. Centring, focusing, flipping and the flats are the engine's, as in a whole night.
 */
export class StandIns {
  /** The calls that the trace lists. */
  readonly listed = new WeakSet<object>();
  /** Which captures were saved, counted from 1. */
  readonly savedCaptures: number[] = [];
  private readonly world: World;
  private readonly trace: TraceWorld;
  private readonly startMs: number;
  private readonly counts = new Map<string, number>();

  constructor(world: World, trace: TraceWorld) {
    this.world = world;
    this.trace = trace;
    this.startMs = world.clock.nowMs;
  }

  equipment(): Equipment & Pick<Host, "inOneCall"> {
    const { plateSolve, autofocus } = this.trace;
    return {
      mount: this.mount(),
      camera: this.camera(),
      solver: this.solver(),
      accessories: this.accessories(),
      dome: { open: (token) => this.call("openShutter", token), close: (token) => this.call("closeShutter", token) },
      images: { folderExists: () => true, save: () => void this.savedCaptures.push(this.countOf("capture")) },
      inOneCall: {
        centre: plateSolve ? undefined : (token) => this.call("center", token),
        autofocus: autofocus ? undefined : (token) => this.call("autofocus", token),
      },
    };
  }

  private countOf(name: string): number {
    return this.counts.get(name) ?? 0;
  }

  private call(name: string, token: Token, detail = {}, seconds = this.trace.seconds[name] ?? 0): Promise<boolean> {
    const { world, trace } = this;
    const nth = this.countOf(name) + 1;
    this.counts.set(name, nth);
    this.listed.add(detail);
    return recordCall(world, name, detail, async () => {
      await sleep(world.clock, seconds * 1000, trace.uncancellable.includes(name) ? NEVER_CANCELLED : token);
      return !trace.failures.some((failure) => failure.call === name && failure.nth.includes(nth));
    });
  }

  private async change(name: string, token: Token, effect: () => unknown, detail = {}): Promise<boolean> {
    const succeeded = await this.call(name, token, detail);
    if (succeeded) effect();
    return succeeded;
  }

  /** Without `flip` the mount never reads as tracking, so the flip trigger stays quiet. A sync leaves it where it is. */
  private mount(): Equipment["mount"] {
    const { world } = this;
    const { mount } = world.state;
    const isModelled = this.trace.flip !== undefined;
    const become = (changes: Partial<MountState>) => (): unknown =>
      Object.assign(mount, { sinceMs: world.clock.nowMs }, changes);
    const arrive = (place: Equatorial) => (): unknown =>
      become({ place, tracking: isModelled, atHome: false, pierSide: usualSide(world, place) })();
    return {
      position: () => world.sky.toJ2000(mount.place),
      park: (token) => this.change("park", token, become({ atPark: true, tracking: false })),
      unpark: (token) => this.change("unpark", token, become({ atPark: false })),
      findHome: (token) => this.change("findHome", token, become({ atHome: true, tracking: false })),
      setTracking: (tracking) => {
        become({ tracking: tracking && isModelled })();
        return this.call("setTracking", NEVER_CANCELLED, isModelled ? { tracking } : {}, 0);
      },
      slew: (place, token, { j2000 } = {}) => {
        const detail = j2000 && { raHours: round(j2000.raHours, 5), decDegrees: round(j2000.decDeg, 5) };
        return this.change("slew", token, arrive(place), detail);
      },
      flip: (place, token) => this.change("flip", token, arrive(place)),
      sync: (_, token) => this.call("sync", token),
    };
  }

  private camera(): Equipment["camera"] {
    const { world, trace } = this;
    const { state, clock } = world;
    const sharpestPosition = state.focuserPosition;
    const expose = (
      { exposureSeconds, gain, type }: Omit<ExposureRequest, "offset" | "binning">,
      token: Token,
    ): Promise<void> =>
      orThrow(
        this.call("capture", token, { seconds: round(exposureSeconds, 3), gain, imageType: type }, exposureSeconds),
      );
    return {
      capture: async (request, token) => {
        const startMs = clock.nowMs;
        const light = trace.aduPerSecond?.findLast(({ at }) => this.startMs + at * 1000 <= startMs)?.value ?? 0;
        const meanAdu = Math.min(FULL_SCALE_ADU, BIAS_ADU + request.exposureSeconds * light);
        await expose(request, token);
        // No stars are measured and no file is written, so nothing reads the rest.
        return { ...request, startMs, meanAdu, filter: world.filterName(), stars: 0, hfr: NaN } as Exposure;
      },
      async snapshot(exposureSeconds, token) {
        await expose({ exposureSeconds, gain: -1, type: "SNAPSHOT" }, token);
        return Math.hypot(2, (state.focuserPosition - sharpestPosition) / 50);
      },
      moveFocuser: (position, token) =>
        orThrow(this.change("moveFocuser", token, () => (state.focuserPosition = position))),
      cool: (_, __, token) => this.call("coolCamera", token),
      warm: (_, token) => this.call("warmCamera", token),
    };
  }

  private solver(): Equipment["solver"] {
    const solve = async (name: string, errors: number[], hint: Equatorial, token: Token): Promise<Solution | null> => {
      const place = offBy(hint, errors[this.countOf(name)] ?? 0);
      return (await this.call(name, token)) ? { place, positionAngleDeg: this.world.state.rotatorDeg } : null;
    };
    return {
      beginCentring: () => undefined,
      solve: (hint, token) => solve("solve", this.trace.solveErrorArcmin, hint, token),
      solveLight: (_, hint, token) => solve("driftSolve", this.trace.driftArcmin, hint, token),
    };
  }

  private accessories(): Equipment["accessories"] {
    const { world } = this;
    const { state } = world;
    return {
      startGuiding: (token) => this.change("startGuiding", token, () => (state.guiding = true)),
      stopGuiding: async (token) => {
        const wasGuiding = state.guiding;
        return (await this.change("stopGuiding", token, () => (state.guiding = false))) && wasGuiding;
      },
      dither: async (token) => void (await this.call("dither", token)),
      changeFilter: (slot, token) =>
        orThrow(this.change("changeFilter", token, () => (state.filterSlot = slot), { filter: world.filters()[slot] })),
      changeFilterForCapture: async (slot) => void (state.filterSlot = slot),
      rotate: (angleDeg, token) => orThrow(this.change("rotate", token, () => (state.rotatorDeg = angleDeg))),
      setCover: (closed, token) => this.call(closed ? "closeCover" : "openCover", token),
      setLight: (_, token) => orThrow(this.call("toggleLight", token)),
      setBrightness: (_, token) => orThrow(this.call("setBrightness", token)),
      connect: (device, token) => this.change("connect", token, () => (state.connected[device] = true)),
      disconnect: (device) => void (state.connected[device] = false),
    };
  }
}
