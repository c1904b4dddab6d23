import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { interleave } from "../../mcp/sequence/batches.ts";
import { api, callsOf, expectCleanEnd, framesOf, loadAndStart } from "../support/nights.ts";
import { startObservatory } from "../support/observatory.ts";
import { at, entities, heartPlan, lightsOf } from "../support/plans.ts";

test("coordinates survive to an arcsecond, as N.I.N.A. reads them back", async () => {
  const observatory = await startObservatory();
  const place = fc.tuple(
    fc.double({ min: 0, max: 24, maxExcluded: true, noNaN: true }),
    fc.double({ min: -90, max: 90, noNaN: true }),
  );
  const spread = fc
    .tuple(fc.nat(239_999_999), fc.integer({ min: -9e7, max: 9e7 }))
    .map(([ra, dec]) => [ra / 1e7, dec / 1e6]);
  const awkward = [
    [5.6, -0.26],
    [23.99999, -30.26],
    [23.9999999999, 89.9999999],
    [0, -90],
    [12.999999, -0.99999999],
  ];
  await fc.assert(
    fc.asyncProperty(fc.oneof(place, spread), async ([ra_hours, dec_deg]) => {
      const plan = observatory.write(
        "plan.json",
        heartPlan({ pointings: [{ ra_hours, dec_deg }], light_frames: lightsOf("L", 60, 1) }),
      );
      await observatory.ok("load_sequence", { request: [{ plan, mode: "full" }] });
      const found = [
        ...JSON.stringify(await api(observatory, "sequence/json")).matchAll(/"RA":([^,]+),.*?"Dec":([^,]+),/g),
      ];
      expect(found.length).toBeGreaterThan(1);
      for (const [, ra, dec] of found) {
        const hoursApart = Math.abs(Number(ra) - ra_hours!);
        expect(Math.min(hoursApart, 24 - hoursApart) * 15 * 3600).toBeLessThan(1);
        expect(Math.abs(Number(dec) - dec_deg!) * 3600).toBeLessThan(1);
      }
    }),
    { seed: 20261109, numRuns: 80, examples: awkward.map((pair) => [pair]) },
  );
  expect(entities(observatory.loaded[0], "Center")[0].Coordinates).toMatchObject({
    RAHours: 5,
    RAMinutes: 36,
    RASeconds: 0,
    NegativeDec: true,
    DecDegrees: 0,
    DecMinutes: 15,
    DecSeconds: 36,
  });
});

test("batches give every group its count, at most a batch at a time while others wait", () => {
  const counts = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1, maxLength: 7 });
  fc.assert(
    fc.property(counts, fc.integer({ min: 1, max: 12 }), (totals, batch) => {
      const expected: string[] = [];
      for (let taken = 0; taken < Math.max(...totals); taken += batch) {
        totals.forEach((total, index) =>
          expected.push(...Array(Math.max(0, Math.min(batch, total - taken))).fill(`F${index}`)),
        );
      }
      const rounds = interleave(
        totals.map((count, index) => ({ exposure: { filter: `F${index}` }, count })),
        batch,
      );
      const round = ({ batches }: any) =>
        batches.flatMap(({ count, exposure }: any) => Array(count).fill(exposure.filter));
      expect(rounds.flatMap((one) => Array(one.turns).fill(round(one)).flat())).toEqual(expected);
    }),
    { seed: 7 },
  );
});

test("lights take turns by batch, with the plan's camera settings and triggers", async () => {
  const observatory = await startObservatory({ scenario: { rig: { rotator: true } } });
  const light_frames = [
    { filter_name: "Ha", exposure_time_seconds: 300, total_count: 10, gain: 200, offset: 30, binning: 2 },
    { filter_name: "OIII", exposure_time_seconds: 300, total_count: 6 },
  ];
  const pointings = [{ label: "Core", ra_hours: 2.5449, dec_deg: 61.45, position_angle_deg: 35 }];
  const plan = heartPlan({
    light_frames,
    pointings,
    batch_size: 4,
    plan_id: "plan-abc",
    cooler: { setpoint_celsius: -5 },
  });
  const events: string[] = [];
  observatory.simulator.subscribe(
    (text) => events.push(JSON.parse(text).Response),
    () => {},
  );
  expect(await loadAndStart(observatory, plan)).toBe(
    "request[0]: `light` pointing 1 — 16 frame(s) to acquire\nSequence loaded (1 of 1 step(s)). Call start_sequence() to run it.",
  );
  await expectCleanEnd(observatory);

  const frames = framesOf(observatory);
  expect(frames.map(({ filter }) => filter[0]).join("")).toBe("HHHHOOOOHHHHOOHH");
  expect(frames[0]).toMatchObject({ gain: 200, offset: 30, binning: 2, setPointC: -5, rotatorDeg: 35 });
  expect(frames[4]).toMatchObject({ gain: 100, binning: 1, targetName: "IC 1805 - Core (plan-abc-1)" });
  expect(callsOf(observatory, "dither")).toHaveLength(7);
  expect(callsOf(observatory, "autofocus").length).toBeGreaterThanOrEqual(6);
  expect(entities(observatory.loaded[0], "CenterAfterDriftTrigger")).toEqual([]);
  expect(events.filter((event) => typeof event === "string")).toEqual([
    "ACQUISITION-STARTING: IC 1805 - Core (plan-abc-1)",
    "ACQUISITION-FINISHED: IC 1805 - Core (plan-abc-1)",
  ]);
  expect(JSON.stringify(observatory.loaded)).not.toMatch(/SequencerPlus|"ErrorBehavior":2/);
});

