// What the journal, the night record and N.I.N.A.'s events say happened.
import { mergeSpans, type Span } from "../../base/spans.ts";
import { FAILURES } from "../../model/event-kinds.ts";
import type { NightEvent, NinaRun } from "../../store/evidence.ts";
import type { JournalEntry } from "../../store/journal.ts";
import type { NightRecord } from "../../store/night-record.ts";
import { groupBy } from "./outliers.ts";

const ECHO_MS = 5000;
const STOP = /^(Stow|Stop|A person stopped)/;
const CHANGE = /^(Replanned|N\.I\.N\.A\. )/;
// The guard's closing entry quotes an earlier report.
export const isClosing = ({ author, text }: JournalEntry): boolean =>
  author === "guard" && text.startsWith("The night has ended");

export const isIntervention = (entry: JournalEntry): boolean =>
  entry.author === "guard"
    ? !isClosing(entry)
    : entry.author === "auto" && (STOP.test(entry.text) || CHANGE.test(entry.text));

export const isAlert = ({ author, text }: JournalEntry): boolean => author === "guard" && text.startsWith("ALERT");

/** Each schedule's blocks until it was replaced or stopped on request, and any wait for a night that could not start. */
export function dueSpans(record: NightRecord | undefined, journal: JournalEntry[], endMs: number): Span[] {
  const schedules = record?.schedules ?? [];
  const stopsMs = journal.filter(({ author, text }) => author === "auto" && STOP.test(text)).map(({ atMs }) => atMs);
  const changesMs = [...schedules.map(({ loadedAtMs }) => loadedAtMs), ...stopsMs];
  const untilChange = (fromMs: number): number => Math.min(endMs, ...changesMs.filter((atMs) => atMs > fromMs));
  const scheduled = schedules.flatMap(({ loadedAtMs, blocks }) =>
    blocks.map((block) => ({ startMs: block.startMs, endMs: Math.min(block.endMs, untilChange(loadedAtMs)) })),
  );
  const blocked = journal
    .filter((entry) => isAlert(entry) && entry.text.includes("The night could not start"))
    .map(({ atMs }) => ({ startMs: atMs, endMs: untilChange(atMs) }));
  return mergeSpans([...scheduled, ...blocked]);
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
    .map(({ name, atMs, text }) => ({ atMs, text: text ?? FAILURES.get(name)! }));
  return groupBy(failures, ({ text }) => text).map((same) => ({
    text: same[0]!.text,
    count: same.length,
    firstMs: same[0]!.atMs,
    lastMs: same.at(-1)!.atMs,
  }));
}
