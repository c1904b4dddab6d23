// The stow and stop_sequence tools. No bookkeeping may prevent either.
import { messageOf, UserError } from "../base/errors.ts";
import { hostZone } from "../base/time.ts";
import { within } from "../base/timers.ts";
import type { ToolContext } from "../context.ts";
import type { NinaTime } from "../model/rig.ts";
import { readTime } from "../nina/application.ts";
import { readMonitor } from "../nina/equipment.ts";
import { isRunning } from "../nina/sequence.ts";
import { recordEvent } from "../store/events.ts";
import { changeState } from "../store/state-changes.ts";
import { HOW_TO_RESUME } from "./ending.ts";
import { completeHold, deciderOf, noteLock, noteStopRequest } from "./hold.ts";
import { describeNightHold } from "./night-hold.ts";
import { isForeign, readSequenceStatus, type SequenceStatus } from "./sequence-status.ts";
import { stop } from "./stop.ts";
import { stow, type StowResult } from "./stow.ts";
import { tryToNote } from "./bookkeeping.ts";

const PATIENCE_MS = 3000;

const isPersons = (status: SequenceStatus): boolean =>
  status.state === "running" && (isForeign(status) || status.ours?.byPerson === true);

/** Only a monitor that says safe and a sequence that is seen to be a person's refuse it. Any doubt stows. */
async function checkWorkerMayStow(context: ToolContext): Promise<void> {
  const isRefused = async (): Promise<boolean> =>
    (await readMonitor(context.nina)).safe && isPersons(await readSequenceStatus(context));
  const asking = isRefused().catch((error: unknown) => void context.log(`stow: ${messageOf(error)}`));
  if (await within(asking, PATIENCE_MS)) {
    throw new UserError(
      "A person started this sequence and the weather is safe, so it is left alone. Alert the owner.",
    );
  }
}

/** With `lock`, a reason, nothing starts until a person resumes. */
export async function stowOnRequest(context: ToolContext, lock?: string): Promise<StowResult> {
  const { nina, projectDir, caller, log } = context;
  if (caller === "unattended") await checkWorkerMayStow(context);
  let time: NinaTime = { nowMs: Date.now(), zone: hostZone };
  const timeRead = readTime(nina).then(
    (read) => (time = read),
    (error: unknown) => log(`stow: ${messageOf(error)}`),
  );
  let noted: { time: NinaTime; interrupted: boolean; failure?: string } | undefined;
  const note = (interrupted: boolean): void => {
    noted = {
      time,
      interrupted,
      failure: tryToNote(context, () => {
        if (lock) noteLock(context, lock);
        noteStopRequest(context, time, interrupted);
      }),
    };
  };

  let result: StowResult;
  try {
    result = await stow(context, note);
  } finally {
    await timeRead;
    // The first note may have been refused, or dated by this machine's clock.
    if (!noted || noted.failure || noted.time !== time) note(noted?.interrupted ?? false);
  }
  const afterwards = noted?.failure
    ? `The stop could not be recorded, so a supervisor may start again. ${noted.failure}`
    : lock
      ? describeNightHold({ kind: "lock", by: deciderOf(context), reason: lock }, time.zone)
      : caller !== "unattended" && HOW_TO_RESUME;
  const summary = [result.summary, afterwards].filter(Boolean).join(" ");
  tryToNote(context, () => completeHold(context, time));
  tryToNote(context, () => changeState(projectDir, { kind: "owe-stow", owed: !result.stowed }));
  const event = {
    kind: "stop-requested",
    atMs: time.nowMs,
    author: "auto",
    text: `Stow requested. ${summary}`,
  } as const;
  tryToNote(context, () => recordEvent(projectDir, event, time.zone));
  return { ...result, summary };
}

export async function stopOnRequest(context: ToolContext): Promise<string> {
  const { nina, projectDir, caller } = context;
  if (caller === "unattended" && isPersons(await readSequenceStatus(context))) {
    throw new UserError("A person started this sequence, and it is left alone. Call stow only if safety demands.");
  }
  let failure: string | undefined;
  if (await isRunning(nina)) {
    const time = await readTime(nina);
    const text = `Stop requested by ${caller === "unattended" ? "the worker" : "a person"}.`;
    failure = tryToNote(context, () => {
      noteStopRequest(context, time, true);
      completeHold(context, time);
      recordEvent(projectDir, { kind: "stop-requested", atMs: time.nowMs, author: "auto", text }, time.zone);
    });
  }
  await stop(nina);
  return failure ? `Sequence stopped. That could not be recorded: ${failure}` : "Sequence stopped.";
}
