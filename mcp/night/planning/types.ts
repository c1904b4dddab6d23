import type { PlanProgress } from "../../frames/progress.ts";
import type { Plan } from "../../plan/schema.ts";
import type { Span, Twilight } from "../../sky/ephemeris.ts";

/** A wishlist line that led to a plan, whether or not it gets any time tonight. */
export interface PlannedTarget {
  /** As the owner typed it. */
  name: string;
  /** Its id is stamped. */
  plan: Plan;
  /** Absent while the plan is not yet on disk. */
  path?: string;
  progress: PlanProgress;
}

export interface PlannedBlock {
  target: PlannedTarget;
  /** From 1. */
  pointingIndex: number;
  /** When the move to this pointing begins. */
  startMs: number;
  firstExposureMs: number;
  endMs: number;
  /** The unbroken span around the block in which all its frames are allowed. */
  window: Span;
  minAltitudeDeg: number;
  horizonOffsetDeg: number;
  /** `total_count` is the number of frames in this block. */
  groups: Plan["light_frames"];
}

export interface Skipped {
  target: string;
  reason: string;
}

/** Something that the owner wrote and code did not act on, or that they should know. */
export interface Note {
  line?: number;
  text: string;
}

export interface NightPlan {
  /** The darkness that was planned; null when there is none. */
  night: Span | null;
  twilight: Twilight;
  targets: PlannedTarget[];
  blocks: PlannedBlock[];
  skipped: Skipped[];
  notes: Note[];
}
