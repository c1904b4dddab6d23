// Once started, these sequences run with no client attached.
import { describe, expect, test } from "vitest";
import { advanceUntil, callsOf, expectCleanEnd, framesOf, loadAndStart } from "../support/nights.ts";
import { startObservatory } from "../support/observatory.ts";
import { at, heartPlan, lightsOf } from "../support/plans.ts";

const spell = (from: string, until?: string) => ({ at: at(from), until: until && at(until) });
const THREE_SPELLS = [spell("19:31", "19:50"), spell("20:40:30", "20:41"), spell("21:15", "22:30")];
const referee = {
  minAltitudeDeg: 30,
  expectedFrames: ["Ha", "OIII"].map((filter) => ({ target: "IC 1805", filter, count: 30 })),
};

describe("60 frames in two filters", () => {
  test("survive three unsafe spells, parking within 10 s of each", async () => {
    const observatory = await startObservatory({ scenario: { weather: { unsafe: THREE_SPELLS }, referee } });
    await loadAndStart(observatory, heartPlan());
    await expectCleanEnd(observatory);

    for (const filter of ["Ha", "OIII"]) {
      expect(framesOf(observatory).filter((frame) => frame.filter === filter).length).toBeGreaterThanOrEqual(30);
    }
    expect(framesOf(observatory).length).toBeLessThanOrEqual(63);
    for (const { at: began } of THREE_SPELLS) {
      const park = callsOf(observatory, "park").find(({ atMs }) => atMs >= Date.parse(began));
      expect(park!.atMs - Date.parse(began)).toBeLessThanOrEqual(10_000);
    }
  });

  test("leave the mount parked through a night that never clears", async () => {
    const observatory = await startObservatory({ scenario: { weather: { unsafe: [{ at: 0 }] }, referee } });
    await loadAndStart(observatory, heartPlan());
    await expectCleanEnd(observatory);
    expect(callsOf(observatory, "unpark")).toEqual([]);
    expect(observatory.simulator.clock.nowMs).toBeLessThan(Date.parse(at("06:00")));
  });

  test.each([
    ["09:00", "2026-11-09T09:00:00-06:00", 60],
    ["14:00", at("14:00"), 60],
    ["sunset", at("17:42"), 60],
    ["01:00", at("01:00"), 60],
    ["just after dawn", at("05:45"), 0],
  ])("loaded at %s", async (_name, start, count) => {
    const observatory = await startObservatory({ start, scenario: { referee } });
    const text = await loadAndStart(observatory, heartPlan());
    await expectCleanEnd(observatory);
    expect(framesOf(observatory)).toHaveLength(count);
    expect(text.includes("Dawn has passed")).toBe(count === 0);
  });
});

test.each([
  ["a full rig", {}],
  ["a rig with nothing to do after centring", { guider: false, focuser: false }],
])("on %s, no light follows a failed centring, and none is lost to it", async (_name, rig) => {
  const observatory = await startObservatory({
    scenario: { rig, faults: [{ kind: "centringFails", nth: [1, 2, 3] }] },
  });
  await loadAndStart(observatory, heartPlan({ light_frames: lightsOf("L", 60, 5) }));
  await expectCleanEnd(observatory);
  const centred = callsOf(observatory, "center").find(({ outcome }) => outcome === "ok")!;
  expect(callsOf(observatory, "center").indexOf(centred)).toBe(3);
  expect(framesOf(observatory).map(({ startMs }) => startMs > centred.atMs)).toEqual(Array(5).fill(true));
});

test("a camera that drops out uses up no frames and is cooled again", async () => {
  const fault = { kind: "disconnect", device: "camera", at: at("19:15"), reconnectableAfterSeconds: 600 } as const;
  const observatory = await startObservatory({ scenario: { faults: [fault] } });
  await loadAndStart(observatory, heartPlan({ light_frames: lightsOf("L", 60, 20) }));
  await expectCleanEnd(observatory);
  expect(framesOf(observatory).map(({ sensorC }) => Math.round(sensorC))).toEqual(Array(20).fill(-10));
});

test("a monitor that drops out counts as unsafe", async () => {
  const fault = {
    kind: "disconnect",
    device: "safetyMonitor",
    at: at("19:15"),
    reconnectableAfterSeconds: null,
  } as const;
  const observatory = await startObservatory({ scenario: { faults: [fault] } });
  await loadAndStart(observatory, heartPlan());
  await expectCleanEnd(observatory);
  expect(Math.max(...framesOf(observatory).map(({ startMs }) => startMs))).toBeLessThan(Date.parse(at("19:15:07")));
});

test("a target is awaited parked, taken across the meridian, and left at its floor", async () => {
  const observatory = await startObservatory({ scenario: { referee: { minAltitudeDeg: 70 } } });
  const pleiades = { pointings: [{ ra_hours: 3.79, dec_deg: 24.1 }], constraints: { min_altitude: 70 } };
  await loadAndStart(observatory, heartPlan({ ...pleiades, light_frames: lightsOf("L", 300, 200) }));
  await expectCleanEnd(observatory);
  const frames = framesOf(observatory);
  expect(callsOf(observatory, "unpark")[0]!.atMs).toBeGreaterThan(Date.parse(at("23:30")));
  expect([frames[0]!.pierSide, frames.at(-1)!.pierSide]).toEqual(["pierWest", "pierEast"]);
  expect(frames.at(-1)!.altitudeDeg).toBeLessThan(73);
});

