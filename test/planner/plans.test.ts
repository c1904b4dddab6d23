import { readdirSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { promised, reasons, startPlanner } from "./support.ts";

const lightsOf = ({ plan }: any) =>
  plan.light_frames.map((group: any) => `${group.filter_name ?? "-"} ${group.exposure_time_seconds}`).join(", ");

describe("a bare name", () => {
  const NAMES = "- M31\n- Heart Nebula\n- M15";

  it.each([
    ["mono", {}, ["L 120, R 120, G 120, B 120", "Ha 300, OIII 300, SII 300", "R 60, G 60, B 60"], "L"],
    [
      "oddly named filters",
      { filterWheel: { filters: ["Blank", "Red", "Green", "Blue", "H-alpha 7nm", "O3"] } },
      ["Red 120, Green 120, Blue 120", "H-alpha 7nm 300, O3 300", "Red 60, Green 60, Blue 60"],
      "Red",
    ],
    [
      "colour with a wheel",
      { camera: { colour: true }, filterWheel: { filters: ["Dark", "L-eXtreme", "UV/IR cut"] } },
      ["UV/IR cut 120", "L-eXtreme 300", "UV/IR cut 60"],
      "UV/IR cut",
    ],
    [
      "no wheel or guider",
      { camera: { colour: true }, filterWheel: false, guider: false },
      ["- 60", "- 60", "- 30"],
      "L",
    ],
  ])("suits a rig that is %s", async (_, rig, lights, reference) => {
    const { targets, skipped } = await (await startPlanner({ scenario: { rig } })).plan(NAMES);
    expect(skipped).toEqual([]);
    expect(targets.map(lightsOf)).toEqual(lights);
    expect(targets[0]!.plan.autofocus.reference_filter_name).toBe(reference);
  });

  it("gets matching calibration, and no cooling without a cooler", async () => {
    const { plan } = await startPlanner({ scenario: { rig: { camera: { cooler: false } } } });
    expect((await plan("- M31 ha 300s x 2, lum 60s x 2, gain 0")).targets[0]!.plan).toMatchObject({
      cooler: { on: false },
      flat_frames: [{ filter_name: "Ha" }, { filter_name: "L" }],
      dark_frames: [300, 60].map((seconds) => ({ exposure_time_seconds: seconds, gain: 0 })),
      bias_frames: [{ gain: 0 }],
    });
  });

  it("says so when a filter is named on a rig with no wheel", async () => {
    const { preview } = await startPlanner({ scenario: { rig: { filterWheel: false } } });
    const data = await preview("- M31 L 60s x 5\n- M33 LRGB 60s x 5");
    expect(promised(data)).toEqual({ "M31 60": 5 });
    expect(data.notes).toEqual([{ line: 1, text: expect.stringContaining("no filter wheel") }]);
    expect(reasons(data).M33).toMatch(/no filter wheel/);
  });
});

describe("later nights", () => {
  it("find the same plan however the line is typed, and take only the remainder", async () => {
    const { save, addLights, preview, plan, dir } = await startPlanner();
    const first = await save("- M31 Ha 300s x 20");
    addLights(`${first.plan.plan_id}-1`, "Ha", 300, 15);
    for (const line of ["m31 20x300s h-alpha prio 1", 'Andromeda Galaxy Ha 5min x 20 "before 2am, if dry"']) {
      expect((await plan(`- ${line}`)).targets[0]!.path).toBe(first.path);
      expect(Object.values(promised(await preview(`- ${line}`)))).toEqual([5]);
    }
    expect(readdirSync(dir).filter((name) => name.endsWith(".json"))).toHaveLength(1);
  });

  it("know their line by wishlist_request, whatever the description says", async () => {
    const { save } = await startPlanner();
    const { plan, path } = await save("- M31 Ha 300s x 20");
    expect(plan).toMatchObject({ wishlist_request: "Ha 300s x 20", description: "" });
    const description = "From the wishlist [Ha 300s x 5]. My words";
    const light_frames = [{ ...plan.light_frames[0], total_count: 7 }];
    writeFileSync(path, JSON.stringify({ ...plan, description, light_frames }));
    expect((await save("- M31 Ha 300s x 20")).path).toBe(path);
    expect((await save("- M31 Ha 300s x 5")).plan).toMatchObject({ description, light_frames: [{ total_count: 5 }] });
  });

  it("carry a request from release 1.0's description into its own field", async () => {
    const { save } = await startPlanner();
    const { plan, path } = await save("- M31 Ha 300s x 12");
    const description = "From the wishlist [Ha 300s x 12 60 min]. My words";
    const light_frames = [{ ...plan.light_frames[0], total_count: 7 }];
    writeFileSync(path, JSON.stringify({ ...plan, wishlist_request: undefined, description, light_frames }));
    expect((await save("- M31 Ha 300s x 12 (1h)")).path).toBe(path);
    expect((await save("- M31 Ha 300s x 30")).plan).toMatchObject({
      plan_id: plan.plan_id,
      wishlist_request: "Ha 300s x 30",
      description: "My words",
    });
  });

  it("tell of a generated file that an edit has broken", async () => {
    const { save, preview, write } = await startPlanner();
    const { path } = await save("- M31 Ha 300s x 20");
    writeFileSync(path, '{"target": "M31",,}');
    write("opencode.json", {});
    const { notes } = await preview("- M31 Ha 300s x 20\n- M33");
    expect(notes).toEqual([{ line: 1, text: expect.stringMatching(/passed over.*m31_galaxy.*not valid JSON/) }]);
  });

  it("keep the owner's edits, and take the difference when the count is raised", async () => {
    const { save, addLights, preview } = await startPlanner();
    const { plan, path } = await save("- M31 Ha 300s x 20");
    addLights(`${plan.plan_id}-1`, "Ha", 300, 20);
    expect(reasons(await preview("- M31 Ha 300s x 20")).M31).toMatch(/Complete/);

    const light_frames = [{ ...plan.light_frames[0], total_count: 23 }];
    writeFileSync(path, JSON.stringify({ ...plan, light_frames, batch_size: 7, dark_frames: [] }));
    expect(promised(await preview("- M31 Ha 300s x 20"))).toEqual({ "M31 Ha 300": 3 });
    expect(promised(await preview("- M31 Ha 300s x 40"))).toEqual({ "M31 Ha 300": 20 });

    const raised = await save("- M31 Ha 300s x 40, L 60s x 5");
    expect(raised.plan).toMatchObject({
      plan_id: plan.plan_id,
      batch_size: 7,
      dark_frames: [{ exposure_time_seconds: 60 }],
    });
    expect((await save("- M31 Ha 300s x 40, L 60s x 5")).path).toBe(raised.path);
  });

  it("keep a bare line apart from a detailed line for the same object", async () => {
    const { save, plan } = await startPlanner();
    await save("- M31 Ha 300s x 20");
    expect((await plan("- M31")).targets.map(lightsOf)).toEqual(["Ha 300"]);
    expect((await plan("- M31\n- M31 Ha 300s x 20")).targets.map(lightsOf)).toEqual([
      "L 120, R 120, G 120, B 120",
      "Ha 300",
    ]);
  });

  it("keep two framings of one object apart, and never count the same frames twice", async () => {
    const { plan } = await startPlanner();
    const { targets, skipped } = await plan("- M31 L 60s x 5\n- M31 north RA 0h45m Dec 42d L 60s x 5\n- m31 L 60s x 9");
    expect(new Set(targets.map((target) => target.plan.plan_id)).size).toBe(2);
    expect(skipped).toMatchObject([{ line: 3, reason: expect.stringContaining("on line 1") }]);
  });
});

describe("a named plan", () => {
  const plan = (extra: object) => ({
    target: "M31",
    pointings: [{ ra_hours: 0.712, dec_deg: 41.27 }],
    light_frames: [{ filter_name: "L", exposure_time_seconds: 60, total_count: 5 }],
    ...extra,
  });

  it("offers each pane of a mosaic", async () => {
    const { write, preview } = await startPlanner();
    const pointings = [41, 42, -80].map((dec_deg, index) => ({ label: `Pane ${index + 1}`, ra_hours: 0.7, dec_deg }));
    const data = await preview(`- M31 plan=${write("mosaic.json", plan({ pointings }))}`);
    expect(data.blocks.map((block: any) => block.pointing_index).sort()).toEqual([1, 2]);
    expect(reasons(data)).toEqual({ "M31 - Pane 3": expect.stringContaining("never rises") });
  });

  it.each([
    [30, "", 30],
    [30, "min_altitude: 20", 20],
    [50, "min_altitude: 35", 50],
    [20, "min_altitude: 35", 35],
    [20, "", 20],
  ])("with its own floor of %i and the rule %j keeps above %i", async (min_altitude, rule, floorDeg) => {
    const observatory = await startPlanner();
    observatory.write("p.json", plan({ constraints: { min_altitude } }));
    expect((await observatory.plan(`- M31 plan=p.json\n${rule}`)).blocks[0]!.minAltitudeDeg).toBe(floorDeg);
  });

  it("is skipped alone when it is missing, broken, unfit for the rig or uncountable", async () => {
    const { write, preview, imagesDir } = await startPlanner();
    write("broken.json", "{");
    write("turned.json", plan({ pointings: [{ ra_hours: 1, dec_deg: 40, position_angle_deg: 45 }] }));
    write("lost.json", plan({ plan_id: "lost" }));
    for (const number of [1, 2]) writeFileSync(`${imagesDir}/LIGHT_M31 (lost-1)_${number}.fits`, "");
    const data = await preview(
      "- A plan=no.json\n- B plan=broken.json\n- C plan=turned.json\n- D plan=lost.json\n- M33 L 60s x 5",
    );
    expect(promised(data)).toEqual({ "M33 L 60": 5 });
    expect(reasons(data)).toEqual({
      A: expect.stringContaining("not found"),
      B: expect.stringContaining("broken.json"),
      C: expect.stringContaining("no rotator"),
      D: expect.stringContaining("Cannot count"),
    });
  });
});
