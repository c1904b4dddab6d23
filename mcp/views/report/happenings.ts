// What the journal, the night record and N.I.N.A.'s events say happened.
import { itemAt } from "../../base/lists.ts";
import { mergeSpans, type Span } from "../../base/spans.ts";
import { FAILURES } from "../../model/event-kinds.ts";
import type { NightEvent, NinaRun } from "../../store/evidence.ts";
import type { JournalEvent } from "../../store/events.ts";
import type { NightRecord } from "../../store/night-record.ts";
import { groupBy } from "./outliers.ts";

const ECHO_MS = 5000;
/** A new plan is dated from before it was made, and the old sequence is stopped within this time. */
const REPLACING_MS = 20_000;
const CANCELLING_MS = 1000;

export const isIntervention = ({ kind }: JournalEvent): boolean => !["started", "night-closed", "note"].includes(kind);

/** What the report's own sections do not show. The closing entry is left out, because it quotes an earlier report. */
export const isPlainEntry = ({ kind }: JournalEvent): boolean => kind === "started" || kind === "note";

const isRequestedStop = (event: JournalEvent): boolean =>
  event.kind === "stop-requested" || (event.kind === "ended" && event.how === "person");

/** Each schedule's blocks until it was replaced or stopped on request, and any wait for a night that could not start. */
export function dueSpans(record: NightRecord | undefined, journal: JournalEvent[], endMs: number): Span[] {
  const schedules = record?.schedules ?? [];
  const stopsMs = journal.filter(isRequestedStop).map(({ atMs }) => atMs);
  const changesMs = [...schedules.map(({ loadedAtMs }) => loadedAtMs), ...stopsMs];
  const untilChange = (fromMs: number): number => Math.min(endMs, ...changesMs.filter((atMs) => atMs > fromMs));
  const scheduled = schedules.flatMap(({ loadedAtMs, blocks }) =>
    blocks.map((block) => ({ startMs: block.startMs, endMs: Math.min(block.endMs, untilChange(loadedAtMs)) })),
  );
  const blocked = journal
    .filter((event) => event.kind === "alert" && event.alert === "cannot-start")
    .map(({ atMs }) => ({ startMs: atMs, endMs: untilChange(atMs) }));
  return mergeSpans([...scheduled, ...blocked]);
}

/** N.I.N.A. reports a park as failed when a new plan stops the sequence in the middle of it. The new one parks again. */
export function withoutCancelled(run: NinaRun, journal: JournalEvent[]): NinaRun {
  const follows = (laterMs: number, atMs: number, mostMs: number): boolean =>
    laterMs >= atMs && laterMs - atMs <= mostMs;
  const replans = journal.filter(({ kind }) => kind === "replanned");
  const stops = run.events.filter(
    ({ name, atMs }) => name === "SEQUENCE-FINISHED" && replans.some((plan) => follows(atMs, plan.atMs, REPLACING_MS)),
  );
  const isCancelled = ({ name, atMs }: NightEvent): boolean =>
    name === "SEQUENCE-ENTITY-FAILED" && stops.some((stop) => follows(stop.atMs, atMs, CANCELLING_MS));
  return { ...run, events: run.events.filter((event) => !isCancelled(event)) };
}

export interface Failure {
  text: string;
  count: number;
  firstMs: number;
  lastMs: number;
}

/** Equal failures make one line. */
export function listFailures(runs: NinaRun[]): Failure[] {
  const events = runs.flatMap((run) => run.events).filter(({ name }) => FAILURES.has(name));
  // A failed solve is announced twice: once bare, and once by the instruction that it failed.
  const isEcho = ({ text, atMs }: NightEvent, index: number): boolean =>
    !text &&
    [events[index - 1], events[index + 1]].some((other) => other?.text && Math.abs(other.atMs - atMs) < ECHO_MS);
  const failures = events
    .filter((event, index) => !isEcho(event, index))
    .map(({ name, atMs, text }) => ({ atMs, text: text ?? FAILURES.get(name) ?? name }));
  return groupBy(failures, ({ text }) => text).map((same) => ({
    text: itemAt(same, 0).text,
    count: same.length,
    firstMs: itemAt(same, 0).atMs,
    lastMs: itemAt(same, -1).atMs,
  }));
}
