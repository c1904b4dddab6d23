import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { advanceUntil, api, callsOf, expectCleanEnd, framesOf, loadAndStart, withClock } from "../support/nights.ts";
import { type Observatory, startObservatory } from "../support/observatory.ts";
import { at, heartPlan, lightsOf } from "../support/plans.ts";

const plan = heartPlan({ light_frames: lightsOf("Ha", 120, 6) });

async function imaging(options: Parameters<typeof startObservatory>[0] = {}) {
  const observatory = await startObservatory({ start: at("21:00"), ...options });
  await loadAndStart(observatory, plan);
  await advanceUntil(observatory, () => framesOf(observatory).length === 2);
  return observatory;
}

/** Changes what reaches N.I.N.A., as a version that does not know one of our entities would. */
function garbleLoads({ simulator }: Observatory, from: string, to: string, loaded: unknown[]) {
  const request = simulator.request.bind(simulator);
  simulator.request = async (incoming) => {
    const reply = await request(
      incoming.body ? { ...incoming, body: String(incoming.body).replace(from, to) } : incoming,
    );
    loaded.length = 0;
    return reply;
  };
}

describe("load_sequence", () => {
  test.each([
    [{ plan: undefined }, /plan is required/],
    [{ plan: "absent.json" }, /absent\.json/],
    [{ action: "lihgt" }, /action must be one of/],
    [{ variant: "dawn" }, /no variant/],
    [{ action: "flat" }, /dawn, dusk, panel/],
    [{ action: "dark", variant: "dawn" }, /wheel, cover, shutter/],
    [{ mode: "all" }, /remaining, full/],
    [{ pointing_index: 2 }, /out of range/],
    [{ acton: "dark" }, /did you mean "action"/],
  ])("refuses %j, naming the entry, and loads nothing", async (entry, message) => {
    const observatory = await startObservatory();
    const file = observatory.write("plan.json", plan);
    const text = await observatory.fails("load_sequence", { request: [{ plan: file }, { plan: file, ...entry }] });
    expect(text).toMatch(/^request\[1\]: /);
    expect(text).toMatch(message);
    expect(observatory.loaded).toEqual([]);
  });

  test.each([
    [{ profile: { filePattern: "$$IMAGETYPE$$\\$$DATETIME$$" } }, {}, "$$TARGETNAME$$"],
    [{ rig: { filterWheel: { filters: ["L", "Ha"] } } }, { action: "dark" }, "filter named Dark"],
    [{ rig: { flatDevice: false } }, { action: "bias", variant: "cover" }, "no motorised cover"],
    [{ rig: { flatDevice: false } }, { action: "flat", variant: "panel" }, "no flat panel"],
  ])("refuses what the rig cannot do: %j", async (scenario, entry, message) => {
    const observatory = await startObservatory({ scenario });
    const request = [{ plan: observatory.write("plan.json", plan), ...entry }];
    expect(await observatory.fails("load_sequence", { request })).toContain(message);
  });

  test("refuses a sequence past the frame limit, and the empty list on a mount that cannot stow", async () => {
    const observatory = await startObservatory({ scenario: { rig: { mount: { canPark: false, canHome: false } } } });
    const huge = observatory.write("plan.json", heartPlan({ light_frames: lightsOf("L", 1, 60_000) }));
    expect(await observatory.fails("load_sequence", { request: [{ plan: huge }] })).toContain("at most 50000 frames");
    expect(await observatory.fails("load_sequence")).toContain("neither park nor find home");
  });

  test("takes only what is missing, a deleted frame included, unless told to take all", async () => {
    const observatory = await imaging();
    expect(await observatory.fails("load_sequence", { request: [{ plan: "plan.json" }] })).toContain("stop_sequence()");
    await expectCleanEnd(observatory);
    const load = async (entry: object) =>
      (await observatory.ok("load_sequence", { request: [{ plan: "plan.json", ...entry }] })).text;
    expect(await load({})).toContain("Nothing to load");
    expect(await load({ mode: "full" })).toContain("6 frame(s)");
    expect(await load({ max_hfr: 0.5 })).toContain("6 frame(s)");
    rmSync(framesOf(observatory)[0]!.path);
    expect(await load({})).toContain("1 frame(s)");
  });

  test("recovers after another program has wiped N.I.N.A.'s sequence", async () => {
    const observatory = await startObservatory();
    await observatory.simulator.request({ method: "POST", url: "/v2/api/sequence/load", body: "" });
    expect((await api(observatory, "sequence/json")).Error).toBe("Unknown error");
    await loadAndStart(observatory, plan);
    expect(observatory.simulator.isSequenceRunning).toBe(true);
  });

  test("reads the tree back, and neither it nor a start accepts a placeholder", async () => {
    const observatory = await startObservatory();
    garbleLoads(observatory, "Telescope.ParkScope,", "Telescope.Missing,", observatory.loaded);
    const request = [{ plan: observatory.write("plan.json", plan) }];
    expect(await observatory.fails("load_sequence", { request })).toMatch(/placeholders for .*Telescope\.Missing/);
    expect(await observatory.fails("start_sequence")).toContain("placeholders");
    expect(observatory.simulator.isSequenceRunning).toBe(false);
  });

  test("notices a container that came back without its contents", async () => {
    const observatory = await startObservatory();
    garbleLoads(observatory, '"Name":"Until dawn","Conditions"', '"Name":"Until dawn","Ignored"', observatory.loaded);
    const request = [{ plan: observatory.write("plan.json", plan) }];
    expect(await observatory.fails("load_sequence", { request })).toContain('"Until dawn" came back changed');
  });
});

