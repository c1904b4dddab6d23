// The stow and stop_sequence tools. No bookkeeping may prevent either.
import { messageOf, UserError } from "../base/errors.ts";
import { hostZone } from "../base/time.ts";
import type { ToolContext } from "../context.ts";
import type { NinaTime } from "../model/rig.ts";
import { readTime } from "../nina/application.ts";
import { isRunning } from "../nina/sequence.ts";
import { recordEvent } from "../store/events.ts";
import { changeState } from "../store/state-changes.ts";
import { HOW_TO_RESUME } from "./ending.ts";
import { noteStopRequest } from "./hold.ts";
import { isForeign, readSequenceStatus } from "./sequence-status.ts";
import { stop } from "./stop.ts";
import { stow, type StowResult } from "./stow.ts";
import { tryToNote } from "./bookkeeping.ts";

export async function stowOnRequest(context: ToolContext): Promise<StowResult> {
  const { nina, projectDir, caller, log } = context;
  let time: NinaTime = { nowMs: Date.now(), zone: hostZone };
  const timeRead = readTime(nina).then(
    (read) => (time = read),
    (error: unknown) => log(`stow: ${messageOf(error)}`),
  );
  let noted: { time: NinaTime; interrupted: boolean; failure?: string } | undefined;
  const note = (interrupted: boolean): void => {
    noted = { time, interrupted, failure: tryToNote(context, () => noteStopRequest(context, time, interrupted)) };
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
    : caller !== "unattended" && HOW_TO_RESUME;
  const summary = [result.summary, afterwards].filter(Boolean).join(" ");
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
  if (caller === "unattended") {
    const status = await readSequenceStatus(context);
    if (status.state === "running" && (isForeign(status) || status.ours?.byPerson)) {
      throw new UserError("A person started this sequence, and it is left alone. Call stow only if safety demands.");
    }
  }
  let failure: string | undefined;
  if (await isRunning(nina)) {
    const time = await readTime(nina);
    const text = `Stop requested by ${caller === "unattended" ? "the worker" : "a person"}.`;
    failure = tryToNote(context, () => {
      noteStopRequest(context, time, true);
      recordEvent(projectDir, { kind: "stop-requested", atMs: time.nowMs, author: "auto", text }, time.zone);
    });
  }
  await stop(nina);
  return failure ? `Sequence stopped. That could not be recorded: ${failure}` : "Sequence stopped.";
}
