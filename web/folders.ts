// A slow disk must not stop the server from answering, so it reads in the background.
import { readdir, readFile } from "node:fs/promises";

function unlessMissing(error: unknown): undefined {
  if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
}

/** Sorted, and empty for a folder that is not there yet. */
export const namesIn = async (dir: string): Promise<string[]> =>
  ((await readdir(dir).catch(unlessMissing)) ?? []).sort();

export const bytesOf = (path: string): Promise<Buffer<ArrayBuffer> | undefined> => readFile(path).catch(unlessMissing);