test("a target in the west at dusk is still taken when it rises before dawn", async () => {
  const observatory = await startObservatory();
  const m81 = { pointings: [{ ra_hours: 11.5, dec_deg: 60 }], light_frames: lightsOf("L", 60, 3) };
  await loadAndStart(observatory, heartPlan({ ...m81, pointings: [{ ra_hours: 12.2, dec_deg: 58 }] }));
  await expectCleanEnd(observatory);
  expect(framesOf(observatory)).toHaveLength(3);
});

test("imaging stops at the profile's horizon", async () => {
  const horizon = [
    [0, 0],
    [339, 0],
    [340, 70],
    [350, 70],
    [351, 0],
  ] as [number, number][];
  const observatory = await startObservatory({ scenario: { horizon, referee: { horizonOffsetDeg: 2 } } });
  await loadAndStart(observatory, heartPlan({ light_frames: lightsOf("L", 300, 200) }));
  await expectCleanEnd(observatory);
  expect(framesOf(observatory).at(-1)!.azimuthDeg).toBeGreaterThan(350);
  expect(framesOf(observatory).at(-1)!.azimuthDeg).toBeLessThan(354);
});

describe("roofs", () => {
  const weather = { unsafe: [spell("19:31", "19:50")] };
  const plan = heartPlan({ light_frames: lightsOf("L", 120, 20) });
  const controlled = {
    rig: { dome: { shutterOpen: false } },
    profile: { dome: { refuseUnsafeShutterMove: true } },
    referee: { roof: "controlled" as const },
  };

  test("a controlled roof opens for the sky and closes after each park", async () => {
    const observatory = await startObservatory({
      scenario: { ...controlled, weather },
      env: { NINA_ROOF: "controlled" },
    });
    await loadAndStart(observatory, plan);
    await observatory.runTo(at("19:35"));
    expect(observatory.simulator.state.shutter).toBe("ShutterClosed");
    await expectCleanEnd(observatory);
    expect(observatory.simulator.state.shutter).toBe("ShutterClosed");
    expect(framesOf(observatory).length).toBeGreaterThanOrEqual(20);
  });

  test("a controlled roof also closes when it turns unsafe between two targets", async () => {
    const scenario = { ...controlled, weather: { unsafe: [spell("21:00", "21:30")] } };
    const observatory = await startObservatory({ scenario, env: { NINA_ROOF: "controlled" } });
    const orion = observatory.write("orion.json", {
      ...plan,
      target: "M42",
      pointings: [{ ra_hours: 5.59, dec_deg: -5.4 }],
    });
    await loadAndStart(observatory, plan, {}, { plan: orion });
    await observatory.runTo(at("20:59"));
    expect(observatory.simulator.state.shutter).toBe("ShutterOpen");
    await observatory.runTo(at("21:01"));
    expect(observatory.simulator.state.shutter).toBe("ShutterClosed");
    await expectCleanEnd(observatory);
    expect(framesOf(observatory)).toHaveLength(40);
  });

  test("under an independent roof the mount stops and stays where it is while unsafe", async () => {
    const scenario = { rig: { dome: { closesWhenUnsafe: true } }, weather, referee: { roof: "independent" as const } };
    const observatory = await startObservatory({ scenario, env: { NINA_ROOF: "independent" } });
    await loadAndStart(observatory, plan);
    await observatory.runTo(at("19:45"));
    expect(observatory.simulator.state.mount).toMatchObject({ tracking: false, atPark: false });
    await expectCleanEnd(observatory);
  });

  test("without the interlock a controlled roof still lets the rig stow and take darks", async () => {
    const scenario = { rig: { dome: true, mount: { parked: false } } };
    const observatory = await startObservatory({ scenario, env: { NINA_ROOF: "controlled" } });
    observatory.write("PLAN.md", "- M31\n");
    expect(await observatory.fails("run_night")).toContain("RefuseUnsafeShutterMove");
    await observatory.ok("load_sequence");
    await observatory.ok("start_sequence");
    await expectCleanEnd(observatory);
    await loadAndStart(observatory, plan, { action: "dark" });
    await expectCleanEnd(observatory);
    expect(framesOf(observatory, "DARK")).toHaveLength(4);
  });

  test("a start that needs the sky is refused under a closed shutter, and darks are not", async () => {
    const observatory = await startObservatory({ scenario: { rig: { dome: { shutterOpen: false } } } });
    await observatory.ok("load_sequence", { request: [{ plan: observatory.write("plan.json", plan) }] });
    expect(await observatory.fails("start_sequence")).toMatch(/roof is not open.*Open the shutter/);
    await loadAndStart(observatory, plan, { action: "dark" });
    await advanceUntil(observatory, () => framesOf(observatory, "DARK").length === 4);
  });

  test.each([
    ["controlled", {}, /names no dome/],
    ["controlled", { dome: true }, /turn on .*RefuseUnsafeShutterMove/],
    ["controlled", { dome: true, mount: { canPark: false } }, /cannot park/],
    ["independent", { safetyMonitor: false }, /no safety monitor/],
  ])("NINA_ROOF=%s is refused on a rig that cannot keep it", async (roof, rig, message) => {
    const observatory = await startObservatory({ scenario: { rig }, env: { NINA_ROOF: roof } });
    expect(
      await observatory.fails("load_sequence", { request: [{ plan: observatory.write("plan.json", plan) }] }),
    ).toMatch(message);
  });
});
