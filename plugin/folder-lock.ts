// Release 1.0 knows only this lock, a folder in the temp directory. It is honoured and held too, because an opencode
// project may load an older installation than the one that `run` starts. Trouble with it never stops a supervisor.
import { rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import lockfile from "proper-lockfile";
import { z } from "zod";
import { messageOf } from "../mcp/base/errors.ts";
import { readText } from "../mcp/base/files.ts";
import type { Log } from "../mcp/base/log.ts";

/** A holder refreshes its lock twice in this time. */
const STALE_MS = 10_000;

export const holderSchema = z.object({ pid: z.number().int().positive(), projectDir: z.string() });
export type Holder = z.infer<typeof holderSchema>;

/** Every name of this machine is one endpoint. */
export function lockName(endpoint: string): string {
  const { hostname, port } = new URL(`http://${endpoint}`);
  const host = /^(localhost\.?|127\.0\.0\.1|0\.0\.0\.0|\[::1\])$/.test(hostname) ? "localhost" : hostname;
  return `nina-planner-${host.replace(/[^\w.-]/g, "_")}-${port || 80}`;
}

export const lockPath = (endpoint: string): string => join(tmpdir(), `${lockName(endpoint)}.lock`);

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

function attempt<T>(log: Log, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    log(`lock: a release 1.0 may not be kept out: ${messageOf(error)}`);
    return undefined;
  }
}

/** A living process that keeps the folder fresh. A date that lies ahead is as stale as an old one. */
export function folderLockHolder(endpoint: string, log: Log): Holder | undefined {
  const path = lockPath(endpoint);
  return attempt(log, () => {
    const folder = statSync(path, { throwIfNoEntry: false });
    if (!folder || Math.abs(Date.now() - folder.mtimeMs) > STALE_MS) return undefined;
    const holder = holderSchema.parse(JSON.parse(readText(`${path}.json`)));
    return isAlive(holder.pid) ? holder : undefined;
  });
}

/** Takes over a folder that has no holder, and returns the way to release it. */
export function holdFolderLock(endpoint: string, holder: Holder, log: Log): () => void {
  const path = lockPath(endpoint);
  const release = attempt(log, () => {
    rmSync(path, { recursive: true, force: true });
    writeFileSync(`${path}.json`, JSON.stringify(holder));
    const onCompromised = (error: Error): void => log(`lock: ${error.message}`);
    return lockfile.lockSync(path, { lockfilePath: path, realpath: false, stale: STALE_MS, onCompromised });
  });
  return () =>
    attempt(log, () => {
      if (!release) return;
      release();
      rmSync(`${path}.json`, { force: true });
    });
}
