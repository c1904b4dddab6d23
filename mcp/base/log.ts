import { appendFileSync, mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve, win32 } from "node:path";
import { messageOf } from "./errors.ts";
import { DRIVE } from "./paths.ts";

export type Log = (line: string) => void;

const LINE_LIMIT = 4000;

/** Off Windows, a `C:/...` log path means that file name in the temp folder. */
export function resolveLogPath(path: string, projectDir: string): string {
  const foreign = process.platform !== "win32" && DRIVE.test(path);
  return foreign ? join(tmpdir(), win32.basename(path)) : resolve(projectDir, path);
}

/** Appends one timestamped line per call, for `tail -f`. A log that cannot be written never stops a night. */
export function openLog(path: string | undefined, projectDir: string): Log {
  if (!path) return () => {};
  const file = resolveLogPath(path, projectDir);
  let warned = false;
  return (line) => {
    const oneLine = line.slice(0, LINE_LIMIT).replace(/\p{Cc}+/gu, " ");
    try {
      mkdirSync(dirname(file), { recursive: true });
      appendFileSync(file, `${new Date(Date.now()).toISOString()} ${oneLine}\n`);
    } catch (error) {
      if (!warned) console.error(`nina-planner cannot write its log: ${messageOf(error)}`);
      warned = true;
    }
  };
}
