import type { Equipment } from "../engine/host.ts";
import type { Exposure } from "../files/frame.ts";
import { recordCall } from "../rig/driver.ts";
import { sleep, Token } from "../token.ts";
import { round } from "../world/units.ts";
import type { World } from "../world/world.ts";
import type { TraceWorld } from "./trace.ts";

/** Devices as a trace has them: each call takes a set time, fails when the trace says so, and is always made. */
export function standIns(world: World, trace: TraceWorld): Equipment {
  const { state, clock } = world;
  const counts = new Map<string, number>();
  const uncancellable = new Token();

  function call(name: string, token: Token, detail = {}, seconds = trace.seconds[name] ?? 0): Promise<boolean> {
    const nth = (counts.get(name) ?? 0) + 1;
    counts.set(name, nth);
    return recordCall(world, name, detail, async () => {
      await sleep(clock, seconds * 1000, token);
      return !trace.failures.some((failure) => failure.call === name && failure.nth.includes(nth));
    });
  }

  async function change(name: string, token: Token, effect: () => unknown, detail = {}): Promise<boolean> {
    const succeeded = await call(name, token, detail);
    if (succeeded) effect();
    return succeeded;
  }

  /** For commands that have no result with which to report a failure. */
  async function orThrow(succeeded: Promise<boolean>): Promise<void> {
    if (!(await succeeded)) throw new Error("The device failed");
  }

  return {
    mount: {
      park: (token) => change("park", token, () => (state.mount.atPark = true)),
      unpark: (token) => change("unpark", token, () => (state.mount.atPark = false)),
      findHome: (token) => call("findHome", token),
      setTracking: () => call("setTracking", uncancellable),
      slew: (_, token, name = "slew", j2000) =>
        call(name, token, j2000 && { raHours: round(j2000.raHours, 5), decDegrees: round(j2000.decDeg, 5) }),
      center: (_, __, token) => call("center", token),
    },
    camera: {
      lastFocusRun: undefined,
      async capture(request, token) {
        const { exposureSeconds: seconds, gain, type: imageType } = request;
        await orThrow(call("capture", token, { seconds, gain, imageType }, seconds));
        // Nothing is measured or saved, so the history needs only the settings.
        return { ...request, filter: world.filterName(), stars: 0, hfr: NaN } as Exposure;
      },
      cool: (_, __, token) => call("coolCamera", token),
      warm: (_, token) => call("warmCamera", token),
      autofocus: (_, token) => call("autofocus", token),
    },
    accessories: {
      startGuiding: (token) => change("startGuiding", token, () => (state.guiding = true)),
      async stopGuiding(token) {
        const wasGuiding = state.guiding;
        return (await change("stopGuiding", token, () => (state.guiding = false))) && wasGuiding;
      },
      dither: async (token) => void (await call("dither", token)),
      changeFilter: (slot, token) =>
        orThrow(change("changeFilter", token, () => (state.filterSlot = slot), { filter: world.filters()[slot] })),
      rotate: (_, token) => orThrow(call("rotate", token)),
      setCover: (closed, token) => call(closed ? "closeCover" : "openCover", token),
      setLight: () => orThrow(call("toggleLight", uncancellable)),
      setBrightness: () => orThrow(call("setBrightness", uncancellable)),
      connect: (device, token) => change("connect", token, () => (state.connected[device] = true)),
      disconnect: (device) => void (state.connected[device] = false),
    },
    dome: { open: (token) => call("openShutter", token), close: (token) => call("closeShutter", token) },
    images: { folderExists: () => true, save: () => undefined },
  };
}
