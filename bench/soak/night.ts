// What a night consists of, whether it was rolled from a seed or built by hand.
import type { FaultInput, ScenarioInput } from "../../simulator/index.ts";
import type { TargetName } from "./sites.ts";

export const HOUR = 3600;

export type Roof = "clear" | "controlled" | "independent";

/** One line of PLAN.md: `count` frames in each filter. A rig with no wheel has the one filter "". */
export interface Wish {
  name: TargetName;
  filters: string[];
  seconds: number;
  count: number;
  priority: number;
}

export interface Wishes {
  lines: Wish[];
  twilight: "astronomical" | "nautical";
  ceilingDeg?: number;
  /** Grading is on. Otherwise it is off, since a retaken frame would pass for a count that restarted. */
  retakes?: boolean;
}

export type DiskTrouble = "full" | "read-only" | "state unreadable" | "files held open";

export type Act = "skip" | "now" | "pause" | "lock" | "comment" | "delete the line";

/** Something that goes wrong, or that a person does. Times are seconds from the night's start. */
export type Mishap =
  | { what: "fault"; fault: FaultInput }
  /** It dies `afterRequests` of its own requests later, so that it is caught in the middle of something. */
  | { what: "kill"; victim: "supervisor" | "tool server"; at: number; afterRequests: number; downSeconds: number }
  | { what: "disk"; trouble: DiskTrouble; at: number; forSeconds: number }
  | { what: "damaged state"; at: number }
  /** With `intoPlanningSeconds`, the person waits for the next `run_night` and calls that long into it. */
  | { what: "person stows"; at: number; intoPlanningSeconds?: number }
  /** With `cloudAfterSeconds`, it turns unsafe that long after their sequence has begun. */
  | { what: "person's sequence"; at: number; forSeconds: number; cloudAfterSeconds?: number }
  /** `forSeconds` is how long a pause or a lock lasts. */
  | { what: "steers"; act: Act; at: number; forSeconds: number }
  /** No fixed time would hit the panel flats, so N.I.N.A. crashes when the panel is seen lit. */
  | { what: "crash at the panel" };

export interface Night {
  /** Its seed, or the name of a drill. */
  id: string;
  startMs: number;
  /** Shortly before the next noon. */
  endMs: number;
  roof: Roof;
  /** The site and the rig, with nothing wrong. */
  scenario: ScenarioInput;
  wishes: Wishes;
  /** There is no PLAN.md: a person loads the wishes with `load_sequence`, which no schedule gives deadlines. */
  isLoadedByHand?: boolean;
  mishaps: Record<string, Mishap[]>;
  /** What makes this night what it is, for the tally. */
  traits: string[];
}

export const fault = (input: FaultInput): Mishap => ({ what: "fault", fault: input });
