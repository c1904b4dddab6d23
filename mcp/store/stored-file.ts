// JSON files in .nina-planner/, which several processes share and later releases must still open.
import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { messageOf, UserError } from "../base/errors.ts";
import { digest, pauseThread, readTextIfPresent, whileHeld, writeWhole } from "../base/files.ts";

export const STATE_DIR = ".nina-planner";

/** It rises only when an older release would misread a file. A file without one is version 1. */
const VERSION = 1;

// A writer needs milliseconds. The wait is counted, not timed, so a clock that was set back cannot keep a dead lock.
const LOCK_TRIES = 400;
const LOCK_PAUSE_MS = 10;

export const storedPath = (projectDir: string, ...parts: string[]): string => join(projectDir, STATE_DIR, ...parts);

export interface Stored<Values> {
  values: Partial<Values>;
  /** The keys that could not be understood: all of them, if the file is not JSON. */
  damaged: (keyof Values)[];
  /** A later release wrote it. */
  isNewer: boolean;
}

const objectSchema = z.record(z.string(), z.unknown());

function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    return objectSchema.safeParse(JSON.parse(text)).data;
  } catch {
    // The caller reports every key as damaged.
    return undefined;
  }
}

function parse<Schema extends z.ZodObject>(text: string | undefined, schema: Schema): Stored<z.output<Schema>> {
  const raw = parseObject(text ?? "{}");
  const values: Record<string, unknown> = {};
  const damaged: string[] = [];
  for (const [key, field] of Object.entries<z.ZodType>(schema.shape)) {
    if (raw && raw[key] === undefined) continue;
    const parsed = raw && field.safeParse(raw[key]);
    if (parsed?.success) values[key] = parsed.data;
    else damaged.push(key);
  }
  return { values, damaged, isNewer: Number(raw?.version) > VERSION } as Stored<z.output<Schema>>;
}

function explained<T>(verb: "read" | "write", path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const remedy = verb === "read" ? "its permissions" : "the folder's permissions and free space";
    throw new UserError(`Cannot ${verb} ${path} (${messageOf(error)}). Check ${remedy}.`);
  }
}

const readFile = (path: string): string | undefined =>
  explained("read", path, () => whileHeld(() => readTextIfPresent(path)));

/** Key by key, so that one bad value costs no other. It never writes. */
export function readStored<Schema extends z.ZodObject>(path: string, schema: Schema): Stored<z.output<Schema>> {
  return parse(readFile(path), schema);
}

function withLock(path: string, work: () => void): void {
  const lock = `${path}.lock`;
  explained("write", path, () => {
    mkdirSync(dirname(path), { recursive: true });
    for (let tries = 0; tries < LOCK_TRIES; tries++) {
      try {
        return whileHeld(() => mkdirSync(lock));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
        pauseThread(LOCK_PAUSE_MS);
      }
    }
  });
  try {
    work();
  } finally {
    explained("write", path, () => rmSync(lock, { recursive: true, force: true, maxRetries: 3 }));
  }
}

/**
 * Changes some keys under a lock, so that no other process's change is lost. Keys of later releases are kept, and a
 * damaged file is copied aside first.
 */
export function updateStored<Schema extends z.ZodObject>(
  path: string,
  schema: Schema,
  change: (stored: Stored<z.output<Schema>>) => Partial<z.output<Schema>>,
): void {
  withLock(path, () => {
    const text = readFile(path);
    const stored = parse(text, schema);
    const changed = Object.entries(change(stored)).filter(
      ([key, value]) => !isDeepStrictEqual(value, (stored.values as Record<string, unknown>)[key]),
    );
    if (changed.length === 0 && stored.damaged.length === 0) return;
    const dropped = stored.damaged.map((key) => [key, undefined]);
    const content = { version: VERSION, ...parseObject(text ?? "{}"), ...Object.fromEntries([...dropped, ...changed]) };
    explained("write", path, () => {
      if (stored.damaged.length > 0) copyFileSync(path, `${path}.damaged-${digest(text ?? "")}`);
      writeWhole(path, `${JSON.stringify(content, null, 2)}\n`);
    });
  });
}
