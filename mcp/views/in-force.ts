// What is really loaded, and which decisions are in force, for the status and the preview.
import { quote } from "../base/quote.ts";
import { clockTime, isoLocal } from "../base/time.ts";
import type { Context } from "../context.ts";
import { CONTAINER } from "../model/container-names.ts";
import type { Rig } from "../model/rig.ts";
import { framesTaken, stepsOf } from "../model/sequence-tree.ts";
import { isEnded } from "../observatory/end-after-frame.ts";
import type { SequenceStatus } from "../observatory/sequence-status.ts";
import { lineReadBy, readWrittenList } from "../planner/changes.ts";
import { wheelFilters } from "../planner/defaults.ts";
import { tonightOf } from "../planner/steered.ts";
import { changesFor, type TargetChange } from "../store/decisions.ts";
import { readNightRecord } from "../store/night-record.ts";
import { readStoredState } from "../store/state.ts";

export interface LoadedBlock {
  target: string;
  start: string;
  end: string;
  frames: number;
  taken: number;
  state: "done" | "running" | "waiting";
}

export interface ChangeInForce {
  action: TargetChange["action"];
  name: string;
  line?: string;
  by: TargetChange["by"];
  /** `tonight`, a time, or `its line changes`. */
  until: string;
  summary: string;
}

/** Empty unless a night of ours is running. */
export function loadedBlocks({ projectDir }: Context, { zone }: Rig, status: SequenceStatus): LoadedBlock[] {
  const { basis } = status.ours ?? {};
  if (status.state !== "running" || !basis) return [];
  const schedule = readNightRecord(projectDir, basis.date)?.schedules.findLast(
    ({ loadedAtMs }) => loadedAtMs === basis.plannedAtMs,
  );
  return (schedule?.blocks ?? []).flatMap(({ target, startMs, endMs, frames }, index) => {
    const step = stepsOf(status.tree)[index];
    if (!step || step.status === "SKIPPED" || (isEnded(step) && framesTaken(step) === 0)) return [];
    const isOnTarget = step.status === "RUNNING" && status.path.includes(CONTAINER.onTarget);
    const isAhead = step.status === "CREATED" || (step.status === "RUNNING" && framesTaken(step) === 0);
    const state = isOnTarget ? "running" : isAhead ? "waiting" : "done";
    const count = frames.reduce((sum, group) => sum + group.count, 0);
    const times = { start: isoLocal(startMs, zone), end: isoLocal(endMs, zone) };
    return { target, ...times, frames: count, taken: framesTaken(step), state };
  });
}

export function describeBlock({ target, start, end, frames, taken, state }: LoadedBlock): string {
  const count = state === "waiting" ? `${frames} frames` : `${state}, ${taken} of ${frames}`;
  return `${start.slice(11, 16)}-${end.slice(11, 16)} ${quote(target, 30)} (${count})`;
}

function describeChange({ action, name, line, by, reason, reads, untilMs }: TargetChange, { zone }: Rig): string {
  const words = line ? ` as ${quote(line, 80)}` : "";
  const what = {
    add: `added for tonight${words}`,
    set: reads === undefined ? `set for tonight${words}` : `read${words} until its line changes`,
    skip: untilMs ? `set aside until ${clockTime(untilMs, zone)}` : "skipped tonight",
    now: "comes first",
  }[action];
  const notes = [by === "worker" && "by the supervisor", reason && quote(reason, 80)].filter(Boolean).join(": ");
  return `${quote(name, 30)} ${what}${notes && ` (${notes})`}`;
}

export function changesInForce({ projectDir }: Context, rig: Rig): ChangeInForce[] {
  const changes = changesFor(readStoredState(projectDir).changes, tonightOf(rig));
  const hasReadings = changes.some(({ reads }) => reads !== undefined);
  const wishes = hasReadings ? readWrittenList(projectDir, wheelFilters(rig.profile), rig).wishes : [];
  return changes
    .filter((change) => (change.date ? (change.untilMs ?? Infinity) > rig.nowMs : lineReadBy(change, wishes)))
    .map((change) => {
      const { action, name, line, by, date, untilMs } = change;
      const until = untilMs ? isoLocal(untilMs, rig.zone) : date ? "tonight" : "its line changes";
      return { action, name, line, by, until, summary: describeChange(change, rig) };
    });
}
