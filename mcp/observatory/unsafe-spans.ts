import { mergeSpans, type Span } from "../base/spans.ts";
import { reportsSafe, type TimedEvent } from "../nina/events.ts";

/**
 * When the monitor read unsafe during one run of N.I.N.A. No event gives the state that was found on connecting, so
 * that is worked out backwards from the next change, or from the state now.
 */
export function unsafeSpans(history: TimedEvent[], run: Span, isSafeNow: boolean | undefined): Span[] {
  const spans: Span[] = [];
  let endMs = run.endMs;
  let isSafe = isSafeNow;
  let startsAtConnect = false;
  for (const event of history.toReversed()) {
    const { name, atMs } = event;
    if (name !== "SAFETY-CHANGED" && name !== "SAFETY-CONNECTED") continue;
    startsAtConnect = name === "SAFETY-CONNECTED";
    if (!startsAtConnect) isSafe = reportsSafe(event);
    if (isSafe === false) spans.push({ startMs: atMs, endMs });
    if (!startsAtConnect) isSafe = !isSafe;
    endMs = atMs;
  }
  // Before its first connection the monitor read nothing.
  if (isSafe === false && !startsAtConnect) spans.push({ startMs: run.startMs, endMs });
  return mergeSpans(spans);
}
