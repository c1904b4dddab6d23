// From a plan file, or a target's name, to the count that holds for it.
import { nearestName, UserError } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import type { Context } from "../context.ts";
import type { Archive } from "../frames/archive.ts";
import { type PlanProgress, planProgress } from "../frames/progress.ts";
import type { Thresholds } from "../frames/quality.ts";
import type { CountingRig } from "../model/rig.ts";
import type { PlanFile } from "../plan/files.ts";
import { nameKey } from "../sky/catalogue-names.ts";
import { exactMatches } from "../sky/catalogue.ts";
import { readVerdicts } from "../store/ledger-verdicts.ts";
import { type CountedWish, countWishes } from "./planned-wishes.ts";
import { readOwnersList } from "./wish-lines.ts";
import { requestOf } from "./wishlist-request.ts";

/** Whether a name, or another name of the same object, is meant by what was typed. */
export function namedBy(typed: string): (name: string | undefined) => boolean {
  const [key, object] = [nameKey(typed), exactMatches(typed)[0]];
  const known = new Map<string, boolean>();
  return (name) => {
    if (name === undefined) return false;
    if (!known.has(name))
      known.set(name, nameKey(name) === key || (object !== undefined && exactMatches(name)[0] === object));
    return known.get(name) === true;
  };
}

/** The lines with that very name or `id=`; failing that, those for the same object. */
export function findLines(lines: CountedWish[], typed: string): CountedWish[] {
  const key = nameKey(typed);
  const exact = lines.filter(({ name, wish, target }) =>
    [name, wish.id, target?.plan.plan_id].some((word) => word && nameKey(word) === key),
  );
  const isMeant = namedBy(typed);
  return exact.length > 0
    ? exact
    : lines.filter(({ name, located }) => isMeant(name) || isMeant(located?.object?.name));
}

export function unknownTarget(lines: CountedWish[], typed: string): UserError {
  const near = nearestName(
    typed,
    lines.map(({ name }) => name),
  );
  return new UserError(`PLAN.md has no target ${quote(typed)}.${near ? ` Did you mean ${quote(near)}?` : ""}`);
}

/** The one line that a tool's `target` means. */
export function findLine(lines: CountedWish[], typed: string): CountedWish & Required<Pick<CountedWish, "target">> {
  const found = findLines(lines, typed);
  const active = found.filter(({ skip }) => !skip);
  const [line, rival] = active.length > 0 ? active : found;
  if (!line) throw unknownTarget(lines, typed);
  if (rival) {
    throw new UserError(
      `${quote(typed)} is on lines ${line.wish.line} and ${rival.wish.line} of PLAN.md. Give one of them an id= and use that.`,
    );
  }
  if (!line.target) throw new UserError(`${quote(line.name)} cannot be counted. ${line.skip}`);
  return { ...line, target: line.target };
}

/** The lines of PLAN.md, counted; none if it cannot be read, since a plan file can be used without it. */
export function ownersLines(
  context: Context,
  rig: CountingRig,
  archive: Archive,
  thresholds?: Thresholds,
): CountedWish[] {
  try {
    const list = readOwnersList(context, rig);
    return list.wishes.length > 0 ? countWishes(context, rig, list, { archive, thresholds }).lines : [];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    context.log(`count: ${error.message}`);
    return [];
  }
}

/** A file that PLAN.md uses has its line's count. Any other counts by its token alone. */
export function fileProgress(
  context: Context,
  rig: CountingRig,
  { plan, path }: Pick<PlanFile, "plan" | "path">,
  {
    archive,
    thresholds,
    lines = ownersLines(context, rig, archive, thresholds),
  }: { archive: Archive; thresholds?: Thresholds; lines?: CountedWish[] },
): PlanProgress {
  const own = lines.find(({ target }) => target?.path === path)?.target;
  if (own) return own.progress;
  const progress = planProgress(plan, archive, rig, thresholds, readVerdicts(context.projectDir));
  const sameFraming = lines.filter(({ target }) => target?.plan.plan_id === plan.plan_id);
  const successors = !requestOf(plan) ? [] : sameFraming.length > 0 ? sameFraming : findLines(lines, plan.target);
  const successor = successors.find(({ target }) => !target?.progress.complete) ?? successors[0];
  if (!successor) return progress;
  const warning =
    `This file is out of date: line ${successor.wish.line} of PLAN.md has changed since it was written, so it is ` +
    `never complete. Give target ${quote(successor.name)} in place of file_path.`;
  const pointings = progress.pointings.map((pointing) => ({ ...pointing, complete: false }));
  return { ...progress, complete: false, pointings, warnings: [warning, ...(progress.warnings ?? [])] };
}
