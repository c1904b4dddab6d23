// Brings our running sequence to rest for a pause or a lock. It needs no plan, so a broken PLAN.md cannot prevent it.
import type { ToolContext } from "../context.ts";
import type { NinaTime } from "../model/rig.ts";
import { changeState } from "../store/state-changes.ts";
import { readStoredState } from "../store/state.ts";
import { endSequence } from "./end-after-frame.ts";
import { describeNightHold, HOW_TO_UNLOCK, type NightHold } from "./night-hold.ts";
import { isObserving, type SequenceStatus } from "./sequence-status.ts";
import { noteOwnStop } from "./stop.ts";
import { stow } from "./stow.ts";

export interface Halted {
  summary: string;
  awaitsFrame: boolean;
}

/** Empty if no sequence of ours runs. */
export async function stowOurNight(context: ToolContext, { state, ours }: SequenceStatus): Promise<string> {
  if (state !== "running" || !ours) return "";
  noteOwnStop(context);
  return (await stow(context)).summary;
}

/** Undefined if there is neither, or if the night that follows a pause can be planned. */
export async function halt(context: ToolContext, status: SequenceStatus, time: NinaTime): Promise<Halted | undefined> {
  const { nina, projectDir, caller } = context;
  const { lock, pause } = readStoredState(projectDir);
  const isPaused = pause !== undefined && pause.untilMs > time.nowMs;
  const hold: NightHold | false = lock ? { kind: "lock", ...lock } : isPaused && { kind: "pause", ...pause };
  if (!hold) return undefined;
  const halted = (text: string, awaitsFrame = false): Halted => {
    const parts = [describeNightHold(hold, time.zone), text, caller !== "unattended" && HOW_TO_UNLOCK];
    return { summary: parts.filter(Boolean).join(" "), awaitsFrame };
  };

  const { ours, state } = status;
  if (state !== "running") return hold.kind === "lock" ? halted("") : undefined;
  if (!ours || (ours.byPerson && hold.by === "worker")) {
    return halted("A person's own sequence is running, and it is left alone. stow would stop it.");
  }
  if (hold.kind === "pause" && ours.basis?.pausedUntilMs === hold.untilMs) return undefined;
  const isReplanned = hold.kind === "pause" && ours.kind === "night";
  if (!isReplanned && !isObserving(status)) return halted(await stowOurNight(context, status));

  changeState(projectDir, { kind: "cut-short", marker: ours.marker });
  await endSequence(nina, status);
  return isObserving(status)
    ? halted("The frame that is being taken ends first, and then the mount stows.", true)
    : undefined;
}
