// Imports every raw frame below a folder. A folder that has not changed since the last time is only listed.
import { basename, join } from "node:path";
import { chunk, pick, sumBy } from "es-toolkit";
import { messageOf, UserError } from "../../base/errors.ts";
import { itemAt } from "../../base/lists.ts";
import { hostZone, sleep } from "../../base/time.ts";
import type { Context } from "../../context.ts";
import { loadCatalogue } from "../../sky/catalogue.ts";
import { keyOfRow } from "../batches.ts";
import { fold, type Unreadable, walkTree, withSeparator } from "../folders.ts";
import type { Frame } from "../frame.ts";
import type { ListedFolder } from "../headers/listing.ts";
import type { Images } from "../headers/operations.ts";
import { inFolder, inFolderEach, startHelper } from "../headers/reader.ts";
import { emptyShelf, type Shelf, shelve } from "../headers/shelf.ts";
import { HEADER_FILE, IMAGE_FILE, isSetAside } from "../image-type.ts";
import { parseMetadataFile } from "../metadata-file.ts";
import { type Found, surveyFolders } from "./survey.ts";
import { fileVersion, type ImportedFolder, importPath, readImport, writeImport } from "./stored.ts";

export interface FolderImport extends Found {
  /** The file that holds the import. */
  kept: string;
  newFrames: number;
  notes: string[];
}

// Between two messages the server can answer others, and report progress.
const IMAGES_A_MESSAGE = 1000;
// Fewer headers are read before a second process has started.
const FEWEST_SHARED = 5000;
const SET_ASIDE = { keep: false, reason: "its name or folder marks it as rejected" } as const;

interface Earlier {
  path: string;
  version: string;
  folders: ImportedFolder[];
  found?: Found;
}

/** The last import, which is the one most likely to be repeated. */
let last: Earlier | undefined;

function readEarlier(path: string, notes: string[]): Earlier {
  const version = fileVersion(path);
  if (last?.path === path && last.version === version) return last;
  try {
    return { path, version, folders: version ? readImport(path).folders : [] };
  } catch (error) {
    if (/later release/.test(messageOf(error)))
      throw new UserError(`${path} is from a later release. Update nina-planner.`);
    notes.push(`${path} could not be read (${messageOf(error)}), and was made afresh.`);
    return { path, version, folders: [] };
  }
}

const versionsOf = ({ version, csvs }: ListedFolder): Record<string, string> =>
  Object.fromEntries([["", version], ...csvs.map((csv) => [csv.name, csv.version])]);

const isUnchanged = ({ versions = {} }: ImportedFolder, { version, csvs }: ListedFolder): boolean =>
  versions[""] === version && csvs.every((csv) => versions[csv.name] === csv.version);

interface Work {
  folder: ImportedFolder;
  names: string[];
  csvNames: string[];
}

export async function importFolder({ projectDir, progress }: Context, root: string): Promise<FolderImport> {
  const notes: string[] = [];
  const kept = importPath(projectDir, basename(root), process.platform === "win32" ? root.toLowerCase() : root);
  const earlier = readEarlier(kept, notes);
  const unlisted = new Map(earlier.folders.map((folder) => [folder.dir, folder]));
  const known = new Map<string, string>();
  for (const { dir, versions = {} } of earlier.folders) {
    for (const [name, version] of Object.entries(versions)) known.set(name ? dir + name : dir.slice(0, -1), version);
  }

  const unreadable: Unreadable[] = [];
  const folders: ImportedFolder[] = [];
  const work: Work[] = [];
  let goneFiles = 0;
  let isListed = false;
  for (const page of walkTree(root, known, unreadable)) {
    isListed ||= page.length > 0;
    for (const listed of page) {
      const dir = withSeparator(listed.path);
      const old = unlisted.get(dir);
      unlisted.delete(dir);
      if (old && !old.isUnsettled && isUnchanged(old, listed)) {
        folders.push(old);
        continue;
      }
      const images = listed.images ?? [...(old?.names ?? []), ...(old?.ignored ?? []).map(({ name }) => name)].sort();
      const present = new Set(old && images);
      goneFiles += old?.names.filter((name) => !present.has(name)).length ?? 0;
      const names = images.filter((name) => IMAGE_FILE.test(name));
      if (names.length === 0) continue;
      const folder = { dir, versions: versionsOf(listed), ...emptyShelf() };
      folders.push(folder);
      work.push({ folder, names, csvNames: listed.csvs.map(({ name }) => name) });
    }
    if (sumBy(work, ({ names }) => names.length) >= FEWEST_SHARED) startHelper();
    if (work.length > 0) await sleep(0);
  }
  if (unreadable[0]?.path === root) throw new UserError(`${root} cannot be read (${unreadable[0].cause}).`);
  if (!isListed) notes.push("It is part of an export, whose frames are copies and are never counted.");
  await readHeaders(root, work, progress);
  for (const one of work) finish(root, one, unreadable);

  // A folder that has gone whole was archived, or is on a disk that is unplugged.
  folders.push(...unlisted.values());
  if (unlisted.size > 0)
    notes.push(`${unlisted.size} folder(s) that were imported before are not there now. Their frames still count.`);
  if (goneFiles > 0) notes.push(`${goneFiles} file(s) that were imported before have been deleted, and count no more.`);
  const isSame = work.length === 0 && goneFiles === 0;
  if (!isSame && (earlier.version || folders.some(({ names }) => names.length > 0))) {
    writeImport(kept, { source: root, folders, counters: [] });
  }
  const found = (isSame && earlier.found) || surveyFolders(folders);
  last = { path: kept, version: fileVersion(kept), folders, found };
  const countFiles = (all: ImportedFolder[]): number => sumBy(all, ({ names }) => names.length);
  const newFrames = Math.min(found.frames, countFiles(folders) - countFiles(earlier.folders) + goneFiles);
  const ignored = [
    ...unreadable.map(({ path, cause }) => ({ path, reason: `cannot be read (${cause})` })),
    ...found.ignored,
  ];
  return { ...found, ignored, kept, newFrames: Math.max(newFrames, 0), notes };
}

