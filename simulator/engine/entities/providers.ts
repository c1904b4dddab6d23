import { SUNSET_DEG } from "../../world/sky.ts";
import { HOUR_MS, modulo } from "../../world/units.ts";
import type { Entity } from "../entity.ts";

/** A source of times for `WaitForTime` and `TimeCondition`. */
export interface Provider {
  /** The event's time, or why there is none. A typed time has no event. */
  event?(entity: Entity): number | string;
  /** The time of day at which the provider's day begins. */
  rolloverMs(entity: Entity): number;
}

/** Dusk and typed times roll over at sunrise (1), dawn times at sunset (-1). */
function rolloverAt(direction: 1 | -1): Provider["rolloverMs"] {
  return ({ host: { world } }) => {
    const atMs = world.sky.sunCrossing(direction, SUNSET_DEG, world.clock.nowMs);
    return atMs === null ? 12 * HOUR_MS : world.sky.zone.timeOfDayMs(atMs);
  };
}

function sunProvider(name: string, direction: 1 | -1, altitudeDeg: number): Provider {
  return {
    event: ({ host: { world } }) =>
      world.sky.sunCrossing(direction, altitudeDeg, world.clock.nowMs) ?? `There is no ${name} at your location today.`,
    rolloverMs: rolloverAt(direction === 1 ? -1 : 1),
  };
}

/** The next crossing of the meridian, upper or lower. */
function meridianMs(entity: Entity): number {
  const { sky, clock } = entity.host.world;
  const place = entity.target()?.place;
  return clock.nowMs + (place ? modulo(-sky.hourAngle(sky.ofDate(place), clock.nowMs), 12) * HOUR_MS : 0);
}

export const TYPED_TIME: Provider = { rolloverMs: rolloverAt(1) };

export const PROVIDERS = new Map<string, Provider>([
  ["TimeProvider", TYPED_TIME],
  ["SunsetProvider", sunProvider("sunset", -1, SUNSET_DEG)],
  ["CivilDuskProvider", sunProvider("civil dusk", -1, -6)],
  ["NauticalDuskProvider", sunProvider("nautical dusk", -1, -12)],
  ["DuskProvider", sunProvider("astronomical dusk", -1, -18)],
  ["DawnProvider", sunProvider("astronomical dawn", 1, -18)],
  ["NauticalDawnProvider", sunProvider("nautical dawn", 1, -12)],
  ["CivilDawnProvider", sunProvider("civil dawn", 1, -6)],
  ["SunriseProvider", sunProvider("sunrise", 1, SUNSET_DEG)],
  [
    "MeridianProvider",
    {
      event: meridianMs,
      rolloverMs: (entity) => entity.host.world.sky.zone.timeOfDayMs(meridianMs(entity) + 12 * HOUR_MS),
    },
  ],
]);
