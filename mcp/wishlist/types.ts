import type { Exposure } from "../model/exposure.ts";
import type { Want } from "../model/goal.ts";
import type { Rules } from "../model/rules.ts";
import type { Target } from "../model/target.ts";

/** All far above real use. */
export const WISHLIST_LIMITS = { lines: 5000, lineCharacters: 1000, targets: 500, pointings: 1000 } as const;

export const LOWEST_PRIORITY = 9;

/** Something that the owner wrote and code did not act on, or that they should know. */
export interface Note {
  line?: number;
  text: string;
}

/** A `Target` as typed. Its name may be empty, and without `at` the catalogue says where it is. */
export type WishedTarget = Pick<Target, "name"> & Partial<Target>;

/** A `Goal` as typed, the filter's name included. The planner fills in what is left out. */
export interface WishedGoal {
  exposure: Exposure;
  /** With no filter named, a count is for each filter and a time is shared between them. */
  want?: Want;
}

export type WishTime =
  | { minutesOfDay: number; utc: boolean }
  | { base: WishTime; offsetMinutes: number }
  | "dusk"
  | "dawn"
  | "middle"
  | "transit";
export type TimeLimit = { from?: WishTime; until?: WishTime } | { moon: "up" | "down" };

/** Alternatives, each a list of limits that must all hold. */
export type TimeWindow = TimeLimit[][];

/** One target, as the owner asked for it. It is all that the planner knows of a line, and depends on no rig. */
export interface Wish {
  /** From 1. Absent for a candidate that came in a tool's arguments. */
  line?: number;
  target: WishedTarget;
  /** None leaves the frames to the planner. */
  goals: WishedGoal[];
  /** A plan file, which decides the position and the frames in their place. */
  planPath?: string;
  /** 1 is the highest. */
  priority?: number;
  minAltitudeDeg?: number;
  window?: TimeWindow;
  /** Why it must not be shot: it is done, on hold, or cannot be read safely. */
  skip?: string;
}

export interface Wishlist {
  wishes: Wish[];
  rules: Rules;
  notes: Note[];
}
