import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { ScenarioInput } from "../../simulator/index.ts";
import { EVENING, type Observatory, type ObservatoryOptions, startObservatory } from "../support/observatory.ts";
import { alterReply, cli } from "./support.ts";

// N.I.N.A.'s own ten plate-solve attempts earn a warning.
const startNow = ({ scenario, ...options }: ObservatoryOptions = {}) =>
  startObservatory({
    start: new Date().toISOString(),
    ...options,
    scenario: { ...scenario, profile: { plateSolve: { attempts: 2 }, ...scenario?.profile } },
  });

async function check(observatory: Observatory) {
  const { data, text } = await observatory.ok("check_setup");
  const tripped = data.checks.filter(({ status }: any) => status === "warn" || status === "fail");
  const named = (name: string) => data.checks.find((entry: any) => entry.name === name);
  return { ...data, text, named, tripped: Object.fromEntries(tripped.map((entry: any) => [entry.name, entry.status])) };
}

async function imageSomething(scenario: ScenarioInput) {
  const observatory = await startObservatory({ scenario });
  const plan = observatory.write("m31.json", {
    target: "M31",
    pointings: [{ ra_hours: 0.712, dec_deg: 41.27 }],
    light_frames: [{ filter_name: "L", exposure_time_seconds: 60, total_count: 4 }],
    dark_frames: [{ exposure_time_seconds: 60, total_count: 4 }],
  });
  await observatory.ok("load_sequence", { request: [{ plan }, { plan, action: "dark" }] });
  await observatory.ok("start_sequence");
  await observatory.runTo("2026-11-09T21:00:00-06:00");
  expect(observatory.simulator.frames).toHaveLength(8);
  return observatory;
}

const INTERLOCKS = {
  closeOnUnsafe: true,
  parkMountBeforeShutterMove: true,
  refuseUnsafeShutterMove: true,
  refuseUnparkWithoutShutterOpen: true,
};
const controlled = { NINA_ROOF: "controlled" };

test("a healthy rig passes every check, with a controlled roof too", async () => {
  const roofed = { scenario: { rig: { dome: true }, profile: { dome: INTERLOCKS } }, env: controlled };
  for (const options of [{}, roofed]) {
    const observatory = await startNow(options);
    observatory.write("PLAN.md", "# Tonight\n\n- M31 L 120s x 10\n- [x] M33\n\nRules:\n- min_altitude: 35\n");
    const { ok, checks, text } = await check(observatory);
    expect(checks.filter(({ status, fix }: any) => status !== "ok" || fix !== "")).toEqual([]);
    expect(checks).toHaveLength(24);
    expect(ok).toBe(true);
    expect(text).toMatch(/Ready for a night\.$/);
  }
});

test("it moves, connects and writes nothing, and passes on no API key", async () => {
  const off = { connected: false };
  const observatory = await startNow({ scenario: { rig: { mount: off, camera: off, safetyMonitor: off } } });
  observatory.write("PLAN.md", "- M31\n");
  const result = await check(observatory);
  expect(result.tripped).toEqual({});
  expect(result.named("mount_site").status).toBe("skipped");
  expect(observatory.simulator.calls).toEqual([]);
  expect(observatory.simulator.state.connected.mount).toBe(false);
  expect(readdirSync(observatory.dir)).toEqual(["PLAN.md"]);
  expect(JSON.stringify(result)).not.toContain(observatory.simulator.scenario.profile.apiKey);
});

const withProfile = (profile: ScenarioInput["profile"]): ObservatoryOptions => ({ scenario: { profile } });
const withRig = (rig: ScenarioInput["rig"], env = {}): ObservatoryOptions => ({ scenario: { rig }, env });

