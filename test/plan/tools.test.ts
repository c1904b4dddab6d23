import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { listPlanFiles } from "../../mcp/plan/files.ts";
import { type ObservatoryOptions, startObservatory, tempDir } from "../support/observatory.ts";
import { ETA_CARINAE, ETA_CARINAE_ID, HEART, HEART_ID, HEART_MOSAIC_ID, HEART_PANES, MINIMAL } from "./plans.ts";

const readJson = (path: string) => JSON.parse(readFileSync(path, "utf8"));
const angled = (...angles: (number | null)[]) => ({
  ...MINIMAL,
  pointings: angles.map((position_angle_deg) => ({ ra_hours: 5, dec_deg: -5, position_angle_deg })),
});

describe("write_plan_file", () => {
  it("writes the stamped plan under its name, with defaults in order", async () => {
    const { ok, dir } = await startObservatory();
    const { text, data } = await ok("write_plan_file", { plan: HEART });
    expect(text).toBe(`Plan successfully written to ${join(dir, readdirSync(dir)[0]!)}`);
    expect(basename(data.path)).toMatch(/^ic-1805_narrowband-emission-nebula_\d{8}T\d{6}\.json$/);
    const written = readJson(data.path);
    expect(Object.keys(written).join(" ")).toBe(
      "target intent plan_id description pointings batch_size calibration_window_days cooler constraints autofocus " +
        "guiding light_frames flat_frames dark_frames bias_frames",
    );
    expect(written).toMatchObject({ plan_id: HEART_ID, cooler: { on: true }, pointings: [{ row: null }] });
  });

  it("warns of an unknown key and still writes", async () => {
    const { ok } = await startObservatory();
    const { text, data } = await ok("write_plan_file", { plan: ETA_CARINAE });
    expect(text).toContain('Unknown key "note"');
    expect(readJson(data.path)).toMatchObject({ plan_id: ETA_CARINAE_ID, target: "η Carinae" });
  });

  it("keeps every plan written in one second", async () => {
    const { ok, dir } = await startObservatory();
    await Promise.all([1, 2, 3, 4].map((batch_size) => ok("write_plan_file", { plan: { ...HEART, batch_size } })));
    expect(
      listPlanFiles(dir)
        .map(({ plan }) => plan.batch_size)
        .sort(),
    ).toEqual([1, 2, 3, 4]);
    expect(readdirSync(dir)).toHaveLength(4);
  });

  it.each(["../../evil", "C:\\Windows\\x", "星".repeat(900), "a\0b\n"])(
    "keeps name %# in the folder",
    async (target) => {
      const { ok, dir } = await startObservatory();
      const { data } = await ok("write_plan_file", { plan: { ...MINIMAL, target, intent: target } });
      expect(dirname(data.path)).toBe(dir);
      expect(readJson(data.path).target).toBe(target);
    },
  );

  it("lists unknown and available filters, and writes nothing", async () => {
    const { fails, dir } = await startObservatory();
    const plan = { ...HEART, flat_frames: [{ filter_name: "ha", total_count: 1 }] };
    expect(await fails("write_plan_file", { plan })).toMatch(/"ha" \(did you mean "Ha"\?\).*L, R, G, B, Ha/);
    const unnamed = { ...MINIMAL, light_frames: [{ exposure_time_seconds: 30, total_count: 1 }] };
    expect(await fails("write_plan_file", { plan: unnamed })).toContain("filter_name");
    expect(readdirSync(dir)).toEqual([]);
  });

  it("needs no filter, not even the default autofocus one, without a wheel", async () => {
    const { ok } = await startObservatory({ scenario: { rig: { filterWheel: false } } });
    const plan = { pointings: MINIMAL.pointings, light_frames: [{ exposure_time_seconds: 30, total_count: 1 }] };
    expect(readJson((await ok("write_plan_file", { plan })).data.path)).toMatchObject({ ...plan, dark_frames: [] });
  });

  it("holds position angles to the rig", async () => {
    const fixed = await startObservatory();
    expect(await fixed.fails("write_plan_file", { plan: angled(0, null) })).toContain("all pointings or on none");
    expect(await fixed.fails("write_plan_file", { plan: angled(0, 45) })).toContain("pointing 2 at 45°");
    const turned = await startObservatory({ env: { NINA_CAMERA_ANGLE: "9" } });
    await turned.ok("write_plan_file", { plan: angled(189.3, 7, 191) });
    expect(await turned.fails("write_plan_file", { plan: angled(189.3, 11.5) })).toMatch(/angle of pointing 2 at/);
    const rotating = await startObservatory({ scenario: { rig: { rotator: true } } });
    await rotating.ok("write_plan_file", { plan: angled(45) });
  });

  it("publishes its fields in an open schema of under 3,000 characters", async () => {
    const { client } = await startObservatory();
    const schema = JSON.stringify(
      (await client.listTools()).tools.find((t) => t.name === "write_plan_file")!.inputSchema,
    );
    expect(schema).toContain("dither_every_n_exposures");
    expect(schema).not.toContain("additionalProperties");
    expect(schema.length).toBeLessThan(3000);
  });
});

