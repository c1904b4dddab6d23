import { UserError } from "../base/errors.ts";
import type { Exposure } from "../model/exposure.ts";
import type { Want } from "../model/goal.ts";
import type { Plan } from "../model/plan.ts";
import type { Rules } from "../model/rules.ts";
import type { Target } from "../model/target.ts";

/** All far above real use. */
export const WISHLIST_LIMITS = { lines: 5000, lineCharacters: 1000, targets: 500, pointings: 1000 } as const;

export function checkTargetCount(count: number): void {
  if (count <= WISHLIST_LIMITS.targets) return;
  throw new UserError(`The list is over the limit of ${WISHLIST_LIMITS.targets} targets. Shorten it.`);
}

export const LOWEST_PRIORITY = 9;

/** Something that the owner wrote and code did not act on, or that they should know. */
export interface Note {
  line?: number;
  text: string;
  /** `unread` may have been meant as an instruction. `aside` was not: a heading, a comment, a column of facts. */
  cause?: "unread" | "aside";
}

/** A `Target` as typed. Its name may be empty, and without `at` the catalogue says where it is. */
export interface WishedTarget extends Pick<Target, "name">, Partial<Omit<Target, "name">> {
  /** The names in `Ghost Nebula (IC 63)`, which are meant as one object. They may disagree, or be unknown. */
  synonyms?: string[];
  /** The objects in `M81 & M82`, which are meant to be framed together. */
  members?: string[];
  /** `C/2025 R3`, `10P/Tempel`, or what follows the word "comet". */
  comet?: string;
}

/** `3x2 mosaic` has three columns and two rows. Without them, it has as many panes as cover the object. */
export interface WishedMosaic {
  columns?: number;
  rows?: number;
  overlapPercent?: number;
}

/** A `Goal` as typed, the filter's name included. The planner fills in what is left out. */
export interface WishedGoal {
  exposure: Exposure;
  /** For each pane. With no filter named, a count is for each filter and a time is shared between them. */
  want?: Want;
}

/** Lights that the owner has and that cannot be seen on disk. It is shared out as a `WishedGoal` is. */
export interface Had {
  exposure: Pick<Exposure, "filter" | "seconds">;
  amount: Want;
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

/** `YYYY-MM-DD`. A night goes by the date of its evening. */
export type IsoDate = string;

/** The nights that may be used. All that is given must hold, and both ends are included. */
export interface Nights {
  from?: IsoDate;
  until?: IsoDate;
  dates?: IsoDate[];
  /** 1 is January. */
  months?: number[];
  /** 0 is Sunday. */
  weekdays?: number[];
}

/** The distance needed from a full Moon, and the days from full at which half of it is enough. 0° ignores the Moon. */
export interface MoonLimit {
  separationDeg: number;
  widthDays?: number;
}

/** `done` and `on hold` are what the owner meant. The others name the part that could not be read safely. */
export type SkipCause = "done" | "on hold" | "name" | "position" | "frames" | "limit" | "time" | "status";

/** One target, as the owner asked for it. It is all that the planner knows of a line, and depends on no rig. */
export interface Wish {
  /** From 1. Absent for a candidate that came in a tool's arguments. */
  line?: number;
  /** The last of the indented lines that add to it, if there are any. */
  lastLine?: number;
  /** The line as typed, without its bullet. */
  text?: string;
  /** Ties the line to its frames through any change of wording. */
  id?: string;
  target: WishedTarget;
  mosaic?: WishedMosaic;
  /** None leaves the frames to the planner. */
  goals: WishedGoal[];
  /** A plan file, which decides the position and the frames in their place. */
  planPath?: string;
  have?: Had[];
  /** Lights from before this night do not count. */
  freshSince?: IsoDate;
  /** It is never complete: `all night` or `filler`. Its goals give only filters and settings. */
  endless?: true;
  /** It takes only time that nothing else can use. */
  filler?: true;
  /** 1 is the highest. */
  priority?: number;
  finishFirst?: true;
  /** It should be complete by this night. Later nights may still be used. */
  by?: IsoDate;
  minAltitudeDeg?: number;
  maxAltitudeDeg?: number;
  /** For all its filters, in place of their own limits. */
  moon?: MoonLimit;
  window?: TimeWindow;
  nights?: Nights;
  /** The most exposure in one night, over all its panes and filters. */
  nightlyCapSeconds?: number;
  /** The sensor's set point, in place of the rig's. */
  coolerCelsius?: number;
  /** Why it must not be shot, for people. */
  skip?: string;
  /** Given whenever `skip` is. */
  skipCause?: SkipCause;
}

/** The owner has marked it as done or on hold, so that its skip is no problem. */
export const isMeantToRest = ({ skipCause }: Pick<Wish, "skipCause">): boolean =>
  skipCause === "done" || skipCause === "on hold";

/** One filter under `Filters:`. Its settings hold wherever a line gives none. */
export interface FilterSettings extends Omit<Exposure, "filter"> {
  line?: number;
  /** As typed. */
  name: string;
  /** What a filter with a name like `Slot 5` really is, as typed. */
  is?: string;
  moon?: MoonLimit;
  astrobinId?: number;
}

/** What `Rig:` says. `plan` is laid over the defaults of each plan that is made from a line. */
export interface RigDefaults {
  /** The filter that is in the light path of a rig with no wheel. */
  fitted?: string;
  darkFlats?: boolean;
  plan?: Partial<Pick<Plan, "batch_size" | "quality">> & {
    [Part in "cooler" | "autofocus" | "guiding"]?: Partial<Plan[Part]>;
  };
}

export interface Wishlist {
  wishes: Wish[];
  filters: FilterSettings[];
  rig: RigDefaults;
  rules: Rules;
  notes: Note[];
  /** Limits and settings for the whole list that were not understood. No night starts while there is one. */
  unreadLimits: Note[];
}

export const emptyWishlist = (): Wishlist => ({
  wishes: [],
  filters: [],
  rig: {},
  rules: {},
  notes: [],
  unreadLimits: [],
});
