// check_setup: finds by day what would spoil the night. It only reads.
import * as devices from "./devices.ts";
import { messageOf } from "../base/errors.ts";
import type { Context } from "../context.ts";
import { readArchive } from "../frames/archive.ts";
import type { Rig } from "../model/rig.ts";
import { readApiVersion, readPlugins, readTime } from "../nina/application.ts";
import { isFault } from "../nina/client.ts";
import { listProfiles } from "../nina/profile.ts";
import { readRig } from "../nina/rig.ts";
import { type Check, fail, type Finding, ok, skipped } from "./check.ts";
import { checkLogLevel, checkPlugins, checkProfileChooser, checkVersion, explainNoAnswer } from "./connection.ts";
import { checkFilePattern, checkImageFolder, checkMetadata } from "./images.ts";
import { checkPlateSolve, checkSideOfPier } from "./meridian.ts";
import { checkHostClock, checkMountClock, checkMountSite, checkSite } from "./site.ts";
import { checkWishlist } from "./wishlist.ts";

export interface Setup {
  /** No check failed. Warnings do not count against it. */
  ok: boolean;
  checks: Check[];
}

type Findings = Record<string, Finding>;

async function examineRig(context: Context): Promise<{ rig: Rig; findings: Findings }> {
  const { nina, settings } = context;
  const before = await readTime(nina);
  const rig = await readRig(nina);
  const hostMs = Date.now();
  const [after, plugins] = await Promise.all([readTime(nina), readPlugins(nina)]);
  const { profile } = rig;
  const archive = readArchive(context, rig);
  const findings = {
    plugins: checkPlugins(plugins),
    devices: devices.checkDevices(profile),
    file_pattern: checkFilePattern(profile),
    image_folder: checkImageFolder(archive, profile),
    light_metadata: checkMetadata("light", archive, rig),
    calibration_metadata: checkMetadata("calibration", archive, rig),
    site: checkSite(rig),
    clock: checkHostClock(rig, hostMs),
    mount_clock: checkMountClock(rig, before.nowMs, after.nowMs),
    mount_site: checkMountSite(rig),
    side_of_pier: checkSideOfPier(rig),
    plate_solve: checkPlateSolve(profile),
    log_level: checkLogLevel(profile),
    profile_chooser: await listProfiles(nina).then(
      (profiles) => checkProfileChooser(profiles.length),
      (error: unknown) => skipped("The profiles could not be listed.", messageOf(error)),
    ),
    dialogs: devices.checkDialogs(profile),
    filter_wheel: devices.checkFilterWheel(profile),
    rotator: devices.checkRotator(profile),
    startup_template: devices.checkStartupTemplate(profile),
    safety_monitor: devices.checkSafetyMonitor(rig),
    roof_policy: devices.checkRoofPolicy(rig, settings),
    roof_interlocks: devices.checkRoofInterlocks(profile, settings.roof),
  };
  return { rig, findings };
}

async function examineNina(context: Context): Promise<{ rig?: Rig; findings: Findings }> {
  const { nina } = context;
  const unexamined = skipped("N.I.N.A.'s settings, devices and images were not checked.", "Mend the above first.");
  let version: Finding;
  try {
    version = checkVersion(await readApiVersion(nina));
  } catch (error) {
    return { findings: { connection: explainNoAnswer(nina.endpoint, error), rig: unexamined } };
  }
  const reached = { connection: ok(`N.I.N.A. answers at ${nina.endpoint}.`), version };
  try {
    const { rig, findings } = await examineRig(context);
    return { rig, findings: { ...reached, ...findings } };
  } catch (error) {
    context.log(`setup: ${messageOf(error)}`);
    if (version.status === "fail") return { findings: { ...reached, rig: unexamined } };
    const rig = isFault(error, "down", "slow", "starting")
      ? explainNoAnswer(nina.endpoint, error)
      : fail("N.I.N.A.'s settings could not be read.", messageOf(error));
    return { findings: { ...reached, rig } };
  }
}

export async function checkSetup(context: Context): Promise<Setup> {
  const { rig, findings } = await examineNina(context);
  const all = Object.entries({ ...findings, wishlist: checkWishlist(context, rig) });
  const checks = all.map(([name, finding]) => ({ name, ...finding }));
  return { ok: checks.every(({ status }) => status !== "fail"), checks };
}

const MARKS = { ok: "ok  ", warn: "WARN", fail: "FAIL", skipped: "skip" } as const;

/** A line per check, with the fix below it, and then the verdict. */
export function describeSetup({ checks }: Setup): string {
  const lines = checks.flatMap(({ name, status, detail, fix }) => [
    `${MARKS[status]}  ${name}: ${detail}`,
    ...(fix ? [`      Fix: ${fix.replaceAll("\n", "\n        ")}`] : []),
  ]);
  const count = (wanted: Check["status"]): number => checks.filter(({ status }) => status === wanted).length;
  const warnings = count("warn") > 0 ? ` ${count("warn")} warning(s) to look at.` : "";
  const verdict = count("fail") > 0 ? `Not ready: ${count("fail")} check(s) failed.` : "Ready for a night.";
  return [...lines, "", verdict + warnings].join("\n");
}
