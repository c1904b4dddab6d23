// Where the darkness went. Every moment gets exactly one use, so the shares always add up.
import { intersectSpans, mergeSpans, type Span, totalMs } from "../../base/spans.ts";
import { HOUR_MS, MINUTE_MS } from "../../base/time.ts";
import { FAILURES, MONITOR_LOST, RECOVERIES, REST, WORK } from "../../model/event-kinds.ts";
import type { NightEvent, NinaRun } from "../../store/evidence.ts";

export const USES = ["exposing", "overhead", "weather", "faults", "idle"] as const;
export type Use = (typeof USES)[number];

export interface TimeInput {
  /** From dusk until dawn or now. */
  darkness: Span;
  lights: Span[];
  calibration: Span[];
  runs: NinaRun[];
  /** When lights were due, by the schedule in force at each moment. */
  due: Span[];
  /** When the guard raised an alarm. */
  alertsMs: number[];
  /** How long the profile lets the mount wait for a meridian flip. */
  flipWaitMs: number;
}

export interface DarkTime {
  spans: Record<Use, Span[]>;
  /** The part of `idle` for which N.I.N.A.'s events are lost, so that weather or a fault may hide in it. */
  unexplainedMs: number;
  /** The part of `overhead` that went on flats, darks and bias. */
  calibrationMs: number;
}

// Slewing, centring, focusing and a flip, all in a row, take less than this.
const LONGEST_OVERHEAD_MS = 30 * MINUTE_MS;
// Without events, a longer gap between two lights may as well have been cloud.
const LONGEST_UNSEEN_OVERHEAD_MS = 10 * MINUTE_MS;
// The mount parks between two targets, and a calibration frame has to be downloaded.
const SHORT_PAUSE_MS = 2 * MINUTE_MS;
// A silence that ends in a launch of N.I.N.A. is put down to a crash, unless it is longer than this.
const LONGEST_OUTAGE_MS = HOUR_MS;

const lengthMs = ({ startMs, endMs }: Span): number => endMs - startMs;

function without(spans: Span[], taken: Span[]): Span[] {
  const merged = mergeSpans(taken);
  const gaps = [...merged, undefined].map((next, index) => ({
    startMs: merged[index - 1]?.endMs ?? -Infinity,
    endMs: next?.startMs ?? Infinity,
  }));
  return intersectSpans(spans, gaps);
}

/** Joins spans that are at most `gapMs` apart. */
export const bridge = (spans: Span[], gapMs: number): Span[] =>
  mergeSpans(spans.map(({ startMs, endMs }) => ({ startMs, endMs: endMs + gapMs }))).map(({ startMs, endMs }) => ({
    startMs,
    endMs: endMs - gapMs,
  }));

/** From each sign of work until the mount rests or the sequence ends. */
function workingSpans(run: NinaRun, lights: Span[]): Span[] {
  const restsMs = run.events.filter(({ name }) => REST.has(name)).map(({ atMs }) => atMs);
  const signsMs = [
    ...run.events.filter(({ name }) => WORK.has(name)).map(({ atMs }) => atMs),
    ...lights.map(({ startMs }) => startMs).filter((atMs) => atMs >= run.startMs),
  ];
  const spans = signsMs.map((startMs) => ({ startMs, endMs: restsMs.find((atMs) => atMs >= startMs) ?? run.endMs }));
  return bridge(mergeSpans(spans), SHORT_PAUSE_MS);
}

/** The parts of one gap between lights that a failure, a lost device or a crash accounts for. */
function faultsIn(gap: Span, events: NightEvent[], { runs, alertsMs, darkness }: TimeInput): Span[] {
  const isInside = (atMs: number): boolean => atMs >= gap.startMs && atMs <= gap.endMs;
  const failuresMs = [...events.filter(({ name }) => FAILURES.has(name)).map(({ atMs }) => atMs), ...alertsMs];
  const recoveriesMs = events
    .filter(({ name }) => RECOVERIES.has(name))
    .map(({ name, atMs }) => (name === MONITOR_LOST ? Math.min(atMs, darkness.endMs) : atMs));
  const crashes = runs.flatMap((run, index) => {
    const startMs = Math.max(gap.startMs, runs[index - 1]?.endMs ?? -Infinity);
    const isOutage = run.startMs - startMs <= LONGEST_OUTAGE_MS;
    return isInside(run.startMs) ? [{ startMs: isOutage ? startMs : run.startMs, endMs: gap.endMs }] : [];
  });
  const witnessed = runs.map(({ startMs, endMs }) => ({ startMs, endMs }));
  const lostDevices = recoveriesMs.filter(isInside).map((endMs) => ({ startMs: gap.startMs, endMs }));
  return [
    ...failuresMs.filter(isInside).map((startMs) => ({ startMs, endMs: gap.endMs })),
    ...intersectSpans(lostDevices, witnessed),
    ...crashes,
  ];
}

export function splitDarkTime(input: TimeInput): DarkTime {
  const { darkness, lights, runs, due } = input;
  const exposing = intersectSpans([darkness], mergeSpans(lights));
  const weather = without(
    intersectSpans(
      [darkness],
      runs.flatMap((run) => run.unsafe),
    ),
    exposing,
  );
  const gaps = without([darkness], [...exposing, ...weather]);

  const events = runs.flatMap((run) => run.events);
  const working = mergeSpans(runs.flatMap((run) => workingSpans(run, lights)));
  const calibrating = bridge(input.calibration, SHORT_PAUSE_MS);
  const attempts = gaps.flatMap((gap) => intersectSpans([gap], working));
  const isTooLong = (span: Span): boolean => lengthMs(span) > LONGEST_OVERHEAD_MS + input.flipWaitMs;
  const stalls = intersectSpans(attempts.filter(isTooLong), due);
  const failed = gaps.flatMap((gap) => faultsIn(gap, events, input));
  // A fault costs only the time in which lights were wanted.
  const faults = without(mergeSpans([...stalls, ...intersectSpans(failed, [...due, ...working])]), calibrating);

  const unseen = without([darkness], runs);
  const unseenOverhead = intersectSpans(bridge(lights, LONGEST_UNSEEN_OVERHEAD_MS), unseen);
  const busy = [...attempts.filter((span) => !isTooLong(span)), ...unseenOverhead, ...calibrating];
  const overhead = without(intersectSpans(gaps, busy), faults);
  const idle = without(gaps, [...faults, ...overhead]);
  return {
    spans: { exposing, overhead, weather, faults, idle },
    unexplainedMs: totalMs(intersectSpans(idle, unseen)),
    calibrationMs: totalMs(intersectSpans(overhead, calibrating)),
  };
}
