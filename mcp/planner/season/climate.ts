// The site's share of clear hours, learnt from the lights on disk.
import { mergeSpans, type Span } from "../../base/spans.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../base/time.ts";
import type { Chances } from "./chances.ts";
import type { Climate } from "./types.ts";

/** Between a wet site and a dry one. It counts for as much as this many nights. */
const PRIOR = { share: 0.35, nights: 40 };
export const NIGHTS_REMEMBERED = 120;
/** A pause this short is a slew or an autofocus, not cloud. */
const LONGEST_PAUSE_MS = 15 * MINUTE_MS;
/** After this long without a light the observatory was more likely shut than clouded out. */
const LONGEST_CLOUD_MS = 28 * DAY_MS;
const NIGHT_HOURS = 8;
/** Cloud lasts, so this many nights tell as much as one independent trial. */
const NIGHTS_PER_TRIAL = 1.2;

export function climateOf(share: number, nights: number): Climate {
  return { share, nights, doubt: Math.sqrt(((1 - share) / share) * (NIGHTS_PER_TRIAL / (nights + PRIOR.nights))) };
}

/**
 * Of the past dark hours in which something that is still wanted could have been imaged, the share that has lights.
 * Hours with nothing to image say nothing about the weather.
 */
export function learnClimate(past: Chances["nights"], lights: readonly Span[], nowMs: number): Climate {
  const busy = mergeSpans(
    lights
      .filter(({ startMs }) => startMs < nowMs)
      .map(({ startMs, endMs }) => ({ startMs: startMs - LONGEST_PAUSE_MS / 2, endMs: endMs + LONGEST_PAUSE_MS / 2 })),
  );
  let next = 0;
  let darkHours = 0;
  let clearHours = 0;
  for (const { slot, hours, cell } of past.flatMap(({ chances }) => chances)) {
    if (slot.endMs > nowMs) break;
    while ((busy[next]?.endMs ?? Infinity) <= slot.startMs) next++;
    const [before, after] = [busy[next - 1], busy[next]];
    const overlapMs = after ? Math.min(after.endMs, slot.endMs) - Math.max(after.startMs, slot.startMs) : 0;
    const wasOpen = overlapMs > 0 || (before && (after?.startMs ?? nowMs) - before.endMs < LONGEST_CLOUD_MS);
    if (!wasOpen || cell.needs.length === 0) continue;
    darkHours += hours;
    clearHours += Math.max(0, overlapMs) / HOUR_MS;
  }
  const priorHours = PRIOR.nights * NIGHT_HOURS;
  return climateOf((clearHours + PRIOR.share * priorHours) / (darkHours + priorHours), darkHours / NIGHT_HOURS);
}
