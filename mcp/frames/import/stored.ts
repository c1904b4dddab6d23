// What was imported, in `imports/` beside PLAN.md: one file for each source. Deleting a file undoes that import.
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { describeIssues, messageOf, UserError } from "../../base/errors.ts";
import { digest, readText, writeWhole } from "../../base/files.ts";
import { FRAME_TYPES } from "../../model/plan.ts";
import type { Frame } from "../frame.ts";
import { framesOnShelf, type Shelf } from "../headers/shelf.ts";
import { type DatedCounter, newestCounters } from "./counters.ts";

const VERSION = 1;

export interface ImportedFolder extends Shelf {
  /** It ends in a separator. */
  dir: string;
  /** The versions of the folder and its CSVs when they were read, by name. The folder's own name is empty. */
  versions?: Record<string, string>;
}

export interface StoredImport {
  /** A folder, or a profile in Target Scheduler's database. */
  source: string;
  folders: ImportedFolder[];
  counters: DatedCounter[];
}

const number = z.number().optional();
const measured = z.number().nullable();
const position = z.object({ raHours: z.number(), decDeg: z.number() });
const exposure = z.object({
  filter: z.string().optional(),
  seconds: z.number(),
  gain: number,
  offset: number,
  binning: number,
});
/** Checked in place, since a copy of half a million cells would double the memory. */
const column = <T>(fits: (cell: unknown) => boolean): z.ZodType<T[]> =>
  z.custom<T[]>((cells) => Array.isArray(cells) && cells.every(fits));

const settingSchema = z.object({
  type: z.enum(FRAME_TYPES),
  exposure,
  setpointC: number,
  at: position.optional(),
  angleDeg: number,
  rotatorDeg: number,
  optics: z
    .object({
      camera: z.string().optional(),
      focalLengthMm: number,
      fieldDeg: z.tuple([z.number(), z.number()]).optional(),
    })
    .optional(),
  objectName: z.string().optional(),
  importedVerdict: z
    .union([z.object({ keep: z.literal(true) }), z.object({ keep: z.literal(false), reason: z.string() })])
    .optional(),
});

const importSchema = z.object({
  version: z.literal(VERSION, "a later release wrote it"),
  source: z.string(),
  folders: z.array(
    z.object({
      dir: z.string(),
      versions: z.record(z.string(), z.string()).optional(),
      settings: z.array(settingSchema),
      names: column<string>((cell) => typeof cell === "string"),
      setting: column<number>(Number.isInteger),
      startMs: column<number>(Number.isFinite),
      cameraTempC: column<number | null>((cell) => cell === null || Number.isFinite(cell)),
      statistics: z
        .record(
          z.string(),
          z.object({
            hfr: measured,
            hfrStDev: measured,
            stars: measured,
            guidingRmsArcsec: measured,
            background: measured,
          }),
        )
        .optional(),
      ignored: z.array(z.object({ name: z.string(), reason: z.string(), isUnread: z.boolean() })),
      isUnsettled: z.boolean().optional(),
    }),
  ),
  counters: z.array(
    z.object({ name: z.string(), at: position, angleDeg: number, exposure, frames: z.number(), untilMs: z.number() }),
  ),
});

const importsDir = (projectDir: string): string => join(projectDir, "imports");

/** `title` is for people, and the source tells files apart. */
export const importPath = (projectDir: string, title: string, source: string): string =>
  join(importsDir(projectDir), `${title.replace(/[^\w-]+/g, "_").slice(0, 40)}-${digest(source).slice(0, 8)}.json`);

/** Changes whenever the file does. Empty without one. */
export function fileVersion(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.size} ${stats.ctimeMs} ${stats.ino}` : "";
}

export function readImport(path: string): StoredImport {
  const parsed = importSchema.safeParse(JSON.parse(readText(path)));
  if (!parsed.success) throw new Error(describeIssues(parsed.error));
  return parsed.data;
}

export function writeImport(path: string, stored: StoredImport): void {
  const text = `${JSON.stringify({ version: VERSION, ...stored })}\n`;
  try {
    if (!existsSync(path) || readText(path) !== text) writeWhole(path, text);
  } catch (error) {
    throw new UserError(
      `Cannot write ${path} (${messageOf(error)}), so nothing was imported. Check the folder's permissions and free space.`,
    );
  }
}

export const importedFrames = ({ folders }: Pick<StoredImport, "folders">): Frame[] =>
  folders.flatMap((folder) => framesOnShelf(folder, { dir: folder.dir, imported: true }));

export interface Imports {
  /** An exposure that two imports hold is here twice. */
  frames: Frame[];
  counters: DatedCounter[];
  faults: { path: string; text: string }[];
}

const caches = new WeakMap<object, { key: string; imports: Imports }>();

/** The same object for the same `owner`, for as long as no import changes. */
export function readImports(projectDir: string, owner: object): Imports {
  const dir = importsDir(projectDir);
  const names = statSync(dir, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(dir) : [];
  const paths = names.filter((name) => /-[0-9a-f]{8}\.json$/.test(name)).map((name) => join(dir, name));
  const key = paths.map((path) => `${path} ${fileVersion(path)}`).join("\n");
  const known = caches.get(owner);
  if (known?.key === key) return known.imports;

  const all: StoredImport[] = [];
  const faults: Imports["faults"] = [];
  for (const path of paths) {
    try {
      all.push(readImport(path));
    } catch (error) {
      faults.push({
        path,
        text: `cannot be read (${messageOf(error)}), so its frames do not count. Import them again`,
      });
    }
  }
  // A file knows its camera and where it is now, which a database does not.
  all.sort((a, b) => Math.sign(a.counters.length) - Math.sign(b.counters.length));
  const imports = {
    frames: all.flatMap(importedFrames),
    counters: newestCounters(all.map(({ counters }) => counters)),
    faults,
  };
  caches.set(owner, { key, imports });
  return imports;
}
