import { join, resolve, sep } from "node:path";
import { groupBy } from "es-toolkit";
import { itemAt } from "../base/lists.ts";
import { DRIVE, toLocalPath } from "../base/paths.ts";
import type { Context } from "../context.ts";
import type { TimedExposure } from "../model/goal.ts";
import type { Position } from "../model/target.ts";
import type { Profile } from "../model/profile.ts";
import type { NinaTime } from "../model/rig.ts";
import {
  type Batch,
  findImageFolder,
  keyOfRow,
  mappedDir,
  type ImageRoot,
  readCsvFile,
  type CsvFile,
} from "./batches.ts";
import { type Folder, FolderScan, type Unreadable } from "./folders.ts";
import type { Frame } from "./frame.ts";
import { IMAGE_FILE, typeOfFile } from "./image-type.ts";

export type { Frame } from "./frame.ts";

/** Frames that Target Scheduler counted as accepted, and that are not among the archive's. */
export interface Counter {
  name: string;
  at: Position;
  angleDeg?: number;
  exposure: TimedExposure;
  frames: number;
}

export interface Archive {
  /** The profile's image folder, as this machine finds it. */
  root: string;
  /** Set when that folder cannot be read: what is wrong, and the remedy. Nothing is then known about any frame. */
  failure?: string;
  /** Rows whose image exists, each image once, in no particular order. */
  frames: Frame[];
  /** Rows whose image was deleted or moved away, which is how an owner rejects a frame. */
  deleted: Frame[];
  /** Paths of images that no row names. */
  unrecorded: string[];
  unreadableFolders: Unreadable[];
  /** Damaged rows and unreadable CSVs. */
  faults: { path: string; text: string }[];
  weatherFiles: string[];
  counters: Counter[];
}

interface Contents {
  batches: Batch[];
  frames: Frame[];
  deleted: Frame[];
  unrecorded: string[];
}

interface Cache {
  key: string;
  folders: Map<string, Folder>;
  csvFiles: Map<string, CsvFile>;
  contents: WeakMap<Folder, Contents>;
}

// One per observatory. Keyed by its settings, because each tool call gets a context of its own.
const caches = new WeakMap<Context["settings"], Cache>();

/** What is on disk now. Only the folders and CSVs that changed since the last call are worked through again. */
export function readArchive(
  { settings }: Pick<Context, "settings" | "projectDir">,
  rig: NinaTime & { profile: Pick<Profile, "imageDir"> },
): Archive {
  const { imageDir } = rig.profile;
  const local = toLocalPath(imageDir, settings.driveMount);
  const root = resolve(local);
  const archive: Archive = {
    root,
    frames: [],
    deleted: [],
    unrecorded: [],
    unreadableFolders: [],
    faults: [],
    weatherFiles: [],
    counters: [],
  };
  if (!imageDir)
    return { ...archive, failure: "N.I.N.A.'s profile has no image folder. Set one in Options > Imaging." };

  const key = `${root} ${rig.zone(rig.nowMs)}`;
  const known = caches.get(settings)?.key === key ? caches.get(settings) : undefined;
  const scan = new FolderScan(root, known?.folders);
  if (!scan.folders.has(root)) return { ...archive, failure: rootFailure(imageDir, local, scan.unreadable[0]?.cause) };
  archive.unreadableFolders = [...scan.unreadable];

  const cache: Cache = { key, folders: scan.folders, csvFiles: new Map(), contents: known?.contents ?? new WeakMap() };
  const inTree = [...scan.folders.values()];
  for (const path of inTree.flatMap((folder) => folder.csvNames.map((name) => join(folder.path, name)))) {
    const csvFile = readCsvFile(path, known?.csvFiles.get(path), rig.zone);
    cache.csvFiles.set(path, csvFile);
    archive.faults.push(...csvFile.faults.map((text) => ({ path, text })));
    if (csvFile.kind === "weather") archive.weatherFiles.push(path);
  }

  const batches = [...cache.csvFiles.values()].flatMap((csvFile) => csvFile.batches);
  const { batchesByFolder, rowsWithoutFolder } = assignFolders(batches, inTree, scan, {
    root,
    driveMount: settings.driveMount,
  });
  // Folders outside the tree were first tried just now. They must not stop a count, as one inside it may.
  const outside = scan.unreadable.slice(archive.unreadableFolders.length);
  archive.faults.push(...outside.map(({ path, cause }) => ({ path, text: `cannot be read (${cause})` })));
  for (const [folder, batches] of batchesByFolder) {
    const contents = contentsOf(folder, batches, cache.contents.get(folder));
    cache.contents.set(folder, contents);
    for (const frame of contents.frames) archive.frames.push(frame);
    for (const frame of contents.deleted) archive.deleted.push(frame);
    for (const path of contents.unrecorded) archive.unrecorded.push(path);
  }
  archive.deleted = archive.deleted.concat(rowsWithoutFolder);
  caches.set(settings, cache);
  return archive;
}

