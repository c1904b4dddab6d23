// Makes the observatory's folder misbehave, by wrapping node:fs in this process.
// Import it before the product: libraries such as graceful-fs keep the functions that they find when they load.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import type { DiskTrouble } from "./night.ts";

/** `write` adds bytes, and `change` alters a name or a time. */
type Access = "read" | "write" | "change";

interface Spell {
  trouble: DiskTrouble;
  folder: string;
  onStrike(): void;
}

const ERRORS: Record<DiskTrouble, (access: Access, path: string) => string | false> = {
  full: (access) => access === "write" && "ENOSPC",
  "read-only": (access) => access !== "read" && "EROFS",
  "state unreadable": (access, path) => access === "read" && path.endsWith("state.json") && "EACCES",
  // As a virus scanner or a backup does on Windows: others may read, but not write or replace.
  "files held open": (access, path) => access !== "read" && /(state\.json|PROGRESS\.md|\.jsonl)$/.test(path) && "EPERM",
};

const spells = new Set<Spell>();
const openPaths = new Map<unknown, string>();
const real = { ...fs };
/** Files that the product reads every few seconds, kept until it next writes anything. It saves a tenth of the time. */
const polled = new Map<string, Buffer | string>();

function readPolled(file: string, options?: BufferEncoding): Buffer | string {
  if (typeof options === "object" || !/(PLAN\.md|state\.json)$/.test(file)) return real.readFileSync(file, options);
  const key = `${options} ${file}`;
  const contents = polled.get(key) ?? real.readFileSync(file, options);
  polled.set(key, contents);
  return contents;
}

function check(access: Access, file: unknown): void {
  const path = typeof file === "string" ? file : openPaths.get(file);
  for (const { trouble, folder, onStrike } of spells) {
    const code = path?.startsWith(folder) && ERRORS[trouble](access, path);
    if (!code) continue;
    onStrike();
    throw Object.assign(new Error(`${code}: ${trouble}, '${path}'`), { code, path });
  }
}

function wrap(name: keyof typeof fs, before: (...values: unknown[]) => void): void {
  const original = fs[name] as (...values: unknown[]) => unknown;
  const wrapped = (...values: unknown[]): unknown => {
    const isRead = name === "readFileSync" || name === "closeSync" || (name === "openSync" && values[1] === "r");
    if (!isRead) polled.clear();
    if (spells.size === 0) return original(...values);
    before(...values);
    const result = original(...values);
    if (name === "openSync") openPaths.set(result, String(values[0]));
    if (name === "closeSync") openPaths.delete(values[0]);
    return result;
  };
  Object.assign(fs, { [name]: wrapped });
}

// No power is cut here, so nothing needs to reach the disk.
Object.assign(fs, { readFileSync: readPolled, fsyncSync: () => undefined });
wrap("readFileSync", (file) => check("read", file));
wrap("openSync", (file, flags = "r") => check(flags === "r" ? "read" : "change", file));
wrap("closeSync", () => undefined);
wrap("writeFileSync", (file, _data, options) => {
  check("change", file);
  try {
    check("write", file);
  } catch (error) {
    // On a full disk the file has been created or emptied by the time that the write fails.
    real.writeFileSync(file as string, "", options as fs.WriteFileOptions);
    throw error;
  }
});
for (const name of ["appendFileSync", "writeSync"] as const) wrap(name, (file) => check("write", file));
wrap("mkdirSync", (path) => real.existsSync(path as string) || check("write", path));
wrap("copyFileSync", (from, to) => (check("read", from), check("write", to)));
wrap("renameSync", (from, to) => (check("change", from), check("change", to)));
for (const name of ["unlinkSync", "rmSync", "rmdirSync", "utimesSync"] as const) {
  wrap(name, (path) => check("change", path));
}
syncBuiltinESMExports();

// The product sleeps between its tries at a held file. A spell ends only on the virtual clock, so that would be in vain.
const realWait = Atomics.wait;
const wait = (cells: Int32Array, index: number, value: number, ms = Infinity): string =>
  spells.size > 0 && ms < 100 ? "timed-out" : realWait(cells, index, value, ms);
Object.assign(Atomics, { wait });

/** Returns a function that ends the trouble. */
export function troubleDisk(spell: Spell): () => void {
  spells.add(spell);
  return () => void spells.delete(spell);
}

/** Overwrites the second half of a file with zeros, as a power cut can. Returns whether there was such a file. */
export function damageFile(path: string): boolean {
  if (spells.size > 0 || !real.existsSync(path)) return false;
  const bytes = real.readFileSync(path);
  fs.writeFileSync(path, bytes.fill(0, bytes.length >> 1));
  return true;
}

export function mendDisk(): void {
  spells.clear();
  openPaths.clear();
}
