import { lstatSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { IMAGE_FILE } from "./image-type.ts";

/** One listing of a folder. The same object stands for as long as the folder's names stay the same. */
export interface Folder {
  path: string;
  /** As listed, to compare with the next listing. */
  names: string[];
  /** File names by `fold`. */
  images: Map<string, string>;
  csvNames: string[];
  subfolders: string[];
  links: string[];
}

export interface Unreadable {
  path: string;
  cause: string;
}

const SYSTEM_NAME = /^(\.|\$RECYCLE\.BIN$|System Volume Information$|lost\+found$|@eaDir$|#recycle$|#snapshot$)/i;
const OTHER_FILE = /\.(json|txt|log|jpe?g|png|xml|xdrz|xnml|seq)$/i;

/** A name or path as Session Metadata would record it (`+` as a space, `%41` decoded), without letter case. */
export function fold(name: string): string {
  const lower = name.toLowerCase();
  if (!/[+%\\]/.test(lower)) return lower;
  const decode = (run: string): string => Buffer.from(run.replaceAll("%", ""), "hex").toString().toLowerCase();
  return lower
    .replace(/(%[0-9a-f]{2})+/g, decode)
    .replaceAll("+", " ")
    .replaceAll("\\", "/");
}

export const foldPath = (path: string): string => fold(path).replace(/\/+$/, "");

export const causeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? String(error);

/**
 * The folders under a root as they are now. Every folder is listed on every scan, because a folder's modification time
 * is too coarse, and on FAT and some network shares does not change when a file is deleted.
 */
export class FolderScan {
  readonly folders = new Map<string, Folder>();
  readonly unreadable: Unreadable[] = [];
  readonly #byFoldedPath = new Map<string, Folder[]>();
  readonly #previous: Map<string, Folder> | undefined;

  constructor(root: string, previous?: Map<string, Folder>) {
    this.#previous = previous;
    const visited = new Set<string>();
    const links = [root];
    const walk = (path: string, realPath: string): void => {
      if (visited.has(realPath)) return;
      visited.add(realPath);
      const folder = this.#list(path);
      for (const name of folder?.subfolders ?? []) walk(join(path, name), join(realPath, name));
      for (const name of folder?.links ?? []) links.push(join(path, name));
    };
    // Links come last, so that a folder that is reached both ways goes by its real name.
    for (const link of links) {
      try {
        if (link === root || statSync(link).isDirectory()) walk(link, realpathSync(link));
      } catch (error) {
        this.unreadable.push({ path: link, cause: causeOf(error) });
      }
    }
  }

  /** Several where names differ only by letter case or `+`. */
  at(path: string): Folder[] {
    return this.#byFoldedPath.get(foldPath(path)) ?? [];
  }

  /** A folder that rows point to outside the tree, as when the profile's image folder has been changed. */
  outside(path: string): Folder[] {
    try {
      const folder = this.folders.get(path) ?? (statSync(path).isDirectory() ? this.#list(path) : undefined);
      return folder ? [folder] : [];
    } catch (error) {
      // A folder that has gone is how frames are archived, and no fault.
      const cause = causeOf(error);
      if (cause !== "ENOENT" && cause !== "ENOTDIR") this.unreadable.push({ path, cause });
      return [];
    }
  }

  #list(path: string): Folder | undefined {
    try {
      const names = readdirSync(path);
      const known = this.#previous?.get(path);
      const isSame = known?.names.length === names.length && known.names.every((name, at) => name === names[at]);
      const folder = isSame ? known : classifyNames(path, names);
      this.folders.set(path, folder);
      this.#byFoldedPath.set(foldPath(path), [...this.at(path), folder]);
      return folder;
    } catch (error) {
      this.unreadable.push({ path, cause: causeOf(error) });
      return undefined;
    }
  }
}

function classifyNames(path: string, names: string[]): Folder {
  const folder: Folder = { path, names, images: new Map(), csvNames: [], subfolders: [], links: [] };
  for (const name of names) {
    // macOS leaves a `._` twin beside each file on a foreign drive.
    if (IMAGE_FILE.test(name) && !name.startsWith("._")) folder.images.set(fold(name), name);
    else if (SYSTEM_NAME.test(name) || OTHER_FILE.test(name)) continue;
    else if (/\.csv$/i.test(name)) folder.csvNames.push(name);
    else {
      const stats = lstatSync(join(path, name), { throwIfNoEntry: false });
      if (stats?.isDirectory()) folder.subfolders.push(name);
      else if (stats?.isSymbolicLink()) folder.links.push(name);
      // DSLRs save under many more extensions than can be listed. Such a file counts if a row names it.
      else folder.images.set(fold(name), name);
    }
  }
  return folder;
}
