// A person wins: what unattended code may not undo.
import { UserError } from "../base/errors.ts";
import { MINUTE_MS, nightDate } from "../base/time.ts";
import type { Context, ToolContext } from "../context.ts";
import type { NinaTime } from "../model/rig.ts";
import { readLogs } from "../nina/application.ts";
import { appendJournal } from "../store/journal.ts";
import { readStoredState, remember, rememberPhase, type StoredState, wishlistDigest } from "../store/state.ts";
import { isForeign, type SequenceStatus } from "./sequence-status.ts";

export const HOW_TO_RESUME = "Nothing starts unattended until PLAN.md is edited or the owner asks in chat.";
const LOG_LOOKBACK_MS = 30 * MINUTE_MS;

export type Ending = "finished" | "stopped by a person" | "aborted" | "lost in a restart";

/**
 * Works out, once, how the sequence that we started came to an end. N.I.N.A.'s stop button and the API's stop look
 * alike, so a stop that we do not remember making was a person's. `wishlist` is PLAN.md's digest as of the stop.
 */
export async function noticeEnding(
  context: Context,
  standing: SequenceStatus,
  time: NinaTime,
  wishlist: string,
): Promise<Ending | undefined> {
  const { projectDir } = context;
  const { loaded, hold } = readStoredState(projectDir);
  if (standing.ours && standing.state === "running") {
    // Whoever pressed Start again has taken their stop back.
    if (hold?.by === "nina") remember(projectDir, { hold: undefined });
    if (hold?.by === "nina" || loaded?.phase === "loaded") rememberPhase(projectDir, "started");
    return undefined;
  }
  // The tree shows a start that nobody lived to record.
  const ran = standing.state === "interrupted" || standing.state === "finished";
  const { phase } = standing.ours ?? loaded ?? {};
  if (!loaded || !(phase === "started" || (phase === "loaded" && standing.ours && ran))) return undefined;

  const ending = await classify(context, standing, time, loaded.ninaStartedAt);
  // Another process may have noticed meanwhile, or loaded a new sequence.
  const latest = readStoredState(projectDir).loaded;
  if (latest?.marker !== loaded.marker || latest.phase !== phase) return undefined;
  rememberPhase(projectDir, "closed");
  if (ending === "stopped by a person") {
    remember(projectDir, { hold: { by: "nina", wishlist } });
    const text = `A person stopped the sequence in N.I.N.A. ${HOW_TO_RESUME}`;
    appendJournal(projectDir, { atMs: time.nowMs, author: "auto", text }, time.zone);
  } else {
    remember(projectDir, { stowOwed: true });
  }
  return ending;
}

async function classify(
  context: Context,
  standing: SequenceStatus,
  time: NinaTime,
  startedAt: string,
): Promise<Ending> {
  if (standing.ninaStartedAt !== startedAt) return "lost in a restart";
  if (!standing.ours) return "stopped by a person";
  if (standing.state === "finished") {
    return standing.tree.areas[1]?.status === "SKIPPED" ? "stopped by a person" : "finished";
  }
  const lines = await readLogs(context.nina, time.nowMs - LOG_LOOKBACK_MS, time.zone).catch(() => []);
  const lastStart = lines.findLastIndex(({ message }) => message.includes("Advanced Sequence starting"));
  const aborted = lines.slice(lastStart + 1).some(({ message }) => message.includes("Aborting Sequence!"));
  return aborted ? "aborted" : "stopped by a person";
}

/** The hold in force, if any. Editing PLAN.md ends it for good. */
export function currentHold(projectDir: string, time: NinaTime): StoredState["hold"] {
  const { hold } = readStoredState(projectDir);
  if (!hold) return undefined;
  const expired = hold.onlyDate !== undefined && hold.onlyDate !== nightDate(time.nowMs, time.zone);
  if (!expired && hold.wishlist === wishlistDigest(projectDir)) return hold;
  remember(projectDir, { hold: undefined });
  return undefined;
}

/** A stop or a stow was asked for through a tool. A person's that interrupted nothing holds for that night only. */
export function noteStopRequest({ projectDir, caller }: ToolContext, time: NinaTime, interrupted: boolean): void {
  const today = nightDate(time.nowMs, time.zone);
  if (caller === "unattended")
    return remember(projectDir, (memory) => (interrupted ? { pausedOn: today, stowOwed: true } : memory));
  const earlier = currentHold(projectDir, time);
  const onlyDate = interrupted || (earlier && !earlier.onlyDate) ? undefined : today;
  remember(projectDir, { hold: { by: "tool", wishlist: wishlistDigest(projectDir), onlyDate } });
}

/**
 * Why the sequence in N.I.N.A. may not be replaced without a person's word, or undefined if it may. A client that
 * stopped us through a tool is taken to be asking when it calls again; unattended code never is.
 */
export async function reasonToKeepOff(
  context: Context,
  standing: SequenceStatus,
  time: NinaTime,
  unattended: boolean,
): Promise<string | undefined> {
  const { projectDir } = context;
  await noticeEnding(
    context,
    standing,
    time,
    readStoredState(projectDir).request?.wishlist ?? wishlistDigest(projectDir),
  );
  if (isForeign(standing)) return "N.I.N.A. holds a sequence that nina-planner did not load, and it is left alone.";
  const hold = currentHold(projectDir, time);
  if (hold && (unattended || hold.by === "nina")) return `A person stopped the night. ${HOW_TO_RESUME}`;
  if (unattended && standing.ours?.byPerson && standing.ours.phase === "loaded" && standing.state === "loaded") {
    return "A person has loaded a sequence and not yet started it, and it is left alone.";
  }
  return undefined;
}

export async function refuseIfHeld(context: Context, standing: SequenceStatus, time: NinaTime): Promise<void> {
  const reason = await reasonToKeepOff(context, standing, time, true);
  if (reason) throw new UserError(reason);
}
