// The ninth rule, kept by the sequence alone. The referee judges it in `expectCleanEnd`.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { FaultInput, ScenarioInput } from "../../simulator/index.ts";
import { advanceUntil, api, callsOf, expectCleanEnd, framesOf, loadAndStart } from "../support/nights.ts";
import { at, entities, lightsOf } from "../support/plans.ts";
import { alone, follow, iso, m31, shoot, sidesOf, spell, TRANSIT_MS } from "./alone.ts";

const BOTH = ["pierWest", "pierEast"];
const PROFILES: [string, ScenarioInput["profile"]][] = [
  ["the default profile", {}],
  ["a pause before the meridian", { flip: { pauseMinutesBeforeMeridian: 5 } }],
  ["no side of pier", { flip: { useSideOfPier: false } }],
];
const linkLost = (time: string, seconds: number): FaultInput => ({
  kind: "disconnect",
  device: "mount",
  at: at(time),
  reconnectableAfterSeconds: seconds,
});
const TWO_FILTERS = { batch_size: 2, light_frames: [...lightsOf("L", 180, 7), ...lightsOf("R", 180, 5)] };
const order = (observatory) => framesOf(observatory).reduce((text, { filter }) => text + filter, "");

describe.each(PROFILES)("with %s", (_name, profile) => {
  test.each<[string, ScenarioInput]>([
    ["a lost link", { faults: [linkLost("21:51", 30)] }],
    [
      "a link lost at the stop",
      { faults: [linkLost(profile?.flip?.pauseMinutesBeforeMeridian ? "21:57:40" : "22:09:40", 60)] },
    ],
    [
      "failing solves",
      {
        faults: [{ kind: "centringFails", ...spell("21:50", "22:40") }],
        weather: { unsafe: [spell("21:52", "21:54")] },
      },
    ],
    ["weather in the flip's wait", { weather: { unsafe: [spell("22:01:30", "22:02:30")] } }],
    ["a failing flip", { faults: [{ kind: "flipFails" }] }],
  ])("%s keeps the limit and the count", async (_fault, scenario) => {
    const observatory = await shoot(at("21:41"), m31(900, 4), { ...scenario, profile });
    expect(framesOf(observatory)).toHaveLength(4);
    expect(framesOf(observatory).at(-1)!.pierSide).toBe("pierEast");
  });

  test("any start around the meridian gives the exact frames in their order", async () => {
    const startS = fc.integer({ min: -720, max: 420 });
    await fc.assert(
      fc.asyncProperty(startS, async (seconds) => {
        const observatory = await shoot(iso(TRANSIT_MS + seconds * 1000), m31(0, 0, TWO_FILTERS), { profile });
        expect(order(observatory)).toBe("LLRRLLRRLLRL");
      }),
      { seed: 9, numRuns: 4, endOnFailure: true },
    );
  });

  test("any unsafe spell around the meridian adds at most one frame", async () => {
    const spells = fc.tuple(fc.noBias(fc.integer({ min: -480, max: 600 })), fc.constantFrom(12, 40, 300));
    await fc.assert(
      fc.asyncProperty(spells, async ([onsetS, forS]) => {
        const onsetMs = TRANSIT_MS + onsetS * 1000;
        const weather = { unsafe: [{ at: iso(onsetMs), until: iso(onsetMs + forS * 1000) }] };
        const observatory = await shoot(at("21:45"), m31(0, 0, TWO_FILTERS), { profile, weather });
        expect([12, 13]).toContain(framesOf(observatory).length);
        expect(sidesOf(observatory)).toEqual(BOTH);
      }),
      { seed: 9, numRuns: 4, endOnFailure: true },
    );
  });
});

test("a pause before the meridian is kept while getting on target", async () => {
  const profile = { flip: { pauseMinutesBeforeMeridian: 10 } };
  const observatory = await shoot(at("21:51:30"), m31(60, 3), { profile });
  expect(sidesOf(observatory)).toEqual(["pierEast"]);
});

