import { statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve, sep } from "node:path";
import { compact, groupBy } from "es-toolkit";
import { readText } from "../base/files.ts";
import { itemAt } from "../base/lists.ts";
import { toLocalPath } from "../base/paths.ts";
import type { Zone } from "../base/time.ts";
import { causeOf, fold, type Folder, type FolderScan } from "./folders.ts";
import type { Frame } from "./frame.ts";
import { headOf } from "./image-type.ts";
import { findHeader, type MetadataFile, parseMetadataFile, splitLines } from "./metadata-file.ts";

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

const SNIFF_ABOVE_BYTES = 1_000_000;

/** A CSV's rows by folder; `known` itself while the file is unchanged. */
export function readCsvFile(path: string, known: CsvFile | undefined, zone: Zone): CsvFile {
  try {
    const stats = statSync(path);
    const version = `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs} ${stats.ino}`;
    if (known?.version === version) return known;
    const isForeign = !stats.isFile() || (stats.size > SNIFF_ABOVE_BYTES && !findHeader(splitLines(headOf(path))));
    const { kind, rows, faults } = parseMetadataFile(isForeign ? "" : readText(path), path, zone);
    if (kind === "other" && stats.size > 0 && /ImageMetaData[^\\/]*$/i.test(path)) {
      faults.push("has no header row with FilePath and ExposureNumber (it must be UTF-8 CSV)");
    }
    return { version, kind, faults, batches: toBatches(rows, dirname(path)) };
  } catch (error) {
    return { version: "", kind: "other", faults: [`cannot be read (${causeOf(error)})`], batches: [] };
  }
}

function toBatches(frames: Frame[], csvDir: string): Batch[] {
  const byDir = groupBy(frames, ({ series }) => series.recordedDir ?? "");
  return Object.entries(byDir).map(([dir, rows]) => ({ csvDir, recordedDir: dir.slice(0, -1), rows }));
}

export const keyOfRow = (row: Frame): string => fold(row.recordedName ?? row.name);

/** The folder that holds a batch's images now, if any does. */
export function findImageFolder(batch: Batch, scan: FolderScan, imageRoot: ImageRoot): Folder | undefined {
  const beside = scan.folders.get(batch.csvDir);
  const mapped = mappedDir(batch, imageRoot);
  const inTree = scan.at(mapped);
  if (inTree.length === 1 && inTree[0] === beside) return beside;

  const held = (folder: Folder): number => batch.rows.filter((row) => folder.images.has(keyOfRow(row))).length;
  const fullest = (folders: Folder[]): Folder | undefined =>
    folders
      .map((folder) => ({ folder, count: held(folder) }))
      .filter(({ count }) => count > 0)
      .sort((a, b) => b.count - a.count)[0]?.folder;
  const recorded = inTree.length > 0 ? inTree : movedFolders(batch, scan, imageRoot.root);
  return fullest(compact([beside, ...recorded])) ?? (inTree.length > 0 ? undefined : fullest(scan.outside(mapped)));
}

export function mappedDir({ recordedDir, csvDir }: Batch, imageRoot: ImageRoot): string {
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
