// Frames as people pick them: by target, time or file.
import { UserError } from "../base/errors.ts";
import { toLocalPath } from "../base/paths.ts";
import { quote } from "../base/quote.ts";
import { DAY_MS, isoLocal, type Zone } from "../base/time.ts";
import type { Context } from "../context.ts";
import type { CountingRig, NinaTime } from "../model/rig.ts";
import { isFault } from "../nina/client.ts";
import { recallRig } from "../store/evidence.ts";
import { readInstant } from "./hours.ts";
import { findLines, namedBy, unknownTarget } from "./plan-lookup.ts";
import { type CountedWish, countOwnersList, type WishCount } from "./planned-wishes.ts";
import { type Archive, fetchArchive, readArchive } from "../frames/archive.ts";
import { foldPath } from "../frames/folders.ts";
import type { Light } from "../frames/lights.ts";
import { readCountingRig } from "../frames/rig.ts";

export interface Listed {
  light: Light;
  /** Its line's name, or else the one that it was taken under. */
  name?: string;
  /** Absent if it counts for none. */
  line?: CountedWish;
}

/** Owners sift their frames by day, with N.I.N.A. closed. Its profile is then the one that was last seen. */
async function openArchive(context: Context): Promise<{ rig: CountingRig; archive: Archive }> {
  try {
    const rig = await readCountingRig(context.nina);
    return { rig, archive: await fetchArchive(context, rig) };
  } catch (error) {
    const rig = isFault(error, "down") && recallRig(context.projectDir);
    if (!rig) throw error;
    return { rig, archive: readArchive(context, rig) };
  }
}

export async function countNow(context: Context): Promise<{ rig: CountingRig; archive: Archive; count: WishCount }> {
  const { rig, archive } = await openArchive(context);
  return { rig, archive, count: countOwnersList(context, rig, { archive }) };
}

/** Oldest first. A target's include those that were taken under its name and count for no line. */
export function listLights({ lines, others }: WishCount, target?: string | null): Listed[] {
  const own = target ? findLines(lines, target) : lines;
  const isMeant = target ? namedBy(target) : (): boolean => true;
  const listed: Listed[] = own
    .flatMap((line): Listed[] => line.lights.map((light) => ({ light, name: line.name, line })))
    .concat(others().filter(({ name }) => isMeant(name)));
  if (target && own.length + listed.length === 0) throw unknownTarget(lines, target);
  return listed.sort((a, b) => a.light.frame.startMs - b.light.frame.startMs);
}

/** A date is a night, and both ends are included. */
export function within(
  listed: Listed[],
  from: string | undefined,
  to: string | undefined,
  { zone, nowMs }: NinaTime,
): Listed[] {
  const latestMs = listed.at(-1)?.light.frame.startMs ?? nowMs;
  const fromMs = from ? readInstant("from", from, zone, latestMs) : -Infinity;
  // Times are shown to the second, and the end of that second is meant.
  const toMs = to ? readInstant("to", to, zone, latestMs) + (/^[\d-]{10}$/.test(to) ? DAY_MS : 1000) : Infinity;
  if (fromMs >= toMs) throw new UserError(`from ${quote(from ?? "")} is after to ${quote(to ?? "")}.`);
  return listed.filter(({ light }) => light.frame.startMs >= fromMs && light.frame.startMs < toMs);
}

/** Each may be a path, the end of one, or a folder. A name that means several lights, or none, is refused. */
export function ofFiles(listed: Listed[], files: string[], driveMount: string | undefined): Listed[] {
  const paths = listed.map(({ light }) => foldPath(`/${light.frame.path}`));
  const chosen = new Set<Listed>();
  for (const file of files) {
    const end = `/${foldPath(toLocalPath(file.trim(), driveMount)).replace(/^\.?\//, "")}`;
    const named = listed.filter((_, index) => paths[index]?.endsWith(end));
    const [first, second] = named
      .map(({ light }) => light.frame.path)
      .filter((path, index, all) => all.indexOf(path) === index);
    if (second) throw new UserError(`${quote(file)} could be ${first} or ${second}. Give more of its path.`);
    // A name that was used again means the light that is there now.
    const found = first
      ? named.slice(-1)
      : listed.filter((_, index) => end.length > 1 && paths[index]?.includes(`${end}/`));
    if (found.length === 0)
      throw new UserError(`No light is known as ${quote(file)}, so nothing was marked. list_frames gives their paths.`);
    for (const entry of found) chosen.add(entry);
  }
  return listed.filter((entry) => chosen.has(entry));
}

export function frameRow({ light, name, line }: Listed, zone: Zone): Record<string, string | number | boolean | null> {
  const { frame, rejection, verdict, file } = light;
  const { exposure, at } = frame;
  const isKeptByHand = verdict?.verdict === "keep";
  return {
    path: frame.path,
    image_type: frame.type,
    start: isoLocal(frame.startMs, zone),
    target: name ?? null,
    filter_name: light.filter || null,
    exposure_time_seconds: exposure.seconds,
    gain: exposure.gain ?? null,
    offset: exposure.offset ?? null,
    binning: exposure.binning ?? null,
    temperature_celsius: frame.cameraTempC,
    ra_hours: at?.raHours ?? null,
    dec_deg: at?.decDeg ?? null,
    camera: frame.optics?.camera ?? null,
    hfr: frame.hfr,
    stars: frame.stars,
    guiding_rms_arcsec: frame.guidingRmsArcsec,
    verdict: rejection ? "rejected" : "kept",
    reason: rejection ?? (isKeptByHand ? `kept by hand${verdict.reason ? `: ${verdict.reason}` : ""}` : null),
    ...(frame.type === "light" && { counts: Boolean(line) && !rejection }),
    ...(verdict && verdict.verdict !== "auto" && { by_hand: true }),
    ...(file === "archived" && { archived: true }),
  };
}
