import { addDays, parseTime, SECOND_MS, type Zone } from "./time.ts";

export interface Span {
  startMs: number;
  endMs: number;
}

/** The last whole second on the `insideMs` side of the one place where `holds` changes between two instants. */
function findEdgeMs(insideMs: number, outsideMs: number, holds: (atMs: number) => boolean): number {
  for (;;) {
    const middleMs = Math.round((insideMs + outsideMs) / 2 / SECOND_MS) * SECOND_MS;
    if (middleMs <= Math.min(insideMs, outsideMs) || middleMs >= Math.max(insideMs, outsideMs)) return insideMs;
    if (holds(middleMs)) insideMs = middleMs;
    else outsideMs = middleMs;
  }
}

/** The parts of `span` in which `holds` is true, to the second. A spell shorter than `stepMs` may go unseen. */
export function spansWhere(span: Span, stepMs: number, holds: (atMs: number) => boolean): Span[] {
  const spans: Span[] = [];
  let startMs = holds(span.startMs) ? span.startMs : null;
  for (let beforeMs = span.startMs; beforeMs < span.endMs; beforeMs += stepMs) {
    const atMs = Math.min(beforeMs + stepMs, span.endMs);
    if (holds(atMs)) {
      startMs ??= findEdgeMs(atMs, beforeMs, holds);
    } else if (startMs !== null) {
      spans.push({ startMs, endMs: findEdgeMs(beforeMs, atMs, holds) });
      startMs = null;
    }
  }
  if (startMs !== null) spans.push({ startMs, endMs: span.endMs });
  return spans.filter((found) => found.endMs > found.startMs);
}

/** The same time as `spans`, in order, with those that touch or overlap made one. */
export function mergeSpans(spans: readonly Span[]): Span[] {
  const merged: Span[] = [];
  for (const { startMs, endMs } of spans.toSorted((a, b) => a.startMs - b.startMs)) {
    const last = merged.at(-1);
    if (last && startMs <= last.endMs) last.endMs = Math.max(last.endMs, endMs);
    else if (endMs > startMs) merged.push({ startMs, endMs });
  }
  return merged;
}

/** The time that lies in both lists, in order. */
export function intersectSpans(first: readonly Span[], second: readonly Span[]): Span[] {
  return mergeSpans(
    first.flatMap((a) =>
      second.map((b) => ({ startMs: Math.max(a.startMs, b.startMs), endMs: Math.min(a.endMs, b.endMs) })),
    ),
  );
}

export function totalMs(spans: readonly Span[]): number {
  return spans.reduce((sum, span) => sum + span.endMs - span.startMs, 0);
}

export const isWithin = (span: Span, atMs: number): boolean => atMs >= span.startMs && atMs < span.endMs;

/** From the noon before a night to the noon after it. */
export function noonToNoon(date: string, zone: Zone): Span {
  return { startMs: parseTime(`${date}T12:00`, zone), endMs: parseTime(`${addDays(date, 1)}T12:00`, zone) };
}
