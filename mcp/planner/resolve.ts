// Which plan serves a wish: the file that it names, one from an earlier night, or a new one.
import { basename } from "node:path";
import { goalsOf } from "../model/goal.ts";
import { parsePlan, type Plan } from "../model/plan.ts";
import type { Rig } from "../model/rig.ts";
import { type PlanFile, type PlanFolder, readPlanFile, readPlanFolder } from "../plan/files.ts";
import { type CatalogueObject, exactMatches, lookUp } from "../sky/catalogue.ts";
import type { Wish } from "../wishlist/types.ts";
import { fitFilters } from "./filters.ts";
import { framingId, newPlan, revisedPlan } from "./goal-plan.ts";
import { completeGoals, coversWish } from "./goals.ts";
import { isNearby, locateTarget } from "./locate.ts";
import { describeRequest, requestOf, withRequest } from "./wishlist-request.ts";

/** A plan, and its file if it has one yet. */
export interface ResolvedPlan {
  plan: Plan;
  path?: string;
}

/** The time that a generated file has in its name. */
const stampOf = ({ path }: { path: string }): string => /\d{8}T\d{6}/.exec(basename(path))?.[0] ?? "";

function useFile({ plan, path, warnings }: PlanFile, remarks: string[]): ResolvedPlan {
  remarks.push(...warnings.map((warning) => `${basename(path)}: ${warning}`));
  return { plan, path };
}

/** Turns wishes into plans, reusing the files of earlier nights. It writes nothing. */
export class PlanResolver {
  private folder?: PlanFolder;
  private readonly linesByObject = new Map<CatalogueObject, number>();

  constructor(
    private readonly projectDir: string,
    private readonly rig: Rig,
    wishes: readonly Wish[] = [],
  ) {
    for (const wish of wishes.filter(({ skip, planPath }) => !skip && !planPath)) {
      const [object] = exactMatches(wish.target.name);
      if (object) this.linesByObject.set(object, (this.linesByObject.get(object) ?? 0) + 1);
    }
  }

  /** Throws a UserError with the reason to skip it. What the owner should know is added to `remarks`. */
  resolve(wish: Wish, remarks: string[]): ResolvedPlan {
    return wish.planPath ? this.fromFile(wish, wish.planPath, remarks) : this.fromGoals(wish, remarks);
  }

  private fromFile({ target, goals }: Wish, planPath: string, remarks: string[]): ResolvedPlan {
    const file = readPlanFile(this.projectDir, planPath);
    const resolved = useFile(file, remarks);
    const name = basename(file.path);
    if (goals.length > 0 || target.at || target.angleDeg) {
      remarks.push(`${name} decides the position and the frames; those given beside it are not used.`);
    }
    const { object } = lookUp(target.name);
    const places = file.plan.pointings.map(({ ra_hours, dec_deg }) => ({ raHours: ra_hours, decDeg: dec_deg }));
    if (object && !places.some((at) => isNearby(object, at))) {
      remarks.push(`${name} points away from ${object.name}; the plan is followed.`);
    }
    return resolved;
  }

  private fromGoals(wish: Wish, remarks: string[]): ResolvedPlan {
    const located = locateTarget(wish.target, remarks);
    const { object } = located;
    const wished = fitFilters(wish.goals, this.rig.profile, remarks);
    const request = describeRequest(wished);
    const versions = this.versionsOf(framingId(located), remarks);
    // Another line for the same object may own the other files.
    const isOnlyLine = !object || (this.linesByObject.get(object) ?? 0) <= 1;
    const stillServes = ({ plan }: PlanFile): boolean =>
      (!requestOf(plan) || (wished.length === 0 && isOnlyLine)) && coversWish(goalsOf(plan), wished);
    const current = versions.findLast(({ plan }) => requestOf(plan) === request) ?? versions.findLast(stillServes);
    if (current) return useFile(current, remarks);

    const earlier = versions.at(-1)?.plan;
    const goals = completeGoals(wished, this.rig.profile, object?.type, earlier && isOnlyLine ? goalsOf(earlier) : []);
    const plan = earlier ? revisedPlan(earlier, goals) : newPlan(located, goals, this.rig);
    // Parsed again, so that its keys stand in the order in which its file will be read.
    return { plan: parsePlan(withRequest(plan, request)).plan };
  }

  /** Oldest first. The first call also tells of generated files that were damaged, whose edits are not followed. */
  private versionsOf(id: string, remarks: string[]): PlanFile[] {
    if (!this.folder) {
      this.folder = readPlanFolder(this.projectDir);
      const damaged = this.folder.unreadable.filter(stampOf);
      remarks.push(...damaged.map(({ problem }) => `A plan file is passed over. ${problem}`));
    }
    return this.folder.plans
      .filter(({ plan }) => plan.plan_id === id)
      .sort((a, b) => stampOf(a).localeCompare(stampOf(b)));
  }
}
