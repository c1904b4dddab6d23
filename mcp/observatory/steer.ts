// Makes the running night follow a decision that has just been stored.
import { messageOf } from "../base/errors.ts";
import { SECOND_MS } from "../base/time.ts";
import type { ToolContext } from "../context.ts";
import { withSequenceLock } from "../store/sequence-lock.ts";
import { readStoredState } from "../store/state.ts";
import type { NightRun } from "./follow-plan.ts";
import { readStopCount } from "./hold.ts";
import { runNight } from "./run-night.ts";
import { isObserving, readSequenceStatus } from "./sequence-status.ts";

const LOOK_EVERY_MS = 2 * SECOND_MS;

/** As the guard would, so it lifts nothing. The caller holds the sequence's lock. */
export const replan = (context: ToolContext): Promise<NightRun> =>
  runNight({}, { stopCount: readStopCount(context.projectDir) }, { ...context, caller: "unattended" });

export const awaitsReplan = (projectDir: string): boolean => readStoredState(projectDir).request?.deferred === true;

/** Plans again once the running target has ended, and gives up when anybody else has done so. */
export async function replanWhenDue(context: ToolContext, wait: (ms: number) => Promise<void>): Promise<void> {
  const { projectDir, log } = context;
  let stepIndex: number | undefined;
  while (awaitsReplan(projectDir)) {
    const status = await readSequenceStatus(context);
    if (status.ours?.kind !== "night") return;
    if (!isObserving(status) || status.stepIndex !== (stepIndex ?? status.stepIndex)) {
      await withSequenceLock(projectDir, log, async () => awaitsReplan(projectDir) && replan(context));
    }
    if (status.state !== "running") return;
    stepIndex = status.stepIndex;
    await wait(LOOK_EVERY_MS);
  }
}

const watched = new Set<string>();

/** For a tool server that may have no supervisor beside it. It keeps no process alive. */
export function replanAfterTarget(context: ToolContext): void {
  const { projectDir, caller, log } = context;
  if (caller !== "client" || watched.has(projectDir)) return;
  watched.add(projectDir);
  void replanWhenDue(context, (ms) => new Promise((resolve) => setTimeout(resolve, ms).unref()))
    .catch((error: unknown) => log(`replan: ${messageOf(error)}`))
    .finally(() => watched.delete(projectDir));
}
