import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../mcp/base/errors.ts";
import { warn } from "../mcp/base/log.ts";
import { sleep } from "../mcp/base/time.ts";
import { every } from "../mcp/base/timers.ts";
import { readUserFile } from "../mcp/base/user-file.ts";

const POLL_MS = 2000;
const SETTLE_MS = 300;

const planPath = (projectDir: string): string => join(projectDir, "PLAN.md");

export const hasPlan = (projectDir: string): boolean => existsSync(planPath(projectDir));

/** Compares the content, since file notifications miss editors that save by renaming, WSL mounts and shares. */
export function watchPlan(
  projectDir: string,
  signal: AbortSignal,
  onChange: (exists: boolean) => void,
  log = warn,
): void {
  const path = planPath(projectDir);
  let known: string | undefined;
  let problem: string | undefined;
  // A file that cannot be read counts as unchanged: an editor on Windows holds it while it saves.
  const read = (): string | undefined => {
    try {
      const text = statSync(path, { throwIfNoEntry: false }) && readUserFile(projectDir, path, "wishlist").text;
      problem = undefined;
      return text;
    } catch (error) {
      if (messageOf(error) !== problem) log(`plan: ${messageOf(error)}`);
      problem = messageOf(error);
      return known;
    }
  };
  known = read();

  void every(POLL_MS, signal, async () => {
    const text = read();
    if (text === known) return;
    // A save in progress can look like an empty or missing file.
    await sleep(SETTLE_MS, signal);
    if (signal.aborted || read() !== text) return;
    known = text;
    try {
      onChange(text !== undefined);
    } catch (error) {
      log(`plan: the change was not acted on: ${messageOf(error)}`);
    }
  });
}
