// Whether the night is held, and whether the loaded sequence has yet to follow a decision. Both are pure.
import { clockTime, DAY_MS, isoZoneless, type Zone } from "../base/time.ts";
import type { Decider, Pause } from "../store/decisions.ts";
import { holdInForce, type StoredState } from "../store/state.ts";
import { HOW_TO_RESUME } from "./ending.ts";

export const HOW_TO_UNLOCK = "To resume: nina-planner resume, or run_night with resume: true.";

export type NightHold =
  /** Only a person's resume lifts it. */
  | { kind: "lock"; by: Decider; reason: string }
  /** A change to what is wanted lifts it too. */
  | { kind: "stop"; by: "person"; doubt?: string }
  | ({ kind: "pause" } & Pause);

export interface Moment {
  date: string;
  /** N.I.N.A.'s clock. */
  nowMs: number;
  /** From `wishlistDigest`, or undefined if PLAN.md cannot be read. */
  wishlist: string | undefined;
}

/** The strongest reason why no light may be taken at this moment. */
export function nightHold(state: StoredState, { date, nowMs, wishlist }: Moment): NightHold | undefined {
  const { lock, pause } = state;
  if (lock) return { kind: "lock", ...lock };
  const hold = holdInForce(state, date, wishlist);
  if (hold) return { kind: "stop", by: "person", doubt: hold.doubt };
  return pause && nowMs < pause.untilMs ? { kind: "pause", ...pause } : undefined;
}

/** A time of day alone would be taken for tonight's. */
const describeEnd = ({ untilMs, sinceMs = untilMs }: Pause, zone: Zone): string =>
  `${clockTime(untilMs, zone)}${untilMs - sinceMs > DAY_MS / 2 ? ` on ${isoZoneless(untilMs, zone).slice(0, 10)}` : ""}`;

export function describeNightHold(hold: NightHold, zone: Zone): string {
  if (hold.kind === "stop") return `${hold.doubt ?? "A person stopped the night."} ${HOW_TO_RESUME}`;
  const who = hold.by === "person" ? "A person" : "The supervisor";
  const why = hold.reason ? ` (${JSON.stringify(hold.reason)})` : "";
  return hold.kind === "lock"
    ? `${who} locked the night${why}. Nothing starts until the owner resumes it.`
    : `${who} paused the night until ${describeEnd(hold, zone)}${why}.`;
}

/**
 * `at once`: run_night has not seen the latest decision or PLAN.md, and may have to end the running target after its
 * frame. `between observations`: it has, and waits for that end.
 */
export function whenToRunNight(
  { request, decisionCount = 0 }: StoredState,
  wishlist: string | undefined,
): "at once" | "between observations" | undefined {
  if (!request) return undefined;
  const isEdited = Boolean(wishlist) && wishlist !== request.wishlist;
  if (isEdited || (request.decisionCount ?? 0) !== decisionCount) return "at once";
  return request.deferred ? "between observations" : undefined;
}

/** Whether targets were asked for beside PLAN.md, so that the night is wanted even without that file. */
export const isAskedFor = ({ request, changes = [] }: StoredState, date: string): boolean =>
  (request?.date === date && Boolean(request.input.candidates ?? request.input.wishlist)) ||
  changes.some((change) => change.date === date && change.action !== "skip");
