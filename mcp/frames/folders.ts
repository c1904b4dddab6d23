import { join, sep } from "node:path";
import { type ListedFolder, type Place, unpack, type Unreadable, type Walk, type WalkPage } from "./headers/listing.ts";
import { inFolder, inFolderSteps, SilentFolder } from "./headers/reader.ts";
import { causeOf } from "./image-type.ts";

export type { Unreadable } from "./headers/listing.ts";

/** One listing of a folder. The same object stands for as long as the folder stays the same. */
export interface Folder {
  path: string;
  version: string;
  images: string[];
}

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

export const withSeparator = (dir: string): string => (dir.endsWith(sep) ? dir : dir + sep);

const PLACES_A_PAGE = 100;

/** The folders under a root, a few at a time. `known` holds the versions of what need not be sent again. */
export function* walkTree(
  root: string,
  known: Map<string, string>,
  unreadable: Unreadable[],
): Generator<ListedFolder[]> {
  const walked: string[] = [];
  const tops = [root];
  // Links come last, so that a folder that is reached both ways goes by its real name.
  for (const top of tops) {
    const earlier = [...walked];
    const pending: Place[] = [{ path: top }];
    const nextWalk = (last?: WalkPage): [Walk] | undefined => {
      for (const place of last?.pending ?? []) pending.push(place);
      // A first walk takes many pages, and thousands of waiting folders must not travel with each.
      const next = pending.splice(known.size === 0 ? -PLACES_A_PAGE : 0);
      return next.length > 0 ? [{ pending: next, walked: earlier, known }] : undefined;
    };
    for (const page of inFolderSteps(root, "walk", nextWalk)) {
      // A link to a file is no folder, and no fault.
      unreadable.push(...page.unreadable.filter(({ path, cause }) => path === root || cause !== "ENOTDIR"));
      for (const { path, realPath, links } of page.folders) {
        walked.push(realPath);
        for (const name of links) tops.push(join(path, name));
      }
      yield unpack(page).folders;
    }
  }
}

// One name for them all, so that a dead share is waited for once.
const OUTSIDE = "A folder that the metadata names";

/** The folders that one count has listed. */
export class FolderScan {
  readonly folders = new Map<string, Folder>();
  readonly unreadable: Unreadable[] = [];
  readonly #byFoldedPath = new Map<string, Folder[]>();
  readonly #previous: Map<string, Folder> | undefined;

  constructor(previous?: Map<string, Folder>) {
    this.#previous = previous;
  }

  add({ path, version, images }: ListedFolder): Folder {
    const known = this.#previous?.get(path);
    const folder = known?.version === version ? known : { path, version, images: images ?? [] };
    this.folders.set(path, folder);
    this.#byFoldedPath.set(foldPath(path), [...this.at(path), folder]);
    return folder;
  }

  /** Several where names differ only by letter case or `+`. */
  at(path: string): Folder[] {
    return this.#byFoldedPath.get(foldPath(path)) ?? [];
  }

  /** A folder that rows point to outside the tree, as when the profile's image folder has been changed. */
  outside(path: string): Folder[] {
    const listed = this.folders.get(path);
    if (listed) return [listed];
    try {
      const known = new Map([[path, this.#previous?.get(path)?.version ?? ""]]);
      const page = inFolder(OUTSIDE, "walk", { pending: [{ path }], walked: [], known, isShallow: true });
      // A folder that has gone is how frames are archived, and no fault.
      this.unreadable.push(...page.unreadable.filter(({ cause }) => cause !== "ENOENT" && cause !== "ENOTDIR"));
      return unpack(page).folders.map((folder) => this.add(folder));
    } catch (error) {
      this.unreadable.push({ path, cause: error instanceof SilentFolder ? "it does not answer" : causeOf(error) });
      return [];
    }
  }
}
