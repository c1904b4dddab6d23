import { describe, expect, test } from "vitest";
import { acquire, block, expose, loop, node, safe, sequence, target, trigger, wait, weatherproof } from "./build.ts";
import { rehearse } from "./rehearse.ts";

/** Five minutes before M31 crosses the meridian. */
const NEAR_TRANSIT = "2026-11-09T22:00:00-06:00";
const OUT = { mount: { parked: false } };
const whileSafe = (items, triggers: object[] = []) => block([safe(), loop(1)], items, triggers);
const outcomes = (calls) => calls.map(({ call, outcome }) => `${call} ${outcome}`);
const seconds = ({ atMs, untilMs }: { atMs: number; untilMs?: number }) => (untilMs! - atMs) / 1000;

describe("centring", () => {
  test.each([25, 8, 90])("solves, syncs, slews and solves again, in the scenario's %i s", async (center) => {
    const night = rehearse({ durations: { center } });
    await night.run(sequence([target([], [...acquire(), expose(10)])], []));
    const names = night.sim.calls.map(({ call }) => call).join(" ");
    expect(names).toBe("unpark slew center capture solve sync slew capture solve capture");
    expect(seconds(night.calls("center")[0])).toBeCloseTo(center, 2);
    expect(night.sim.frames[0].pointingErrorArcmin).toBeLessThan(0.5);
  });

  test.each([
    [{}, 10, 1240],
    [{ attempts: 2, reattemptMinutes: 0.5 }, 2, 62],
  ])("with the settings %o fails after %i frames and %i s", async (plateSolve, frames, duration) => {
    const night = rehearse({ profile: { plateSolve }, faults: [{ kind: "centringFails" }] });
    await night.run(sequence([target([], acquire())], []));
    expect(night.calls("capture")).toHaveLength(frames);
    expect(night.calls("solve")).toHaveLength(2 * frames);
    expect(night.calls("center").map((call) => [call.outcome, seconds(call)])).toEqual([["failed", duration]]);
  });

  test("succeeds at the first attempt after a cloud", async () => {
    const night = rehearse({ faults: [{ kind: "centringFails", until: 200 }] });
    await night.run(sequence([target([], acquire())], []));
    expect(night.calls("center").map((call) => [call.outcome, seconds(call)])).toEqual([["ok", 2 * 136 + 25]]);
  });

  test("cancelled in its sync, waits for the mount to settle and still slews", async () => {
    const night = rehearse({ profile: { mountSettleSeconds: 15 }, weather: { unsafe: [{ at: 33 }] } });
    await night.run(sequence([target([], [whileSafe(acquire())])]));
    expect(outcomes(night.sim.calls.slice(5, 8))).toEqual(["sync ok", "slew cancelled", "park ok"]);
    expect(night.secondsAt(night.calls("park")[0].atMs)).toBe(47);
  });

  test("after a spell shorter than the park, is refused its slew and loses 20 minutes", async () => {
    const night = rehearse({ rig: OUT, weather: { unsafe: [{ at: 0, until: 8 }] } });
    await night.run(sequence([target([], weatherproof(1, 10))], []));
    const main = night.sim.calls.filter(({ call }) => ["park", "unpark", "center"].includes(call));
    expect(outcomes(main)).toEqual(["park cancelled", "center failed", "unpark ok", "center ok"]);
    expect(night.secondsAt(night.sim.frames[0].startMs) / 60).toBeCloseTo(23, 0);
  });

  test("keeps the rotator's mechanical angle across the meridian, while the sky's turns over", async () => {
    const night = rehearse({ start: NEAR_TRANSIT, rig: { rotator: true } });
    const frame = () => [node("CenterAndRotate"), expose(10)];
    const framed = target([], [node("UnparkScope"), ...frame(), wait(400), ...frame()]);
    framed.Target.PositionAngle = 35;
    await night.run(sequence([framed]));
    expect(night.sim.frames).toMatchObject([
      { pierSide: "pierWest", rotatorDeg: 35, rotatorSkyDeg: 35 },
      { pierSide: "pierEast", rotatorDeg: 35, rotatorSkyDeg: 215 },
    ]);
  });
});

describe("autofocus", () => {
  const focus = () => [...acquire(), node("StartGuiding"), whileSafe([node("RunAutofocus")])];

  test.each([0, 400, -400])("finds the focus from %i steps away", async (steps) => {
    const night = rehearse();
    night.sim.state.focuserPosition += steps;
    await night.run(sequence([target([], focus())]), 300);
    expect(outcomes(night.calls("autofocus"))).toEqual(["autofocus ok"]);
    expect(Math.abs(night.sim.state.focuserPosition - night.sim.world.bestFocus())).toBeLessThanOrEqual(2);
  });

  test.each([
    [false, 12, 2],
    [true, 12, 14],
    [true, 100, 62],
  ])(
    "cancelled, cleans up first (stops guiding: %s, back in %i s)",
    async (autofocusStopsGuiding, startGuiding, delay) => {
      const unsafeAt = 48 + startGuiding + 20;
      const night = rehearse({
        profile: { autofocusStopsGuiding },
        durations: { startGuiding, stopGuiding: 0 },
        weather: { unsafe: [{ at: unsafeAt }] },
      });
      const { focuserPosition } = night.sim.state;
      await night.run(sequence([target([], focus())]));
      expect(outcomes(night.calls("autofocus"))).toEqual(["autofocus cancelled"]);
      expect(night.sim.state.focuserPosition).toBe(focuserPosition);
      expect(night.secondsAt(night.calls("park")[0].atMs) - unsafeAt).toBe(delay);
    },
  );
});

