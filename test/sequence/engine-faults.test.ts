// What N.I.N.A.'s engine does to a plainer sequence, apart from the meridian's limit.
import { describe, expect, test } from "vitest";
import { createContext } from "../../mcp/context.ts";
import { parsePlan } from "../../mcp/model/plan.ts";
import { readRig } from "../../mcp/nina/rig.ts";
import { capabilitiesOf } from "../../mcp/sequence/capabilities.ts";
import { compile } from "../../mcp/sequence/compile.ts";
import { serialise } from "../../mcp/sequence/json.ts";
import type { ScenarioInput } from "../../simulator/index.ts";
import { advanceUntil, api, callsOf, expectCleanEnd, framesOf, loadAndStart } from "../support/nights.ts";
import { at, entities, heartPlan, lightsOf } from "../support/plans.ts";
import { alone, follow, m31, shoot, spell } from "./alone.ts";

const minutesAfter = (time: string, atMs: number) => (atMs - Date.parse(at(time))) / 60_000;

test("a centring that cannot solve stops tracking after three minutes, and tries again", async () => {
  const faults = [{ kind: "centringFails" as const, until: at("20:10") }];
  const observatory = await shoot(at("20:00"), m31(60, 3), { faults });
  const [first] = callsOf(observatory, "center");
  expect((first!.untilMs! - first!.atMs) / 1000).toBeLessThanOrEqual(181);
  expect(framesOf(observatory)).toHaveLength(3);
});

test("a mount that drifts is not slewed once the weather has turned under an independent roof", async () => {
  const scenario: ScenarioInput = {
    rig: { guider: false, mount: { driftArcminPerHour: 30 }, dome: { closesWhenUnsafe: true } },
    weather: { unsafe: [spell("22:05:57", "22:30")] },
    referee: { roof: "independent" },
  };
  const plan = m31(900, 4, { guiding: { check_drift_every_n_exposures: 1 } });
  const observatory = await shoot(at("21:27"), plan, scenario, { NINA_ROOF: "independent" });
  const slews = callsOf(observatory, "slew").map(({ atMs }) => minutesAfter("22:05:57", atMs));
  expect(slews.filter((minutes) => minutes > 0 && minutes < 24)).toEqual([]);
  expect(framesOf(observatory)).toHaveLength(4);
});

test("no light follows a later centring that fails", async () => {
  const rig = { guider: false, mount: { driftArcminPerHour: 30 } };
  const faults = [{ kind: "centringFails" as const, ...spell("19:35", "20:30") }];
  const observatory = await shoot(at("19:30"), m31(300, 12), { rig, faults });
  const failed = callsOf(observatory, "center").find(({ outcome }) => outcome !== "ok")!;
  const starts = framesOf(observatory).map(({ startMs }) => startMs);
  expect(starts.filter((atMs) => atMs > failed.atMs && minutesAfter("20:30", atMs) < 0)).toEqual([]);
  expect(starts).toHaveLength(12);
});

test("the stow begins within 80 s while an autofocus cleans up", async () => {
  const scenario = { profile: { autofocusStopsGuiding: true }, durations: { startGuiding: 100 } };
  const observatory = await alone(at("20:00"), scenario);
  await loadAndStart(observatory, m31(60, 6, { autofocus: { every_n_exposures: 2 } }));
  await advanceUntil(observatory, () => callsOf(observatory, "autofocus").length === 2);
  const onsetMs = observatory.simulator.clock.nowMs;
  observatory.simulator.inject({ kind: "unsafe", forSeconds: 300 });
  await expectCleanEnd(observatory);
  const delayMs = callsOf(observatory, "park").find(({ atMs }) => atMs >= onsetMs)!.atMs - onsetMs;
  expect([delayMs > 10_000, delayMs <= 80_000]).toEqual([true, true]);
});

test.each([
  [12, 20],
  [40, 60],
])("a spell of %i s, shorter than a park of %i s, costs under four minutes", async (forSeconds, park) => {
  const faults = [{ kind: "unsafe" as const, at: at("20:09"), forSeconds }];
  const observatory = await shoot(at("20:00"), m31(120, 8), { faults, durations: { park } });
  const next = framesOf(observatory).find(({ startMs }) => minutesAfter("20:09", startMs) > 0)!;
  expect(minutesAfter("20:09", next.startMs)).toBeLessThan(4);
  expect(framesOf(observatory)).toHaveLength(8);
});

test.each([
  ["23:00-00:00", [spell("23:40", "23:55"), spell("23:59:10", "00:10")]],
  ["23:00-00:03", [spell("23:30", "23:57:10")]],
])("a block of %s does not spin before midnight", async (window, unsafe) => {
  const observatory = await alone(at("22:50"), { weather: { unsafe } });
  await follow(observatory, `- Heart Nebula  L 300s x 20  "${window}"\n`);
  expect(callsOf(observatory, "center").length).toBeLessThan(6);
  expect(callsOf(observatory, "park").length).toBeLessThan(40);
});

test("a night with under 50 dark minutes is used", async () => {
  const observatory = await alone("2026-06-11T21:00:00+02:00", { site: { latitudeDeg: 48.7, longitudeDeg: 9 } });
  const { night } = (await observatory.ok("plan_night", { wishlist: "- M57" })).data;
  expect((Date.parse(night.dawn) - Date.parse(night.dusk)) / 60_000).toBeLessThan(50);
  const promised = await follow(observatory, "- M57  Ha 60s x 20\n");
  expect([promised, framesOf(observatory).length]).toEqual([20, 20]);
});

