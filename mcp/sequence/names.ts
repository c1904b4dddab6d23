import type { NinaEvent } from "../nina/events.ts";

/**
 * Container names are all that N.I.N.A.'s tree keeps of what we sent. People follow the night by them, and code
 * recognises these.
 */
export const CONTAINER = {
  stow: "Stow",
  shelter: "Shelter while unsafe",
  onTarget: "While above the horizon",
  getReady: "Get on target",
  frame: "Take one good frame",
  retry: "Pause, then try again",
  skyFlats: "Sky flats while safe",
  firstFlat: "First flat",
  calibration: "Calibration frames",
} as const;

/** At dawn the first sky flat fails until the sky is bright enough, as it is meant to. */
export const isExpectedFailure = ({ payload }: NinaEvent): boolean => payload.Entity === CONTAINER.firstFlat;

/** `night` is run_night's; `steps` is load_sequence's. */
export type SequenceKind = "night" | "steps";

/** The name of the first container in the Start area, by which we know a sequence for our own. */
export const markerName = (kind: SequenceKind, id: string): string => `nina-planner ${kind} ${id}`;
