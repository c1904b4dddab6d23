// Once a night has been archived, an export may hold the only copy of its frames that is left on this machine.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { Archive } from "../../frames/archive.ts";
import type { Light } from "../../frames/lights.ts";
import { type Entry, frameKey, isLightKey } from "./manifest.ts";

export const treeOf = (path: string): string => path.replace(/\/.*/s, "");

/** Kept lights that were archived stay, with the calibration beside them. So does calibration that was archived. */
export function filesToSpare(stale: Map<string, Entry>, kept: Light[], archive: Archive): Set<string> {
  const archived = new Set(kept.filter(({ file }) => file === "archived").map(({ frame }) => frameKey(frame)));
  const library = new Set(archive.frames.filter(({ type }) => type !== "light").map(frameKey));
  const trees = new Set([...stale].filter(([, { frame }]) => archived.has(frame)).map(([path]) => treeOf(path)));
  const stays = ([path, { frame, source }]: [string, Entry]): boolean => {
    if (isLightKey(frame)) return archived.has(frame);
    return library.has(frame) ? trees.has(treeOf(path)) : !existsSync(dirname(source));
  };
  return new Set([...stale].filter(stays).map(([path]) => path));
}
