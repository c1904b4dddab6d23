import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { createContext } from "../../dist/mcp/context.js";
import { startGuard } from "../../dist/plugin/guard/index.js";
import { loadAndStart } from "../support/nights.ts";
import { startObservatory } from "../support/observatory.ts";
import { at, heartPlan } from "../support/plans.ts";
import { ENV, supervised, WISHLIST } from "../support/virtual-night.ts";

// A poor frame would be taken again, and spoil an exact count.
const SOUND = { weather: { poorFrameShare: 0 } };
const personsMount = { rig: { mount: { parked: false } } };

describe("a mount that a person is using", () => {
  test.each([
    [[]],
    [
      [
        { kind: "socketDies", at: 60 },
        { kind: "socketDies", at: at("22:59:59") },
      ],
    ],
  ])("is left alone while safe, and stowed within 10 s of unsafe (faults: %j)", async (faults) => {
    const night = supervised({ ...personsMount, faults, weather: { unsafe: [{ at: at("23:00") }] } });
    await night.runTo("22:59:59");
    expect(night.simulator.state.mount.tracking).toBe(true);
    expect(night.journal()).toBe("");
    await night.runTo("23:02");
    expect(night.parkDelay("23:00")).toBeLessThanOrEqual(10);
    expect(night.journal()).toMatch(/no sequence protects the mount\. Stowed/);
  });

  test("is stowed once at dawn, and left alone when they take it out again", async () => {
    const night = supervised(personsMount, undefined, at("05:20"));
    await night.runTo("05:50");
    expect(night.parkDelay("05:37")).toBeLessThan(60);
    await night.simulator.request({ method: "GET", url: "/v2/api/equipment/mount/unpark" });
    await night.runTo("09:00");
    expect(night.simulator.state.mount.atPark).toBe(false);
  });

  test("is stowed from under a sequence of theirs that ignores the monitor", async () => {
    const other = await startObservatory({ scenario: { rig: { safetyMonitor: false } } });
    await loadAndStart(other, heartPlan());
    const sequence = JSON.parse(JSON.stringify(other.loaded[0]).replaceAll(" while safe", ""));
    const faults = [{ kind: "personLoads", sequence, start: true }];
    const night = supervised({ faults, weather: { unsafe: [{ at: at("21:30"), until: at("21:40") }] } }, WISHLIST);
    await night.runTo("22:30");
    expect(night.parkDelay("21:30")).toBeLessThanOrEqual(10);
    expect(night.simulator.isSequenceRunning).toBe(false);
    expect(night.simulator.referee.violations).toEqual([]);
  });
});

test("after a person's stop nothing moves until dawn, which stows, warms and reports", async () => {
  const night = supervised({ faults: [{ kind: "personStops", at: at("03:00") }] }, "- M45  L 120s x 40\n", at("02:30"));
  await night.runTo("05:30");
  expect(night.simulator.state.mount.tracking).toBe(true);
  await night.runTo("06:00");
  expect(night.simulator.referee.finish()).toMatchObject({ violations: [], stowed: true, warm: true });
  expect(existsSync(join(night.dir, "report.html"))).toBe(true);
});

test("a mount that a person's stop left tracking is stowed at the meridian limit, and the stop still holds", async () => {
  const night = supervised({ faults: [{ kind: "personStops", at: at("21:40") }] }, WISHLIST);
  await night.runTo("22:04");
  expect(night.simulator.state.mount.tracking).toBe(true);
  await night.runTo("22:40");
  expect(night.simulator.state.mount.atPark).toBe(true);
  expect(night.alerts()).toEqual(["limit-passed"]);
  expect(night.simulator.isSequenceRunning).toBe(false);
  expect(night.simulator.referee.violations).toEqual([]);
});

test.each(["mount", "camera"])("a %s that stays away for an hour costs one load, and no frame", async (device) => {
  const fault = { kind: "disconnect", device, at: at("21:00"), reconnectableAfterSeconds: 3600 };
  const night = supervised({ ...SOUND, faults: [fault] }, "- M31 L 300s x 2\n", at("21:00"));
  const acted = vi.spyOn(night.simulator.referee, "clientActed");
  await night.runTo("21:59");
  expect([acted.mock.calls.filter(([action]: any) => action === "load").length, night.alerts()]).toEqual([
    1,
    ["cannot-start"],
  ]);
  await night.runTo("23:30");
  expect(night.lights()).toHaveLength(2);
});

