// The night in numbers: write_report's structured result, and what both files are written from.
import { totalMs } from "../../base/spans.ts";
import { isoLocal, SECOND_MS } from "../../base/time.ts";
import type { Lack } from "../../planner/calibration-lacks.ts";
import type { JournalEntry } from "../../store/journal.ts";
import { type DarkTime, type Use, USES } from "./dark-time.ts";
import type { FinalState } from "./final-state.ts";
import type { Night } from "./gather.ts";
import { isIntervention, listFailures } from "./happenings.ts";
import { fileNameOf, type Light } from "./lights.ts";
import {
  type CalibrationRow,
  type Remaining,
  sum,
  tallyRemaining,
  tallyTargets,
  type TargetRow,
  toHours,
} from "./tallies.ts";

export interface FrameRemark {
  at: string;
  target: string;
  filter_name: string | null;
  file_name: string;
  reason: string;
}

export interface Entry {
  at: string;
  by: string;
  text: string;
}

/** `total` is the darkness so far and the sum of the five uses. The last two are parts of `idle` and `overhead`. */
export type DarkSeconds = Record<Use | "total" | "unexplained" | "calibration", number>;

export interface Figures {
  date: string;
  night: { dusk: string; dawn: string; twilight: string; in_progress: boolean } | null;
  /** Null when they could not be counted. */
  lights: { planned: number | null; taken: number; rejected: number; hours: number } | null;
  targets: TargetRow[];
  dark_time_seconds: DarkSeconds | null;
  unsafe_spells: { start: string; end: string }[];
  rejected: FrameRemark[];
  outliers: FrameRemark[];
  failures: { text: string; count: number; first: string; last: string }[];
  interventions: Entry[];
  calibration: CalibrationRow[];
  /** Over all nights of the targets in PLAN.md. */
  calibration_lacking: Lack[];
  remaining: Remaining[];
  skipped: { target: string; reason: string }[];
  final_state: FinalState;
  notes: string | null;
  caveats: string[];
}

/** Rounds the running total rather than each share, so that whole seconds still add up. */
function inSeconds({ spans, unexplainedMs, calibrationMs }: DarkTime): DarkSeconds {
  const upTo = (count: number): number =>
    Math.round(sum(USES.slice(0, count).map((use) => totalMs(spans[use]))) / SECOND_MS);
  const shares = Object.fromEntries(USES.map((use, index) => [use, upTo(index + 1) - upTo(index)])) as Record<
    Use,
    number
  >;
  return {
    total: upTo(USES.length),
    ...shares,
    calibration: Math.min(shares.overhead, Math.round(calibrationMs / SECOND_MS)),
    unexplained: Math.min(shares.idle, Math.round(unexplainedMs / SECOND_MS)),
  };
}

export const toEntry = ({ atMs, author, text }: JournalEntry, { zone }: Night): Entry => ({
  at: isoLocal(atMs, zone),
  by: author,
  text,
});

export function figuresOf(night: Night): Figures {
  const { lights, darkness, darkTime, record } = night;
  const local = (atMs: number): string => isoLocal(atMs, night.zone);
  const remark = ({ frame, target }: Light, reason: string | undefined): FrameRemark[] =>
    reason
      ? [
          {
            at: local(frame.startMs),
            target,
            filter_name: frame.exposure.filter ?? null,
            file_name: fileNameOf(frame),
            reason,
          },
        ]
      : [];
  const targets = night.framesKnown ? tallyTargets(lights, night.targets, record) : [];
  const kept = lights.filter(({ rejection }) => !rejection);
  const totals = {
    planned: record?.schedules[0] ? sum(targets.map(({ planned }) => planned ?? 0)) : null,
    taken: lights.length,
    rejected: lights.length - kept.length,
    hours: toHours(sum(kept.map(({ frame }) => frame.exposure.seconds))),
  };
  return {
    date: night.date,
    night: darkness && {
      dusk: local(darkness.startMs),
      dawn: local(darkness.endMs),
      twilight: night.twilight,
      in_progress: night.nowMs < darkness.endMs,
    },
    lights: night.framesKnown ? totals : null,
    targets,
    dark_time_seconds: darkTime && inSeconds(darkTime),
    unsafe_spells: (darkTime?.spans.weather ?? []).map((span) => ({
      start: local(span.startMs),
      end: local(span.endMs),
    })),
    rejected: lights.flatMap((light) => remark(light, light.rejection)),
    outliers: lights.flatMap((light) => remark(light, night.outliers.get(light))),
    failures: listFailures(night.runs).map(({ text, count, firstMs, lastMs }) => ({
      text,
      count,
      first: local(firstMs),
      last: local(lastMs),
    })),
    interventions: night.journal.filter(isIntervention).map((entry) => toEntry(entry, night)),
    calibration: night.calibration,
    calibration_lacking: night.lacks,
    remaining: night.counted.map(tallyRemaining),
    // The latest planning also skips what was imaged earlier in the night.
    skipped: (record?.skipped ?? []).filter(({ target }) => !targets.some((row) => row.target === target)),
    final_state: night.finalState,
    notes: night.notes || null,
    caveats: night.caveats,
  };
}
