// All that is done in folders of images. It runs in a process of its own; see `reader.ts`.
import { appendFileSync, closeSync, existsSync, openSync, readSync, statSync } from "node:fs";
import { type Header, readImageHeader } from "./header.ts";
import { readCsvText, type Walk, walkFolders, type WalkPage } from "./listing.ts";
import { UnreadableHeader } from "./opening.ts";
import type { Shelf } from "./shelf.ts";
import { shelveFolder, shelveIndexed } from "./shelve-folder.ts";

export interface Signals {
  /** To be called at every file, to show that the disk still answers. */
  alive(): void;
  warn(text: string): void;
}

export interface Images {
  /** It ends in a separator. */
  dir: string;
  names: string[];
}

const PIECE_BYTES = 1 << 20;

/** In pieces, since a large file on a slow share would pass for a dead one. */
function copyIfItBegins(signature: string, from: string, to: string, alive: () => void): boolean {
  if (!statSync(from).isFile()) return false;
  const descriptor = openSync(from, "r");
  try {
    const piece = Buffer.allocUnsafe(PIECE_BYTES);
    let count = readSync(descriptor, piece);
    if (piece.toString("latin1", 0, Math.min(count, signature.length)) !== signature) return false;
    for (; count > 0; count = readSync(descriptor, piece), alive()) appendFileSync(to, piece.subarray(0, count));
    return true;
  } finally {
    closeSync(descriptor);
  }
}

export const operations = {
  walk: ({ alive }: Signals, walk: Walk): WalkPage => walkFolders(walk, alive),
  shelve: ({ alive }: Signals, folders: Images[]): Shelf[] =>
    folders.map(({ dir, names }) => shelveFolder(dir, names, alive)),
  shelveIndexed: ({ alive, warn }: Signals, folders: Images[]): Shelf[] =>
    folders.map(({ dir, names }) => shelveIndexed(dir, names, alive, warn)),
  headers: ({ alive, warn }: Signals, images: [dir: string, name: string][]): (Header | null)[] =>
    images.map(([dir, name]) => {
      alive();
      try {
        return readImageHeader(dir, name);
      } catch (error) {
        // A frame that has a row needs no header.
        if (!(error instanceof UnreadableHeader)) warn(String(error));
        return null;
      }
    }),
  text: (_: Signals, path: string): string => readCsvText(path),
  stat(_: Signals, path: string): { isFolder: boolean; bytes: number; savedMs: number } | undefined {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && { isFolder: stats.isDirectory(), bytes: stats.size, savedMs: stats.mtimeMs };
  },
  /** With its journal, by which SQLite undoes a change that was under way. Any other kind of file is not copied. */
  copyDatabase({ alive }: Signals, from: string, to: string): void {
    if (!copyIfItBegins("SQLite format 3", from, to, alive)) return;
    if (existsSync(`${from}-journal`)) copyIfItBegins("", `${from}-journal`, `${to}-journal`, alive);
  },
};

export type Operation = keyof typeof operations;

export interface Reply {
  result?: unknown;
  error?: { message: string; code?: string };
  warnings: string[];
}

/** A `Reply` on its way, with the `texts` of a walk beside it. */
export interface Message {
  json: string;
  texts?: string[];
}