test.each<[string, string, string, ObservatoryOptions, string]>([
  ["an old API", "version", "fail", { scenario: { apiVersion: "2.2.9.0" } }, "2.2.15"],
  ["no camera", "devices", "fail", withRig({ camera: false }), "Equipment > Camera"],
  [
    "no target name",
    "file_pattern",
    "fail",
    withProfile({ filePattern: "$$IMAGETYPE$$\\$$DATETIME$$" }),
    "Add $$TARGETNAME$$ to",
  ],
  [
    "no image type",
    "file_pattern",
    "fail",
    withProfile({ filePattern: "$$TARGETNAME$$\\$$DATETIME$$" }),
    "Add $$IMAGETYPE$$ to",
  ],
  [
    "an untyped dark pattern",
    "file_pattern",
    "warn",
    withProfile({ filePatternDark: "cal\\$$DATETIME$$" }),
    "for DARK",
  ],
  ["a folder that is not here", "image_folder", "fail", withProfile({ imagePath: "Q:\\Nowhere" }), "NINA_DRIVE_MOUNT"],
  ["a site at 0, 0", "site", "fail", { scenario: { site: { latitudeDeg: 0, longitudeDeg: 0 } } }, '"Site Latitude"'],
  [
    "west typed as east",
    "site",
    "warn",
    { scenario: { site: { longitudeDeg: 99.4 }, timeZone: "America/Chicago" } },
    "west is negative",
  ],
  ["another day on N.I.N.A.'s clock", "clock", "warn", { start: "2024-11-09T17:00:00-06:00" }, "Sync now"],
  [
    "a mount that stands elsewhere",
    "mount_site",
    "fail",
    withRig({ mount: { siteDiffers: true } }),
    '"Sync to telescope"',
  ],
  ["a network folder", "image_folder", "fail", withProfile({ imagePath: "\\\\nas\\astro" }), "drive letter"],
  ["no side of pier", "side_of_pier", "warn", withProfile({ flip: { useSideOfPier: false } }), "Side of Pier"],
  [
    "a mount that names no side",
    "side_of_pier",
    "warn",
    withRig({ mount: { parked: false, reportsPierSide: false } }),
    "driver",
  ],
  ["N.I.N.A.'s ten solve attempts", "plate_solve", "warn", withProfile({ plateSolve: {} }), '"Number of Attempts"'],
  [
    "a long wait between two attempts",
    "plate_solve",
    "warn",
    withProfile({ plateSolve: { attempts: 2, reattemptMinutes: 15 } }),
    '"Delay between attempts"',
  ],
  ["a log of errors only", "log_level", "warn", withProfile({ logLevel: "ERROR" }), '"Log Level"'],
  ["a log without INFO", "log_level", "warn", withProfile({ logLevel: "WARNING" }), '"Log Level"'],
  ["a second profile", "profile_chooser", "warn", withProfile({ otherProfiles: ["Travel"] }), "Profile Chooser"],
  ["a location prompt", "dialogs", "warn", withProfile({ locationSync: "PROMPT" }), '"Location sync"'],
  ["a manual wheel", "filter_wheel", "fail", withRig({ filterWheel: { manual: true } }), '"Manual Filterwheel"'],
  ["no monitor", "safety_monitor", "warn", withRig({ safetyMonitor: false }), "Equipment > Safety Monitor"],
  ["a controlled roof with no dome", "roof_policy", "fail", { env: controlled }, "names no dome"],
  [
    "a controlled roof over a mount that cannot park",
    "roof_policy",
    "fail",
    { scenario: { rig: { dome: true, mount: { canPark: false } }, profile: { dome: INTERLOCKS } }, env: controlled },
    "cannot park",
  ],
  [
    "a dome and the default policy",
    "roof_policy",
    "warn",
    { scenario: { rig: { dome: true }, profile: { dome: INTERLOCKS } } },
    "Set NINA_ROOF",
  ],
  [
    "a controlled roof that may close on an unparked mount",
    "roof_interlocks",
    "fail",
    {
      scenario: { rig: { dome: true }, profile: { dome: { ...INTERLOCKS, refuseUnsafeShutterMove: false } } },
      env: controlled,
    },
    '"Refuse open or close if mount is unparked"',
  ],
  [
    "a roof that stays open when unsafe",
    "roof_interlocks",
    "warn",
    { scenario: { rig: { dome: true }, profile: { dome: { ...INTERLOCKS, closeOnUnsafe: false } } }, env: controlled },
    '"Close on unsafe conditions"',
  ],
])("%s trips %s alone", async (_what, name, status, options, fix) => {
  const result = await check(await startNow(options));
  expect(result.tripped).toEqual({ [name]: status });
  expect(result.named(name).fix).toContain(fix);
  expect(result.text).toContain(fix);
  expect(result.ok).toBe(status !== "fail");
});

test("an independent roof needs a monitor", async () => {
  const result = await check(await startNow(withRig({ safetyMonitor: false }, { NINA_ROOF: "independent" })));
  expect(result.tripped).toEqual({ roof_policy: "fail", safety_monitor: "warn" });
});

