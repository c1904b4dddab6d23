// Each wish with its plan, and with what the frames on disk leave to do.
import { UserError } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import type { Context } from "../context.ts";
import { readArchive } from "../frames/archive.ts";
import { planProgress } from "../frames/progress.ts";
import { type Amount, amountOf, type GoalTally } from "../frames/tally.ts";
import { sameExposure, settingsAgree } from "../model/camera-settings.ts";
import { type Goal, goalsOf } from "../model/goal.ts";
import type { Plan } from "../model/plan.ts";
import type { Rig } from "../model/rig.ts";
import { checkPlan } from "../plan/checks.ts";
import { checkExposureLengths } from "../sequence/ranges.ts";
import { type Note, type Wish, type Wishlist, WISHLIST_LIMITS } from "../wishlist/types.ts";
import { PlanResolver } from "./resolve.ts";
import type { NightPlan, PlannedTarget } from "./types.ts";

export interface PlannedWish {
  wish: Wish;
  target: PlannedTarget;
  /** By pointing, then in the order of the plan's `light_frames`. */
  panes: GoalTally[][];
}

/** A line of the wishlist. One that is on hold or done still has its hours; one that cannot be read has none. */
export interface CountedWish extends Omit<PlannedWish, "target"> {
  name: string;
  target?: PlannedTarget;
  /** Why it must not be shot. */
  skip?: string;
}

export interface WishCount {
  /** One for each wish, in order. */
  lines: CountedWish[];
  notes: Note[];
}

/** The lines that may be shot. */
export const shootable = (lines: CountedWish[]): PlannedWish[] =>
  lines.flatMap(({ wish, target, panes, skip }) => (target && !skip ? [{ wish, target, panes }] : []));

/** Whether frames of one goal would count towards the other. */
const shareFrames = ({ exposure: a }: Goal, { exposure: b }: Goal): boolean =>
  a.filter === b.filter && sameExposure(a.seconds, b.seconds) && settingsAgree(a, b);

function checkNotRepeated(plan: Plan, earlier: PlannedWish[]): void {
  const goals = goalsOf(plan);
  const first = earlier.find(
    ({ target }) =>
      target.plan.plan_id === plan.plan_id &&
      goalsOf(target.plan).some((goal) => goals.some((other) => shareFrames(goal, other))),
  );
  if (!first) return;
  const where = first.wish.line ? ` on line ${first.wish.line}` : "";
  throw new UserError(`It repeats frames of ${quote(first.target.name)}${where}. Make the two one entry.`);
}

function checkCountable({ profile }: Rig): void {
  if (profile.filePatterns.light.includes("$$TARGETNAME$$")) return;
  throw new UserError(
    "N.I.N.A.'s image file pattern lacks $$TARGETNAME$$, so its frames would never count. Add it in Options > Imaging.",
  );
}

/** A wish that fails is skipped with its reason, and spoils no other. */
export function countWishes(context: Context, rig: Rig, { wishes }: Pick<Wishlist, "wishes">): WishCount {
  const archive = readArchive(context, rig);
  if (archive.failure) throw new UserError(archive.failure);
  const resolver = new PlanResolver(context.projectDir, rig, wishes);
  const { lines, notes }: WishCount = { lines: [], notes: [] };
  const warnings = new Set<string>();
  let pointings = 0;
  for (const wish of wishes) {
    const remarks: string[] = [];
    try {
      if (wish.skip) throw new UserError(wish.skip);
      const { plan, path } = resolver.resolve(wish, remarks);
      checkPlan(plan, rig.profile, context.settings);
      checkExposureLengths(plan);
      checkNotRepeated(plan, shootable(lines));
      checkCountable(rig);
      const progress = planProgress(plan, archive, rig);
      const name = wish.target.name || plan.target || plan.plan_id;
      const panes = progress.pointings.map(({ frame_types }) =>
        goalsOf(plan).map((goal, index): GoalTally => {
          const group = frame_types.light[index];
          const amount = (frames = 0): Amount => amountOf(frames, goal.exposure.seconds);
          return {
            goal,
            wanted: amount(group?.total_count),
            kept: amount(group?.acquired_count),
            rejected: amount(group?.rejected_count),
            remaining: amount(group?.remaining_count),
          };
        }),
      );
      lines.push({ wish, name, target: { name, plan, path, progress }, panes });
      remarks.push(...(progress.warnings ?? []).filter((warning) => !warnings.has(warning)));
      for (const warning of progress.warnings ?? []) warnings.add(warning);
      pointings += plan.pointings.length;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      lines.push({ wish, name: wish.target.name || (wish.planPath ?? "unnamed"), skip: error.message, panes: [] });
    }
    notes.push(...remarks.map((text) => ({ line: wish.line, text })));
    if (pointings > WISHLIST_LIMITS.pointings) {
      throw new UserError(`The plans are over the limit of ${WISHLIST_LIMITS.pointings} pointings. Shorten the list.`);
    }
  }
  return { lines, notes };
}

export function planWishes(
  context: Context,
  rig: Rig,
  wishes: Wish[],
  { skipped, notes }: Pick<NightPlan, "skipped" | "notes">,
): PlannedWish[] {
  const count = countWishes(context, rig, { wishes });
  notes.push(...count.notes);
  for (const { wish, name, skip } of count.lines)
    if (skip) skipped.push({ target: name, reason: skip, line: wish.line });
  return shootable(count.lines);
}
