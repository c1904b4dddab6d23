import { UserError } from "../base/errors.ts";
import { pollUntil } from "../base/time.ts";
import type { Context } from "../context.ts";
import { isFault, type NinaClient } from "../nina/client.ts";
import { isRunning, sendStop } from "../nina/sequence.ts";
import { changeState } from "../store/state-changes.ts";
import { readStoredState } from "../store/state.ts";

const STOP = { timeoutMs: 15_000, everyMs: 200 };

/** Stops the sequence and waits until N.I.N.A. agrees. The mount keeps tracking. */
export async function stop(nina: NinaClient): Promise<void> {
  if (!(await isRunning(nina))) return;
  await sendStop(nina).catch((error: unknown) => {
    // After a lost reply, the probe says whether it stopped.
    if (!isFault(error, "garbled", "slow")) throw error;
  });
  if (await pollUntil(async () => !(await isRunning(nina)), STOP)) return;
  throw new UserError(
    "The sequence is still running 15 s after the stop. N.I.N.A. abandons a stuck instruction after 2 minutes; " +
      "call stow if the mount cannot wait.",
  );
}

/** Noted before a stop of our own, so that no person is blamed. Unless a start follows, the guard stows. */
export const noteOwnStop = ({ projectDir }: Context): void =>
  changeState(projectDir, { kind: "stopping", marker: readStoredState(projectDir).loaded?.marker });
