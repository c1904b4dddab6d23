// Which plan serves a wish: the file that it names, one from an earlier night, or a new one.
import { basename, dirname, resolve } from "node:path";
import { uniq } from "es-toolkit";
import { digest } from "../base/files.ts";
import { framesFor, type Goal, goalsOf } from "../model/goal.ts";
import { parsePlan, type Plan } from "../model/plan.ts";
import type { CountingRig } from "../model/rig.ts";
import { type PlanFile, type PlanFolder, PLANS_DIR, readPlanFile, readPlanFolder } from "../plan/files.ts";
import { nameKey } from "../sky/catalogue-names.ts";
import { type CatalogueObject, exactMatches, lookUp } from "../sky/catalogue.ts";
import type { Wish, WishedGoal, Wishlist } from "../wishlist/types.ts";
import { trailingRemarks } from "./comet-remarks.ts";
import { fitFilters, openSettingsKey, withWheelNames } from "./filters.ts";
import { describeDefaults, framingId, idOfWord, newPlan, pointingsOf, revisedPlan, withDefaults } from "./goal-plan.ts";
import { completeGoals, coversWish } from "./goals.ts";
import { isNearby, type Located, locateWish } from "./locate.ts";
import { describeRequest, type Request, requestOf, withRequest } from "./wishlist-request.ts";

/** A plan, and its file if it has one yet. */
export interface ResolvedPlan {
  plan: Plan;
  path?: string;
  /** The generated file that the plan was revised from, and may take the place of. */
  revises?: string;
  /** In the order of the plan's lights, in hours where the line asks for hours. */
  goals: Goal[];
  located?: Located;
}

/** The time that a generated file has in its name. */
const stampOf = ({ path }: { path: string }): string => /\d{8}T\d{6}/.exec(basename(path))?.[0] ?? "";

/** A plan file holds only counts. One that the line gave as a time, or left open, is a time again. */
function inHours(stored: Goal[], wished: WishedGoal[], completed: Goal[]): Goal[] {
  return stored.map((goal): Goal => {
    const { filter, seconds } = goal.exposure;
    const asking = wished.filter(({ exposure }) => (exposure.filter ?? filter) === filter);
    const own =
      asking.find(({ exposure }) => exposure.seconds === seconds) ??
      asking.find(({ exposure }) => !exposure.seconds) ??
      asking[0];
    if (own ? own.want && "frames" in own.want : wished.length > 0) return goal;
    const unrounded = completed.find(
      (other) =>
        "totalSeconds" in other.want &&
        other.exposure.filter === filter &&
        framesFor({ ...goal, want: other.want }) === framesFor(goal),
    );
    return { ...goal, want: unrounded?.want ?? { totalSeconds: framesFor(goal) * seconds } };
  });
}

/** Turns wishes into plans, reusing the files of earlier nights. It writes nothing. */
export class PlanResolver {
  private folder?: PlanFolder;
  private hasToldOfDamage = false;
  private readonly linesByObject = new Map<CatalogueObject, number>();

  constructor(
    private readonly projectDir: string,
    private readonly rig: CountingRig,
    private readonly wishes: readonly Wish[] = [],
    private readonly setup: Pick<Wishlist, "filters" | "rig"> & { cameraAngleDeg?: number } = { filters: [], rig: {} },
  ) {
    for (const wish of wishes.filter(({ skip, planPath }) => !skip && !planPath)) {
      const [object] = exactMatches(wish.target.name);
      if (object) this.linesByObject.set(object, (this.linesByObject.get(object) ?? 0) + 1);
    }
  }

  /** Every plan file of the observatory, oldest first. */
  get files(): PlanFile[] {
    if (!this.folder) {
      this.folder = readPlanFolder(this.projectDir);
      this.folder.plans.sort((a, b) => stampOf(a).localeCompare(stampOf(b)));
    }
    return this.folder.plans;
  }

  /** Throws a UserError with the reason to skip it. What the owner should know is added to `remarks`. */
  resolve(wish: Wish, remarks: string[]): ResolvedPlan {
    return wish.planPath ? this.fromFile(wish, wish.planPath, remarks) : this.fromGoals(wish, remarks);
  }

