import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { runAlone } from "../calibration/support.ts";
import { type ObservatoryOptions, startObservatory } from "../support/observatory.ts";

/** Every file below a folder, by its path from there with forward slashes. */
export const filesIn = (root: string) =>
  readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((path) => statSync(join(root, path)).isFile())
    .map((path) => path.replaceAll("\\", "/"))
    .sort();

export const imagesIn = (root: string) => filesIn(root).filter((path) => path.endsWith(".fits"));

/** `{ "L_30s/lights": 2, … }` */
export function folderCounts(root: string) {
  const counts: Record<string, number> = {};
  for (const folder of imagesIn(root).map((path) => path.replace(/\/[^/]*$/, "")))
    counts[folder] = (counts[folder] ?? 0) + 1;
  return counts;
}

const hashOf = (path: string) => createHash("sha1").update(readFileSync(path)).digest("hex");

export const fingerprint = (root: string) =>
  filesIn(root).map((path) => [path, hashOf(join(root, path)), statSync(join(root, path)).mtimeMs]);

/** Each exported image with the simulator's own record of it, found by its bytes. */
export function exported(root: string, frames: any[]) {
  const byHash = new Map(frames.map((frame) => [hashOf(frame.path), frame]));
  return imagesIn(root).map((path) => ({ path, frame: byHash.get(hashOf(join(root, path))) }));
}

/** An observatory after one night of this wishlist. */
export async function afterNight(wishlist: string, options: ObservatoryOptions = {}) {
  const scenario = { weather: { poorFrameShare: 0 }, ...options.scenario };
  const observatory = await startObservatory({ ...options, scenario });
  observatory.write("PLAN.md", wishlist);
  await runAlone(observatory);
  const exportAs = (format: string, rest = {}) => observatory.ok("export_frames", { target: "M31", format, ...rest });
  return { ...observatory, exportAs };
}
