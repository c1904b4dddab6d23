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

const watched = new Set<string>();

/**
 * A tool server with no supervisor beside it has to plan again itself once the running target has ended. It keeps no
 * process alive, and gives up when anybody else has done so.
 */
export function replanAfterTarget(context: ToolContext): void {
  const { projectDir, caller, log } = context;
  if (caller !== "client" || watched.has(projectDir)) return;
  const isDeferred = (): boolean => readStoredState(projectDir).request?.deferred === true;
  let stepIndex: number | undefined;

  async function isStillWaiting(): Promise<boolean> {
    if (!isDeferred()) return false;
    const status = await readSequenceStatus(context);
    if (status.ours?.kind !== "night") return false;
    const isSameStep = isObserving(status) && status.stepIndex === (stepIndex ?? status.stepIndex);
    stepIndex = status.stepIndex;
    if (isSameStep) return true;
    await withSequenceLock(projectDir, log, async () => isDeferred() && replan(context));
    return status.state === "running";
  }
  function look(): void {
    isStillWaiting().then(
      (waits) => (waits ? setTimeout(look, LOOK_EVERY_MS).unref() : watched.delete(projectDir)),
      (error: unknown) => {
        watched.delete(projectDir);
        log(`replan: ${messageOf(error)}`);
      },
    );
  }
  watched.add(projectDir);
  look();
}
