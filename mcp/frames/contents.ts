// The frames in one folder: from their rows where they have any, and else from their headers.
import { chunk } from "es-toolkit";
import { type Batch, keyOfRow } from "./batches.ts";
import { fold, type Folder, withSeparator } from "./folders.ts";
import { type Frame, type Series, sharedOptics } from "./frame.ts";
import type { Header } from "./headers/header.ts";
import { inFolder } from "./headers/reader.ts";
import { framesOnShelf, type Shelf } from "./headers/shelf.ts";
import { IMAGE_FILE, typeByPlace } from "./image-type.ts";

export interface Contents {
  /** It ends in a separator. */
  dir: string;
  images: string[];
  batches: Batch[];
  /** Rows whose image exists. */
  frames: Frame[];
  deleted: Frame[];
  /** The names of images that no row names. */
  withoutRows: string[];
  /** What those turned out to be. `unread` are the paths of those that could be frames, and do not say. */
  fromHeaders: { frames: Frame[]; unread: string[] };
  needsHeaders: boolean;
}

const IMAGES_A_MESSAGE = 2000;

export function contentsOf(folder: Folder, batches: Batch[], known: Contents | undefined): Contents {
  const isSame = known?.batches.length === batches.length && known.batches.every((batch, at) => batch === batches[at]);
  return isSame ? known : matchRows(withSeparator(folder.path), folder.images, batches);
}

export function matchRows(dir: string, images: string[], batches: Batch[]): Contents {
  const rows = batches.flatMap((batch) => batch.rows);
  for (const { series } of rows) series.dir = dir;
  // N.I.N.A.'s names begin with the time, so a folder that nobody has touched lists in the order of its rows.
  const isUntouched = rows.length === images.length && rows.every((row, at) => row.name === images[at]);
  const matched = isUntouched ? { frames: rows, deleted: [], withoutRows: [] } : matchNames(images, rows);
  return { dir, images, batches, ...matched, fromHeaders: { frames: [], unread: [] }, needsHeaders: true };
}

function matchNames(images: string[], rows: Frame[]): Pick<Contents, "frames" | "deleted" | "withoutRows"> {
  const newest = new Map<string, Frame>();
  // A name that was used again after its image was deleted has two rows. A duplicated row has the same start.
  const replaced = new Map<string, Frame>();
  for (const row of rows) {
    const key = keyOfRow(row);
    const rival = newest.get(key);
    const [older, newer] = rival && rival.startMs > row.startMs ? [row, rival] : [rival, row];
    if (older && older.startMs !== newer.startMs) replaced.set(`${older.startMs} ${key}`, older);
    newest.set(key, newer);
  }

  const frames: Frame[] = [];
  const withoutRows: string[] = [];
  for (const name of images) {
    const key = fold(name);
    const row = newest.get(key);
    if (row) {
      if (name !== row.name) row.recordedName ??= row.name;
      row.name = name;
      frames.push(row);
      newest.delete(key);
    } else if (IMAGE_FILE.test(name)) withoutRows.push(name);
  }
  const deleted = [...replaced.values(), ...newest.values()].filter(({ series }) => !series.isUntyped);
  return { frames: frames.toSorted((a, b) => a.rowIndex - b.rowIndex), deleted, withoutRows };
}

/** Reads one header for each series of rows, and the header of every image that has no row. */
export function addHeaders(root: string, all: Contents[]): void {
  const waiting = all.filter(({ needsHeaders }) => needsHeaders);
  completeSeries(root, waiting);
  let group: Contents[] = [];
  let images = 0;
  for (const [place, contents] of waiting.entries()) {
    if (contents.withoutRows.length === 0) contents.needsHeaders = false;
    else group.push(contents);
    images += contents.withoutRows.length;
    if (images === 0 || (images < IMAGES_A_MESSAGE && place < waiting.length - 1)) continue;
    const asked = group.map(({ dir, withoutRows }) => ({ dir, names: withoutRows }));
    for (const [index, shelf] of inFolder(root, "shelveIndexed", asked).entries()) takeShelf(group[index], shelf);
    [group, images] = [[], 0];
  }
}

function takeShelf(contents: Contents | undefined, shelf: Shelf): void {
  if (!contents) return;
  const { dir, withoutRows } = contents;
  const listed = new Map(withoutRows.map((name) => [name, name]));
  shelf.names = shelf.names.map((name) => listed.get(name) ?? name);
  const unread = shelf.ignored.filter(({ isUnread }) => isUnread).map(({ name }) => dir + name);
  contents.fromHeaders = { frames: framesOnShelf(shelf, { dir }), unread };
  contents.needsHeaders = shelf.isUnsettled === true;
}

const completed = new WeakSet<Series>();

function completeSeries(root: string, waiting: Contents[]): void {
  const samples = new Map<Series, Frame>();
  for (const { frames } of waiting) {
    for (const frame of frames) {
      if (!samples.has(frame.series) && !completed.has(frame.series)) samples.set(frame.series, frame);
    }
  }
  for (const frames of chunk([...samples.values()], IMAGES_A_MESSAGE)) {
    const images = frames.map(({ series, name }): [string, string] => [series.dir, name]);
    const headers = inFolder(root, "headers", images);
    for (const [place, frame] of frames.entries()) complete(frame, headers[place]);
  }
  for (const contents of waiting) {
    const untyped = contents.frames.filter(({ series }) => series.isUntyped);
    if (untyped.length === 0) continue;
    contents.frames = contents.frames.filter(({ series }) => !series.isUntyped);
    contents.withoutRows.push(...untyped.map(({ name }) => name));
  }
}

function complete(frame: Frame, header?: Header | null): void {
  const { series } = frame;
  completed.add(series);
  if (series.isUntyped) {
    // N.I.N.A. looks for stars in lights alone.
    const type = header?.type ?? typeByPlace(frame.path) ?? (frame.stars ? "light" : undefined);
    if (type && type !== "snapshot") [frame.type, series.isUntyped] = [type, false];
  }
  series.at = frame.type === "light" ? (header?.at ?? series.at) : undefined;
  if (!header) return;
  series.angleDeg ??= header.angleDeg;
  series.rotatorDeg = header.rotatorDeg;
  series.optics = header.optics && sharedOptics(header.optics);
  series.objectName = header.objectName;
}