  private fromFile({ target, goals }: Wish, planPath: string, remarks: string[]): ResolvedPlan {
    const { plan, path, warnings } = readPlanFile(this.projectDir, planPath);
    const name = basename(path);
    remarks.push(...warnings.map((warning) => `${name}: ${warning}`));
    if (goals.length > 0 || target.at || target.angleDeg) {
      remarks.push(`${name} decides the position and the frames; those given beside it are not used.`);
    }
    const { object } = lookUp(target.name);
    const places = plan.pointings.map(({ ra_hours, dec_deg }) => ({ raHours: ra_hours, decDeg: dec_deg }));
    if (object && !places.some((at) => isNearby(object, at))) {
      remarks.push(`${name} points away from ${object.name}; the plan is followed.`);
    }
    return { plan, path, goals: goalsOf(plan) };
  }

  private fromGoals(wish: Wish, remarks: string[]): ResolvedPlan {
    const { located, framing } = this.locate(wish, remarks);
    const { object } = located;
    const { profile } = this.rig;
    const id = wish.id ? idOfWord(wish.id) : framing;
    const wished = this.fit(wish, remarks);
    const request = this.requestFor(wish, wished, framing);
    const versions = this.versionsOf(id, remarks);
    // Another line for the same object may own the other files.
    const isOnlyLine = !object || (this.linesByObject.get(object) ?? 0) <= 1;
    const asksTheSame = ({ plan }: PlanFile): boolean => {
      const stored = requestOf(plan);
      return stored?.goals === request.goals && stored.filters === request.filters;
    };
    const stillServes = ({ plan }: PlanFile): boolean => {
      const stored = requestOf(plan);
      const isOpen = wished.length === 0 && isOnlyLine && stored?.filters === request.filters;
      return (!stored || isOpen) && coversWish(goalsOf(plan), wished);
    };
    const current = versions.findLast(asksTheSame) ?? versions.findLast(stillServes);
    const file = current ?? versions.at(-1) ?? (isOnlyLine ? this.predecessor(located, framing) : undefined);
    const earlier =
      file && requestOf(file.plan) ? { ...file, plan: withWheelNames(file.plan, profile, this.setup) } : file;
    const keepsGoals = file !== undefined && (file === current || asksTheSame(file));
    const earlierGoals = earlier && (isOnlyLine || keepsGoals) ? goalsOf(earlier.plan) : [];
    const needsGoals = !keepsGoals || wished.some(({ want }) => want && "totalSeconds" in want);
    const goals = needsGoals
      ? completeGoals(wished, profile, object?.type, earlierGoals, keepsGoals ? [] : remarks, this.setup)
      : earlierGoals;
    const resolved = (plan: Plan, file: Pick<ResolvedPlan, "path" | "revises">): ResolvedPlan => {
      const stored = requestOf(plan) ? inHours(goalsOf(plan), wished, goals) : goalsOf(plan);
      if (located.comet) remarks.push(...trailingRemarks(located.comet, stored, this.rig));
      return { plan, ...file, goals: this.withFitted(stored, wish), located };
    };

    const made = earlier && requestOf(earlier.plan);
    const isUpToDate = !made || (made.framing === request.framing && made.rig === request.rig);
    if (current && isUpToDate && earlier?.plan === current.plan) {
      remarks.push(...current.warnings.map((warning) => `${basename(current.path)}: ${warning}`));
      const plan = located.comet ? parsePlan({ ...current.plan, pointings: pointingsOf(located) }).plan : current.plan;
      return resolved(plan, { path: current.path });
    }
    const unedited = newPlan(located, id, goals, this.rig);
    let plan = !earlier ? unedited : keepsGoals ? earlier.plan : revisedPlan(earlier.plan, goals);
    if (plan.plan_id !== id || (made && made.framing !== request.framing) || located.comet) {
      plan = { ...plan, plan_id: id, target: unedited.target, comet: unedited.comet, pointings: unedited.pointings };
    }
    plan = withDefaults(plan, unedited, made?.rig, request.rig);
    const isReplaceable = earlier && made && dirname(earlier.path) === resolve(this.projectDir, PLANS_DIR);
    // Parsed again, so that its keys stand in the order in which its file will be read.
    return resolved(parsePlan(withRequest(plan, request)).plan, { revises: isReplaceable ? earlier.path : undefined });
  }