async function readHeaders(root: string, work: Work[], progress: Context["progress"]): Promise<void> {
  const total = sumBy(work, ({ names }) => names.length);
  const parts = work.flatMap(({ folder, names }) =>
    chunk(names, IMAGES_A_MESSAGE).map((some) => ({ folder, names: some })),
  );
  const groups: (typeof parts)[] = [];
  let images = Infinity;
  for (const part of parts) {
    if (images >= IMAGES_A_MESSAGE) {
      groups.push([]);
      images = 0;
    }
    itemAt(groups, -1).push(part);
    images += part.names.length;
  }
  const requests = groups.map((group): [Images[]] => [group.map(({ folder, names }) => ({ dir: folder.dir, names }))]);
  let [next, done] = [0, 0];
  for (const shelves of inFolderEach(root, "shelve", requests)) {
    // The survey will need it, and the readers have work in hand.
    if (next === 0) loadCatalogue();
    for (const shelf of shelves) {
      const { folder, names } = itemAt(parts, next++);
      append(folder, shelf);
      done += names.length;
    }
    progress?.(done, total, "Reading headers");
    await sleep(0);
  }
}

function append(to: Shelf, from: Shelf): void {
  const first = to.settings.length;
  to.settings.push(...from.settings);
  to.setting.push(...from.setting.map((place) => first + place));
  to.names.push(...from.names);
  to.startMs.push(...from.startMs);
  to.cameraTempC.push(...from.cameraTempC);
  to.ignored.push(...from.ignored);
  to.isUnsettled ||= from.isUnsettled;
}

function finish(root: string, { folder, csvNames }: Work, unreadable: Unreadable[]): void {
  const rows = csvNames.flatMap((name) => {
    const path = join(folder.dir, name);
    try {
      return parseMetadataFile(inFolder(root, "text", path), path, hostZone).rows;
    } catch (error) {
      if (error instanceof UserError) throw error;
      unreadable.push({ path, cause: messageOf(error) });
      return [];
    }
  });
  if (rows.length > 0) addRows(folder, new Map(rows.map((row) => [keyOfRow(row), row])));

  const below = folder.dir.slice(root.length);
  const isAllAside = isSetAside(below);
  for (const [place, name] of folder.names.entries()) {
    const setting = isAllAside || isSetAside(name) ? folder.settings[folder.setting[place] ?? -1] : undefined;
    if (setting) folder.setting[place] = folder.settings.push({ ...setting, importedVerdict: SET_ASIDE }) - 1;
  }
}

/** Session Metadata's rows give the statistics, and all that is known of a DSLR's raw files. */
function addRows(folder: ImportedFolder, rows: Map<string, Frame>): void {
  folder.ignored = folder.ignored.filter(({ name }) => {
    const row = HEADER_FILE.test(name) ? undefined : rows.get(fold(name));
    if (!row || row.series.isUntyped) return true;
    const { type, exposure, at, angleDeg } = row;
    shelve(
      folder,
      name,
      { type, exposure, at, angleDeg, setpointC: row.setpointC ?? undefined },
      row.startMs,
      row.cameraTempC,
    );
    return false;
  });
  for (const [place, name] of folder.names.entries()) {
    const row = rows.get(fold(name));
    if (row?.type !== "light") continue;
    (folder.statistics ??= {})[place] = pick(row, ["hfr", "hfrStDev", "stars", "guidingRmsArcsec", "background"]);
  }
}
