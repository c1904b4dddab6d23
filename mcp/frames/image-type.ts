import type { FrameType } from "../model/plan.ts";

export const IMAGE_FILE = /\.(fits?|fts|fz|xisf|tiff?|cr[23]|nef|arw|raf|orf|rw2|pef|dng|raw)$/i;
export const HEADER_FILE = /\.(fits?|fts|fz|xisf)$/i;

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

/** For a file that does not say: as `typeInPath`, else by a folder that the owner named, such as `darks`. */
export function typeByPlace(path: string): ImageType | undefined {
  const folders = path.split(/[\\/]/).map((segment) => typeNamed(segment) ?? typeNamed(segment.replace(/e?s$/i, "")));
  return typeInPath(path) ?? folders.findLast(Boolean);
}

/** How N.I.N.A., Target Scheduler, a DWARF and owners mark a frame as bad. `path` starts below the archive's folder. */
export const isSetAside = (path: string): boolean =>
  /(?:^|[\\/])(?:(?:BAD|failed)_[^\\/]*$|_?(?:[Rr]eject(?:ed|s)?|REJECTED|[Bb]ad|BAD|[Tt]rash)[\\/])/.test(path);

export const causeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? String(error);
