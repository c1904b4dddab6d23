import type { Span } from "../base/spans.ts";
import type { Zone } from "../base/time.ts";
import type { PlanProgress } from "../frames/progress.ts";
import type { Shots } from "../model/exposure.ts";
import type { Forecast } from "../model/forecast.ts";
import type { Plan } from "../model/plan.ts";
import type { Position, Twilight } from "../model/target.ts";
import type { Schedule, ScheduleInput } from "../schedule/types.ts";
import type { Note } from "../wishlist/types.ts";
import type { WishCalibration } from "./calibration-count.ts";

export type { Note };

/** A wishlist line that led to a plan, whether or not it gets any time tonight. */
export interface PlannedTarget {
  /** As the owner typed it. */
  name: string;
  /** Its id is stamped. */
  plan: Plan;
  /** Absent while the plan is not yet on disk. A line whose frames changed gets a new file with the same id. */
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
  /** The end of the last stop for the meridian or a ceiling before the block. */
  resumeMs?: number;
  minAltitudeDeg: number;
  maxAltitudeDeg?: number;
  horizonOffsetDeg: number;
  shots: Shots[];
  /** Further frames that are wanted, to be taken if the block runs ahead. The night's blocks never share one. */
  spare?: Shots;
  /** Where a comet stands in the middle of the block, in place of the plan's pointing. */
  at?: Position;
  /** Why it has this time, for people. */
  reason: string;
}

export interface Skipped {
  target: string;
  reason: string;
  line?: number;
  pointing_index?: number;
}

export interface NightPlan {
  /** From dusk to dawn; null when there is no darkness. */
  night: Span | null;
  /** The time that was filled: from dusk or now, unless the request gave its own ends. */
  span: Span | null;
  twilight: Twilight;
  zone: Zone;
  /** What the scheduler was asked and what it answered, for the chart. */
  scheduled?: { input: ScheduleInput; schedule: Schedule };
  targets: PlannedTarget[];
  blocks: PlannedBlock[];
  skipped: Skipped[];
  notes: Note[];
  /** Each line that may be shot, as it was understood. */
  understood: { line?: number; target: string; as: string }[];
  forecast?: Forecast;
  calibration: WishCalibration;
}