test("a mount that drops out is reconnected, with an alert, and no frame is lost", async () => {
  const fault = { kind: "disconnect", device: "mount", at: at("21:51"), reconnectableAfterSeconds: 30 };
  const night = supervised({ faults: [fault] }, "- M31 L 900s x 3\n", at("21:35"));
  await night.runTo("21:52:30");
  expect(night.simulator.state.connected.mount).toBe(true);
  await night.runTo("23:00");
  expect(night.alerts()[0]).toBe("mount-lost");
  expect(night.lights()).toHaveLength(3);
  expect(night.simulator.referee.violations).toEqual([]);
});

test("a stop while the supervisor was dead is still a person's", async () => {
  const night = supervised({ faults: [{ kind: "personStops", at: at("22:00") }] }, WISHLIST);
  await night.runTo("21:50");
  night.supervisor.kill();
  await night.runTo("22:10");
  night.launch();
  await night.runTo("23:00");
  expect(night.simulator.isSequenceRunning).toBe(false);
  expect(night.simulator.referee.violations).toEqual([]);
});

test("after a crash it raises the alarm, stows, and takes exactly the remainder", async () => {
  const night = supervised(
    { ...SOUND, faults: [{ kind: "crash", at: at("22:00"), restartAfterSeconds: 120 }] },
    WISHLIST,
  );
  await night.runTo("01:00");
  expect(night.parkDelay("22:02")).toBeLessThanOrEqual(10);
  expect(night.journal()).toMatch(
    /ALERT: N\.I\.N\.A\. is unreachable[^]*lost in a restart[^]*The night has ended\. The mount is parked/,
  );
  expect(night.journal().match(/The night has ended/g)).toHaveLength(1);
  expect(night.lights()).toHaveLength(40);
  expect(night.simulator.referee.finish()).toMatchObject({ violations: [], stowed: true, warm: true });
});

test("a stall is noticed, and the night goes on", async () => {
  const night = supervised(
    { ...SOUND, faults: [{ kind: "exposureFails", at: at("22:15"), until: at("22:45") }] },
    WISHLIST,
  );
  await night.runTo("00:00");
  expect(night.journal()).toMatch(/ALERT: Imaging has stalled\. No frame for \d+ min/);
  expect(night.simulator.referee.violations).toEqual([]);
  expect(night.lights()).toHaveLength(40);
});

test("a failed stow raises one alarm, and is tried until it works", async () => {
  const faults = [{ kind: "parkIgnored", until: at("22:00") }];
  const night = supervised({ ...personsMount, faults, weather: { unsafe: [{ at: 60 }] } });
  await night.runTo("21:59");
  expect(night.journal().match(/ALERT: The telescope is NOT stowed/g)).toHaveLength(1);
  expect(night.simulator.state.mount).toMatchObject({ tracking: false, atPark: false });
  await night.runTo("22:10");
  expect(night.simulator.state.mount.atPark).toBe(true);
});

test("a sequence that keeps trying a failing park is left to it, and a person's stop then holds", async () => {
  const faults = [
    { kind: "parkFails", at: at("21:20") },
    { kind: "personStops", at: at("02:00") },
  ];
  const scenario = {
    rig: { dome: true },
    profile: { dome: { refuseUnsafeShutterMove: true } },
    referee: { roof: "controlled" },
    weather: { unsafe: [{ at: at("21:30") }] },
    faults,
  };
  const wishlist = "- M31  L 120s x 40\n- M33  L 120s x 40\n- M45  L 120s x 40\n- M42  L 120s x 40\n";
  const night = supervised(scenario, wishlist, undefined, { NINA_ROOF: "controlled" });
  await night.runTo("03:00");
  expect(night.journal().match(/ALERT: The telescope is NOT stowed/g)).toHaveLength(1);
  expect(night.journal()).not.toMatch(/(not begun|failed) to stow/);
  expect(night.journal()).toMatch(/A person stopped the sequence/);
  expect(night.simulator.isSequenceRunning).toBe(false);
  expect(night.simulator.referee.violations).toEqual([]);
});

