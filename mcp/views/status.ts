import { messageOf } from "../base/errors.ts";
import { clockTime, hostZone, isoLocal, MINUTE_MS, nightDate, type Zone } from "../base/time.ts";
import type { Context } from "../context.ts";
import { readArchive } from "../frames/archive.ts";
import { planProgress } from "../frames/progress.ts";
import type { Answer } from "../model/answer.ts";
import { describeMount, type Equipment, mountIsStowed, shutterBlocksSky } from "../model/equipment.ts";
import { DEVICES, type Profile } from "../model/profile.ts";
import type { Rig } from "../model/rig.ts";
import { readLatestImage, type SavedImage } from "../nina/images.ts";
import { readRig } from "../nina/rig.ts";
import { currentHold, describeHold } from "../observatory/hold.ts";
import { summarise } from "../observatory/outline.ts";
import { readSequenceStatus, type SequenceStatus } from "../observatory/sequence-status.ts";
import { readPlanFile } from "../plan/files.ts";
import { countLights } from "../planner/groups.ts";
import { findNight, sunAltitudeDeg } from "../sky/ephemeris.ts";
import { readJournal } from "../store/journal.ts";
import { readNightRecord } from "../store/night-record.ts";
import { readStoredState, wishlistDigest } from "../store/state.ts";
import { HOW_TO_RESUME } from "../observatory/ending.ts";

const STATUS_LIMIT = 1990;
const JOURNAL_LINES = 3;

const clip = (text: string, limit: number): string => (text.length > limit ? `${text.slice(0, limit - 1)}…` : text);

function describeSafety(profile: Profile, { safety_monitor: monitor }: Equipment): string {
  if (!profile.has.safety_monitor) return "no monitor";
  if (!monitor.connected) return "monitor disconnected (counts as unsafe)";
  return monitor.safe ? "safe" : "UNSAFE";
}

/** One line for the journal and the status. */
export function describeEquipment({ profile, equipment }: Pick<Rig, "profile" | "equipment">): string {
  const { camera, dome } = equipment;
  const temperature = camera.temperatureC === null ? "connected" : `${camera.temperatureC.toFixed(1)} °C`;
  const cooler = camera.hasCooler ? `, cooler ${camera.coolerOn ? "on" : "off"}` : "";
  return [
    `Safety: ${describeSafety(profile, equipment)}.`,
    `Mount: ${describeMount(equipment.mount)}.`,
    `Camera: ${camera.connected ? temperature + cooler : "disconnected"}.`,
    ...(dome.connected ? [`Roof: ${dome.shutter}.`] : []),
  ].join(" ");
}

function findProblems({ projectDir }: Context, rig: Rig, status: SequenceStatus): string[] {
  const { profile, equipment } = rig;
  const { request } = readStoredState(projectDir);
  const wishlist = wishlistDigest(projectDir);
  const missing = DEVICES.filter((device) => profile.has[device] && !equipment[device].connected);
  const unsafe = profile.has.safety_monitor && !equipment.safety_monitor.safe;
  const out = equipment.mount.connected && !mountIsStowed(equipment.mount);
  const hold = currentHold(projectDir, rig);
  const unexplainedStop = status.state === "interrupted" && status.ours?.phase === "started";
  return [
    hold ? describeHold(hold) : unexplainedStop && `A person stopped the night. ${HOW_TO_RESUME}`,
    out &&
      status.state !== "running" &&
      `The mount is not stowed and no sequence runs${unsafe ? ", in UNSAFE conditions" : ""}.`,
    !unsafe && shutterBlocksSky(equipment.dome) && equipment.mount.tracking && "The mount tracks under a closed roof.",
    missing.length > 0 && `Disconnected: ${missing.join(", ")}.`,
    request?.deferred && "A change of plan is waiting for the next target.",
    wishlist !== "" && request && request.wishlist !== wishlist && "PLAN.md has changed since the last run_night.",
  ].filter((problem) => typeof problem === "string");
}

interface TargetProgress {
  target: string;
  taken: number;
  wanted: number;
}