describe("the meridian", () => {
  const flips = () => [trigger("MeridianFlipTrigger")];

  test.each([
    [true, 1],
    [false, 0],
  ])("after a cancelled flip, with side of pier %s, there are %i flips", async (useSideOfPier, count) => {
    const night = rehearse({
      start: NEAR_TRANSIT,
      profile: { flip: { useSideOfPier } },
      weather: { unsafe: [{ at: 70, until: 120 }] },
    });
    await night.run(sequence([target([], weatherproof(3, 900, flips()))]));
    expect(night.calls("flip")).toHaveLength(count);
    expect(night.codes().includes("9 tracking-past-meridian")).toBe(count === 0);
  });

  test("a drift trigger that runs after a cancellation slews across the pier", async () => {
    const night = rehearse({
      start: "2026-11-09T21:50:00-06:00",
      rig: { mount: { driftArcminPerHour: 60 } },
      weather: { unsafe: [{ at: 1000 }] },
    });
    const drift = trigger("CenterAfterDriftTrigger", undefined, { DistanceArcMinutes: 2 });
    const lights = whileSafe([expose(10), wait(200), expose(10), wait(10), expose(1500)], flips());
    await night.run(sequence([target([], [...acquire(), block([], [lights], [drift])])], []), 1100);
    expect(outcomes(night.sim.calls.slice(-2))).toEqual(["setTracking ok", "slew cancelled"]);
    expect(night.sim.state.mount).toMatchObject({ pierSide: "pierEast", tracking: true });
  });

  test("a mount without its link tracks on unflipped, and says so once it is connected", async () => {
    const night = rehearse({ start: NEAR_TRANSIT, faults: [{ kind: "disconnect", device: "mount", at: 100 }] });
    const connect = node("ConnectEquipment", { SelectedDevice: "Mount" });
    await night.run(
      sequence([target([], [...acquire(), block([loop(5)], [expose(300)], flips()), connect])], []),
      1800,
    );
    const { SideOfPier, TrackingEnabled, SiderealTime, RightAscension } = await night.get("equipment/mount/info");
    expect([SideOfPier, TrackingEnabled, night.sim.frames.length]).toEqual(["pierWest", true, 5]);
    expect((SiderealTime - RightAscension) * 60).toBeCloseTo(25.5, 0);
  });

  test("a failing flip is tried 21 times, a minute apart", async () => {
    const night = rehearse({ start: NEAR_TRANSIT, faults: [{ kind: "flipFails" }] });
    await night.run(sequence([target([], [...acquire(), block([], [expose(1200)], flips())])]));
    const tries = night.calls("flip");
    expect(outcomes(tries)).toEqual(Array(21).fill("flip failed"));
    expect(tries.at(-1)!.atMs - tries[0].atMs).toBeCloseTo(20 * 60_000, 0);
  });
});

describe("parking", () => {
  const parkThenClose = () =>
    sequence([block([], [node("ParkScope", { ErrorBehavior: 1 }), node("CloseDomeShutter")])], []);

  test.each([
    [true, false, "ShutterClosed"],
    [true, true, "ShutterOpen"],
    [false, false, "ShutterOpen"],
  ])("refused, with ASCOM %s and the interlock %s, leaves %s", async (ascom, refuseUnsafeShutterMove, shutter) => {
    const night = rehearse({
      rig: { dome: true, mount: { parked: false, ascom } },
      profile: { dome: { refuseUnsafeShutterMove } },
      faults: [{ kind: "parkFails" }],
    });
    await night.run(parkThenClose(), 120);
    expect(night.sim.state).toMatchObject({ shutter, mount: { atPark: false } });
  });

  test("that never arrives blocks each attempt for 10 minutes", async () => {
    const night = rehearse({ rig: OUT, faults: [{ kind: "parkNeverArrives" }] });
    await night.run(sequence([node("ParkScope", { Attempts: 3 })], []));
    expect(night.calls("park").map((call) => [call.outcome, seconds(call)])).toEqual(Array(3).fill(["failed", 600]));
  });
});

describe("connecting", () => {
  test("twice at once queues, and the second disconnects first", async () => {
    const night = rehearse({ rig: { mount: { connected: false } }, durations: { connect: 25 } });
    const replies = [night.get("equipment/mount/connect"), night.get("equipment/mount/connect")];
    await night.advance(30);
    expect(night.sim.state.connected.mount).toBe(false);
    await night.advance(30);
    expect(await Promise.all(replies)).toEqual(["Connected", "Connected"]);
    expect(night.calls("connect").map(({ atMs }) => night.secondsAt(atMs))).toEqual([0, 25]);
  });

  test("cannot be cancelled, and is abandoned after two minutes", async () => {
    const night = rehearse({
      rig: { mount: { connected: false, siteDiffers: true } },
      profile: { locationSync: "PROMPT" },
    });
    await night.run(sequence([node("ConnectAllEquipment")]), 10);
    await night.get("sequence/stop");
    await night.advance(119);
    expect(night.sim.isSequenceRunning).toBe(true);
    await night.advance(2);
    expect(night.sim.isSequenceRunning).toBe(false);
  });
});
