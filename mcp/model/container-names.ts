/**
 * Container names are all that N.I.N.A.'s tree keeps of what we sent. People follow the night by them, and code
 * recognises these.
 */
export const CONTAINER = {
  stow: "Stow",
  shelter: "Shelter while unsafe",
  /** Setting its loop's `Iterations` to 0 ends the target after the frame that runs. */
  whileDark: "While dark and high enough",
  /** Frames should be coming, except under `shelter` and `waitOutLimit`. */
  onTarget: "While above the horizon",
  /** Stowed, at the meridian or under a ceiling. */
  waitOutLimit: "Wait until the mount may follow",
  getReady: "Get on target",
  frame: "Take one good frame",
  retry: "Pause, then try again",
  /** Before a light step's stow. Its loop has no passes, unless the step is cut short for a new plan. */
  standBy: "Stand by for a new plan",
  /** The End area's wait before it stows. */
  grace: "Time for a new plan",
  skyFlats: "Sky flats while safe",
  firstFlat: "First flat",
  calibration: "Calibration frames",
  /** Darks and bias inside a light step. */
  spareTime: "Darks in spare time",
} as const;

/** `night` is run_night's; `steps` is load_sequence's. */
export type SequenceKind = "night" | "steps";

/** The name of the first container in the Start area, by which we know a sequence for our own. */
export const markerName = (kind: SequenceKind, id: string): string => `nina-planner ${kind} ${id}`;

/** The messages that our sequences send around each step. They reach the socket, never the history. */
export const STEP_STARTING = "ACQUISITION-STARTING";
export const STEP_FINISHED = "ACQUISITION-FINISHED";
