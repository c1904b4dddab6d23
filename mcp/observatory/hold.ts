// A person wins: what unattended code may not undo.
import { messageOf, UserError } from "../base/errors.ts";
import { nightDate } from "../base/time.ts";
import type { Context, ToolContext } from "../context.ts";
import type { NinaTime } from "../model/rig.ts";
import { NinaError } from "../nina/client.ts";
import { readWasAborted } from "../nina/log-findings.ts";
import type { Decider } from "../store/decisions.ts";
import { recordEvent } from "../store/events.ts";
import { changeState } from "../store/state-changes.ts";
import { holdInForce, inspectState, readStoredState, wantSame } from "../store/state.ts";
import { endedEvent, findEnding, isRunningUnnoticed } from "./ending.ts";
import { describeNightHold, type NightHold, nightHold } from "./night-hold.ts";
import { isForeign, type SequenceStatus } from "./sequence-status.ts";
import { textDigest, wishlistDigest } from "./wishlist-digest.ts";

export const readNightHold = (projectDir: string, { nowMs, zone }: NinaTime): NightHold | undefined =>
  nightHold(readStoredState(projectDir), { date: nightDate(nowMs, zone), nowMs, wishlist: wishlistDigest(projectDir) });

/** How many stops were asked for so far. A call that leads to a start reads it first, and gives way to any later one. */
export function readStopCount(projectDir: string): number {
  const { state, obstacle } = inspectState(projectDir);
  if (obstacle) throw new UserError(obstacle);
  return state.stopCount ?? 0;
}

/** Records how our sequence ended, if nobody has yet. Returns why that could not be told. */
export async function noticeEnding(
  { nina, projectDir }: Context,
  status: SequenceStatus,
  time: NinaTime,
): Promise<string | undefined> {
  const state = readStoredState(projectDir);
  if (status.ours && isRunningUnnoticed(status, state)) {
    changeState(projectDir, { kind: "seen-running", marker: status.ours.marker });
  }
  const ending = findEnding(status, state);
  if (!ending) return undefined;
  let { how } = ending;
  try {
    how ??= (await readWasAborted(nina, time)) ? "aborted" : "person";
  } catch (error) {
    if (!(error instanceof NinaError)) throw error;
    return `The sequence stopped, and N.I.N.A.'s log could not be read to tell whether a person stopped it: ${error.message}`;
  }
  // Another process may have noticed meanwhile.
  if (!findEnding(status, readStoredState(projectDir))) return undefined;
  // The stop came some time after the last run_night, so an edit since then lifts it.
  const wishlist = state.request?.wishlist ?? wishlistDigest(projectDir);
  changeState(projectDir, { kind: "ended", seen: ending.seen, how, wishlist });
  if (how !== "finished") recordEvent(projectDir, { ...endedEvent(how), atMs: time.nowMs, author: "auto" }, time.zone);
  return undefined;
}

export const deciderOf = ({ caller }: ToolContext): Decider => (caller === "unattended" ? "worker" : "person");

/** The worker's lock does not replace a person's. */
export function noteLock(context: ToolContext, reason: string): NightHold {
  const by = deciderOf(context);
  const lock = (by === "worker" && readStoredState(context.projectDir).lock) || { by, reason };
  changeState(context.projectDir, { kind: "locked", lock });
  return { kind: "lock", ...lock };
}

/** A stop or a stow was asked for through a tool. */
export function noteStopRequest(context: ToolContext, time: NinaTime, interrupted: boolean): void {
  const { projectDir, log } = context;
  let wishlist: string | undefined;
  try {
    wishlist = textDigest(projectDir);
    const known = readStoredState(projectDir).request?.wishlist;
    if (known && wantSame(known, wishlist)) wishlist = known;
  } catch (error) {
    log(`stop: ${messageOf(error)}`);
  }
  const by = deciderOf(context);
  changeState(projectDir, { kind: "stop-asked", by, interrupted, date: nightDate(time.nowMs, time.zone), wishlist });
}

/** Once the equipment has its orders: gives a hold the digest by which it outlasts a comment. */
export function completeHold({ projectDir }: Context, { nowMs, zone }: NinaTime): void {
  const wishlist = wishlistDigest(projectDir);
  changeState(projectDir, { kind: "editing", date: nightDate(nowMs, zone), from: wishlist, to: wishlist });
}

/**
 * Why the sequence in N.I.N.A. may not be replaced without a person's word, or undefined if it may. A client that
 * stopped us through a tool is taken to be asking when it calls again; unattended code never is.
 */
export async function reasonToKeepOff(
  context: Context,
  status: SequenceStatus,
  time: NinaTime,
  unattended: boolean,
): Promise<string | undefined> {
  const doubt = await noticeEnding(context, status, time);
  if (doubt) return doubt;
  const { projectDir } = context;
  const hold = holdInForce(readStoredState(projectDir), nightDate(time.nowMs, time.zone), wishlistDigest(projectDir));
  if (isForeign(status)) return "N.I.N.A. holds a sequence that nina-planner did not load, and it is left alone.";
  if (hold && (unattended || hold.by === "nina"))
    return describeNightHold({ kind: "stop", by: "person", doubt: hold.doubt }, time.zone);
  if (unattended && status.ours?.byPerson && status.ours.phase === "loaded" && status.state === "loaded") {
    return "A person has loaded a sequence and not yet started it, and it is left alone.";
  }
  return undefined;
}

export async function refuseIfHeld(context: Context, status: SequenceStatus, time: NinaTime): Promise<void> {
  const reason = await reasonToKeepOff(context, status, time, true);
  if (reason) throw new UserError(reason);
  const hold = readNightHold(context.projectDir, time);
  if (hold) throw new UserError(describeNightHold(hold, time.zone));
}
