// The night's frames, each light with its target and its verdict.
import { UserError } from "../../base/errors.ts";
import { itemAt } from "../../base/lists.ts";
import { isWithin, type Span } from "../../base/spans.ts";
import { nightDate, SECOND_MS, type Zone } from "../../base/time.ts";
import type { Archive } from "../../frames/archive.ts";
import { fold } from "../../frames/folders.ts";
import { Frame } from "../../frames/frame.ts";
import { typeInPath, typeNamed } from "../../frames/image-type.ts";
import { startInName } from "../../frames/start-time.ts";
import type { Plan } from "../../model/plan.ts";
import { planIdIn, tokenReader } from "../../model/target-name.ts";
import type { SavedImage } from "../../nina/images.ts";
import { listPlanFiles, readPlanFile } from "../../plan/files.ts";
import { pointingName } from "../../planner/describe.ts";
import type { WishCount } from "../../planner/planned-wishes.ts";
import type { PlannedTarget } from "../../planner/types.ts";
import type { NightRecord } from "../../store/night-record.ts";

export interface Target {
  name: string;
  plan: Plan;
  /** Absent while a line has no plan file. */
  path?: string;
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

/**
 * The lines of PLAN.md that the night had to do with, then the other plans of its record, then any other in the project
 * whose token is on one of its lights.
 */
export function findTargets(
  projectDir: string,
  record: NightRecord | undefined,
  { lines, others }: Pick<WishCount, "lines" | "others">,
  day: Span,
  caveats: string[],
): Target[] {
  const recorded = record?.targets ?? [];
  const isTonight = ({ frame }: { frame: Frame }): boolean => isWithin(day, frame.startMs);
  const rank = ({ plan }: Target): number => recorded.findIndex(({ planId }) => planId === plan.plan_id) >>> 0;
  const targets: Target[] = lines.flatMap(({ target, lights }) =>
    target && (recorded.some(({ planId }) => planId === target.plan.plan_id) || lights.some(isTonight)) ? [target] : [],
  );
  const isKnown = (planId: string): boolean => targets.some(({ plan }) => plan.plan_id === planId);
  for (const { name, path } of recorded.filter(({ planId }) => !isKnown(planId))) {
    try {
      const file = readPlanFile(projectDir, path);
      // A line that was nudged has a new plan, perhaps in the same file.
      const isRevised = targets.some(
        (known) => known.path === file.path || (known.name === name && file.plan.wishlist_request),
      );
      if (!isRevised) targets.push({ name, ...file });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      caveats.push(error.message);
    }
  }
  const ids = new Set(
    others().flatMap(({ light }) => (light.token && isTonight(light) ? [planIdIn(light.token)] : [])),
  );
  // Of the files that share an id, the last by name is the newest.
  for (const { plan, path } of ids.size > 0 ? listPlanFiles(projectDir).toReversed() : []) {
    if (ids.has(plan.plan_id) && !isKnown(plan.plan_id))
      targets.push({ name: plan.target || plan.plan_id, plan, path });
  }
  return targets.sort((a, b) => rank(a) - rank(b));
}

/** Oldest first. A light whose plan cannot be found is still reported, under the name in its path. */
export function attributeLights(
  targets: Target[],
  { lines, others }: Pick<WishCount, "lines" | "others">,
  night: Archive,
  day: Span,
): Light[] {
  const lights = new Map<Frame, Light>();
  const add = ({ frame, rejection }: Pick<Light, "frame" | "rejection">, target?: Target, pointingIndex = 0): void => {
    if (frame.type !== "light" || !isWithin(day, frame.startMs) || lights.has(frame)) return;
    const own = target?.plan.pointings[pointingIndex - 1] && {
      target: paneName(target, pointingIndex),
      planId: target.plan.plan_id,
      pointingIndex,
    };
    lights.set(frame, {
      frame,
      rejection,
      ...(own || { target: TITLE_BEFORE_TOKEN.exec(frame.recordedPath)?.[1] ?? NO_PLAN }),
    });
  };
  for (const line of lines) for (const light of line.lights) add(light, line.target, light.pointingIndex);
  for (const { light } of others().filter((other) => isWithin(day, other.light.frame.startMs))) {
    const { token = "" } = light;
    add(
      light,
      targets.find(({ plan }) => plan.plan_id === planIdIn(token)),
      Number(token.split("-").at(-1)),
    );
  }
  for (const frame of night.frames) {
    const target = lights.has(frame)
      ? undefined
      : targets.find(({ plan }) => tokenReader(plan.plan_id)(frame.recordedPath));
    add({ frame }, target, target && tokenReader(target.plan.plan_id)(frame.recordedPath));
  }
  return [...lights.values()].sort((a, b) => a.frame.startMs - b.frame.startMs);
}