describe("start_sequence", () => {
  test("refuses when there is nothing to start", async () => {
    const observatory = await startObservatory({ start: at("21:00") });
    expect(await observatory.fails("start_sequence")).toContain("No sequence is loaded");
    await loadAndStart(observatory, plan);
    expect(await observatory.fails("start_sequence")).toContain("already running");
    await expectCleanEnd(observatory);
    expect(await observatory.fails("start_sequence")).toContain("has finished");
  });

  test("names the issues, and refuses only those that would cost every frame", async () => {
    const observatory = await startObservatory();
    await observatory.ok("load_sequence", { request: [{ plan: observatory.write("plan.json", plan) }] });
    observatory.simulator.inject({ kind: "disconnect", device: "focuser", reconnectableAfterSeconds: null });
    observatory.simulator.inject({ kind: "disconnect", device: "camera", reconnectableAfterSeconds: 3600 });
    await observatory.advance(10);
    expect(await withClock(observatory, () => observatory.fails("start_sequence"))).toMatch(/Not started.*Camera/i);
    await observatory.advance(3600);
    const { text } = await withClock(observatory, () => observatory.ok("start_sequence"));
    expect(text).toMatch(/^Sequence started\.\n.*Focuser/i);
  });

  test("starts when N.I.N.A. cannot list its issues, but not without a camera", async () => {
    const observatory = await startObservatory({
      scenario: { faults: [{ kind: "emptyReplies", path: "sequence/state" }] },
    });
    await observatory.ok("load_sequence", { request: [{ plan: observatory.write("plan.json", plan) }] });
    observatory.simulator.inject({ kind: "disconnect", device: "camera", reconnectableAfterSeconds: 3600 });
    await observatory.advance(10);
    expect(await withClock(observatory, () => observatory.fails("start_sequence"))).toMatch(/Not started.*camera/);
    await observatory.advance(3600);
    const { text } = await withClock(observatory, () => observatory.ok("start_sequence"));
    expect(text).toMatch(/^Sequence started\.\n.*did not report them/);
    await expectCleanEnd(observatory);
    expect(framesOf(observatory)).toHaveLength(6);
  });

  test("does not resume in mid-target with the mount parked", async () => {
    const observatory = await imaging();
    await withClock(observatory, () => observatory.ok("stow"));
    expect(await observatory.fails("start_sequence")).toContain("no longer tracking");
  });

  test("sends its command once, even when the reply is lost", async () => {
    const observatory = await startObservatory({
      scenario: { faults: [{ kind: "emptyReplies", path: "sequence/start" }] },
    });
    await loadAndStart(observatory, plan);
    const { Response: history } = await api(observatory, "event-history");
    expect(history.filter(({ Event }: any) => Event === "SEQUENCE-STARTING")).toHaveLength(1);
  });
});

