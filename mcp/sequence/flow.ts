// Containers, conditions and waits: what decides when N.I.N.A. does something.
import { isoZoneless, type Zone } from "../base/time.ts";
import type { Position } from "../model/target.ts";
import { equatorial } from "./coordinates.ts";
import { type Entity, sequencerType } from "./json.ts";

/** Lists may hold `false` for what this rig does not need. */
export type Parts = (Entity | false | undefined | Parts)[];

export const flatten = (parts: Parts): Entity[] =>
  parts.flatMap((part) => (Array.isArray(part) ? flatten(part) : part ? [part] : []));

export const instruction = (name: string, properties?: Entity["properties"]): Entity => ({
  role: "instruction",
  type: sequencerType(`SequenceItem.${name}`),
  properties,
});

const condition = (name: string, properties?: Entity["properties"]): Entity => ({
  role: "condition",
  type: sequencerType(`Conditions.${name}`),
  properties,
});

export const required = (entity: Entity, attempts = 1): Entity => ({ ...entity, required: true, attempts });

/** Runs once without conditions. With any, it repeats while they all hold. */
export function block(name: string, items: Parts, conditions: Parts = [], triggers: Parts = []): Entity {
  return {
    role: "container",
    type: sequencerType("Container.SequentialContainer"),
    name,
    items: flatten(items),
    conditions: flatten(conditions),
    triggers: flatten(triggers),
  };
}

export const times = (count: number): Entity =>
  condition("LoopCondition", { CompletedIterations: 0, Iterations: count });

/** A count that several copies of a loop keep together. */
export const sharedCount = (count: number): Entity => ({ ...times(count), shared: true });

/** Runs once. The limit directly around it cancels it when time is up, but refuses nothing in advance. */
export const whateverFits = (name: string, items: Parts): Entity => ({ ...block(name, items), skipsParent: true });

/** Counted from entering its container. It refuses an instruction that would not fit, and cancels one that overruns. */
export const within = ({
  hours = 0,
  minutes = 0,
  seconds = 0,
}: {
  hours?: number;
  minutes?: number;
  seconds?: number;
}): Entity => condition("TimeSpanCondition", { Hours: hours, Minutes: minutes, Seconds: seconds });

/** One pass, skipped or cut short when a condition is false. */
export const onceWhile = (name: string, conditions: Parts, items: Parts): Entity =>
  block(name, items, [conditions, times(1)]);

export const pause = (seconds: number): Entity => instruction("Utility.WaitForTimeSpan", { Time: seconds });

/**
 * N.I.N.A. has no "break", but it will not begin an instruction that cannot fit a time limit. A 25 h wait never fits
 * a 24 h span, so reaching `leaveLoop` ends the nearest `untilLeft` at once, and the wait itself never runs.
 *
 * The note is not decoration. N.I.N.A. weighs the next instruction before it notices that a `required` one has failed,
 * so with the wait next, a failure would leave the loop just as a success does.
 */
export const leaveLoop: Parts = [
  instruction("Utility.Annotation", { Text: "Done. The next wait cannot fit, which ends the loop." }),
  pause(25 * 3600),
];

export const untilLeft = (name: string, items: Parts, maxPasses?: number): Entity =>
  block(name, items, [within({ hours: 24 }), maxPasses !== undefined && times(maxPasses)]);

/** A disconnected monitor is unsafe to both. */
export const whileSafe = condition("SafetyMonitorCondition");
export const whileUnsafe = condition("LoopWhileUnsafe");

export type SunEvent = "Sunset" | "Sunrise" | `${"" | "Nautical" | "Civil"}${"Dusk" | "Dawn"}`;

/** N.I.N.A. keeps only a local time of day, and works out the date from when the Sun rises or sets. */
export type SequenceTime = { event: SunEvent; offsetMinutes?: number } | { atMs: number; zone: Zone };

function timeOfDay(moment: SequenceTime): Entity["properties"] {
  const typed = "atMs" in moment;
  const [Hours, Minutes, Seconds] = typed
    ? isoZoneless(moment.atMs, moment.zone).slice(11).split(":").map(Number)
    : [0, 0, 0];
  const SelectedProvider = {
    $type: sequencerType(`Utility.DateTimeProvider.${typed ? "Time" : moment.event}Provider`),
  };
  return { Hours, Minutes, MinutesOffset: typed ? 0 : (moment.offsetMinutes ?? 0), Seconds, SelectedProvider };
}

export const waitUntil = (moment: SequenceTime): Entity => instruction("Utility.WaitForTime", timeOfDay(moment));

/** Also refuses to begin an exposure that would end after it. */
export const before = (moment: SequenceTime): Entity => condition("TimeCondition", timeOfDay(moment));

const LESS = 1;
const GREATER = 3;

function limit(offsetDeg: number, comparator: number, position: Position = { raHours: 0, decDeg: 0 }): object {
  const $type = sequencerType("SequenceItem.Utility.WaitLoopData");
  return { $type, Coordinates: equatorial(position), Offset: offsetDeg, Comparator: comparator };
}

// For the Sun, a condition's comparator names its exit, and a wait's names the waiting.
export const whileSunBelow = (deg: number): Entity => condition("SunAltitudeCondition", { Data: limit(deg, GREATER) });
export const whileSunAbove = (deg: number): Entity => condition("SunAltitudeCondition", { Data: limit(deg, LESS) });
export const waitForSunBelow = (deg: number): Entity =>
  instruction("Utility.WaitForSunAltitude", { Data: limit(deg, GREATER) });
export const waitForSunAbove = (deg: number): Entity =>
  instruction("Utility.WaitForSunAltitude", { Data: limit(deg, LESS) });

const targetLimit = (position: Position, deg: number): Entity["properties"] => ({
  HasDsoParent: true,
  Data: limit(deg, GREATER, position),
});

/** Also true east of the meridian however low, so it drops a target that has set and needs `waitForAltitude`. */
export const untilSetBelow = (position: Position, deg: number): Entity =>
  condition("AltitudeCondition", targetLimit(position, deg));

export const waitForAltitude = (position: Position, deg: number): Entity =>
  instruction("Utility.WaitForAltitude", { AboveOrBelow: ">", ...targetLimit(position, deg) });

export const waitForAltitudeBelow = (position: Position, deg: number): Entity =>
  instruction("Utility.WaitForAltitude", { AboveOrBelow: "<", HasDsoParent: true, Data: limit(deg, LESS, position) });

export const whileAboveHorizon = (position: Position, marginDeg: number): Entity =>
  condition("AboveHorizonCondition", targetLimit(position, marginDeg));

export const waitForHorizon = (position: Position, marginDeg: number): Entity =>
  instruction("Utility.WaitUntilAboveHorizon", targetLimit(position, marginDeg));