export async function fetchArchive(context: Context, rig: Parameters<typeof readArchive>[1]): Promise<Archive> {
  return readArchive(context, rig);
}

function rootFailure(imageDir: string, local: string, cause: string | undefined): string {
  const remedy = DRIVE.test(imageDir)
    ? "Create the folder or connect its drive. Off Windows, NINA_DRIVE_MOUNT says where that drive is mounted."
    : imageDir.startsWith("\\\\")
      ? "Connect the share. Off Windows, give it a drive letter in N.I.N.A. and set NINA_DRIVE_MOUNT to its mount."
      : "Create the folder or check its permissions.";
  const origin = local === imageDir ? "" : `, N.I.N.A.'s ${imageDir},`;
  return `The image folder ${local}${origin} cannot be read (${cause}), so frames cannot be counted. ${remedy}`;
}

/** Gives each batch to the folder that holds its images. */
function assignFolders(
  batches: Batch[],
  inTree: Folder[],
  scan: FolderScan,
  imageRoot: ImageRoot,
): { batchesByFolder: Map<Folder, Batch[]>; rowsWithoutFolder: Frame[] } {
  const batchesByFolder = new Map<Folder, Batch[]>(inTree.map((folder) => [folder, []]));
  const rowsWithoutFolder: Frame[] = [];
  for (const copies of groupCopies(batches)) {
    const candidates = copies.flatMap((batch) => findImageFolder(batch, scan, imageRoot) ?? []);
    const dir = mappedDir(itemAt(copies, 0), imageRoot);
    const chosen = candidates.find((folder) => scan.at(dir).includes(folder)) ?? candidates[0];
    if (chosen) batchesByFolder.set(chosen, [...(batchesByFolder.get(chosen) ?? []), ...copies]);
    else for (const frame of matchRows(dir, new Map(), copies).deleted) rowsWithoutFolder.push(frame);
  }
  return { batchesByFolder, rowsWithoutFolder };
}

/** A backup of a folder or of its CSV starts with the same row, and must not double the count. */
function groupCopies(batches: Batch[]): Batch[][] {
  const firstRowOf = ({ recordedDir, csvDir, rows }: Batch): string => {
    const isAbsolute = DRIVE.test(recordedDir) || recordedDir.startsWith("/");
    const { startMs, recordedPath } = itemAt(rows, 0);
    return `${isAbsolute ? "" : csvDir} ${startMs} ${recordedPath}`;
  };
  return Object.values(groupBy(batches, firstRowOf));
}

function contentsOf(folder: Folder, batches: Batch[], known: Contents | undefined): Contents {
  const isSame = known?.batches.length === batches.length && known.batches.every((batch, at) => batch === batches[at]);
  return isSame ? known : matchRows(folder.path, folder.images, batches);
}

function matchRows(dir: string, images: Folder["images"], batches: Batch[]): Contents {
  const contents: Contents = { batches, frames: [], deleted: [], unrecorded: [] };
  const newest = new Map<string, Frame>();
  // A name that was used again after its image was deleted has two rows. A duplicated row has the same start.
  const replaced = new Map<string, Frame>();
  for (const { rows } of batches) {
    for (const row of rows) {
      const key = keyOfRow(row);
      const rival = newest.get(key);
      const [older, newer] = rival && rival.startMs > row.startMs ? [row, rival] : [rival, row];
      if (older && older.startMs !== newer.startMs) replaced.set(`${older.startMs} ${key}`, older);
      newest.set(key, newer);
    }
  }

  const prefix = dir.endsWith(sep) ? dir : dir + sep;
  const keepDeleted = (row: Frame): void => {
    row.series.dir = prefix;
    if (!row.series.isUntyped) contents.deleted.push(row);
  };
  for (const row of replaced.values()) keepDeleted(row);
  for (const [key, row] of newest) {
    const name = images.get(key);
    if (name === undefined) {
      keepDeleted(row);
      continue;
    }
    row.series.dir = prefix;
    if (name !== row.name) row.recordedName ??= row.name;
    row.name = name;
    const type = row.series.isUntyped ? guessType(row) : row.type;
    if (type) [row.type, row.series.isUntyped] = [type, false];
    if (type) contents.frames.push(row);
    else contents.unrecorded.push(row.path);
  }
  for (const [key, name] of images) {
    if (!newest.has(key) && IMAGE_FILE.test(name)) contents.unrecorded.push(prefix + name);
  }
  return contents;
}

function guessType(row: Frame): Frame["type"] | undefined {
  const type = typeOfFile(row.path);
  // N.I.N.A. looks for stars in lights alone.
  return type === "snapshot" ? undefined : (type ?? (row.stars ? "light" : undefined));
}
