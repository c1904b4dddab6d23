// How a sequence that we started came to an end. N.I.N.A.'s stop button and the API's stop look alike, so a stop that
// we do not remember making was a person's.
import type { Happening } from "../store/events.ts";
import type { Ending, SeenSequence } from "../store/state-changes.ts";
import type { Loaded, StoredState } from "../store/state.ts";
import type { SequenceStatus } from "./sequence-status.ts";

export const HOW_TO_RESUME = "Nothing starts unattended until PLAN.md wants something else or the owner resumes.";

const SENTENCES: Record<Ending, string> = {
  finished: "The sequence has run to its end.",
  person: `A person stopped the sequence in N.I.N.A. ${HOW_TO_RESUME}`,
  aborted: "The sequence was aborted.",
  lost: "The sequence was lost in a restart.",
  unknown: `The sequence stopped, and N.I.N.A.'s log could not be read to tell why. ${HOW_TO_RESUME}`,
};

export const endedEvent = (how: Ending): Happening => ({ kind: "ended", how, text: SENTENCES[how] });

export interface NewEnding {
  seen: SeenSequence;
  /** Absent for a sequence that was cut short: only N.I.N.A.'s log tells an abort from a stop. */
  how?: Ending;
}

function endingInTree({ ninaStartedAt, ours, state, tree }: SequenceStatus, loaded: Loaded): Ending | undefined {
  if (ninaStartedAt !== loaded.ninaStartedAt) return "lost";
  if (!ours) return "person";
  if (state === "finished") return tree.areas[1]?.status === "SKIPPED" ? "person" : "finished";
  return undefined;
}

/** An ending that nobody has recorded yet. */
export function findEnding(status: SequenceStatus, { loaded }: StoredState): NewEnding | undefined {
  const { ours, state } = status;
  if (!loaded || (ours && (state === "running" || ours.marker !== loaded.marker))) return undefined;
  // The tree shows a start that nobody lived to record.
  const ranUnseen = loaded.phase === "loaded" && ours && (state === "interrupted" || state === "finished");
  if (loaded.phase !== "started" && !ranUnseen) return undefined;
  return { seen: { marker: loaded.marker, phase: loaded.phase }, how: endingInTree(status, loaded) };
}

/** Whether our sequence runs although the stored state says that it does not. */
export const isRunningUnnoticed = ({ ours, state }: SequenceStatus, { loaded, hold }: StoredState): boolean =>
  state === "running" &&
  !!loaded &&
  ours?.marker === loaded.marker &&
  (hold?.by === "nina" || loaded.phase === "loaded");