function readProgress(context: Context, rig: Rig, problems: string[]): TargetProgress[] {
  const date = readStoredState(context.projectDir).night?.date ?? nightDate(rig.nowMs, rig.zone);
  const targets = readNightRecord(context.projectDir, date)?.targets ?? [];
  if (targets.length === 0) return [];
  try {
    const archive = readArchive(context, rig);
    return targets.map(({ name, path }) => ({
      target: name,
      ...countLights(planProgress(readPlanFile(context.projectDir, path).plan, archive, rig)),
    }));
  } catch (error) {
    problems.push(messageOf(error));
    return [];
  }
}

function describeFrame(image: SavedImage, nowMs: number): string {
  return [
    `${image.imageType} ${image.filterName ? `${JSON.stringify(clip(image.filterName, 20))} ` : ""}${image.exposureSeconds} s`,
    `${Math.round((nowMs - image.savedAtMs) / MINUTE_MS)} min ago`,
    image.hfr && `HFR ${image.hfr.toFixed(2)}`,
    image.stars !== null && `${image.stars} stars`,
    image.guidingRmsArcsec && `guiding ${image.guidingRmsArcsec} arcsec`,
  ]
    .filter(Boolean)
    .join(", ");
}

function lastJournalLines(projectDir: string, zone: Zone): string[] {
  return readJournal(projectDir, zone)
    .slice(-JOURNAL_LINES)
    .map(
      ({ atMs, text }) => `${Number.isNaN(atMs) ? "" : `${isoLocal(atMs, zone)} `}${JSON.stringify(clip(text, 160))}`,
    );
}

/** All that a routine check needs. An unreachable N.I.N.A. is a status, not an error. */
export async function nightStatus(context: Context): Promise<Answer> {
  const { nina, projectDir } = context;
  let rig: Rig, status: SequenceStatus, image: SavedImage | undefined;
  try {
    [rig, status, image] = await Promise.all([readRig(nina), readSequenceStatus(context), readLatestImage(nina)]);
  } catch (error) {
    const problems = [messageOf(error)];
    const journal = lastJournalLines(projectDir, hostZone);
    const text = ["Nothing is known about the equipment.", `Problems: ${problems[0]}`, "Journal:", ...journal].join(
      "\n",
    );
    return { text: clip(text, STATUS_LIMIT), data: { reachable: false, problems, journal } };
  }

  const { profile, equipment, nowMs, zone } = rig;
  const sunDeg = Number(sunAltitudeDeg(profile.site, nowMs).toFixed(1));
  const night = findNight(profile.site, nowMs, "astronomical");
  const problems = findProblems(context, rig, status);
  const progress = readProgress(context, rig, problems);
  const journal = lastJournalLines(projectDir, zone);
  const sequence = summarise(status);
  const counts = progress.map(({ target, taken, wanted }) => `${JSON.stringify(clip(target, 30))} ${taken}/${wanted}`);
  const darkness = night
    ? `Dark ${clockTime(night.startMs, zone)}-${clockTime(night.endMs, zone)}.`
    : "No astronomical darkness.";
  const text = [
    `${isoLocal(nowMs, zone)}. Sun ${sunDeg}°. ${darkness}${wishlistDigest(projectDir) ? "" : " There is no PLAN.md."}`,
    describeEquipment(rig),
    clip(sequence, 300),
    `Last frame: ${image ? describeFrame(image, nowMs) : "none"}.`,
    ...(counts.length > 0 ? [`Lights: ${clip(counts.join(", "), 300)}.`] : []),
    `Problems: ${clip(problems.join(" "), 450) || "none."}`,
    ...(journal.length > 0 ? ["Journal:", ...journal] : []),
  ].join("\n");

  const data = {
    reachable: true,
    at: isoLocal(nowMs, zone),
    sun_altitude_deg: sunDeg,
    night: night && { dusk: isoLocal(night.startMs, zone), dawn: isoLocal(night.endMs, zone) },
    safe: profile.has.safety_monitor ? equipment.safety_monitor.safe : null,
    mount: { state: describeMount(equipment.mount), stowed: mountIsStowed(equipment.mount) },
    sequence: { state: status.state, summary: sequence },
    current_target: status.stepIndex === undefined ? null : status.path[1],
    last_frame: image ? { at: isoLocal(image.savedAtMs, zone), summary: describeFrame(image, nowMs) } : null,
    progress,
    problems,
    journal,
  };
  return { text: clip(text, STATUS_LIMIT), data };
}
