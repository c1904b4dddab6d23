// How a decision changes the night, in a few sentences.
import { sumBy, uniq } from "es-toolkit";
import { groupsInOrder, itemAt } from "../base/lists.ts";
import { quote } from "../base/quote.ts";
import { clockTime } from "../base/time.ts";
import { countFrames } from "../model/exposure.ts";
import type { NightPlan, PlannedBlock } from "../planner/index.ts";
import { type SequenceStatus, stepsDone } from "./sequence-status.ts";

const MOST_VISITS = 12;

export const reasonFor = ({ skipped }: NightPlan, name: string): string =>
  skipped.find(({ target }) => target === name || target.startsWith(`${name} - `))?.reason ?? "";

export function describeShare(plan: NightPlan, name: string): string {
  const shots = plan.blocks.filter(({ target }) => target.name === name).flatMap((block) => block.shots);
  if (shots.length === 0) return `It gets no time tonight. ${reasonFor(plan, name)}`.trim();
  const titleOf = ({ exposure }: (typeof shots)[number]): string => `${exposure.filter ?? ""} ${exposure.seconds}s`;
  const groups = groupsInOrder(shots, titleOf).map((same) =>
    `${titleOf(itemAt(same, 0))} x ${countFrames(same)}`.trim(),
  );
  const hours = sumBy(shots, ({ exposure, count }) => count * (exposure.seconds ?? 0)) / 3600;
  return `Tonight it gets ${hours.toFixed(1)} h: ${groups.join(", ")}.`;
}

/** The panes of a mosaic that follow each other are one visit. */
function describeVisits({ blocks, zone }: NightPlan): string {
  const nameAt = (index: number): string | undefined => blocks[index]?.target.name;
  const ends = blocks.filter((_, index) => nameAt(index) !== nameAt(index + 1));
  const visit = ({ target, startMs }: PlannedBlock, index: number): string =>
    `${clockTime(startMs, zone)}-${clockTime(itemAt(ends, index).endMs, zone)} ${quote(target.name, 30)}`;
  const visits = blocks.filter((_, index) => nameAt(index) !== nameAt(index - 1)).map(visit);
  const more = visits.length > MOST_VISITS ? ` and ${visits.length - MOST_VISITS} more` : "";
  return `${visits.slice(0, MOST_VISITS).join("; ") || "no lights"}${more}`;
}

/** `before` is the sequence as it was, whose targets may have lost their time. */
export function describeNewPlan(plan: NightPlan, before: SequenceStatus, decided: string): string {
  const ahead = before.state === "running" ? (before.ours?.steps ?? []).slice(stepsDone(before)) : [];
  const ousted = uniq(ahead.flatMap(({ target }) => target ?? []))
    .filter((name) => name !== decided && !plan.blocks.some(({ target }) => target.name === name))
    .map((name) => quote(name, 30));
  const leftOut = ousted.length > 0 ? ` That leaves out ${ousted.join(", ")}.` : "";
  return `A plan from now on: ${describeVisits(plan)}.${leftOut}`;
}
