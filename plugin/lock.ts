// One supervisor for each N.I.N.A. The lock is a listening pipe, the same for every user and every temp folder.
// Whoever connects is told who holds it, and nobody answers once the holder has died, whatever the clock says.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { chmodSync, mkdirSync, rmSync, statSync } from "node:fs";
import { connect, createServer, type Server } from "node:net";
import { dirname } from "node:path";
import { text } from "node:stream/consumers";
import { messageOf } from "../mcp/base/errors.ts";
import type { Log } from "../mcp/base/log.ts";
import { within } from "../mcp/base/timers.ts";
import { type Holder, holderSchema, holdFolderLock, folderLockHolder, lockName } from "./folder-lock.ts";

export { lockPath } from "./folder-lock.ts";

const ANSWER_WAIT_MS = 3000;
// Off Windows the pipe is a file. Linux's abstract names would not do: Node and opencode's Bun pad them differently.
const IS_FILE = process.platform !== "win32";

export type Claim =
  | { taken: true; release(): void }
  /** A holder that is frozen gives no name. */
  | { taken: false; holder?: Holder };

export function lockAddress(endpoint: string): string {
  const name = createHash("sha256").update(lockName(endpoint)).digest("hex").slice(0, 24);
  return IS_FILE ? `/tmp/nina-planner-locks/${name}.sock` : `\\\\.\\pipe\\nina-planner-${name}`;
}

const changedMs = (address: string): number | undefined =>
  IS_FILE ? statSync(address, { throwIfNoEntry: false })?.ctimeMs : undefined;

/** Undefined if nobody listens. */
async function askHolder(address: string, log: Log): Promise<Claim | undefined> {
  const askedOfMs = changedMs(address);
  const socket = connect(address);
  try {
    await once(socket, "connect");
    const answer = await within(text(socket), ANSWER_WAIT_MS);
    return { taken: false, holder: answer ? holderSchema.parse(JSON.parse(answer)) : undefined };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== "ECONNREFUSED" && code !== "ENOENT") log(`lock: cannot ask who holds it: ${messageOf(error)}`);
    // A dead holder's file goes, unless a rival has replaced it meanwhile.
    else if (askedOfMs !== undefined && askedOfMs === changedMs(address)) rmSync(address, { force: true });
    return undefined;
  } finally {
    socket.destroy();
  }
}

export const isSupervised = async (endpoint: string, log: Log): Promise<boolean> =>
  (await askHolder(lockAddress(endpoint), log)) !== undefined;

/** Undefined if another process listens there. */
async function listen(address: string, holder: Holder, log: Log): Promise<Server | undefined> {
  const complain = (error: Error): void => log(`lock: ${error.message}`);
  const server = createServer((socket) => socket.on("error", complain).end(JSON.stringify(holder)).resume());
  try {
    // Open to all, so that one user can ask another's supervisor, and clear away a dead one's file.
    if (IS_FILE && mkdirSync(dirname(address), { recursive: true })) chmodSync(dirname(address), 0o777);
    await once(server.listen({ path: address, readableAll: IS_FILE, writableAll: IS_FILE }), "listening");
    return server.on("error", complain);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EADDRINUSE") return undefined;
    throw error;
  }
}

/** Rejects if the system gives no lock at all. */
export async function tryLock(
  endpoint: string,
  projectDir: string,
  log: Log,
  address = lockAddress(endpoint),
): Promise<Claim> {
  const busy = await askHolder(address, log);
  if (busy) return busy;
  const us = { pid: process.pid, projectDir };
  const server = await listen(address, us, log);
  if (!server) return (await askHolder(address, log)) ?? { taken: false };

  const holder = folderLockHolder(endpoint, log);
  if (holder) {
    server.close();
    return { taken: false, holder };
  }
  const releaseFolder = holdFolderLock(endpoint, us, log);
  return {
    taken: true,
    release() {
      releaseFolder();
      server.close();
    },
  };
}
