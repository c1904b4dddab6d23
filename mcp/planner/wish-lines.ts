// Each wish with its plan, before any light is counted.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import type { Context } from "../context.ts";
import { sameExposure, settingsAgree } from "../model/camera-settings.ts";
import type { Goal } from "../model/goal.ts";
import type { CountingRig } from "../model/rig.ts";
import { checkPlan } from "../plan/checks.ts";
import { checkExposureLengths } from "../sequence/ranges.ts";
import { emptyWishlist, type Wish, type Wishlist, WISHLIST_LIMITS } from "../wishlist/types.ts";
import { readWishesInForce } from "./changes.ts";
import { wheelFilters } from "./defaults.ts";
import type { PlanResolver, ResolvedPlan } from "./resolve.ts";
import { DEFAULT_WISHLIST } from "./wishes.ts";

export interface WishLine {
  wish: Wish;
  name: string;
  /** Absent for a line that cannot be read or placed. */
  resolved?: ResolvedPlan;
  skip?: string;
  remarks: string[];
}

/** Empty where there is no PLAN.md. */
export function readOwnersList({ projectDir }: Pick<Context, "projectDir">, rig: CountingRig): Wishlist {
  if (!existsSync(resolve(projectDir, DEFAULT_WISHLIST))) return emptyWishlist();
  return readWishesInForce(projectDir, {}, wheelFilters(rig.profile), rig);
}

/** Whether frames of one goal would count towards the other. */
function shareFrames(goal: Goal, other: Goal): boolean {
  const [a, b] = [goal.exposure, other.exposure];
  return a.filter === b.filter && sameExposure(a.seconds, b.seconds) && settingsAgree(a, b);
}

function checkNotRepeated({ plan, goals }: ResolvedPlan, earlier: WishLine[]): void {
  const same = earlier.filter(({ resolved, skip }) => !skip && resolved?.plan.plan_id === plan.plan_id);
  const first = same.find(({ resolved }) =>
    resolved?.goals.some((goal) => goals.some((other) => shareFrames(goal, other))),
  );
  if (!first) return;
  const where = first.wish.line ? ` on line ${first.wish.line}` : "";
  throw new UserError(`It repeats frames of ${quote(first.name)}${where}. Make the two one entry.`);
}

function checkOwnId({ id }: Wish, earlier: WishLine[]): void {
  const first = id && earlier.find(({ wish, skip }) => !skip && wish.id?.toLowerCase() === id.toLowerCase());
  if (first) throw new UserError(`id=${id} is also on line ${first.wish.line}. Give each line its own.`);
}

function checkShootable(
  { plan }: ResolvedPlan,
  { settings }: Context,
  rig: CountingRig & { apiVersion?: string },
): void {
  checkPlan(plan, rig.profile, settings);
  if (Number.parseInt(rig.apiVersion ?? "") >= 3) checkExposureLengths(plan);
  if (rig.profile.filePatterns.light.includes("$$TARGETNAME$$")) return;
  throw new UserError(
    "N.I.N.A.'s image file pattern lacks $$TARGETNAME$$, so its frames would never count. Add it in Options > Imaging.",
  );
}

/** A wish that fails is skipped with its reason, and spoils no other. One that is done or on hold keeps its plan. */
export function resolveLines(context: Context, rig: CountingRig, wishes: Wish[], resolver: PlanResolver): WishLine[] {
  const lines: WishLine[] = [];
  let pointings = 0;
  for (const wish of wishes) {
    const line: WishLine = {
      wish,
      name: wish.target.name || (wish.planPath ?? "unnamed"),
      skip: wish.skip,
      remarks: [],
    };
    try {
      if (!wish.skip || wish.skipCause === "done" || wish.skipCause === "on hold") {
        const resolved = resolver.resolve(wish, wish.skip ? [] : line.remarks);
        if (!wish.skip) checkOwnId(wish, lines);
        if (!wish.skip) checkNotRepeated(resolved, lines);
        line.resolved = resolved;
        line.name = wish.target.name || resolved.plan.target || resolved.plan.plan_id;
        if (!wish.skip) checkShootable(resolved, context, rig);
        pointings += wish.skip ? 0 : resolved.plan.pointings.length;
      }
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      line.skip ??= error.message;
    }
    lines.push(line);
    if (pointings > WISHLIST_LIMITS.pointings) {
      throw new UserError(`The plans are over the limit of ${WISHLIST_LIMITS.pointings} pointings. Shorten the list.`);
    }
  }
  return lines;
}
