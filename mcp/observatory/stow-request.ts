import { messageOf } from "../base/errors.ts";
import { hostZone } from "../base/time.ts";
import type { ToolContext } from "../context.ts";
import { readTime } from "../nina/application.ts";
import { isRunning } from "../nina/sequence.ts";
import { appendJournal } from "../store/journal.ts";
import { remember } from "../store/state.ts";
import { HOW_TO_RESUME, noteStopRequest } from "./hold.ts";
import { stow, type StowResult } from "./stow.ts";

/** The stow tool: the stow itself, and the bookkeeping around it, none of which may prevent it. */
export async function stowOnRequest(context: ToolContext): Promise<StowResult> {
  const { nina, projectDir, caller, log } = context;
  const tryTo = (note: () => void): void => {
    try {
      note();
    } catch (error) {
      log(`stow: ${messageOf(error)}`);
    }
  };
  const [time, running] = await Promise.all([
    readTime(nina).catch(() => ({ nowMs: Date.now(), zone: hostZone })),
    isRunning(nina).catch(() => false),
  ]);
  tryTo(() => noteStopRequest(context, time, running));
  const result = await stow(context);
  const summary = caller === "unattended" ? result.summary : `${result.summary} ${HOW_TO_RESUME}`;
  tryTo(() => {
    remember(projectDir, { stowOwed: !result.stowed || undefined });
    appendJournal(projectDir, { atMs: time.nowMs, author: "auto", text: `Stow requested. ${summary}` }, time.zone);
  });
  return { ...result, summary };
}
