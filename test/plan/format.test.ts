import fc from "fast-check";
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { packagePath } from "../../mcp/base/files.ts";
import { cameraSettings } from "../../mcp/model/camera-settings.ts";
import { readPlanFile } from "../../mcp/plan/files.ts";
import { hashedText, planId } from "../../mcp/model/plan-id.ts";
import { parseTypedJson } from "../../mcp/base/json.ts";
import { editorSchema } from "../../mcp/plan/json-schema.ts";
import { parsePlan } from "../../mcp/model/plan.ts";
import { targetName, tokenReader } from "../../mcp/model/target-name.ts";
import { ETA_CARINAE, ETA_CARINAE_ID, HEART, HEART_ID, MINIMAL, MINIMAL_ID } from "./plans.ts";

const planOf = (input: unknown) => parsePlan(input).plan;

describe("plan ids", () => {
  it.each([
    [MINIMAL_ID, 820, MINIMAL],
    [HEART_ID, 1035, HEART],
    [ETA_CARINAE_ID, 873, ETA_CARINAE],
  ])("derives %s from %i bytes", (id, bytes, input) => {
    expect([planId(planOf(input)), hashedText(planOf(input)).length]).toEqual([id, bytes]);
  });

  it("keeps a stamped id through edits", () => {
    expect(planId(planOf({ ...HEART, plan_id: "my-heart", batch_size: 1 }))).toBe("my-heart");
  });

  it("hashes an added field only when it is set", () => {
    const lights = (extra: object) => ({ ...MINIMAL, light_frames: [{ ...MINIMAL.light_frames[0], ...extra }] });
    expect(planId(planOf({ ...lights({ gain: null }), quality: {}, $schema: "x" }))).toBe(MINIMAL_ID);
    expect(hashedText(planOf(lights({ gain: 0 })))).toContain('"filter_name":"L","gain":0,');
    expect(planId(planOf(lights({ binning: "2x2" })))).toBe(planId(planOf(lights({ binning: 2 }))));
    expect(planId(planOf({ ...MINIMAL, bias_frames: undefined }))).toBe(
      planId(planOf({ ...MINIMAL, bias_frames: [] })),
    );
  });
});

describe("plans as people write them", () => {
  it("reads older names, other letter case and numeric strings as the clean plan", () => {
    const older = {
      RA_Hours: "5",
      dec_deg: "-5° 00'",
      calibration_max_age_days: "7",
      Cooler: { On: "true" },
      lights: [{ filterName: "L", exposure_time_seconds: "30.0", total_count: "10" }],
      flat: MINIMAL.flat_frames,
      darks: MINIMAL.dark_frames,
      bias: MINIMAL.bias_frames,
    };
    expect(parsePlan(older)).toEqual({ plan: planOf(MINIMAL), warnings: [] });
    expect(parsePlan({ ...MINIMAL, mosaic: { rows: 2 } })).toEqual(parsePlan(MINIMAL));
  });

  it("reports each unknown key once, with the nearest name", () => {
    const pointings = [1, 2].map((ra_hours) => ({ ra_hours, dec_deg: 0, lable: "x" }));
    expect(parsePlan({ ...MINIMAL, pointings, constraints: { min_altitud: 50 } }).warnings).toEqual([
      'Unknown key "pointings[0].lable" was ignored; did you mean "label"?',
      'Unknown key "constraints.min_altitud" was ignored; did you mean "min_altitude"?',
    ]);
    expect(() => parsePlan({ pointings, light_frame: [] })).toThrow(/required.*did you mean "light_frames"/);
  });

  it.each([
    [{ pointings: [{ ra_hours: 24, dec_deg: 0 }] }, /pointings\[0\].ra_hours.*divide degrees by 15/],
    [{ pointings: [{ ra_hours: "", dec_deg: 0 }] }, /ra_hours/],
    [{ pointings: Array(1001).fill(MINIMAL.pointings[0]) }, /1001 entries, over the limit of 1000/],
    [{ bias_frames: [{ total_count: 1e9 }] }, /total_count.*100000/],
    [{ bias_frames: [{ total_count: 1, binning: "1x2" }] }, /binning/],
    [{ lights: MINIMAL.light_frames }, /light_frames twice/],
    [{ plan_id: "../a+b" }, /plan_id: it goes into file names/],
  ])("refuses %#", (change, message) => {
    expect(() => parsePlan({ ...MINIMAL, ...change })).toThrow(message);
  });

  it("straightens curly quotes, but not those inside a string", () => {
    expect(parseTypedJson('{“target”: “M31”, "description": "the “big” one"}')).toEqual({
      target: "M31",
      description: "the “big” one",
    });
  });

  it.each([
    ['{\r\n"a": 1,\r\n"b": oops,\r\n"c": 2\r\n}', 3],
    ['{\n"a": 1\n"b": 2\n}', 3],
    ['{\n"a": [1,\n2', 3],
  ])("names the line of a slip in %j", (text, line) => {
    expect(() => parseTypedJson(text)).toThrow(`line ${line} is not valid JSON`);
  });
});