test("a bare rig gets no instruction for what it lacks", async () => {
  const lacking = { filterWheel: false, focuser: false, guider: false, flatDevice: false, safetyMonitor: false };
  const rig = { ...lacking, camera: { colour: true, cooler: false }, mount: { canPark: false } };
  const observatory = await startObservatory({ scenario: { rig } });
  await loadAndStart(observatory, heartPlan({ light_frames: lightsOf(undefined, 60, 4), flat_frames: [] }));
  await expectCleanEnd(observatory);
  expect(framesOf(observatory)).toHaveLength(4);
  const types = [...JSON.stringify(observatory.loaded).matchAll(/"\$type":"NINA\.Sequencer\.([^,]+)/g)].map(
    ([, type]) => type,
  );
  expect(types.filter((type) => /Filter|focus|Guid|FlatDevice|Safe|Camera\.|ark/i.test(type!))).toEqual([]);
  expect(observatory.simulator.state.mount.atHome).toBe(true);
});

describe("calibration", () => {
  test.each(["wheel", "cover", "shutter"])("darks and bias by %s run by day, while unsafe, parked", async (variant) => {
    const scenario = { weather: { unsafe: [{ at: 0 }] }, rig: { camera: { shutter: variant === "shutter" } } };
    const observatory = await startObservatory({ start: at("13:00"), scenario });
    await loadAndStart(observatory, heartPlan(), { action: "dark", variant }, { action: "bias", variant });
    await expectCleanEnd(observatory);
    expect(framesOf(observatory, "DARK").map(({ meanAdu }) => meanAdu < 510)).toEqual(Array(4).fill(true));
    expect(framesOf(observatory, "BIAS")).toHaveLength(7);
    expect(framesOf(observatory, "DARK")[0]!.filter).toBe(variant === "wheel" ? "Dark" : "L");
    expect(callsOf(observatory, "unpark")).toEqual([]);
  });

  test.each([
    ["dawn", "LLLLLHHHHHH", 250],
    ["dusk", "HHHHHHLLLLL", 100],
    ["panel", "LLLLLHHHHHH", undefined],
  ])("%s flats are taken in order and counted", async (variant, order, azimuthDeg) => {
    const env = { NINA_FLATS_ALTITUDE: "75", NINA_FLATS_AZIMUTH_DAWN: "250", NINA_FLATS_AZIMUTH_DUSK: "100" };
    const observatory = await startObservatory({ start: at("14:00"), env });
    await loadAndStart(observatory, heartPlan(), { action: "flat", variant });
    await expectCleanEnd(observatory);
    const flats = framesOf(observatory, "FLAT");
    expect(flats.map(({ filter }) => filter[0]).join("")).toBe(order);
    if (azimuthDeg) expect([flats[0]!.altitudeDeg, flats[0]!.azimuthDeg].map(Math.round)).toEqual([75, azimuthDeg]);
    expect(observatory.simulator.state.lightOn).toBe(false);
    const again = await observatory.ok("load_sequence", { request: [{ plan: "plan.json", action: "flat", variant }] });
    expect(again.text).toContain("Nothing to load");
  });

  test("dawn flats get their full count whenever the sky becomes bright enough", async () => {
    const observatory = await startObservatory({ start: at("05:00") });
    const flat_frames = ["L", "R", "G", "Ha", "OIII"].map((filter_name) => ({ filter_name, total_count: 20 }));
    await loadAndStart(observatory, heartPlan({ flat_frames }), { action: "dawn_flat" });
    await expectCleanEnd(observatory);
    expect(framesOf(observatory, "FLAT")).toHaveLength(100);
  });
});

test("several steps make one night, and one whose time has passed holds nothing up", async () => {
  const observatory = await startObservatory({ start: at("21:00") });
  const plan = heartPlan({ light_frames: lightsOf("Ha", 120, 3) });
  const steps = [
    { action: "dusk_flat" },
    {},
    { action: "dark" },
    { action: "bias" },
    { action: "flat", variant: "dawn" },
  ];
  await loadAndStart(observatory, plan, ...steps);
  await expectCleanEnd(observatory);
  expect([...new Set(observatory.simulator.frames.map(({ type }) => type))]).toEqual(["LIGHT", "DARK", "BIAS", "FLAT"]);
  expect((await observatory.ok("get_plan_progress", { file_path: "plan.json" })).data.complete).toBe(true);
});

test("the empty list stows and warms", async () => {
  const observatory = await startObservatory({
    scenario: { rig: { mount: { parked: false }, camera: { cooledToC: -10 } } },
  });
  await observatory.ok("load_sequence");
  expect((await observatory.ok("start_sequence")).text).toBe("Sequence started.");
  await expectCleanEnd(observatory);
});

test("without astronomical darkness, lights need the nautical limit", async () => {
  const scenario = { site: { latitudeDeg: 52.5, longitudeDeg: 13.4 }, referee: { maxSunAltitudeDeg: -12 } };
  const observatory = await startObservatory({ start: "2026-06-14T18:00:00+02:00", scenario });
  const plan = heartPlan({ pointings: [{ ra_hours: 18.9, dec_deg: 33 }], light_frames: lightsOf("Ha", 300, 100) });
  expect(
    await observatory.fails("load_sequence", { request: [{ plan: observatory.write("p.json", plan) }] }),
  ).toContain("nautical");
  await loadAndStart(observatory, plan, { twilight: "nautical" });
  await expectCleanEnd(observatory);
  expect(framesOf(observatory).length).toBeGreaterThan(20);
});
