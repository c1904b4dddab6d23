// What must be written down about a line's plan, so that its lights can be placed whatever becomes of the line.
import type { Optics } from "../frames/frame.ts";
import type { Light } from "../frames/lights.ts";
import { isNews, placementsOf } from "../frames/placements.ts";
import type { Plan } from "../model/plan.ts";
import type { CountingRig } from "../model/rig.ts";
import { type PlanFile, writePlanFile } from "../plan/files.ts";
import { withLedger } from "../store/ledger-file.ts";
import { History, type Placement } from "../store/ledger-history.ts";
import type { Context } from "../context.ts";
import type { Entry } from "./planned-wishes.ts";
import type { PlannedTarget } from "./types.ts";

interface Saving {
  /** The target's earlier file in `plans`. */
  replaces?: string;
  /** How its lights would be taken from now on. */
  placements?: Placement[];
}

export type TargetToSave = PlannedTarget & Saving;

interface Placing {
  entries: Entry[];
  /** Oldest first. */
  files: PlanFile[];
  lights: Light[];
  history: History;
  rig: CountingRig;
  optics: Optics;
  fitted?: string;
}

/** Gives each token that has lights a placement, and notes what has changed for those of PLAN.md. */
export function placeTokens({ entries, files, lights, history, rig, optics, fitted }: Placing): Map<Entry, Saving> {
  const tokens = new Set<string | undefined>();
  for (const { token } of lights) tokens.add(token);
  const place = (plan: Plan, filter: string | undefined): Placement[] =>
    placementsOf(plan, { sinceMs: rig.nowMs, optics, fitted: rig.profile.has.filter_wheel ? undefined : filter });
  const named = (entry: Entry | undefined): string | undefined => {
    const filters = new Set(entry?.resolved.goals.map(({ exposure }) => exposure.filter));
    return filters.size === 1 ? [...filters][0] : undefined;
  };

  // Lights from before the ledger are taken to be as their plan file, or else their line, says.
  const inUse = new Set(entries.map(({ resolved }) => resolved.path));
  const plans = [...files.filter(({ path }) => inUse.has(path)), ...files.toReversed()].map(({ plan }) => plan);
  for (const plan of [...plans, ...entries.map(({ resolved }) => resolved.plan)]) {
    const entry = entries.find(({ resolved }) => resolved.plan.plan_id === plan.plan_id);
    for (const first of place(plan, named(entry) ?? fitted)) {
      if (!tokens.has(first.token) || history.placements.has(first.token)) continue;
      if (entry && !entry.isOwn) history.assume(first);
      else history.add(first);
    }
  }

  const placed = new Set<string>();
  return new Map(
    entries.map((entry): [Entry, Saving] => {
      const { plan, revises } = entry.resolved;
      const placements = place(plan, fitted ?? named(entry));
      // Of two lines with one framing, the first speaks for both.
      if (entry.isOwn && !entry.skip && !placed.has(plan.plan_id)) {
        placed.add(plan.plan_id);
        for (const next of placements)
          if (history.placements.has(next.token) && isNews(history, next)) history.add(next);
      }
      const isFree = entry.isOwn && !inUse.has(revises);
      if (isFree && revises) inUse.add(revises);
      return [entry, { placements, replaces: isFree ? revises : undefined }];
    }),
  );
}

/** `id=` keeps whatever the line has once counted. */
export function tieTokens({ wish, panes }: Entry, history: History): void {
  for (const pane of wish.id ? panes : []) {
    for (const token of new Set(pane.lights.map((light) => light.token))) {
      if (token && token !== pane.token && !pane.tied?.has(token))
        history.add({ kind: "tie", pane: pane.token, token });
    }
  }
}

/** Before a target is shot: writes its plan file if it has none yet, and notes how its lights will be taken. */
export function saveTarget({ projectDir, log }: Pick<Context, "projectDir" | "log">, target: TargetToSave): void {
  target.path ??= writePlanFile(projectDir, target.plan, { generated: true, replaces: target.replaces }).path;
  const problems = new Set<string>();
  withLedger(problems, () => {
    const history = new History(projectDir).load();
    for (const next of target.placements ?? []) if (isNews(history, next)) history.add(next);
    history.save();
  });
  for (const problem of problems) log(problem);
}
