// Brings an export's folder up to date. It never blocks, since a copy may take an hour and a stow must not wait for it.
import type { Stats } from "node:fs";
import {
  copyFile,
  link,
  lstat,
  mkdir,
  readdir,
  realpath,
  rename,
  rm,
  rmdir,
  stat,
  statfs,
  utimes,
} from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import { sumBy } from "es-toolkit";
import lockfile from "proper-lockfile";
import { messageOf, UserError } from "../../base/errors.ts";
import { groupsInOrder, itemAt } from "../../base/lists.ts";
import type { Context } from "../../context.ts";
import type { Frame } from "../../frames/frame.ts";
import { EXPORT_MARKER } from "../../frames/headers/listing.ts";
import { causeOf } from "../../frames/image-type.ts";
import { type Entry, frameKey, type Owner, readManifest, writeManifest } from "./manifest.ts";

/** FAT keeps a file's time to two seconds. */
const TIME_SLACK_MS = 2000;

export interface Update {
  root: string;
  owner: Owner;
  files: Map<string, Frame>;
  /** Which of the files that are no longer asked for must stay. */
  spare(stale: Map<string, Entry>): Set<string>;
}

export interface Outcome {
  /** The files that were asked for and are there now. */
  present: Set<string>;
  linked: number;
  copied: number;
  removed: string[];
  spared: Entry[];
  problems: { path: string; reason: string }[];
}

type File = Entry & { path: string };

