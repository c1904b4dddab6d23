// N.I.N.A. keeps only local times of day. These say instants in a way that survives midnight and a clock change.
import { type Span, spansWhere } from "../base/spans.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS, type Zone } from "../base/time.ts";
import { before, onceWhile, type Parts, waitUntil, whateverFits } from "./flow.ts";
import type { Entity } from "./json.ts";

const PAST_CHANGE_MS = 5 * SECOND_MS;

export interface LocalClock {
  nowMs: number;
  zone: Zone;
}

export const sinceMidnightMs = (atMs: number, zone: Zone): number => (atMs + zone(atMs) * MINUTE_MS) % DAY_MS;

/** When the clocks next change, if that is before `endMs`. */
export const clockChangeMs = ({ nowMs, zone }: LocalClock, endMs: number): number | undefined =>
  spansWhere({ startMs: nowMs, endMs }, DAY_MS, (atMs) => zone(atMs) !== zone(nowMs))[0]?.startMs;

/**
 * A wait works out its length once, from the clock's face, so one that spans a change is an hour out. This one is
 * written by the clock as it runs now, and ends just after the change. Begun in a second round, it errs late.
 */
export const waitOutChange = (changeMs: number, { nowMs, zone }: LocalClock): Entity =>
  waitUntil({ atMs: changeMs + PAST_CHANGE_MS, zone: () => zone(nowMs) });

/** The hour that comes twice, from its first beginning to its second end, if the clocks go back in the next two days. */
export function repeatedHour(clock: LocalClock): Span | undefined {
  const changeMs = clockChangeMs(clock, clock.nowMs + 2 * DAY_MS);
  const goesBack = changeMs !== undefined && clock.zone(changeMs) < clock.zone(clock.nowMs);
  return goesBack ? { startMs: changeMs - HOUR_MS, endMs: changeMs + HOUR_MS } : undefined;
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