test.each<[string, string, string, (response: any) => void, string]>([
  ["rotator", "fail", "profile/show", (p) => (p.RotatorSettings.Id = "Manual Rotator"), "NINA_CAMERA_ANGLE"],
  [
    "startup_template",
    "warn",
    "profile/show",
    (p) => (p.SequenceSettings.StartupSequenceTemplate = "C:\\s.json"),
    '"Startup Sequence Template"',
  ],
  ["mount_clock", "warn", "equipment/info", (e) => (e.Mount.UTCDate = "2020-01-01T00:00:00"), '"Time sync"'],
])("%s is tripped", async (name, status, route, alter, fix) => {
  const observatory = await startNow();
  alterReply(observatory, route, alter);
  const result = await check(observatory);
  expect(result.tripped).toEqual({ [name]: status });
  expect(result.named(name).fix).toContain(fix);
});

describe("without N.I.N.A.", () => {
  test("it still answers, names WSL's networking, and checks PLAN.md", async () => {
    const observatory = await startNow();
    observatory.write("PLAN.md", "- M31\n- Andromedda Galxy\n");
    observatory.simulator.crash();
    const result = await check(observatory);
    expect(result.tripped).toEqual({ connection: "fail", wishlist: "warn" });
    expect(result.named("connection").fix).toContain("networkingMode=mirrored");
    expect(result.named("wishlist").fix).toContain("line 2:");
    expect(result.ok).toBe(false);
  });

  test.each([undefined, "equipment/info"])("HTML from %s is a failed check, not an error", async (path) => {
    const result = await check(await startNow({ scenario: { faults: [{ kind: "htmlReplies", path }] } }));
    expect(result.ok).toBe(false);
    expect(result.text).toContain("HTML");
  });
});

describe("metadata", () => {
  test.each<[ScenarioInput, string, string]>([
    [{}, "has a row", "has a row"],
    [{ plugins: ["Advanced API"] }, "by its header", "by its header"],
    [{ sessionMetadata: { nonLights: false } }, "has a row", "by its header"],
  ])("is optional: with %j", async (scenario, lights, calibration) => {
    const { named } = await check(await imageSomething(scenario));
    expect(named("plugins")).toMatchObject({ status: "ok" });
    expect(named("plugins").detail.includes("is optional")).toBe(Boolean(scenario.plugins));
    expect(named("light_metadata")).toMatchObject({ status: "ok", detail: expect.stringContaining(lights) });
    expect(named("calibration_metadata")).toMatchObject({ status: "ok", detail: expect.stringContaining(calibration) });
  });

  test("is needed for a DSLR's raw files", async () => {
    const observatory = await imageSomething({ sessionMetadata: { enabled: false } });
    for (const { path } of observatory.simulator.frames) renameSync(path, path.replace(/fits$/, "cr3"));
    const { named } = await check(observatory);
    expect(named("light_metadata")).toMatchObject({ status: "fail", fix: expect.stringContaining('"Plugin Enabled"') });
    expect(named("calibration_metadata").fix).toContain('"Non-Lights Enabled"');
  });

  test("images from before the plugin was switched on stop mattering once a frame has its row", async () => {
    const observatory = await imageSomething({});
    const old = join(observatory.imagesDir, "2025-01-01", "LIGHT");
    mkdirSync(old, { recursive: true });
    for (const minute of [1, 2, 3, 4]) writeFileSync(join(old, `2025-01-01_22-0${minute}-00_L.fits`), "");
    expect((await check(observatory)).named("light_metadata").status).toBe("ok");
    rmSync(join(observatory.imagesDir, EVENING.slice(0, 10)), { recursive: true });
    expect((await check(observatory)).named("light_metadata").status).toBe("warn");
  });
});

test("each line of PLAN.md that would not be acted on is named", async () => {
  const observatory = await startNow();
  const lines = [
    "- M31",
    "- Andromedda Galxy",
    "- M33 Xy 60s x 3",
    "- M45 plan=gone.json",
    "Rules:",
    "- min_altitud: 35",
  ];
  observatory.write("PLAN.md", `\uFEFF${lines.join("\r\n")}`);
  const result = await check(observatory);
  expect(result.tripped).toEqual({ wishlist: "fail" });
  expect([...new Set(result.named("wishlist").fix.match(/(?<=^line )\d+/gm))]).toEqual(["6", "2", "3", "4"]);
});

test("doctor prints the checks, and exits 1 only when one fails", async () => {
  const { dir, env, simulator } = await startNow({ scenario: { rig: { dome: true }, profile: { dome: INTERLOCKS } } });
  const warned = await cli(["doctor"], dir, env);
  expect(warned).toMatchObject({ code: 0, stdout: expect.stringContaining("WARN  roof_policy") });
  const chosen = await cli(["doctor"], dir, { ...env, NINA_ROOF: "clear" });
  expect(chosen.stdout).toContain("ok    roof_policy");
  simulator.crash();
  expect(await cli(["doctor"], dir, env)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("FAIL  connection"),
  });
});
