// One exposure may be known from a row, from several files and from several imports. It counts once.
import { remove } from "es-toolkit";
import { MINUTE_MS, SECOND_MS } from "../base/time.ts";
import type { Contents } from "./contents.ts";
import { fold } from "./folders.ts";
import { copyStatistics, type Frame, type Series } from "./frame.ts";
import { isSetAside } from "./image-type.ts";
import { type Counter, unseenCounts } from "./import/counters.ts";
import type { Imports } from "./import/stored.ts";

export interface Merged {
  /** Each exposure once, in no particular order. */
  frames: Frame[];
  /** Frames whose image was deleted, moved away or marked as bad, which is how an owner rejects one. */
  deleted: Frame[];
  /** Paths of images that have no row and no header to count by, or that were parted from their row. */
  unrecorded: string[];
  /** The image folder's lights that count by their headers. They are among `frames` or `deleted`. */
  lightsWithoutRows: Frame[];
  counters: Counter[];
}

// Programs cut or round a start to the millisecond.
const SAME_START_MS = 2;

const stemOf = ({ name }: Frame): string => fold(name).replace(/^bad_|(\.(fits?|fts|fz|xisf))+$/g, "");

function isSameExposure(a: Frame, b: Frame): boolean {
  const apartMs = Math.abs(a.startMs - b.startMs);
  if (apartMs >= MINUTE_MS || a.type !== b.type || Math.abs(a.exposure.seconds - b.exposure.seconds) > 0.01)
    return false;
  const [camera, otherCamera] = [a.optics?.camera, b.optics?.camera];
  if (camera && otherCamera && camera !== otherCamera) return false;
  // A clock that gives whole seconds cannot tell short exposures apart.
  if (apartMs <= SAME_START_MS && (a.exposure.seconds >= 1 || a.startMs % SECOND_MS !== 0)) return true;
  // Old rows give only the minute.
  const isNear = apartMs < 2 * SECOND_MS || a.startMs % MINUTE_MS === 0 || b.startMs % MINUTE_MS === 0;
  return isNear && a.exposure.filter === b.exposure.filter && stemOf(a) === stemOf(b);
}

/** Finds the frame that is the same exposure as another. */
export class Exposures {
  readonly #byMinute = new Map<number, Frame[]>();

  add(frame: Frame): void {
    const minute = Math.floor(frame.startMs / MINUTE_MS);
    const others = this.#byMinute.get(minute);
    if (others) others.push(frame);
    else this.#byMinute.set(minute, [frame]);
  }

  twinOf(frame: Frame): Frame | undefined {
    const last = Math.floor((frame.startMs + 2 * SECOND_MS) / MINUTE_MS);
    for (let minute = Math.floor((frame.startMs - 2 * SECOND_MS) / MINUTE_MS); minute <= last; minute++) {
      for (const other of this.#byMinute.get(minute) ?? []) if (isSameExposure(frame, other)) return other;
    }
    return undefined;
  }
}

/** Gives `kept` what only its twin knows. */
function absorb(kept: Frame, twin: Frame, blends: Map<Series, Map<Series, Series>>): void {
  if (kept.stars === null && kept.hfr === null) copyStatistics(twin, kept);
  const [own, other] = [kept.series, twin.series];
  if (!other.imported || (own.imported && (own.importedVerdict || !other.importedVerdict))) return;
  const known = blends.get(own) ?? new Map<Series, Series>();
  const blend = known.get(other) ?? {
    ...own,
    imported: true,
    importedVerdict: other.importedVerdict,
    at: own.at ?? other.at,
    objectName: own.objectName ?? other.objectName,
  };
  blends.set(own, known.set(other, blend));
  kept.series = blend;
}

/** Moving a frame from its row rejects it, but not into a folder that is named after its filter. */
function isSortedByFilter({ series, exposure }: Frame, row: Frame): boolean {
  const before = row.series.dir.split(/[\\/]/);
  const added = series.dir.split(/[\\/]/).filter((folder) => !before.includes(folder));
  const filter = exposure.filter?.trim().toLowerCase();
  return added.at(-1)?.toLowerCase() === filter && filter !== undefined;
}

/** A row outranks a header, and the image folder an import. So a copy does not bring back a frame that was deleted. */
export function mergeFrames(root: string, all: Contents[], rowsWithoutFolder: Frame[], imports: Imports): Merged {
  const merged: Merged = { frames: [], deleted: [], unrecorded: [], lightsWithoutRows: [], counters: [] };
  const { frames, deleted, unrecorded } = merged;
  for (const contents of all) {
    for (const frame of contents.frames) frames.push(frame);
    for (const frame of contents.deleted) deleted.push(frame);
    for (const path of contents.fromHeaders.unread) unrecorded.push(path);
  }
  // The shortest folder first, since copies are usually made below the original.
  const fromHeaders = all
    .filter(({ fromHeaders: own }) => own.frames.length > 0)
    .sort((a, b) => a.dir.length - b.dir.length)
    .flatMap(({ fromHeaders: own }) => own.frames);

  const known = new Exposures();
  const others = [...fromHeaders, ...imports.frames];
  const days = new Set(others.map(({ startMs }) => Math.floor(startMs / (1440 * MINUTE_MS))));
  const isAtStake = ({ startMs }: Frame): boolean =>
    [-MINUTE_MS, MINUTE_MS].some((slackMs) => days.has(Math.floor((startMs + slackMs) / (1440 * MINUTE_MS))));
  if (others.length > 0)
    for (const rows of [frames, deleted]) for (const row of rows) if (isAtStake(row)) known.add(row);

  const parted = new Set(deleted);
  const sorted = new Set<Frame>();
  for (const frame of fromHeaders) {
    const twin = known.twinOf(frame);
    if (twin && parted.has(twin) && isSortedByFilter(frame, twin) && !isSetAside(frame.path.slice(root.length))) {
      copyStatistics(twin, frame);
      frames.push(frame);
      parted.delete(twin);
      sorted.add(twin);
    }
    if (twin && parted.has(twin) && twin.name === frame.name) unrecorded.push(frame.path);
    if (twin) continue;
    known.add(frame);
    (isSetAside(frame.path.slice(root.length)) ? deleted : frames).push(frame);
    if (frame.type === "light") merged.lightsWithoutRows.push(frame);
  }
  if (sorted.size > 0) remove(deleted, (row) => sorted.has(row));

  const listed = new Map(all.map(({ dir, images }) => [dir, images]));
  const blends = new Map<Series, Map<Series, Series>>();
  for (const frame of imports.frames) {
    const twin = known.twinOf(frame);
    if (twin) absorb(twin, frame, blends);
    else {
      known.add(frame);
      (listed.get(frame.series.dir)?.includes(frame.name) === false ? deleted : frames).push(frame);
    }
  }
  // A night that was moved without its rows, and found again, has not gone.
  for (const row of rowsWithoutFolder) {
    const twin = others.length > 0 ? known.twinOf(row) : undefined;
    if (twin) absorb(twin, row, blends);
    else deleted.push(row);
  }
  merged.counters = unseenCounts(imports.counters, [frames, deleted]);
  return merged;
}
