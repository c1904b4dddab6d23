import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../mcp/base/errors.ts";
import type { Log } from "../mcp/base/log.ts";
import { sleep } from "../mcp/base/time.ts";
import { every } from "../mcp/base/timers.ts";
import type { Files } from "./files/index.ts";

const POLL_MS = 2000;
const SETTLE_MS = 300;

/** Only before supervision begins: a dead share would block it. */
export const hasPlan = (projectDir: string): boolean => existsSync(join(projectDir, "PLAN.md"));

/** One that cannot be read counts as there. */
export const planIsThere = (files: Files, log: Log): Promise<boolean> =>
  files("readWishlistDigest").then(Boolean, (error: unknown) => {
    log(`plan: ${messageOf(error)}`);
    return true;
  });

/** Compares the content, since file notifications miss editors that save by renaming, WSL mounts and shares. */
export async function watchPlan(
  files: Files,
  log: Log,
  signal: AbortSignal,
  onChange: (exists: boolean) => void,
): Promise<void> {
  let known = "";
  let problem: string | undefined;
  // A file that cannot be read counts as unchanged: an editor on Windows holds it while it saves.
  const read = async (): Promise<string> => {
    try {
      const digest = await files("readWishlistDigest");
      problem = undefined;
      return digest;
    } catch (error) {
      if (messageOf(error) !== problem && !signal.aborted) log(`plan: ${messageOf(error)}`);
      problem = messageOf(error);
      return known;
    }
  };
  known = await read();

  await every(POLL_MS, signal, async () => {
    const digest = await read();
    if (digest === known) return;
    // A save in progress can look like an empty or missing file.
    await sleep(SETTLE_MS, signal);
    if (signal.aborted || (await read()) !== digest) return;
    known = digest;
    onChange(digest !== "");
  });
}
