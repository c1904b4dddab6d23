import { createHash } from "node:crypto";
import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";

const packageRoot = dirname(createRequire(import.meta.url).resolve("nina-planner/package.json"));

/** A file shipped with the package, whether this code runs from the sources or from dist/. */
export function packagePath(...parts: string[]): string {
  return join(packageRoot, ...parts);
}

export function packageVersion(): string {
  return (JSON.parse(readText(packagePath("package.json"))) as { version: string }).version;
}

/** UTF-8 text, without its BOM. */
export function readText(path: string): string {
  return new TextDecoder().decode(readFileSync(path));
}

/** As `readText`, for a file that need not exist. */
export function readTextIfPresent(path: string): string | undefined {
  try {
    return readText(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

export const digest = (text: string): string => createHash("sha1").update(text).digest("hex").slice(0, 16);

export const pauseThread = (ms: number): unknown => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

const HELD_CODES = ["EPERM", "EACCES", "EBUSY"];
const HELD_TRIES = 100;
const HELD_PAUSE_MS = 25;

/** Tries again for a moment, because Windows refuses a file that a virus scanner or a sync client has open. */
export function whileHeld<T>(work: () => T): T {
  for (let tries = 1; tries < HELD_TRIES; tries++) {
    try {
      return work();
    } catch (error) {
      if (!HELD_CODES.includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
      pauseThread(HELD_PAUSE_MS);
    }
  }
  return work();
}

/** A reader sees the old content or the new, never a part. */
export function writeWhole(path: string, content: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true });
  whileHeld(() => writeFileAtomic.sync(path, content));
}

/** One write, so that two processes never tear each other's text. */
export function appendWhole(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  whileHeld(() => appendFileSync(path, text));
}
