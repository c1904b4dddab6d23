// N.I.N.A. keeps only local times of day. These say instants in a way that survives midnight and a clock change.
import { type Span, spansWhere } from "../base/spans.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS, type Zone } from "../base/time.ts";
import { before, onceWhile, type Parts, whateverFits } from "./flow.ts";
import type { Entity } from "./json.ts";

export interface LocalClock {
  nowMs: number;
  zone: Zone;
}

export const sinceMidnightMs = (atMs: number, zone: Zone): number => (atMs + zone(atMs) * MINUTE_MS) % DAY_MS;

/** The hour that comes twice, from its first beginning to its second end, if the clocks go back in the next two days. */
export function repeatedHour({ nowMs, zone }: LocalClock): Span | undefined {
  const ahead = { startMs: nowMs, endMs: nowMs + 2 * DAY_MS };
  const changeMs = spansWhere(ahead, DAY_MS, (atMs) => zone(atMs) < zone(nowMs))[0]?.startMs;
  return changeMs === undefined ? undefined : { startMs: changeMs - HOUR_MS, endMs: changeMs + HOUR_MS };
}

/**
 * When the clocks go back, a time of day in the repeated hour would strike the first time round. Such a deadline is
 * written by the clock as it runs now, so it errs late.
 */
export function beforeInstant(atMs: number, { zone, nowMs }: LocalClock): Entity {
  const repeats = zone(atMs - HOUR_MS) > zone(atMs);
  return before({ atMs, zone: repeats ? () => zone(nowMs) : zone });
}

export interface Deadline {
  condition: Entity;
  atMs: number;
}

/**
 * One pass that ends at the first of its deadlines. Before midnight, N.I.N.A. does not remember that it refused an
 * instruction for a deadline after midnight, so the loops around it would spin (trace 44). A deadline within an
 * exposure of midnight therefore only cancels, and does not look ahead (trace 49).
 */
export function until(name: string, deadlines: Deadline[], { nowMs, zone }: LocalClock, items: Parts): Entity {
  const wouldSpin = ({ atMs }: Deadline): boolean => {
    const lateMs = sinceMidnightMs(atMs, zone);
    return lateMs <= HOUR_MS + SECOND_MS && nowMs < atMs - lateMs;
  };
  const conditionsOf = (some: Deadline[]): Entity[] => some.map(({ condition }) => condition);
  const plain = deadlines.filter((deadline) => !wouldSpin(deadline));
  if (plain.length === deadlines.length) return onceWhile(name, conditionsOf(plain), items);
  const cancelling = onceWhile(name, conditionsOf(deadlines.filter(wouldSpin)), [whateverFits("Whatever fits", items)]);
  return plain.length > 0 ? onceWhile(name, conditionsOf(plain), [cancelling]) : cancelling;
}