async function ifPresent<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (causeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

const isAsRecorded = (stats: Stats, { bytes, savedMs }: Entry): boolean =>
  stats.isFile() && stats.size === bytes && Math.abs(stats.mtimeMs - savedMs) <= TIME_SLACK_MS;

/** A folder that was replaced by a link may lead to the originals. */
async function isWithin(root: string, path: string): Promise<boolean> {
  const folder = dirname(join(root, path));
  if (folder === root) return true;
  if (!folder.startsWith(root + sep)) return false;
  const stats = await ifPresent(lstat(folder));
  return (!stats || stats.isDirectory()) && isWithin(root, dirname(path));
}

/** Nothing if it is not there. A link to an original changes with it, and is still ours. */
async function isOurs(root: string, path: string, entry: Entry): Promise<boolean | undefined> {
  const stats = await ifPresent(lstat(join(root, path)));
  if (!stats) return undefined;
  if (isAsRecorded(stats, entry)) return true;
  const source = stats.nlink > 1 ? await ifPresent(stat(entry.source)) : undefined;
  return source?.ino === stats.ino && source.dev === stats.dev;
}

async function removeWithEmptyFolders(root: string, path: string): Promise<void> {
  await rm(join(root, path));
  for (let folder = dirname(join(root, path)); folder !== root; folder = dirname(folder)) {
    if ((await readdir(folder)).length > 0) return;
    await rmdir(folder);
  }
}

/** Takes them out of `entries` too. */
async function removeStale(
  { root, files, spare }: Update,
  entries: Map<string, Entry>,
  outcome: Outcome,
): Promise<void> {
  const stale = new Map([...entries].filter(([path]) => !files.has(path)));
  const spared = spare(stale);
  for (const [path, entry] of stale) {
    const ours = (await isWithin(root, path)) && (await isOurs(root, path, entry));
    if (ours && spared.has(path)) {
      outcome.spared.push(entry);
      continue;
    }
    if (ours) {
      await removeWithEmptyFolders(root, path);
      outcome.removed.push(path);
    } else if (ours === false) outcome.problems.push({ path, reason: "it has been changed, so it was not removed" });
    entries.delete(path);
  }
}

/** The files that have to be made. All that are wanted go into `entries`. */
async function findLacking({ root, files }: Update, entries: Map<string, Entry>, outcome: Outcome): Promise<File[]> {
  const lacking: File[] = [];
  for (const [path, frame] of files) {
    if (!(await isWithin(root, path))) {
      outcome.problems.push({ path, reason: "its folder has been replaced, so it was left out" });
      continue;
    }
    const old = entries.get(path);
    const ours = old && (await isOurs(root, path, old));
    const source = await stat(frame.path).catch(causeOf);
    if (typeof source === "string") {
      if (ours && old.frame === frameKey(frame)) outcome.present.add(path);
      else outcome.problems.push({ path: frame.path, reason: `it cannot be read (${source}), so it was left out` });
      continue;
    }
    const entry = { source: frame.path, frame: frameKey(frame), bytes: source.size, savedMs: source.mtimeMs };
    const there = await ifPresent(lstat(join(root, path)));
    if (there && isAsRecorded(there, entry) && (old ?? entry).frame === entry.frame) outcome.present.add(path);
    else if (there && !ours) {
      outcome.problems.push({ path, reason: "another file has its place, and was not replaced" });
      entries.delete(path);
      continue;
    } else {
      if (there) await rm(join(root, path));
      lacking.push({ path, ...entry });
    }
    entries.set(path, entry);
  }
  return lacking;
}

/** Systems have many ways to refuse a link. If the cause is anything else, the copy meets it again and reports it. */
async function tryLink(from: string, to: string): Promise<boolean> {
  await mkdir(dirname(to), { recursive: true });
  return link(from, to).then(
    () => true,
    () => false,
  );
}

/** Under another name until it is whole, so that an interrupted copy never passes for a frame. */
async function copyWhole(root: string, { source, path, savedMs }: File): Promise<void> {
  const part = join(root, `${EXPORT_MARKER}.part`);
  await rm(part, { force: true });
  await copyFile(source, part);
  await utimes(part, new Date(), new Date(savedMs));
  await rename(part, join(root, path));
}

/** Darks serve many trees, and are copied for only the first. */
async function copyAll(root: string, files: File[], outcome: Outcome, { progress }: Context): Promise<void> {
  const bySource = groupsInOrder(files, ({ source }) => source);
  const bytes = sumBy(bySource, (same) => itemAt(same, 0).bytes);
  const { bavail, bsize } = await statfs(root);
  if (bytes > bavail * bsize) {
    throw new UserError(
      `The frames cannot be linked into ${root}, and a copy needs ${Math.ceil(bytes / 1e6)} MB, where ` +
        `${Math.floor((bavail * bsize) / 1e6)} MB are free. In a folder on the images' own volume they take no room.`,
    );
  }
  for (const [done, same] of bySource.entries()) {
    progress?.(done, bySource.length, "Copying frames");
    const first = itemAt(same, 0);
    for (const file of same) {
      if (file === first || !(await tryLink(join(root, first.path), join(root, file.path))))
        await copyWhole(root, file);
      outcome.present.add(file.path);
      outcome.copied++;
    }
  }
  progress?.(bySource.length, bySource.length, "Copying frames");
}

async function apply(update: Update, context: Context): Promise<Outcome> {
  const { root, owner } = update;
  const outcome: Outcome = { present: new Set(), linked: 0, copied: 0, removed: [], spared: [], problems: [] };
  const { entries, isDamaged } = readManifest(root, owner);
  if (isDamaged) outcome.problems.push({ path: EXPORT_MARKER, reason: "it was damaged, so no old file was removed" });
  await removeStale(update, entries, outcome);
  const lacking = await findLacking(update, entries, outcome);
  // Before any frame is there, so that none is ever counted or left without a record.
  writeManifest(root, owner, entries);
  const toCopy: File[] = [];
  for (const file of lacking) {
    if (await tryLink(await realpath(file.source), join(root, file.path))) {
      outcome.present.add(file.path);
      outcome.linked++;
    } else toCopy.push(file);
  }
  if (toCopy.length > 0) await copyAll(root, toCopy, outcome, context);
  return outcome;
}

export async function updateFolder(update: Update, context: Context): Promise<Outcome> {
  const { root } = update;
  await mkdir(root, { recursive: true });
  const release = await lockfile
    .lock(root, {
      lockfilePath: join(root, `${EXPORT_MARKER}.busy`),
      onCompromised: (error) => context.log(`export: ${root} is no longer locked (${messageOf(error)})`),
    })
    .catch((error: unknown) => {
      throw causeOf(error) === "ELOCKED"
        ? new UserError(`Another export is writing ${root}. Try again shortly.`)
        : error;
    });
  try {
    return await apply({ ...update, root: await realpath(root) }, context);
  } finally {
    await release().catch((error: unknown) => context.log(`export: ${root} was not unlocked (${messageOf(error)})`));
  }
}
