// An export's record of what it put in its folder. The same file keeps the folder out of every count.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { UserError } from "../../base/errors.ts";
import { quote } from "../../base/quote.ts";
import { walkTree, withSeparator } from "../../frames/folders.ts";
import type { Frame } from "../../frames/frame.ts";
import { EXPORT_MARKER } from "../../frames/headers/listing.ts";
import { IMAGE_FILE } from "../../frames/image-type.ts";
import { readStored, updateStored } from "../../store/stored-file.ts";

const entrySchema = z.object({
  source: z.string(),
  /** See `frameKey`. */
  frame: z.string(),
  bytes: z.number(),
  savedMs: z.number(),
});
export type Entry = z.output<typeof entrySchema>;

const ownerSchema = z.object({ target: z.string(), planId: z.string(), format: z.string() });
export type Owner = z.output<typeof ownerSchema>;

const schema = z.object({ of: ownerSchema, files: z.record(z.string(), entrySchema) });

/** It stays the same when the frame's folder is moved. */
export const frameKey = ({ type, startMs, name }: Frame): string => `${type} ${startMs} ${name}`;
export const isLightKey = (key: string): boolean => key.startsWith("light ");

const realPath = (path: string): string =>
  existsSync(path) || dirname(path) === path
    ? realpathSync.native(path)
    : join(realPath(dirname(path)), basename(path));

/** The record would hide the owner's own images from the count and from an import. */
export function refuseOwnersFolder(root: string, imageRoot: string): void {
  const remedy = "Give a new or empty folder.";
  if (withSeparator(realPath(imageRoot)).startsWith(withSeparator(realPath(root)))) {
    throw new UserError(`${root} holds N.I.N.A.'s images, and nothing in an export is counted. ${remedy}`);
  }
  if (!existsSync(root) || existsSync(join(root, EXPORT_MARKER))) return;
  for (const page of walkTree(root, new Map(), [])) {
    for (const { path, images = [] } of page) {
      const image = images.find((name) => IMAGE_FILE.test(name));
      if (image) throw new UserError(`${root} holds images of its own, such as ${join(path, image)}. ${remedy}`);
    }
  }
}

/** By their paths below `root`. A damaged record lists nothing, so nothing is removed. */
export function readManifest(root: string, owner: Owner): { entries: Map<string, Entry>; isDamaged: boolean } {
  const { values, damaged, isNewer } = readStored(join(root, EXPORT_MARKER), schema);
  if (isNewer) throw new UserError(`${root} was exported by a later release. Update nina-planner.`);
  const { target, planId, format } = values.of ?? owner;
  if (format !== owner.format || (target !== owner.target && planId !== owner.planId)) {
    throw new UserError(`${root} holds the ${quote(format)} export of ${quote(target)}. Give another folder.`);
  }
  return { entries: new Map(Object.entries(values.files ?? {})), isDamaged: damaged.includes("files") };
}

export function writeManifest(root: string, owner: Owner, entries: Map<string, Entry>): void {
  updateStored(join(root, EXPORT_MARKER), schema, () => ({ of: owner, files: Object.fromEntries(entries) }));
}