test("a link that is down as the target ends leaves no mount tracking through the darks", async () => {
  const dark_frames = [{ exposure_time_seconds: 300, total_count: 8 }];
  const observatory = await alone(at("21:45"));
  await loadAndStart(observatory, m31(120, 2, { dark_frames }), {}, { action: "dark" });
  await advanceUntil(observatory, () => framesOf(observatory).length === 1, 5);
  await observatory.advance(100);
  observatory.simulator.inject({ kind: "disconnect", device: "mount", reconnectableAfterSeconds: 120 });
  await expectCleanEnd(observatory);
  expect([framesOf(observatory).length, framesOf(observatory, "DARK").length]).toEqual([2, 8]);
});

test.each([
  ["homes", { canPark: false }],
  ["only stops", { canPark: false, canHome: false, parked: false }],
])("a mount that %s crosses too", async (_name, mount) => {
  const observatory = await shoot(at("21:50"), m31(300, 6), { rig: { mount } });
  expect([framesOf(observatory).length, sidesOf(observatory)]).toEqual([6, BOTH]);
});

test("a controlled roof closes when it turns unsafe during the wait", async () => {
  const scenario: ScenarioInput = {
    rig: { dome: true },
    profile: { flip: { pauseMinutesBeforeMeridian: 20 }, dome: { refuseUnsafeShutterMove: true } },
    weather: { unsafe: [spell("21:55", "22:00")] },
    referee: { roof: "controlled" },
  };
  const observatory = await alone(at("21:30"), scenario, { NINA_ROOF: "controlled" });
  await loadAndStart(observatory, m31(120, 8));
  await observatory.runTo(at("21:55:45"));
  expect(observatory.simulator.state.shutter).toBe("ShutterClosed");
  await expectCleanEnd(observatory);
  expect([framesOf(observatory).length, sidesOf(observatory)]).toEqual([8, BOTH]);
});

test("a target that passes over and under the pole in one night stops at both", async () => {
  const scenario = { site: { latitudeDeg: 66, longitudeDeg: 15 }, faults: [{ kind: "flipFails" as const }] };
  const plan = m31(600, 90, { pointings: [{ ra_hours: 23.9, dec_deg: 80 }] });
  const observatory = await shoot("2026-12-21T16:00:00+01:00", plan, scenario);
  expect(sidesOf(observatory)).toEqual([...BOTH, "pierWest"]);
});

test("a target that is done before the meridian neither waits nor centres again", async () => {
  const observatory = await shoot(at("21:00"), m31(60, 3), { profile: { flip: { pauseMinutesBeforeMeridian: 20 } } });
  expect(callsOf(observatory, "center")).toHaveLength(1);
  expect(observatory.simulator.clock.nowMs).toBeLessThan(Date.parse(at("21:30")));
});

test("an alt-az mount does not stop at the meridian", async () => {
  const observatory = await alone(at("21:50"));
  const request = observatory.simulator.request.bind(observatory.simulator);
  observatory.simulator.request = async (incoming) =>
    JSON.parse(JSON.stringify(await request(incoming)).replaceAll("GermanPolar", "AltAz"));
  await observatory.ok("load_sequence", { request: [{ plan: observatory.write("plan.json", m31(300, 6)) }] });
  expect(entities(observatory.loaded[0], "TakeExposure")).toHaveLength(1);
  expect(entities(observatory.loaded[0], "MeridianFlipTrigger")).toEqual([]);
});

test("frames are counted over both sides, and Iterations 0 ends a target after its frame", async () => {
  const observatory = await alone(at("21:50"), { referee: { expectedFrames: [{ target: "M31", count: 8 }] } });
  await loadAndStart(observatory, m31(180, 20));
  await advanceUntil(observatory, () => framesOf(observatory).length === 7);
  await observatory.advance(90);
  expect((await observatory.ok("get_sequence_state")).text).toContain("7 of 20 frames");
  const step = (await api(observatory, "sequence/json")).Response[2].Items[0];
  const index = step.Items[1].Items.findIndex(({ Name }) => Name.startsWith("While dark"));
  await api(observatory, `sequence/edit?path=Imaging-Items-0-Items-1-Items-${index}-Conditions-2-Iterations&value=0`);
  await expectCleanEnd(observatory);
  expect([framesOf(observatory).length, sidesOf(observatory)]).toEqual([8, BOTH]);
});