  /** A picture that was begun where an earlier catalogue had the object goes on there. */
  private locate(wish: Wish, remarks: string[]): { located: Located; framing: string } {
    const { projectDir, rig, setup } = this;
    const located = locateWish(wish, remarks, { projectDir, rig, cameraAngleDeg: setup.cameraAngleDeg });
    const framing = framingId(located, `${wish.mosaic?.overlapPercent} ${rig.profile.optics.focalLengthMm}`);
    if (!located.former || wish.freshSince || wish.id) return { located, framing };
    const former = { located: located.former, framing: framingId(located.former) };
    const fileOf = (id: string): Plan | undefined => this.files.findLast(({ plan }) => plan.plan_id === id)?.plan;
    const begun = fileOf(framing) ? undefined : fileOf(former.framing);
    if (!begun || !(wish.target.at || lookUp(begun.target).object === located.object)) return { located, framing };
    if (!wish.target.at)
      remarks.push('It keeps the centre that its picture began with. "fresh since" starts again at the new one.');
    return { ...former, located: { ...former.located, object: located.object } };
  }

  /** Without a wheel, a line may name several filters once `Rig:` says which of them is fitted. */
  private fit({ goals }: Wish, remarks: string[]): WishedGoal[] {
    const { profile } = this.rig;
    if (profile.has.filter_wheel || !this.setup.rig.fitted) return fitFilters(goals, profile, remarks, this.setup);
    return goals.flatMap((goal) => fitFilters([goal], profile, remarks, this.setup));
  }

  /** The plan of a rig with no wheel names no filter, but its goals do. */
  private withFitted(goals: Goal[], wish: Wish): Goal[] {
    if (this.rig.profile.has.filter_wheel) return goals;
    const typed = wish.goals.map(({ exposure }) => exposure.filter);
    return goals.map((goal, index) => ({
      ...goal,
      exposure: { ...goal.exposure, filter: typed[index] ?? typed.find(Boolean) },
    }));
  }

  private requestFor(wish: Wish, wished: WishedGoal[], framing: string): Request {
    const typed = this.rig.profile.has.filter_wheel ? [] : wish.goals.map(({ exposure }) => exposure.filter);
    const open = openSettingsKey(wish.goals, this.rig.profile, this.setup);
    const filters = [open, ...(uniq(typed).length > 1 ? typed : [])].filter(Boolean).join(", ");
    return {
      goals: describeRequest(wished),
      framing: wish.id && framing,
      filters: filters ? digest(filters) : undefined,
      rig: describeDefaults(this.setup.rig, wish),
    };
  }

  /** The file of the same target from before a nudge or a new `id=`, so that its edits carry over. */
  private predecessor({ target }: Located, framing: string): PlanFile | undefined {
    const key = nameKey(target.name);
    const isOfName = (name: string): boolean => nameKey(name) === key;
    if (this.wishes.filter((wish) => isOfName(wish.target.name)).length > 1) return undefined;
    const generated = this.files.filter(({ plan }) => requestOf(plan));
    return (
      generated.findLast(({ plan }) => plan.plan_id === framing) ??
      generated.findLast(({ plan }) => isOfName(plan.target))
    );
  }

  /** Oldest first. The first call also tells of generated files that were damaged, whose edits are not followed. */
  private versionsOf(id: string, remarks: string[]): PlanFile[] {
    const versions = this.files.filter(({ plan }) => plan.plan_id === id);
    const damaged = this.hasToldOfDamage ? [] : (this.folder?.unreadable.filter(stampOf) ?? []);
    remarks.push(...damaged.map(({ problem }) => `A plan file is passed over. ${problem}`));
    this.hasToldOfDamage = true;
    return versions;
  }
}
