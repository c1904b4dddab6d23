import { rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import lockfile from "proper-lockfile";
import { z } from "zod";
import { readText } from "../mcp/base/files.ts";

/** A holder refreshes its lock twice in this time. */
const STALE_MS = 10_000;

const holderSchema = z.object({ pid: z.number().int().positive(), projectDir: z.string() });
export type Holder = z.infer<typeof holderSchema>;

export interface Lock {
  /** Aborts if the lock is taken away, as after the computer has slept. */
  lost: AbortSignal;
  release(): Promise<void>;
}

/** Outside any project, so that two folders cannot drive one telescope. Every name of this machine is one endpoint. */
export function lockPath(endpoint: string): string {
  const { hostname, port } = new URL(`http://${endpoint}`);
  const host = /^(localhost\.?|127\.0\.0\.1|0\.0\.0\.0|\[::1\])$/.test(hostname) ? "localhost" : hostname;
  return join(tmpdir(), `nina-planner-${host.replace(/[^\w.-]/g, "_")}-${port || 80}.lock`);
}

const holderPath = (endpoint: string): string => `${lockPath(endpoint)}.json`;

/** Undefined while another supervisor holds the endpoint. A stale lock is taken over. */
export async function tryLock(endpoint: string, projectDir: string): Promise<Lock | undefined> {
  const path = lockPath(endpoint);
  const lost = new AbortController();
  let release: () => Promise<void>;
  try {
    release = await lockfile.lock(path, {
      lockfilePath: path,
      realpath: false,
      stale: STALE_MS,
      onCompromised: () => lost.abort(),
    });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ELOCKED") return undefined;
    throw error;
  }
  tryNote(() => writeFileSync(holderPath(endpoint), JSON.stringify({ pid: process.pid, projectDir } satisfies Holder)));
  return {
    lost: lost.signal,
    async release() {
      if (lost.signal.aborted) return;
      tryNote(() => rmSync(holderPath(endpoint)));
      await release();
    },
  };
}

function tryNote(change: () => void): void {
  try {
    change();
  } catch {
    // The note only names the holder in messages.
  }
}

/** Who last took the lock, if that process is still alive. */
export function livingHolder(endpoint: string): Holder | undefined {
  let holder: Holder | undefined;
  try {
    holder = holderSchema.parse(JSON.parse(readText(holderPath(endpoint))));
    process.kill(holder.pid, 0);
    return holder;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM" ? holder : undefined;
  }
}
