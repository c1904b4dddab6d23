import { mkdirSync, rmSync, statSync } from "node:fs";
import lockfile from "proper-lockfile";
import { messageOf, UserError } from "../base/errors.ts";
import type { Log } from "../base/log.ts";
import { pollUntil } from "../base/time.ts";
import { storedPath } from "./stored-file.ts";

const STALE_MS = 20_000;
const WAIT = { timeoutMs: 45_000, everyMs: 100 };

const lockFolder = (projectDir: string): string => storedPath(projectDir, "sequence.lock");

/** A living holder keeps its lock's date near the present. One that is dated ahead is as dead as an old one. */
function lockAgeMs(projectDir: string): number | undefined {
  const stats = statSync(lockFolder(projectDir), { throwIfNoEntry: false });
  return stats && Math.abs(Date.now() - stats.mtimeMs);
}

/** Whether some process is between stopping one sequence and starting the next. */
export const sequenceIsChanging = (projectDir: string): boolean => (lockAgeMs(projectDir) ?? Infinity) <= STALE_MS;

function tryLock(projectDir: string, log: Log): (() => void) | undefined {
  try {
    mkdirSync(storedPath(projectDir), { recursive: true });
    if ((lockAgeMs(projectDir) ?? 0) > STALE_MS) rmSync(lockFolder(projectDir), { recursive: true, force: true });
    const onCompromised = (error: Error): void => log(`sequence lock: ${error.message}`);
    return lockfile.lockSync(storedPath(projectDir, "sequence"), { realpath: false, stale: STALE_MS, onCompromised });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ELOCKED") return undefined;
    throw new UserError(
      `Cannot write in ${storedPath(projectDir)} (${messageOf(error)}). Check the folder's permissions and free space.`,
    );
  }
}

/** The console, the worker and the guard each have a tool server. Only one of them changes the sequence at a time. */
export async function withSequenceLock<T>(projectDir: string, log: Log, work: () => Promise<T>): Promise<T> {
  let release: (() => void) | undefined;
  await pollUntil(() => (release = tryLock(projectDir, log)) !== undefined, WAIT);
  if (!release) throw new UserError("Another call is still changing the sequence. Try again in a minute.");
  try {
    return await work();
  } finally {
    try {
      release();
    } catch (error) {
      // It went stale during a long pause and was taken over. The work's own result stands.
      log(`sequence lock: ${messageOf(error)}`);
    }
  }
}
