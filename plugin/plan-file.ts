import { existsSync } from "node:fs";
import { join } from "node:path";
import { readTextIfPresent } from "../mcp/base/files.ts";
import { sleep } from "../mcp/base/time.ts";
import { every } from "../mcp/base/timers.ts";

const POLL_MS = 2000;
const SETTLE_MS = 300;

const planPath = (projectDir: string): string => join(projectDir, "PLAN.md");

export const hasPlan = (projectDir: string): boolean => existsSync(planPath(projectDir));

/** Compares the content, since file notifications miss editors that save by renaming, WSL mounts and shares. */
export function watchPlan(projectDir: string, signal: AbortSignal, onChange: (exists: boolean) => void): void {
  const path = planPath(projectDir);
  let known: string | undefined;
  const read = (): string | undefined => {
    try {
      return readTextIfPresent(path);
    } catch {
      // An editor on Windows holds the file while it saves.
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
    onChange(text !== undefined);
  });
}
