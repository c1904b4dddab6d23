// How a decision changes the night, in a few sentences.
import { sumBy, uniq } from "es-toolkit";
import { groupsInOrder, itemAt } from "../base/lists.ts";
import { quote } from "../base/quote.ts";
import { clockTime } from "../base/time.ts";
import { countFrames } from "../model/exposure.ts";
import type { NightPlan, PlannedBlock } from "../planner/index.ts";
import { readNightRecord } from "../store/night-record.ts";
import { type SequenceStatus, stepsDone } from "./sequence-status.ts";

const MOST_VISITS = 12;

/** The running visit, which a change to another target waits for. */
export interface Visit {
  target: string;
  endMs: number;
  /** It is to take all that its target can get tonight. */
  isLast: boolean;
}

export function runningVisit(projectDir: string, { ours, stepIndex = 0 }: SequenceStatus): Visit | undefined {
  const block = ours?.basis && readNightRecord(projectDir, ours.basis.date)?.schedules.at(-1)?.blocks[stepIndex];
  const [step, ...later] = ours?.steps.slice(stepIndex) ?? [];
  if (!block || !step?.target) return undefined;
  const isLast = !block.spareFrames && later.every(({ target }) => target !== step.target);
  return { target: step.target, endMs: block.endMs, isLast };
}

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

/** `before` is the sequence as it was, whose targets may have lost their time. `plan` follows `visit`, if there is one. */
export function describeNewPlan(plan: NightPlan, before: SequenceStatus, decided: string, visit?: Visit): string {
  const ahead = before.state === "running" ? (before.ours?.steps ?? []).slice(stepsDone(before)) : [];
  const keepTime = [decided, visit?.target, ...plan.blocks.map(({ target }) => target.name)];
  const ousted = uniq(ahead.flatMap(({ target }) => target ?? []))
    .filter((name) => !keepTime.includes(name))
    .map((name) => quote(name, 30));
  const leftOut = ousted.length > 0 ? ` That leaves out ${ousted.join(", ")}.` : "";
  const from = visit
    ? `${quote(visit.target, 30)} goes on until about ${clockTime(visit.endMs, plan.zone)}, unless you use skip or now. Then`
    : "A plan from now on";
  return `${from}: ${describeVisits(plan)}.${leftOut}`;
}