describe("darks and bias", () => {
  async function withDropOut(reconnectableAfterSeconds: number | null) {
    const faults = [
      { kind: "disconnect" as const, device: "camera" as const, at: at("13:05"), reconnectableAfterSeconds },
    ];
    const observatory = await alone(at("13:00"), { faults });
    await loadAndStart(observatory, heartPlan(), { action: "dark" }, { action: "bias" });
    return observatory;
  }

  test("survive a camera that drops out, and are taken cold", async () => {
    const observatory = await withDropOut(90);
    await expectCleanEnd(observatory);
    expect(framesOf(observatory, "DARK").map(({ sensorC }) => Math.round(sensorC))).toEqual(Array(4).fill(-10));
    expect(framesOf(observatory, "BIAS")).toHaveLength(7);
  });

  test("give up on a dead camera within minutes", async () => {
    const observatory = await withDropOut(null);
    await observatory.runTo(at("13:25"));
    expect(observatory.simulator.isSequenceRunning).toBe(false);
  });
});

test.each([
  [{}, 300, 18, 3],
  [{}, 30, 90, 2],
  [{ check_drift_every_n_exposures: 2 }, 300, 8, 4],
  [{ max_drift_arcmin: 0.5 }, 60, 30, 3],
])("with the drift settings %o, lights of %i s x %i get %i centrings", async (guiding, seconds, count, centrings) => {
  const observatory = await shoot(at("19:15"), m31(seconds, count, { guiding }));
  expect([framesOf(observatory).length, callsOf(observatory, "center").length]).toEqual([count, centrings]);
});

test("values keep to N.I.N.A. 3.3's ranges", async () => {
  const observatory = await alone(at("23:00"));
  const request = (plan: object) => ({ request: [{ plan: observatory.write("plan.json", plan) }] });
  const loose = { guiding: { dither_every_n_exposures: 50 }, autofocus: { hfr_increase_threshold_percent: 0.2 } };
  await observatory.ok("load_sequence", request(m31(3600, 1, loose)));
  expect(entities(observatory.loaded[0], "DitherAfterExposures")).toMatchObject([{ AfterExposures: 32 }]);
  expect(entities(observatory.loaded[0], "AutofocusAfterHFRIncreaseTrigger")).toMatchObject([{ Amount: 1 }]);
});

test("N.I.N.A. 3.3 is given no exposure of over an hour", async () => {
  const observatory = await alone(at("23:00"), { apiVersion: "3.0.0.0" });
  const request = [{ plan: observatory.write("plan.json", m31(3601, 1)) }];
  expect(await observatory.fails("load_sequence", { request })).toContain("limit of 3600 s");
  const candidates = [{ name: "M45", light_frames: lightsOf("L", 4000, 1) }, { name: "M1" }];
  const { data } = await observatory.ok("plan_night", { candidates });
  expect([data.skipped[0].reason, data.blocks[0].target]).toEqual([expect.stringContaining("limit of 3600 s"), "M1"]);
});

test("darks cannot carry lights over into another night", async () => {
  const observatory = await alone(at("23:00"));
  const plan = observatory.write(
    "plan.json",
    m31(60, 1, { dark_frames: [{ exposure_time_seconds: 900, total_count: 78 }] }),
  );
  const request = [{ plan, action: "dark" }, { plan }];
  expect(await observatory.fails("load_sequence", { request })).toMatch(/request\[1\].*another night/);
  await observatory.ok("load_sequence", { request: request.toReversed() });
});

test.each([
  ["panel", "FULL", 230.5],
  ["dusk", "HALF", 50.5],
] as const)("%s flats are taken at their mechanical angle, in the range %s", async (variant, range, angleDeg) => {
  const observatory = await alone(at("17:00"), { rig: { rotator: true }, profile: { rotator: { range } } });
  const { nina, settings } = createContext(observatory.env, observatory.dir);
  const { plan } = parsePlan(heartPlan());
  const shots = [{ exposure: { filter: "L" }, count: 3 }];
  const step = { action: "flat", variant, plan, pointingIndex: 1, shots, rotatorMechanicalDeg: 230.5 } as const;
  const sequence = serialise(compile([step], capabilitiesOf(await readRig(nina), settings), "flats"));
  await api(observatory, "sequence/load", JSON.parse(sequence));
  await api(observatory, "sequence/start?skipValidation=true");
  await expectCleanEnd(observatory);
  expect(framesOf(observatory, "FLAT").map(({ rotatorDeg }) => rotatorDeg)).toEqual(Array(3).fill(angleDeg));
});

test("the Advanced API 3.0 gets each message under both keys", async () => {
  const observatory = await alone(at("23:00"), { apiVersion: "3.0.0.0" });
  await loadAndStart(observatory, m31(60, 1));
  // Taken out of the checker's way, which knows only 2.2.
  const [first] = entities(observatory.loaded.pop(), "SendEventInstruction");
  expect([first.Message, first.MessageDefinition]).toEqual(
    Array(2).fill(expect.stringMatching(/^ACQUISITION-STARTING/)),
  );
});

test("a sequence with lights is not started on a later night", async () => {
  const observatory = await alone(at("21:00"));
  await observatory.ok("load_sequence", { request: [{ plan: observatory.write("plan.json", m31(60, 1)) }] });
  await observatory.runTo("2026-11-10T21:00:00-06:00");
  expect(await observatory.fails("start_sequence")).toContain("earlier night");
});

test("only the areas and the targets are shown open", async () => {
  const observatory = await alone(at("21:00"));
  await loadAndStart(observatory, heartPlan(), {}, { action: "dark" });
  expect(JSON.stringify(observatory.loaded).match(/"IsExpanded":true/g)).toHaveLength(1 + 3 + 2);
});
