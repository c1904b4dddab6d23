import { dirname, isAbsolute, join, resolve, sep } from "node:path";
import { compact, groupBy, once } from "es-toolkit";
import { itemAt } from "../base/lists.ts";
import { DRIVE, toLocalPath } from "../base/paths.ts";
import type { Zone } from "../base/time.ts";
import { fold, type Folder, type FolderScan } from "./folders.ts";
import type { Frame } from "./frame.ts";
import type { ListedCsv } from "./headers/listing.ts";
import { type MetadataFile, parseMetadataFile } from "./metadata-file.ts";

/** The rows of one CSV that name the same folder. */
export interface Batch {
  csvDir: string;
  /** With forward slashes; empty for bare file names. */
  recordedDir: string;
  rows: Frame[];
}

export interface CsvFile extends Omit<MetadataFile, "rows"> {
  /** Changes whenever the file does. */
  version: string;
  batches: Batch[];
}

export interface ImageRoot {
  root: string;
  driveMount: string | undefined;
}

/** A CSV's rows by folder; `known` itself while the file is unchanged. */
export function toCsvFile(
  path: string,
  listed: ListedCsv,
  known: CsvFile | undefined,
  zone: Zone,
  imagesBeside: string[],
): CsvFile {
  const { version, text = "", cause } = listed;
  if (cause) return { version, kind: "other", faults: [`cannot be read (${cause})`], batches: [] };
  if (known?.version === version) return known;
  const { kind, rows, faults } = parseMetadataFile(text, path, zone);
  // One string serves both the listing and the frame. Done later, the copies of a whole archive would pile up.
  const names = once(() => new Map(imagesBeside.map((name) => [name, name])));
  for (const row of rows) {
    const inOrder = imagesBeside[row.rowIndex];
    row.name = inOrder === row.name ? inOrder : (names().get(row.name) ?? row.name);
  }
  if (kind === "other" && text && /ImageMetaData[^\\/]*$/i.test(path)) {
    faults.push("has no header row with FilePath and ExposureNumber (it must be UTF-8 CSV)");
  }
  return { version, kind, faults, batches: toBatches(rows, dirname(path)) };
}

function toBatches(frames: Frame[], csvDir: string): Batch[] {
  const byDir = groupBy(frames, ({ series }) => series.recordedDir ?? "");
  // A copy has no room to grow, which is a third of a list that was pushed to.
  return Object.entries(byDir).map(([dir, rows]) => ({ csvDir, recordedDir: dir.slice(0, -1), rows: rows.slice() }));
}

export const keyOfRow = (row: Frame): string => fold(row.recordedName ?? row.name);

/** Gives each batch to the folder that holds its images. */
export function assignFolders(
  batches: Batch[],
  inTree: Folder[],
  scan: FolderScan,
  imageRoot: ImageRoot,
): { batchesByFolder: Map<Folder, Batch[]>; batchesWithoutFolder: [dir: string, copies: Batch[]][] } {
  const batchesByFolder = new Map<Folder, Batch[]>(inTree.map((folder) => [folder, []]));
  const batchesWithoutFolder: [string, Batch[]][] = [];
  for (const copies of groupCopies(batches)) {
    const candidates = copies.flatMap((batch) => findImageFolder(batch, scan, imageRoot) ?? []);
    const dir = mappedDir(itemAt(copies, 0), imageRoot);
    const chosen = candidates.find((folder) => scan.at(dir).includes(folder)) ?? candidates[0];
    if (chosen) batchesByFolder.set(chosen, [...(batchesByFolder.get(chosen) ?? []), ...copies]);
    else batchesWithoutFolder.push([dir, copies]);
  }
  return { batchesByFolder, batchesWithoutFolder };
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

const heldCounts = new WeakMap<Batch, WeakMap<Folder, number>>();

function countHeld(batch: Batch, folder: Folder): number {
  const counts = heldCounts.get(batch) ?? new WeakMap<Folder, number>();
  heldCounts.set(batch, counts);
  if (!counts.has(folder)) {
    const keys = new Set(folder.images.map(fold));
    counts.set(folder, batch.rows.filter((row) => keys.has(keyOfRow(row))).length);
  }
  return counts.get(folder) ?? 0;
}

/** The folder that holds a batch's images now, if any does. */
function findImageFolder(batch: Batch, scan: FolderScan, imageRoot: ImageRoot): Folder | undefined {
  const beside = scan.folders.get(batch.csvDir);
  const mapped = mappedDir(batch, imageRoot);
  const inTree = scan.at(mapped);
  if (inTree.length === 1 && inTree[0] === beside) return beside;

  const held = (folder: Folder): number => countHeld(batch, folder);
  const fullest = (folders: Folder[]): Folder | undefined =>
    folders
      .map((folder) => ({ folder, count: held(folder) }))
      .filter(({ count }) => count > 0)
      .sort((a, b) => b.count - a.count)[0]?.folder;
  const recorded = inTree.length > 0 ? inTree : movedFolders(batch, scan, imageRoot.root);
  return fullest(compact([beside, ...recorded])) ?? (inTree.length > 0 ? undefined : fullest(scan.outside(mapped)));
}

function mappedDir({ recordedDir, csvDir }: Batch, imageRoot: ImageRoot): string {
  const local = toLocalPath(recordedDir, imageRoot.driveMount);
  return isAbsolute(local) ? resolve(local) : join(csvDir, local);
}

/**
 * A moved archive, a network share (whose server is not recorded) and a relative path all keep the end of the recorded
 * folder. The longest end that exists below the CSV's folder, or one above it, is taken.
 */
function movedFolders(batch: Batch, scan: FolderScan, root: string): Folder[] {
  const bases = [batch.csvDir];
  while (itemAt(bases, -1).length > root.length) bases.push(dirname(itemAt(bases, -1)));
  const segments = batch.recordedDir.split("/").filter(Boolean);
  for (let skipped = 0; skipped <= segments.length; skipped++) {
    const found = bases.flatMap((base) => scan.at(join(base, segments.slice(skipped).join(sep))));
    if (found.length > 0) return found;
  }
  return [];
}