describe("target names", () => {
  it("joins target, label and token", () => {
    expect(targetName(planOf(HEART), 1)).toBe(`IC 1805 - Core (${HEART_ID}-1)`);
    expect(targetName(planOf({ ...MINIMAL, plan_id: "a", target: "M81+M82 100%41" }), 1)).toBe("M81 M82 100 41 (a-1)");
  });

  it("keeps its token, and nothing that breaks a path, whatever the text", () => {
    const pieces = ["../", "\\", "+", "%41", "$$FILTER$$", "🔭", "\n", ":", `(${MINIMAL_ID}-2)`, "Nebula "];
    const text = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string()), { maxLength: 30 }).map((p) => p.join(""));
    fc.assert(
      fc.property(text, text, (target, label) => {
        const plan = planOf({
          ...MINIMAL,
          plan_id: MINIMAL_ID,
          target,
          pointings: [{ ...MINIMAL.pointings[0], label }],
        });
        const name = targetName(plan, 1);
        expect(name).not.toMatch(/[\\/+%:*?"<>|\p{Cc}\p{Cs}]|\$\$/u);
        expect(name.length).toBeLessThanOrEqual(68);
        expect(tokenReader(MINIMAL_ID)(name)).toBe(1);
      }),
      { seed: 5 },
    );
  });
});

describe("the settings of darks and bias", () => {
  const light = (exposure_time_seconds: number, extra: object) => ({ exposure_time_seconds, total_count: 1, ...extra });
  const plan = planOf({
    ...MINIMAL,
    light_frames: [light(300, { gain: 100, offset: 50, binning: 2 }), light(30, { gain: 0, offset: 50 })],
  });

  it("follow the lights that they serve where those agree", () => {
    expect(cameraSettings(plan, "dark", light(300, {}))).toEqual({ gain: 100, offset: 50, binning: 2 });
    expect(cameraSettings(plan, "dark", light(30, { offset: 8 }))).toEqual({ gain: 0, offset: 8, binning: 1 });
    expect(cameraSettings(plan, "bias", { total_count: 1 })).toEqual({ gain: undefined, offset: 50, binning: 1 });
    expect(cameraSettings(plan, "bias", { total_count: 1, gain: 100 })).toEqual({ gain: 100, offset: 50, binning: 2 });
  });
});

describe("shipped files", () => {
  it("data/plan.schema.json is current (npx tsx scripts/plan-schema.ts)", () => {
    expect(JSON.parse(readFileSync(packagePath("data/plan.schema.json"), "utf8"))).toEqual(editorSchema());
  });

  const examples = packagePath("examples/plans");
  it.each(readdirSync(examples).filter((name) => name.endsWith(".json")))("%s has no unknown key", (name) => {
    expect(readPlanFile(examples, name).warnings).toEqual([]);
  });
});

it("leaves wishlist_request out of the id, and out of a plan that has none", () => {
  expect(planId(parsePlan({ ...MINIMAL, wishlist_request: "L 30s x 10" }).plan)).toBe(MINIMAL_ID);
  expect(parsePlan(MINIMAL).plan).not.toHaveProperty("wishlist_request");
});