test("get_sequence_state follows a night in brief, and stop_sequence leaves the mount tracking", async () => {
  const observatory = await imaging();
  const running = await observatory.ok("get_sequence_state");
  expect(running.data.running).toBe(true);
  expect(running.text).toMatch(/Lights: IC 1805.*2 of 6 frames/);
  expect(running.text.length).toBeLessThan(2000);
  expect((await observatory.ok("get_sequence_state", { detail: "full" })).data.tree).toHaveLength(4);

  expect((await withClock(observatory, () => observatory.ok("stop_sequence"), 10)).text).toBe("Sequence stopped.");
  expect((await observatory.ok("get_sequence_state")).data.state).toBe("interrupted");
  expect(observatory.simulator.state.mount.tracking).toBe(true);
  expect((await observatory.ok("stop_sequence")).text).toBe("Sequence stopped.");
});

describe("stow", () => {
  const stow = async (observatory: Observatory) => (await withClock(observatory, () => observatory.ok("stow"))).data;

  test("stops, parks, closes the cover and warms", async () => {
    const observatory = await imaging();
    expect(await stow(observatory)).toMatchObject({ stowed: true, problems: [] });
    await expectCleanEnd(observatory);
    expect(observatory.simulator.state.cover).toBe("Closed");
  });

  test("waits for a park that takes 90 s, with the camera gone", async () => {
    const observatory = await imaging({ scenario: { faults: [{ kind: "slowPark" }] } });
    observatory.simulator.inject({ kind: "disconnect", device: "camera", reconnectableAfterSeconds: null });
    expect((await stow(observatory)).stowed).toBe(true);
    expect(observatory.simulator.state.mount.atPark).toBe(true);
  });

  test.each(["parkFails", "parkIgnored"] as const)(
    "reports %s, stops tracking and leaves the roof open",
    async (kind) => {
      const scenario = { rig: { dome: true }, profile: { dome: { refuseUnsafeShutterMove: true } } };
      const observatory = await imaging({ scenario, env: { NINA_ROOF: "controlled" } });
      observatory.simulator.inject({ kind });
      const result = await stow(observatory);
      expect(result.stowed).toBe(false);
      expect(result.summary).toContain("NOT stowed");
      expect(observatory.simulator.state).toMatchObject({ mount: { tracking: false }, shutter: "ShutterOpen" });
    },
  );

  test("homes a mount that cannot park, and connects one that is disconnected", async () => {
    const rig = { mount: { canPark: false, parked: false, connected: false } };
    const observatory = await startObservatory({ scenario: { rig } });
    expect((await stow(observatory)).stowed).toBe(true);
    expect(observatory.simulator.state.mount).toMatchObject({ atHome: true, tracking: false });
  });

  test("closes a controlled roof after the park, and never moves under an independent one", async () => {
    const rig = { mount: { parked: false }, dome: true };
    const controlled = await startObservatory({
      scenario: { rig, referee: { roof: "controlled" } },
      env: { NINA_ROOF: "controlled" },
    });
    expect((await stow(controlled)).summary).toContain("The roof is closed");
    await expectCleanEnd(controlled);

    const independent = await startObservatory({
      scenario: { rig, weather: { unsafe: [{ at: 0 }] } },
      env: { NINA_ROOF: "independent" },
    });
    expect(await stow(independent)).toMatchObject({ stowed: false, waiting_for_safe: true });
    expect(callsOf(independent, "park")).toEqual([]);
    expect(independent.simulator.state.mount.tracking).toBe(false);
  });
});
