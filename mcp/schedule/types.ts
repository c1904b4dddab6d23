import type { Span } from "../base/spans.ts";
import type { Horizon, Profile } from "../model/profile.ts";
import type { Rules } from "../model/rules.ts";
import type { Position, Site } from "../model/target.ts";
import type { OwnMoonLimit } from "../sky/moon-avoidance.ts";

export interface FrameGroup {
  filterName?: string | null;
  exposureSeconds: number;
  /** Frames still wanted; may be 0. */
  count: number;
  /** Download, dithers, refocusing and re-centring, averaged over the frames. The rule `frame_overhead_seconds` replaces it. */
  overheadSeconds: number;
  /** In place of the limit for its kind of filter. */
  moonLimit?: OwnMoonLimit;
  /**
   * What the season says that an exposed second is worth, in place of 4^(1 - priority) × quality. The quality is
   * sin(altitude), lowered for moonlight. It must be above zero, and the same for groups that the Moon treats alike.
   */
  worth?: (quality: number) => number;
}

/** One pointing. Candidates are given in the owner's listed order. */
export interface Candidate extends Position {
  name: string;
  /** 1 is the highest; each step down is worth a quarter. */
  priority: number;
  /** These two are used as given: the caller has already weighed the rules against the plan's own constraints. */
  minAltitudeDeg: number;
  horizonOffsetDeg: number;
  /** The mount may not follow it any higher. */
  maxAltitudeDeg?: number;
  /** The owner's time windows. Absent means at any time, and empty means never. */
  allowed?: readonly Span[] | null;
  /** It gets only time that the others leave idle. */
  filler?: boolean;
  /** Frames that a group takes before the next has its turn; 0 runs each straight through. */
  batchSize: number;
  groups: readonly FrameGroup[];
}

export interface ScheduleInput {
  site: Site;
  /** The time to fill: the darkness, or what is left of it. */
  night: Span;
  horizon: Horizon;
  rules: Rules;
  /** When the mount stops at the meridian, and what that costs unless the rule `flip_seconds` is set. Null for a mount that never flips. */
  flip: Profile["flip"] | null;
  candidates: readonly Candidate[];
  /** How likely an instant is to be clear, above 0 and up to 1. */
  clearChance?: (atMs: number) => number;
}

/** One visit. All times are whole seconds. */
export interface Block {
  candidateIndex: number;
  /** The slew begins. */
  startMs: number;
  firstExposureMs: number;
  /** After the last frame's overhead, and any flip. */
  endMs: number;
  /** Frames of each of the candidate's groups, by index; some may be 0. */
  counts: number[];
  /** The unbroken span around the exposures in which all of them are allowed. */
  window: Span;
  /** The end of the last stop for the meridian or a ceiling before the block. */
  resumeMs?: number;
  /** The time set aside for crossing the meridian. */
  flipSeconds: number;
  /** The share of the block in which the Moon is up; 0 when the Moon is ignored. */
  moonlitShare: number;
}

export type SkipCode =
  | "complete"
  | "never_rises"
  | "too_low"
  | "too_high"
  | "behind_horizon"
  | "outside_time_window"
  | "moon"
  | "window_too_short"
  | "outranked";

export interface Skip {
  candidateIndex: number;
  code: SkipCode;
  /** For people. It does not repeat the candidate's name. */
  reason: string;
}

export interface Schedule {
  /** In order of time. */
  blocks: Block[];
  /** Every candidate that has no block. */
  skipped: Skip[];
  /** About candidates that have blocks: filters that the Moon rules out tonight, and how to override it. */
  notes: { candidateIndex: number; text: string }[];
  /** The sum over exposed seconds of 4^(1 - priority) × sin(altitude). */
  score: number;
}
