import { join, resolve } from "node:path";
import { DRIVE, toLocalPath } from "../base/paths.ts";
import type { Context } from "../context.ts";
import type { Profile } from "../model/profile.ts";
import type { NinaTime } from "../model/rig.ts";
import { NinaError } from "../nina/client.ts";
import { readImageHistory } from "../nina/images.ts";
import { withLedger } from "../store/ledger-file.ts";
import { keepMeasurements } from "../store/statistics.ts";
import { assignFolders, type CsvFile, toCsvFile } from "./batches.ts";
import { addHeaders, type Contents, contentsOf, matchRows } from "./contents.ts";
import { type Folder, FolderScan, type Unreadable, walkTree, withSeparator } from "./folders.ts";
import type { Frame } from "./frame.ts";
import { SilentFolder, startReader } from "./headers/reader.ts";
import { type Imports, readImports } from "./import/stored.ts";
import { expectImages, finishWalk, makeRoomToCount } from "./memory.ts";
import { type Merged, mergeFrames } from "./merge.ts";
import { addStatistics, awaitsStatistics, keptStatistics } from "./statistics.ts";

export type { Frame } from "./frame.ts";
export type { Counter } from "./import/counters.ts";

export interface Archive extends Merged {
  /** The profile's image folder, as this machine finds it. */
  root: string;
  /** Set when that folder cannot be read: what is wrong, and the remedy. Nothing is then known about any frame. */
  failure?: string;
  /** Every folder that was found, as a series' `dir` names it. */
  dirs: Set<string>;
  unreadableFolders: Unreadable[];
  /** Damaged rows, and CSVs and imports that cannot be read. */
  faults: { path: string; text: string }[];
  weatherFiles: string[];
}

interface Cache {
  key: string;
  imports: Imports;
  folders: Map<string, Folder>;
  csvFiles: Map<string, CsvFile>;
  contents: WeakMap<Folder, Contents>;
  /** What `merged` was made of. */
  parts: object[];
  merged?: Merged;
}

type Observatory = Pick<Context, "settings" | "projectDir">;
type ArchiveRig = NinaTime & { profile: Pick<Profile, "imageDir"> };

// One per observatory. Keyed by its settings, because each tool call gets a context of its own.
const caches = new WeakMap<Context["settings"], Cache>();

/** A reading of the rig stands for one moment, so all that is planned from it shares one walk through the folders. */
const fetched = new WeakMap<ArchiveRig, Archive>();

const emptyArchive = (root: string): Archive => ({
  root,
  frames: [],
  deleted: [],
  unrecorded: [],
  lightsWithoutRows: [],
  counters: [],
  dirs: new Set(),
  unreadableFolders: [],
  faults: [],
  weatherFiles: [],
});

/**
 * What is on disk now, and what was imported. Only the folders and CSVs that changed since the last call are worked
 * through again, and the lists are shared between calls: copy one before sorting it.
 */
export function readArchive(observatory: Observatory, rig: ArchiveRig): Archive {
  const known = fetched.get(rig);
  if (known) return known;
  const { imageDir } = rig.profile;
  const root = resolve(toLocalPath(imageDir, observatory.settings.driveMount));
  if (!imageDir) {
    return { ...emptyArchive(root), failure: "N.I.N.A.'s profile has no image folder. Set one in Options > Imaging." };
  }
  try {
    return readTree(observatory, rig, root);
  } catch (error) {
    if (!(error instanceof SilentFolder)) throw error;
    return { ...emptyArchive(root), failure: `Frames cannot be counted: the image folder ${error.message}` };
  }
}

/**
 * As `readArchive`, with what the running N.I.N.A. remembers of lights that have neither a row nor kept statistics.
 * Every tool that counts starts with this, or it would grade differently from the others.
 */
export async function fetchArchive(context: Context, rig: ArchiveRig): Promise<Archive> {
  const archive = readArchive(context, rig);
  fetched.set(rig, archive);
  const waiting = archive.lightsWithoutRows.filter((light) => awaitsStatistics(light, rig.nowMs));
  if (waiting.length === 0) return archive;
  try {
    const measured = addStatistics(waiting, await readImageHistory(context.nina));
    const problems = new Set<string>();
    withLedger(problems, () => keepMeasurements(context.projectDir, measured));
    for (const problem of problems) context.log(problem);
  } catch (error) {
    if (!(error instanceof NinaError)) throw error;
    context.log(`frames are counted without N.I.N.A.'s image history: ${error.message}`);
  }
  return archive;
}

