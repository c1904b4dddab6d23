import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Context } from "../../context.ts";
import { fetchArchive } from "../../frames/archive.ts";
import type { Rig } from "../../model/rig.ts";
import type { Position } from "../../model/target.ts";
import { wheelFilters } from "../defaults.ts";
import { countWishes } from "../planned-wishes.ts";
import { DEFAULT_WISHLIST } from "../wishes.ts";
import { readWishesInForce } from "../changes.ts";

/** The lines of PLAN.md that have all their lights or are marked as done, each with its panes' positions. */
export async function finishedTargets(context: Context, rig: Rig): Promise<{ name: string; panes: Position[] }[]> {
  if (!existsSync(resolve(context.projectDir, DEFAULT_WISHLIST))) return [];
  const list = readWishesInForce(context.projectDir, {}, wheelFilters(rig.profile), rig);
  await fetchArchive(context, rig);
  return countWishes(context, rig, list).lines.flatMap(({ wish, name, target, panes }) => {
    const hasAll = target && !wish.endless && panes.flat().every(({ remaining }) => remaining.frames === 0);
    const pointings = target?.plan.pointings ?? [];
    const places = pointings.map(({ ra_hours, dec_deg }) => ({ raHours: ra_hours, decDeg: dec_deg }));
    return hasAll || wish.skipCause === "done" ? [{ name, panes: places }] : [];
  });
}