test.each([
  ["camera", (state: any) => state.camera.coolerOn, /camera may still be cooled[^]*camera is back/],
  ["flatDevice", (state: any) => state.lightOn, /panel may still be lit[^]*panel is back/],
])("a %s that is away when the night ends is put to rest when it returns", async (device, isOn, told) => {
  const night = supervised({ rig: { flatDevice: true } }, WISHLIST);
  const { simulator } = night;
  const dropOut = () => {
    const reconnectableAfterSeconds = (Date.parse(at("08:00")) - simulator.clock.nowMs) / 1000;
    simulator.inject({ kind: "disconnect", device, reconnectableAfterSeconds });
  };
  simulator.clock.poll(simulator.clock.nowMs, 1000, () => isOn(simulator.state), dropOut);
  await night.runTo("07:59");
  expect(isOn(simulator.state)).toBe(true);
  await night.runTo("08:30");
  expect(isOn(simulator.state)).toBe(false);
  expect(night.journal()).toMatch(told);
  expect(night.journal().match(/cannot be connected/g)).toHaveLength(1);
});

test("a roof that closes under a safe monitor pauses the night", async () => {
  const night = supervised(
    { ...SOUND, rig: { dome: true }, faults: [{ kind: "shutterClosed", at: at("21:50"), until: at("22:30") }] },
    WISHLIST,
  );
  await night.runTo("22:29");
  expect(night.parkDelay("21:50")).toBeLessThan(30);
  expect(night.simulator.state.mount.atPark).toBe(true);
  await night.runTo("00:15");
  expect(night.lights()).toHaveLength(40);
});

test("it runs night after night, each with its report, on the remainder", async () => {
  const night = supervised(SOUND, "- Heart Nebula  Ha 600s x 70\n", at("10:00"));
  await night.simulator.clock.runUntil(Date.parse("2026-11-12T11:00:00-06:00"));
  expect(night.lights()).toHaveLength(70);
  expect(night.journal().match(/The night has ended/g)).toHaveLength(2);
  expect(night.simulator.referee.finish()).toMatchObject({ violations: [], stowed: true, warm: true });
});

test.each([
  ["crash", 3],
  ["close", 0],
])("after a %s, N.I.N.A. is started %i times", async (kind, attempts) => {
  const night = supervised({ faults: [{ kind, at: at("22:00") }] }, WISHLIST);
  await night.runTo("21:50");
  night.supervisor.kill();
  const called: string[] = [];
  const guard = startGuard({
    context: createContext(ENV, night.dir, (request: any) => night.simulator.request(request)),
    callTool: async (name: string) => (
      called.push(name),
      { text: "", data: { running: false, lifecycle_control_available: true } }
    ),
    log: () => {},
    alerts: "all",
    tell: () => {},
  });
  night.simulator.subscribe(
    (text: string) => guard.onEvent({ name: JSON.parse(text).Response.Event ?? "" }),
    () => {},
  );
  await night.runTo("01:00");
  expect(called.filter((name) => name === "start_nina")).toHaveLength(attempts);
});

test("a park that a cancelled sync's slew displaces is ordered again at once", async () => {
  const night = supervised({ ...SOUND, profile: { mountSettleSeconds: 15 } }, '- M31  L 120s x 5 "before 21:30"\n');
  const { simulator } = night;
  const began = (name: string) => simulator.calls.filter(({ call }: any) => call === name);
  let isSyncing = false;
  simulator.world.on("callBegan", ({ call }: any) => (isSyncing ||= call === "sync"));
  await simulator.clock.runUntil(Date.parse(at("22:00")), () => isSyncing);
  simulator.inject({ kind: "unsafe" });
  await simulator.clock.runUntil(simulator.clock.nowMs + 50_000);
  const [park, again] = began("park").slice(-2);
  expect(began("slew").at(-1)).toMatchObject({ detail: { correction: true } });
  expect([park.atMs < began("slew").at(-1).atMs, again.atMs > began("slew").at(-1).atMs]).toEqual([true, true]);
  expect([simulator.state.mount.atPark, simulator.referee.violations]).toEqual([true, []]);
  await simulator.clock.runUntil(simulator.clock.nowMs + 120_000);
  expect(night.alerts()).not.toContain("stow-failed");
});
