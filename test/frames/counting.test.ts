import { appendFileSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { createContext } from "../../mcp/context.ts";
import { countOwnersList } from "../../mcp/planner/planned-wishes.ts";
import { markTold, untoldNotices } from "../../mcp/store/ledger-history.ts";
import { serve, Simulator } from "../../simulator/index.ts";
import { connectTools, EVENING } from "../support/observatory.ts";
import { startOwner } from "./owner.ts";

const ROTATOR = { scenario: { rig: { rotator: true } } };

describe("credit", () => {
  it("fills goals in frames first, and gives the rest of any length to hours", async () => {
    const { count, shoot } = await startOwner();
    count("- M31 L 60s x 3, L 300s 1h");
    shoot("2026-11-05", 5, { seconds: 60 });
    shoot("2026-11-06", 2, { seconds: 600 });
    expect(count().lines[0]!.panes[0]).toMatchObject([
      { kept: { frames: 3 }, remaining: { frames: 0 } },
      { kept: { frames: 4, seconds: 1320 }, remaining: { frames: 8 } },
    ]);
    const { minutes, said } = count("- M31 L 120s x 3");
    expect(minutes).toEqual([0]);
    expect(said).toMatch(/25 min \(7 lights\) of "M31" do not count: .*give the goal in hours/);
  });

  it("follows id=, have and fresh, and says what each edit costs", async () => {
    const { count, shoot } = await startOwner(ROTATOR);
    count("- M33 L 300s 5h PA 0");
    shoot("2026-11-01", 6);
    shoot("2026-11-05", 4);
    expect(count("- M33 L 300s 5h PA 90")).toMatchObject({
      minutes: [0],
      said: expect.stringMatching(/50 min.*id=plan-/),
    });
    expect(count("- M33 L 300s 5h PA 0 id=tri").minutes).toEqual([50]);
    expect(count("- M33 L 300s 5h PA 90 id=tri").minutes).toEqual([50]);
    expect(count("- M31 L 300s 5h PA 90 id=tri").minutes).toEqual([0]);
    expect(count("- M33 L 300s 5h have L 2h").minutes).toEqual([170]);
    expect(count("- M33 L 300s 5h").said).toMatch(/"M33" has 2 h less/);
    expect(count("- M33 L 300s 5h fresh since 2026-11-05")).toMatchObject({
      minutes: [20],
      said: expect.stringMatching(/30 min.*fresh/),
    });
    expect(count("- [x] M33 L 300s 5h")).toMatchObject({ minutes: [50], lines: [{ skip: expect.any(String) }] });
  });

  it("gives nothing for lights of another focal length", async () => {
    const { count, shoot, context, rig } = await startOwner();
    count("- M33 L 300s 5h");
    shoot("2026-11-01", 3);
    const keptAt = (factor: number) => {
      const optics = { ...rig.profile.optics, focalLengthMm: rig.profile.optics.focalLengthMm! * factor };
      const { lines, notes } = countOwnersList(context, { ...rig, profile: { ...rig.profile, optics } });
      return [lines[0]!.lights.length, notes.some(({ text }) => /15 min.*focal length/.test(text))];
    };
    expect([keptAt(1.04), keptAt(0.8)]).toEqual([
      [3, false],
      [0, true],
    ]);
  });

  it("remembers which filter was fitted on a rig with no wheel", async () => {
    const { count, shoot, runTo } = await startOwner({ scenario: { rig: { filterWheel: false } } });
    const list = (fitted: string) => `- M31 L-eXtreme 300s 1h, UV/IR 300s 1h\n\nRig:\n- fitted: ${fitted}\n`;
    const goals = (text?: string) =>
      count(text).lines[0]!.panes[0]!.map(({ kept, held }) => [kept.frames, Boolean(held)]);
    count(list("L-eXtreme"));
    shoot("2026-11-09", 4, { filter: "" });
    await runTo("2026-11-10T15:00:00-06:00");
    expect(goals()).toEqual([
      [4, false],
      [0, true],
    ]);
    expect(goals(list("UV/IR"))).toEqual([
      [4, true],
      [0, false],
    ]);
    shoot("2026-11-10", 2, { filter: "" });
    expect(goals()).toEqual([
      [4, true],
      [2, false],
    ]);
  });

  it("credits no light twice, and loses none in silence", async () => {
    const { count, shoot, archive } = await startOwner(ROTATOR);
    count("- M33 L 300s 5h\n- M33 RA 1.57h Dec 30.8 Ha 300s 5h");
    shoot("2026-11-01", 3);
    shoot("2026-11-02", 4, { seconds: 120 });
    shoot("2026-11-03", 5, { line: 1, filter: "Ha" });
    count();
    archive("2026-11-02");
    const line = fc
      .tuple(
        fc.constantFrom("M33", "NGC 598"),
        fc.constantFrom("", "RA 1.565h Dec 30.68", "RA 1.57h Dec 30.8", "RA 1.6h Dec 32.5"),
        fc.constantFrom("L 5h", "L 120s x 9", "Ha 300s x 2, Ha 600s 1h", "L 300s x 1, L 1h, Ha 2h", "R 1h"),
        fc.constantFrom("", "PA 3", "PA 90"),
        fc.constantFrom("", "", "fresh since 2026-11-02"),
        fc.constantFrom("", "", "id=one", "id=two"),
      )
      .map((words) => `- ${words.join(" ")}`);
    const property = fc.property(fc.array(line, { minLength: 1, maxLength: 3 }), (lines) => {
      const { totals, said, lines: counted } = count(lines.join("\n"));
      const credited = counted.flatMap(({ lights }) => lights.map(({ frame }) => frame.path));
      const told = [...said.matchAll(/\((\d+) lights?\) of "[^"]*" do not count/g)].map(([, frames]) => Number(frames));
      expect(new Set(credited).size).toBe(credited.length);
      expect(totals.reduce((sum, { kept }) => sum + kept.frames, 0)).toBe(credited.length);
      expect(told.reduce((sum, frames) => sum + frames, credited.length)).toBe(12);
    });
    fc.assert(property, { seed: 11, numRuns: 100 });
  });
});

describe("plan files", () => {
  it("are one for each target, follow Rig:, and keep the owner's edits", async () => {
    const { count, shoot, dir } = await startOwner();
    const only = () => {
      shoot("2026-11-01", 1);
      const names = readdirSync(join(dir, "plans"));
      expect(names).toHaveLength(1);
      return join(dir, "plans", names[0]!);
    };
    const read = () => JSON.parse(readFileSync(only(), "utf8"));
    count("- M33 L 300s 5h\n\nRig:\n- cooler: -15\n- dither: 3");
    const first = read();
    expect(first).toMatchObject({ cooler: { setpoint_celsius: -15 }, guiding: { dither_every_n_exposures: 3 } });
    writeFileSync(only(), JSON.stringify({ ...first, guiding: { ...first.guiding, dither_every_n_exposures: 7 } }));
    count("- M33 RA 1.566h Dec 30.69 L 300s 6h\n\nRig:\n- cooler: -5\n- dither: 4");
    expect(read()).toMatchObject({ cooler: { setpoint_celsius: -5 }, guiding: { dither_every_n_exposures: 7 } });
    expect(count().minutes).toEqual([15]);
  });

  it.each(["- M33 L 300s 5h, R 1h", "- M33"])("follow filters that were renamed in N.I.N.A.: %s", async (line) => {
    const { count, shoot, dir, imagesDir } = await startOwner();
    count(line);
    shoot("2026-11-01", 3);
    const scenario = { rig: { filterWheel: { filters: ["Lum", "Red", "Green", "Blue"] } } };
    const simulator = new Simulator({ scenario, startMs: Date.parse(EVENING), imagesDir });
    const served = await serve(simulator, { port: 0, speed: 0 });
    onTestFinished(() => served.close());
    const { ok } = await connectTools({ NINA_ENDPOINT: served.endpoint }, dir);
    await ok("run_night");
    expect((await ok("get_season")).data.targets[0].goals[0]).toMatchObject({ filter_name: "Lum", hours_kept: 0.25 });
    const [name, ...others] = readdirSync(join(dir, "plans"));
    const plan = JSON.parse(readFileSync(join(dir, "plans", name!), "utf8"));
    expect([plan.autofocus.reference_filter_name, plan.light_frames[1].filter_name, others]).toEqual([
      "Lum",
      "Red",
      [],
    ]);
  });

  it("never answer complete once their line has changed", async () => {
    const { count, shoot, ok, fails } = await startOwner();
    count("- M33 L 300s x 2\n\nRules:\n- darks: never");
    shoot("2026-10-01", 2);
    const file_path = count().lines[0]!.target!.path;
    expect((await ok("get_plan_progress", { file_path })).data.complete).toBe(true);
    count("- M33 L 300s x 5");
    expect((await ok("get_plan_progress", { file_path })).data).toMatchObject({ complete: false });
    const { data } = await ok("get_plan_progress", { target: "ngc 598" });
    expect(data.pointings[0].frame_types.light).toMatchObject([{ acquired_count: 2, remaining_count: 3 }]);
    expect((await ok("get_imaging_metadata", { target: "M33" })).data.total).toBe(2);
    expect(await fails("get_plan_progress", { target: "M34" })).toMatch(/Did you mean "M33"/);
  });
});

describe("the ledger", () => {
  it("keeps an archived folder's hours but not its deleted file, tells once, and lets them be dropped", async () => {
    const { count, shoot, archive, dir, ok, imagesDir, env, rig } = await startOwner();
    count("- M33 L 300s 5h");
    const [deleted] = shoot("2026-11-01", 4);
    shoot("2026-11-02", 2);
    rmSync(deleted!);
    expect(count().minutes).toEqual([25]);
    appendFileSync(join(dir, ".nina-planner/ledger/lights.jsonl"), '{"series":[{}],"exposures":[{"sec');
    shoot("2026-11-03", 1);
    count();
    renameSync(join(imagesDir, "2026-11-02"), join(imagesDir, "second night"));
    expect(count()).toMatchObject({ minutes: [30], said: "" });

    archive("2026-11-01");
    archive("2026-11-03");
    expect(count()).toMatchObject({
      minutes: [30],
      said: expect.stringMatching(/20 min.*reject M33 --night 2026-11-01/),
    });
    expect(countOwnersList(createContext(env, dir), rig).lines[0]!.panes).toEqual(count().lines[0]!.panes);
    const notices = untoldNotices(dir);
    expect(notices).toHaveLength(1);
    markTold(dir, [notices[0]!.id]);
    await ok("mark_frames", { verdict: "reject", target: "M33", from: "2026-11-01", to: "2026-11-01" });
    expect(count().minutes).toEqual([15]);
    expect(untoldNotices(dir)).toEqual([]);
  });

  it("rejects a deleted light at once, though its folder once had another name", async () => {
    const { count, shoot, imagesDir } = await startOwner();
    count("- M33 L 300s 5h");
    const [deleted] = shoot("2026-11-01", 4);
    const names = [join(imagesDir, "2026-11-01"), join(imagesDir, "first night")];
    for (const [from, to] of [names, names.toReversed()]) {
      count();
      renameSync(from!, to!);
    }
    rmSync(deleted!);
    expect([count(), count()]).toMatchObject([0, 1].map(() => ({ minutes: [15], said: "" })));
  });

  it("says so when every light has left a folder that is still there, and lets them be kept", async () => {
    const { count, shoot, ok } = await startOwner();
    count("- M33 L 300s 5h");
    const paths = shoot("2026-11-01", 3);
    count();
    for (const path of paths.slice(1)) rmSync(path);
    expect(count()).toMatchObject({ minutes: [5], said: "" });
    rmSync(paths[0]!);
    expect(count()).toMatchObject({ minutes: [0], said: expect.stringMatching(/15 min.*keep M33 --night 2026-11-01/) });
    await ok("mark_frames", { verdict: "keep", target: "M33", from: "2026-11-01", to: "2026-11-01" });
    expect(count()).toMatchObject({ minutes: [15], said: "" });
  });

  it("costs only a note when it cannot be written", async () => {
    const { count, shoot, dir } = await startOwner();
    count("- M33 L 300s 5h");
    mkdirSync(join(dir, ".nina-planner"));
    writeFileSync(join(dir, ".nina-planner/ledger"), "");
    shoot("2026-11-01", 3);
    expect(count()).toMatchObject({ minutes: [15], said: expect.stringContaining("The ledger cannot be used") });
  });
});

describe("grading", () => {
  it("catches a bad start once better lights arrive, and yields to the rule and to a person", async () => {
    const { count, shoot, ok, fails } = await startOwner();
    const reasons = async () =>
      (await ok("list_frames", { verdict: "rejected" })).data.frames.map((row: any) => row.reason);
    count("- M33 L 300s 5h");
    const [thin] = shoot("2026-11-01", 2, { stars: 200 });
    shoot("2026-11-01", 1, { stars: -1, hfr: 0, rms: 0 });
    expect(count().minutes).toEqual([15]);
    shoot("2026-11-02", 8);
    shoot("2026-11-02", 1, { hfr: 2.5, rms: 0 });
    shoot("2026-11-02", 1, { stars: 0, hfr: 0 });
    const graded = [
      "stars 200 against a usual 800",
      "stars 200 against a usual 800",
      "guiding had failed, with HFR 2.5 against a usual 2",
      "only 0 stars",
    ];
    expect(await reasons()).toEqual(graded);
    expect(count("- M33 L 300s 5h\n\nRules:\n- reject: off").minutes).toEqual([65]);
    expect(count("- M33 L 300s 5h\n\nRules:\n- reject: stars -80%").minutes).toEqual([55]);
    count("- M33 L 300s 5h");

    await ok("mark_frames", { verdict: "keep", files: [basename(thin!)] });
    const { data } = await ok("mark_frames", { verdict: "reject", target: "M33", last: 3, reason: "dew" });
    expect(data.frames).toHaveLength(3);
    expect(await reasons()).toEqual([graded[1], ...Array(3).fill("rejected by hand: dew")]);
    await ok("mark_frames", { verdict: "auto", target: "M33", from: "2026-11-01" });
    expect(await reasons()).toEqual(graded);
    expect(await fails("mark_frames", { verdict: "reject", target: "M33" })).toMatch(/Say which/);
    expect(await fails("mark_frames", { verdict: "reject", files: ["no.fits"] })).toMatch(/No light/);
  });

  it.each([{ stars: 10 }, { stars: 160 }, { hfr: 4 }])(
    "is not outvoted by a majority of lights with %o",
    async (bad) => {
      const { count, shoot } = await startOwner();
      count("- M33 L 300s 5h");
      shoot("2026-11-01", 12, bad);
      expect(count().minutes).toEqual([60]);
      shoot("2026-11-01", 5);
      expect(count().minutes).toEqual([25]);
      // A move costs what was kept, and no more.
      expect(count("- M33 RA 1.6h Dec 32.5 L 300s 5h").said).toContain("25 min (5 lights)");
    },
  );

  it("lists and marks lights while N.I.N.A. is closed", async () => {
    const { count, shoot, ok, served } = await startOwner();
    count("- M33 L 300s 5h");
    shoot("2026-11-01", 3);
    await ok("write_report");
    await served.close();
    await ok("mark_frames", { verdict: "reject", target: "M33", last: 1 });
    expect((await ok("list_frames", { verdict: "kept" })).data.total).toBe(2);
  });

  it("sets a filter aside after two bad nights, until a person has looked", async () => {
    const { count, shoot, ok, dir } = await startOwner();
    const planned = async () =>
      (await ok("plan_night")).data.blocks.flatMap(({ frames }: any) => frames.map((group: any) => group.filter_name));
    count("- M33 L 300s x 5, R 300s x 5");
    shoot("2026-11-01", 3, { stars: 4 });
    expect(count().said).toBe("");
    shoot("2026-11-03", 3, { stars: 4 });
    expect(await planned()).toEqual(["R"]);
    expect(untoldNotices(dir)).toMatchObject([{ text: expect.stringContaining('L of "M33" is set aside: 6 of 6') }]);
    await ok("mark_frames", { verdict: "reject", target: "M33", last: 1 });
    expect(await planned()).toContain("L");
  });
});