describe("write_mosaic_plan", () => {
  async function mosaicOf(csv: string, options?: ObservatoryOptions) {
    const observatory = await startObservatory(options);
    const plan_path = observatory.write("base.json", `\ufeff${JSON.stringify({ ...HEART, plan_id: "old" })}\r\n`);
    return { ...observatory, input: { plan_path, mosaic_csv: observatory.write("panes.csv", csv) } };
  }
  const [header, first, second] = HEART_PANES.split("\n") as [string, string, string];
  const quoted = (line: string) => line.split(", ").map((cell) => `"${cell.replaceAll('"', '""')}"`);

  it.each([
    ["as exported", HEART_PANES],
    [
      "with a Center row",
      [header, `Center, 2hr 32' 42", 61º 27' 00", 0.00, 117, 78, 20%, -, -`, first, second].join("\n"),
    ],
    ["with a short Center row", [header, first, second, "Center, 2hr 32'"].join("\n")],
    ["with other marks", HEART_PANES.replaceAll("º", "°").replaceAll("'", "’")],
    ["with a garbled degree sign", HEART_PANES.replace("º", "Âº").replace("' 11\", 61º", "' 11\", 61\ufffd")],
    ["from Windows", `\ufeff"Heart, 2 panes\r\n\r\n${[header, first, ",,,", second, ""].join("\r\n")}`],
    ["with semicolons", HEART_PANES.replaceAll(",", ";").replaceAll(".", ",")],
    ["quoted throughout", [header.toUpperCase(), first, second].map((line) => quoted(line).join(",")).join("\n")],
  ])("gives the same plan from a CSV %s", async (_name, csv) => {
    const { ok, input } = await mosaicOf(csv);
    const { text, data } = await ok("write_mosaic_plan", input);
    expect(text).toMatch(/^Mosaic plan successfully written to .*nebula_mosaic_\d{8}T\d{6}\.json: 2 pointing\(s\)$/);
    const { plan_id, pointings } = readJson(data.path);
    expect(Object.values(pointings[0])).toEqual(["Pane 1", 2.653333, 61.436111, 0, 1, 1]);
    expect(plan_id).toBe(HEART_MOSAIC_ID);
  });

  it("labels panes by their place, and keeps one just south of the equator there", async () => {
    const { ok, input } = await mosaicOf("col,dec,ra,row\n2,-00º 49',23.9999999,1\n");
    expect(readJson((await ok("write_mosaic_plan", input)).data.path).pointings).toEqual([
      { label: "r1_c2", ra_hours: 0, dec_deg: -0.816667, position_angle_deg: null, row: 1, column: 2 },
    ]);
  });

  it.each([
    [`Title\n${header}\n${first}\n\n${second.replace("61º", "sixty")}`, /panes\.csv: line 5: Dec "sixty/],
    [`${header}\n${first.replace("61º", "95º")}`, /line 2: Dec 95.436° is outside/],
    [`${header}\n${first}\nPane 2, 2hr 26' 11"`, /line 3: Dec is missing/],
    [`${header}\n${first.replaceAll(".", ",")}`, /line 2: it has more cells/],
    [`${header}\n${first}\n"Pane 2, 1, 2`, /line 3: a quoted cell/],
    ["Pane,RA,DEC\nA,83.8,-5", /line 2: RA "83.8"/],
    [`${header}\n${first}\nPane 2, 2hr 26' 11", 61º 2`, /line 3: the position angle is missing/],
    [header, /no pane rows/],
    ["Pane,RA\nA,1", /no header row/],
    [`${header}\n${`${first}\n`.repeat(1001)}`, /1001 panes are over the limit of 1000/],
    ["x".repeat(2_000_001), /over the limit of 2 MB/],
  ])("refuses bad CSV %#, and writes nothing", async (csv, message) => {
    const { fails, input, dir } = await mosaicOf(csv);
    expect(await fails("write_mosaic_plan", input)).toMatch(message);
    expect(readdirSync(dir).sort()).toEqual(["base.json", "panes.csv"]);
  });

  it("writes output_path once, and never over another file or outside the project", async () => {
    const { ok, fails, write, input, dir } = await mosaicOf(HEART_PANES);
    const to = (output_path: string) => ({ ...input, output_path });
    await ok("write_mosaic_plan", to("plans/heart.json"));
    await ok("write_mosaic_plan", to(join(dir, "plans/heart.json")));
    expect(readdirSync(join(dir, "plans"))).toEqual(["heart.json"]);

    for (const name of [write("PLAN.md", "- M31"), write("notes.json", { a: 1 }), "base.json", "panes.csv"]) {
      const before = readFileSync(join(dir, name), "utf8");
      await fails("write_mosaic_plan", to(name));
      expect(readFileSync(join(dir, name), "utf8")).toBe(before);
    }
    const elsewhere = join(tempDir(), "elsewhere");
    mkdirSync(elsewhere);
    symlinkSync(elsewhere, join(dir, "link"), "junction");
    for (const name of ["../out.json", join(elsewhere, "out.json"), "link/out.json", "link/new/out.json"]) {
      expect(await fails("write_mosaic_plan", to(name))).toContain("inside the project folder");
    }
    await fails("write_mosaic_plan", to("opencode.json"));
    expect([readdirSync(elsewhere), existsSync(join(dir, "../out.json"))]).toEqual([[], false]);
  });
});