function readTree({ settings, projectDir }: Observatory, rig: ArchiveRig, root: string): Archive {
  const archive = emptyArchive(root);
  const key = `${root} ${rig.zone(rig.nowMs)}`;
  const imports = readImports(projectDir, settings);
  const last = caches.get(settings);
  // An import marks the frames that it shares with the image folder, so they are made afresh when it changes.
  const known = last?.key === key && last.imports === imports ? last : undefined;
  startReader();
  makeRoomToCount();
  const scan = new FolderScan(known?.folders);
  const csvFiles = new Map<string, CsvFile>();
  const versions = new Map<string, string>();
  for (const [path, { version }] of [...(known?.folders ?? []), ...(known?.csvFiles ?? [])])
    versions.set(path, version);

  let imageCount = 0;
  for (const page of walkTree(root, versions, archive.unreadableFolders)) {
    for (const listed of page) {
      const { images } = scan.add(listed);
      expectImages((imageCount += images.length));
      for (const csv of listed.csvs) {
        const path = join(listed.path, csv.name);
        const csvFile = toCsvFile(path, csv, known?.csvFiles.get(path), rig.zone, images);
        csvFiles.set(path, csvFile);
        archive.faults.push(...csvFile.faults.map((text) => ({ path, text })));
        if (csvFile.kind === "weather") archive.weatherFiles.push(path);
      }
    }
  }
  if (!scan.folders.has(root)) {
    const { imageDir } = rig.profile;
    const cause = archive.unreadableFolders[0]?.cause ?? "it is an export";
    return { ...emptyArchive(root), failure: rootFailure(imageDir, toLocalPath(imageDir, settings.driveMount), cause) };
  }

  const batches = [...csvFiles.values()].flatMap((csvFile) => csvFile.batches);
  const imageRoot = { root, driveMount: settings.driveMount };
  const { batchesByFolder, batchesWithoutFolder } = assignFolders(batches, [...scan.folders.values()], scan, imageRoot);
  // A folder outside the tree must not stop a count, as one inside it may.
  archive.faults.push(...scan.unreadable.map(({ path, cause }) => ({ path, text: `cannot be read (${cause})` })));
  archive.faults.push(...imports.faults);
  archive.dirs = new Set([...scan.folders.keys()].map(withSeparator));

  const contents = known?.contents ?? new WeakMap<Folder, Contents>();
  const all = [...batchesByFolder].map(([folder, own]) => {
    const current = contentsOf(folder, own, contents.get(folder));
    contents.set(folder, current);
    return current;
  });
  addHeaders(root, all);
  finishWalk(imageCount);

  const parts = [...all.flatMap((one) => [one, one.fromHeaders]), ...batchesWithoutFolder.flatMap(([, own]) => own)];
  const isSame = known?.parts.length === parts.length && known.parts.every((part, place) => part === parts[place]);
  const rowsWithoutFolder = (): Frame[] =>
    batchesWithoutFolder.flatMap(([dir, own]) => matchRows(withSeparator(dir), [], own).deleted);
  const merged = (isSame && known.merged) || mergeFrames(root, all, rowsWithoutFolder(), imports);
  caches.set(settings, { key, imports, folders: scan.folders, csvFiles, contents, parts, merged });
  archive.faults.push(...keptStatistics(projectDir, merged.lightsWithoutRows));
  return { ...archive, ...merged };
}

function rootFailure(imageDir: string, local: string, cause: string): string {
  const remedy = DRIVE.test(imageDir)
    ? "Create the folder or connect its drive. Off Windows, NINA_DRIVE_MOUNT says where that drive is mounted."
    : imageDir.startsWith("\\\\")
      ? "Connect the share. Off Windows, give it a drive letter in N.I.N.A. and set NINA_DRIVE_MOUNT to its mount."
      : "Create the folder or check its permissions.";
  const origin = local === imageDir ? "" : `, N.I.N.A.'s ${imageDir},`;
  return `The image folder ${local}${origin} cannot be read (${cause}), so frames cannot be counted. ${remedy}`;
}
