import { existsSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../base/errors.ts";
import type { Context } from "../context.ts";
import type { Rig } from "../model/rig.ts";
import { checkPlan } from "../plan/checks.ts";
import { wheelFilters } from "../planner/defaults.ts";
import { subjectOf } from "../planner/locate.ts";
import { PlanResolver } from "../planner/resolve.ts";
import { filterNotes } from "../planner/wheel.ts";
import { DEFAULT_WISHLIST, readWishes } from "../planner/wishes.ts";
import { printWish } from "../wishlist/print.ts";
import { isMeantToRest, type Note, type Wish, type Wishlist } from "../wishlist/types.ts";
import { fail, type Finding, ok, warn } from "./check.ts";

const MAX_LINES_NAMED = 8;
const MAX_NOTE_CHARACTERS = 240;
const MAX_LINES_ECHOED = 60;

/** Without N.I.N.A. only the names can be tried, not the filters or the angles. */
function findUnusable(list: Wishlist, { projectDir, settings }: Context, rig: Rig | undefined): Note[] {
  const wishes = list.wishes.filter((wish) => !isMeantToRest(wish));
  const resolver =
    rig && new PlanResolver(projectDir, rig, wishes, { ...list, cameraAngleDeg: settings.cameraAngleDeg });
  return wishes.flatMap((wish) => {
    try {
      if (wish.skip) throw new UserError(wish.skip);
      if (rig && resolver) checkPlan(resolver.resolve(wish, []).plan, rig.profile, settings);
      else if (!wish.planPath) subjectOf(wish, [], projectDir, Date.now());
      return [];
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return [{ line: wish.line, text: error.message }];
    }
  });
}

/** Each line as it was understood, so that the owner can see a misreading before the night does. */
function echo(wishes: Wish[]): string {
  const read = wishes.filter((wish) => !wish.skip || isMeantToRest(wish));
  const lines = read.slice(0, MAX_LINES_ECHOED).map((wish) => `\n      line ${wish.line}: ${printWish(wish)}`);
  return lines.join("") + (read.length > lines.length ? `\n      and ${read.length - lines.length} more` : "");
}

export function checkWishlist(context: Context, rig: Rig | undefined): Finding {
  if (!existsSync(join(context.projectDir, DEFAULT_WISHLIST))) {
    return ok(`There is no ${DEFAULT_WISHLIST}, so nothing starts by itself.`);
  }
  let list;
  try {
    list = readWishes(context.projectDir, {}, rig ? wheelFilters(rig.profile) : [], rig);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return fail(`${DEFAULT_WISHLIST} cannot be used, so no night starts.`, error.message);
  }
  const wishes = list.wishes.filter((wish) => !isMeantToRest(wish));
  const unusable = findUnusable(list, context, rig);
  const notes = [
    ...list.notes.filter(({ cause }) => cause !== "aside"),
    ...(rig ? filterNotes(rig.profile, list) : []),
  ];
  const problems = [...list.unreadLimits, ...[...notes, ...unusable].sort((a, b) => (a.line ?? 0) - (b.line ?? 0))];
  if (problems.length === 0) {
    return ok(
      wishes.length > 0
        ? `${DEFAULT_WISHLIST} lists ${wishes.length} target(s), all understood.${echo(list.wishes)}`
        : `${DEFAULT_WISHLIST} lists no targets yet, so nothing will be imaged.`,
    );
  }
  const named = problems
    .slice(0, MAX_LINES_NAMED)
    .map(({ line, text }) => `${line ? `line ${line}: ` : ""}${text.slice(0, MAX_NOTE_CHARACTERS)}`);
  const more = problems.length > named.length ? [`and ${problems.length - named.length} more`] : [];
  const usable = list.wishes.filter((wish) => !unusable.some(({ line }) => line === wish.line));
  const fix = [`Reword these in ${DEFAULT_WISHLIST}, or put them in a <!-- comment -->:`, ...named, ...more].join("\n");
  if (list.unreadLimits.length > 0) {
    return fail(`A limit or setting in ${DEFAULT_WISHLIST} is not understood, so no night starts.${echo(usable)}`, fix);
  }
  return warn(
    `${problems.length} thing(s) in ${DEFAULT_WISHLIST} would not be acted on without an agent.${echo(usable)}`,
    fix,
  );
}
