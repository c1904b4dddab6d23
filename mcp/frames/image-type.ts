import { closeSync, openSync, readSync } from "node:fs";
import { messageOf } from "../base/errors.ts";
import type { FrameType } from "../model/plan.ts";

export const IMAGE_FILE = /\.(fits?|fts|fz|xisf|tiff?|cr[23]|nef|arw|raf|orf|rw2|pef|dng|raw)$/i;

/** A snapshot is recognised so that it can be left out. */
export type ImageType = FrameType | "snapshot";

const TYPES = new Map<string, ImageType>([
  ["LIGHT", "light"],
  ["FLAT", "flat"],
  ["DARK", "dark"],
  ["DARKFLAT", "dark"],
  ["BIAS", "bias"],
  ["SNAPSHOT", "snapshot"],
]);
const TYPE_WORD = /(?<![A-Za-z])(LIGHT|FLAT|DARKFLAT|DARK|BIAS|SNAPSHOT)(?![A-Za-z])/g;
const HEADER_BYTES = 20_000;

export function typeNamed(name: string): ImageType | undefined {
  return TYPES.get(name) ?? TYPES.get(name.trim().toUpperCase());
}

/**
 * From what `$$IMAGETYPE$$` left in a path. Only capitals are trusted, and only when they name one type: a filter
 * called "Dark" and the Dark Shark are in paths too.
 */
export function typeInPath(path: string): ImageType | undefined {
  const folders = path.split(/[\\/]/).flatMap((segment) => TYPES.get(segment) ?? []);
  const types = new Set(folders.length > 0 ? folders : path.match(TYPE_WORD)?.map((word) => TYPES.get(word)));
  return types.size === 1 ? [...types][0] : undefined;
}

/** For a path that `typeInPath` cannot read: the FITS or XISF header, else a folder that the owner named, `darks`. */
export function typeOfFile(path: string): ImageType | undefined {
  const folders = path.split(/[\\/]/).map((segment) => typeNamed(segment) ?? typeNamed(segment.slice(0, -1)));
  return typeInHeader(path) ?? folders.findLast(Boolean);
}

/** A file's first bytes as text. */
export function headOf(path: string): string {
  const descriptor = openSync(path, "r");
  try {
    const head = Buffer.allocUnsafe(HEADER_BYTES);
    return head.toString("latin1", 0, readSync(descriptor, head));
  } finally {
    closeSync(descriptor);
  }
}

function typeInHeader(path: string): ImageType | undefined {
  try {
    return typeNamed(/(?:IMAGETYP\s*=\s*'|imageType=")\s*([a-z]+)/i.exec(headOf(path))?.[1] ?? "");
  } catch (error) {
    console.error(`nina-planner cannot read an image's header: ${messageOf(error)}`);
    return undefined;
  }
}
