// All that is done in folders of images. It runs in a process of its own; see `reader.ts`.
import { copyFileSync, statSync } from "node:fs";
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

export const operations = {
  walk: ({ alive }: Signals, walk: Walk): WalkPage => walkFolders(walk, alive),
  shelve: ({ alive }: Signals, folders: Images[]): Shelf[] =>
    folders.map(({ dir, names }) => shelveFolder(dir, names, alive)),
  shelveIndexed: ({ alive, warn }: Signals, folders: Images[]): Shelf[] =>
    folders.map(({ dir, names }) => shelveIndexed(dir, names, alive, warn)),
  headers: ({ alive, warn }: Signals, images: [dir: string, name: string][]): (Header | undefined)[] =>
    images.map(([dir, name]) => {
      alive();
      try {
        return readImageHeader(dir, name);
      } catch (error) {
        // A frame that has a row needs no header.
        if (!(error instanceof UnreadableHeader)) warn(String(error));
        return undefined;
      }
    }),
  text: (_: Signals, path: string): string => readCsvText(path),
  stat(_: Signals, path: string): { isFolder: boolean; bytes: number; savedMs: number } | undefined {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && { isFolder: stats.isDirectory(), bytes: stats.size, savedMs: stats.mtimeMs };
  },
  copy: (_: Signals, from: string, to: string): void => copyFileSync(from, to),
};

export type Operation = keyof typeof operations;

export interface Reply {
  result?: unknown;
  error?: { message: string; code?: string };
  warnings: string[];
}