describe("a ceiling", () => {
  const UNDER_75 = "\n\nRules:\n- max_altitude: 75\n";
  const referee = { maxAltitudeDeg: 75 };

  test("splits a target in two blocks that take what they promised", async () => {
    const observatory = await alone(at("17:00"), { referee });
    const promised = await follow(observatory, `- M33  L 120s x 120${UNDER_75}`);
    expect([promised, framesOf(observatory).length, sidesOf(observatory)]).toEqual([120, 120, BOTH]);
    expect(Math.max(...framesOf(observatory).map(({ altitudeDeg }) => altitudeDeg))).toBeGreaterThan(73);
  });

  test("holds for a block that runs late", async () => {
    const faults: FaultInput[] = [{ kind: "centringFails", until: at("21:42") }];
    const observatory = await alone(at("21:00"), { referee, faults });
    await follow(observatory, `- M33  L 120s x 10  "before 23:00"${UNDER_75}`);
    expect(callsOf(observatory, "center").length).toBeGreaterThan(2);
  });

  test("is given as the reason when nothing is left under it", async () => {
    const observatory = await alone(at("17:00"));
    observatory.write("PLAN.md", "- NGC 188  L 60s x 5\n\nRules:\n- max_altitude: 25\n- min_altitude: 20\n");
    expect((await observatory.ok("plan_night")).data.skipped[0].reason).toMatch(/Too high.*25° ceiling/);
  });

  test.each(["21:00", "22:30"])("of PLAN.md holds for load_sequence at %s", async (time) => {
    const observatory = await alone(at(time), { referee });
    observatory.write("PLAN.md", UNDER_75);
    await loadAndStart(observatory, m31(120, 12));
    await expectCleanEnd(observatory);
    expect([framesOf(observatory).length, sidesOf(observatory).at(-1)]).toEqual([12, "pierEast"]);
  });
});

// The right ascensions transit within a few minutes of the times named.
describe.each([
  [
    "back",
    "2026-11-01T00:10:00-05:00",
    { "00:40": 1.72, "01:30, the first": 2.56, "01:58, the first": 3.02, "01:30, the second": 3.56, "02:20": 4.4 },
  ],
  ["forward", "2027-03-14T01:00:00-06:00", { "01:55": 12.71, "03:20": 13.13 }],
])("when the clocks go %s", (_way, start, transits) => {
  test.each(Object.entries(transits))("a transit at %s is kept without the flip trigger", async (_time, ra_hours) => {
    const scenario: ScenarioInput = {
      profile: { flip: { pauseMinutesBeforeMeridian: 5 } },
      faults: [{ kind: "flipFails" }],
    };
    const observatory = await shoot(start, m31(600, 18, { pointings: [{ ra_hours, dec_deg: 40 }] }), scenario);
    expect([framesOf(observatory).length, sidesOf(observatory)]).toEqual([18, BOTH]);
    expect(callsOf(observatory, "flip")).toEqual([]);
  });
});

test("a wait that the clocks end an hour early does not begin a block before its meridian", async () => {
  const observatory = await alone("2026-10-31T23:00:00-05:00", {
    rig: { camera: { cooler: false } },
    faults: [{ kind: "flipFails" }],
  });
  const light_frames = lightsOf("Ha", 300, 12);
  const candidates = [{ name: "Field", ra_hours: 4.9, dec_deg: 60, light_frames, window: "03:10-05:00" }];
  await observatory.ok("run_night", { candidates, rules: { moon_avoidance: false } });
  await expectCleanEnd(observatory);
  expect([framesOf(observatory).length, sidesOf(observatory)]).toEqual([12, ["pierEast"]]);
});

test.each([
  ["short frames", "- M31  L 60s x 200\n- M45  L 60s x 200", {}],
  ["long frames", "- M31  Ha 900s x 16\n- M45  Ha 600s x 24", {}],
  ["a pause", "- M31  L 300s x 40\n- M45  L 180s x 40, R 180s x 40", { flip: { pauseMinutesBeforeMeridian: 10 } }],
])("a clear night across the meridian takes what was promised, with %s", async (_name, wishlist, profile) => {
  const observatory = await alone(at("17:00"), { profile });
  const promised = await follow(observatory, wishlist);
  expect(framesOf(observatory)).toHaveLength(promised);
  expect(sidesOf(observatory)).toEqual([...BOTH, ...BOTH]);
});
