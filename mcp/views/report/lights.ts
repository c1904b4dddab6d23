// The night's frames, each light with its target and its verdict.
import { UserError } from "../../base/errors.ts";
import { itemAt } from "../../base/lists.ts";
import { isWithin, type Span } from "../../base/spans.ts";
import { nightDate, SECOND_MS, type Zone } from "../../base/time.ts";
import type { Archive } from "../../frames/archive.ts";
import { judgeLights } from "../../frames/attribution.ts";
import { fold } from "../../frames/folders.ts";
import { Frame } from "../../frames/frame.ts";
import { typeInPath, typeNamed } from "../../frames/image-type.ts";
import { startInName } from "../../frames/start-time.ts";
import type { Plan } from "../../model/plan.ts";
import { tokenReader } from "../../model/target-name.ts";
import type { SavedImage } from "../../nina/images.ts";
import { listPlanFiles, readPlanFile } from "../../plan/files.ts";
import { pointingName } from "../../planner/describe.ts";
import type { PlannedTarget } from "../../planner/types.ts";
import type { NightRecord } from "../../store/night-record.ts";

export interface Target {
  name: string;
  plan: Plan;
}

export interface Light {
  frame: Frame;
  /** With its pane, for a mosaic. */
  target: string;
  planId?: string;
  pointingIndex?: number;
  rejection?: string;
}

const NO_PLAN = "Other lights";
const TITLE_BEFORE_TOKEN = /([^/\\]+?) ?[(_]plan-[0-9a-f]{12}-\d+[)_]/;

export const fileNameOf = (frame: Frame): string => itemAt(frame.path.split(/[\\/]/), -1);

export const exposureOf = ({ startMs, exposure }: Frame): Span => ({
  startMs,
  endMs: startMs + exposure.seconds * SECOND_MS,
});

/** The planner's own name for a pointing, so that the schedule and the frames meet in one row. It needs no progress. */
export const paneName = (target: Target, pointingIndex: number): string =>
  pointingName(target as PlannedTarget, pointingIndex);

/** The archive as far as it belongs to one night. */
export function nightOf(archive: Archive, day: Span): Archive {
  const tonight = (frames: Frame[]): Frame[] => frames.filter(({ startMs }) => isWithin(day, startMs));
  return { ...archive, frames: tonight(archive.frames), deleted: tonight(archive.deleted) };
}

/** Frames that N.I.N.A. saved and that have no metadata row, from its own history. */
export function framesWithoutRows(history: SavedImage[], night: Archive, day: Span): Frame[] {
  const known = new Set([...night.frames, ...night.deleted].map((frame) => fold(fileNameOf(frame))));
  return history.flatMap((image): Frame[] => {
    const type = typeNamed(image.imageType);
    const seconds = image.exposureSeconds ?? 0;
    const startMs = image.savedAtMs - seconds * SECOND_MS;
    const { fileName, gain, offset, hfr, stars, guidingRmsArcsec } = image;
    if (!type || type === "snapshot" || !fileName || !isWithin(day, startMs) || known.has(fold(fileName))) return [];
    const exposure = {
      filter: image.filterName || undefined,
      seconds,
      gain: gain ?? undefined,
      offset: offset ?? undefined,
    };
    const frame = new Frame(type, fileName, startMs, exposure, { dir: `${image.targetName ?? ""}/` });
    return [Object.assign(frame, { hfr, stars, guidingRmsArcsec, cameraTempC: image.temperatureC })];
  });
}

/** Images that are in neither the metadata nor `fromHistory`, as far as their names say that they are of this night. */
export function countUnknownImages(archive: Archive, fromHistory: Frame[], day: Span, zone: Zone): number {
  const known = new Set(
    [...archive.frames, ...archive.deleted, ...fromHistory].map((frame) => startInName(frame.path, zone)),
  );
  const date = nightDate(day.startMs, zone);
  return archive.unrecorded.filter((path) => {
    const startMs = startInName(path, zone);
    if (typeInPath(path) === "snapshot") return false;
    // A processed or renamed copy keeps the time of its original.
    return Number.isNaN(startMs)
      ? known.size === 0 && path.includes(date)
      : isWithin(day, startMs) && !known.has(startMs);
  }).length;
}

/** The plans of the night record, and any other in the project whose token is on one of the night's frames. */
export function findTargets(
  projectDir: string,
  record: NightRecord | undefined,
  night: Archive,
  caveats: string[],
): Target[] {
  const targets = (record?.targets ?? []).flatMap(({ name, path }) => {
    try {
      return [{ name, plan: readPlanFile(projectDir, path).plan }];
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      caveats.push(error.message);
      return [];
    }
  });
  const unclaimedBy = (paths: string[], { plan_id }: Plan): string[] => {
    const pointingOf = tokenReader(plan_id);
    return paths.filter((path) => pointingOf(path) === undefined);
  };
  const allPaths = [...night.frames, ...night.deleted].map((frame) => frame.recordedPath);
  let paths = targets.reduce((rest, { plan }) => unclaimedBy(rest, plan), allPaths);
  // Of the files that share an id, the last by name is the newest.
  for (const { plan } of paths.length > 0 ? listPlanFiles(projectDir).toReversed() : []) {
    const rest = unclaimedBy(paths, plan);
    if (rest.length < paths.length) targets.push({ name: plan.target || plan.plan_id, plan });
    paths = rest;
  }
  return targets;
}

/** Oldest first. A light whose plan cannot be found is still reported, under the name in its path. */
export function attributeLights(targets: Target[], night: Archive): Light[] {
  const lights = new Map<Frame, Light>();
  for (const target of targets) {
    for (const { frame, pointingIndex, rejection } of judgeLights(target.plan, night)) {
      const planId = target.plan.plan_id;
      if (!lights.has(frame))
        lights.set(frame, { frame, target: paneName(target, pointingIndex), planId, pointingIndex, rejection });
    }
  }
  const addStrays = (frames: Frame[], rejection?: string): void => {
    for (const frame of frames.filter((stray) => stray.type === "light" && !lights.has(stray))) {
      lights.set(frame, { frame, target: TITLE_BEFORE_TOKEN.exec(frame.recordedPath)?.[1] ?? NO_PLAN, rejection });
    }
  };
  addStrays(night.frames);
  addStrays(night.deleted, "its file was deleted or moved");
  return [...lights.values()].sort((a, b) => a.frame.startMs - b.frame.startMs);
}
