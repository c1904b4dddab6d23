import type { Rules } from "../model/rules.ts";
import type { Position } from "../model/target.ts";

/** All far above real use. */
export const WISHLIST_LIMITS = { lines: 5000, lineCharacters: 1000, targets: 500, pointings: 1000 } as const;

export const LOWEST_PRIORITY = 9;

/** Something that the owner wrote and code did not act on, or that they should know. */
export interface Note {
  line?: number;
  text: string;
}

/** What is left out takes a default that suits the rig and the object. */
export interface WishedLights {
  /** As typed. */
  filter?: string;
  exposureSeconds?: number;
  count?: number;
  /** In place of a count. */
  totalSeconds?: number;
  gain?: number;
  offset?: number;
  binning?: number;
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

/** One target, as the owner asked for it. */
export interface Wish {
  line?: number;
  name: string;
  coordinates?: Position;
  positionAngleDeg?: number;
  priority?: number;
  planPath?: string;
  minAltitudeDeg?: number;
  lights: WishedLights[];
  window?: TimeWindow;
  /** Why it must not be shot: it is done, on hold, or cannot be read safely. */
  skip?: string;
}

export interface Wishlist {
  wishes: Wish[];
  rules: Rules;
  notes: Note[];
}
