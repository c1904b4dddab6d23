import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import lockfile from "proper-lockfile";
import { UserError } from "../base/errors.ts";
import { pollUntil } from "../base/time.ts";
import { STATE_DIR } from "./state.ts";

const OPTIONS = { realpath: false, stale: 20_000, onCompromised: (): void => {} };
const WAIT = { timeoutMs: 45_000, everyMs: 100 };

const lockPath = (projectDir: string): string => join(projectDir, STATE_DIR, "sequence");

/** Whether some process is between stopping one sequence and starting the next. */
export const sequenceIsChanging = (projectDir: string): boolean =>
  existsSync(`${lockPath(projectDir)}.lock`) && lockfile.checkSync(lockPath(projectDir), OPTIONS);

/** The console, the worker and the guard each have a tool server. Only one of them changes the sequence at a time. */
export async function withSequenceLock<T>(projectDir: string, work: () => Promise<T>): Promise<T> {
  mkdirSync(join(projectDir, STATE_DIR), { recursive: true });
  let release: (() => void) | undefined;
  await pollUntil(() => {
    try {
      release = lockfile.lockSync(lockPath(projectDir), OPTIONS);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw error;
    }
    return release !== undefined;
  }, WAIT);
  if (!release) throw new UserError("Another call is still changing the sequence. Try again in a minute.");
  try {
    return await work();
  } finally {
    try {
      release();
    } catch {
      // It went stale during a long pause and was taken over. The work's own result stands.
    }
  }
}
