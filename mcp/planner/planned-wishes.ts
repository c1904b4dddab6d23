// Each wish with its plan, and with what the frames on disk leave to do.
import { UserError } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import type { Context } from "../context.ts";
import { readArchive } from "../frames/archive.ts";
import { planProgress } from "../frames/progress.ts";
import { sameExposure, settingsAgree } from "../model/camera-settings.ts";
import { type Goal, goalsOf } from "../model/goal.ts";
import type { Plan } from "../model/plan.ts";
import type { Rig } from "../model/rig.ts";
import { checkPlan } from "../plan/checks.ts";
import { checkExposureLengths } from "../sequence/ranges.ts";
import { type Wish, WISHLIST_LIMITS } from "../wishlist/types.ts";
import { PlanResolver } from "./resolve.ts";
import type { NightPlan, PlannedTarget } from "./types.ts";

export interface PlannedWish {
  wish: Wish;
  target: PlannedTarget;
}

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

/** A wish that fails is added to `skipped` with its reason, and spoils no other. */
export function planWishes(
  context: Context,
  rig: Rig,
  wishes: Wish[],
  { skipped, notes }: Pick<NightPlan, "skipped" | "notes">,
): PlannedWish[] {
  const archive = readArchive(context, rig);
  if (archive.failure) throw new UserError(archive.failure);
  const resolver = new PlanResolver(context.projectDir, rig, wishes);
  const planned: PlannedWish[] = [];
  const warnings = new Set<string>();
  let pointings = 0;
  for (const wish of wishes) {
    const { name } = wish.target;
    const remarks: string[] = [];
    try {
      if (wish.skip) throw new UserError(wish.skip);
      const { plan, path } = resolver.resolve(wish, remarks);
      checkPlan(plan, rig.profile, context.settings);
      checkExposureLengths(plan);
      checkNotRepeated(plan, planned);
      checkCountable(rig);
      const progress = planProgress(plan, archive, rig);
      planned.push({ wish, target: { name: name || plan.target || plan.plan_id, plan, path, progress } });
      remarks.push(...(progress.warnings ?? []).filter((warning) => !warnings.has(warning)));
      for (const warning of progress.warnings ?? []) warnings.add(warning);
      pointings += plan.pointings.length;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      skipped.push({ target: name || (wish.planPath ?? "unnamed"), reason: error.message, line: wish.line });
    }
    notes.push(...remarks.map((text) => ({ line: wish.line, text })));
    if (pointings > WISHLIST_LIMITS.pointings) {
      throw new UserError(`The plans are over the limit of ${WISHLIST_LIMITS.pointings} pointings. Shorten the list.`);
    }
  }
  return planned;
}
