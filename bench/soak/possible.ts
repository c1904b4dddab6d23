// The yield's denominator. It shares nothing with the product's planner or ephemeris.
import { Body, Equator, MoonPhase, Observer } from "astronomy-engine";
import { partition, sum, sumBy } from "es-toolkit";
import { separationArcmin, type Sky } from "../../simulator/world/sky.ts";
import type { Night, Wish } from "./night.ts";
import { type TargetName, TARGETS } from "./sites.ts";
import { FLOOR_DEG, HORIZON_OFFSET_DEG, MOON_LIMITS, SUN_LIMIT_DEG } from "./wishes.ts";

/** A time in which one target, or every one, could not or should not be imaged. */
export interface Closure {
  fromMs: number;
  untilMs: number;
  target?: TargetName;
  /** The owner stopped the night, stowed or took it over. */
  isOwnersEnd?: boolean;
}

export const covers = ({ fromMs, untilMs }: Closure, atMs: number): boolean => atMs >= fromMs && atMs < untilMs;

const SLOT_SECONDS = 60;
const LUNAR_MONTH_DAYS = 29.53;
/** A download, and each frame's share of dithers and autofocus runs. Slews, flips and recoveries count as losses. */
const FRAME_OVERHEAD_SECONDS = 15;

/** The time that one frame is worth. */
export const secondsPerFrame = (wish: Wish): number => wish.seconds + FRAME_OVERHEAD_SECONDS;

/** The lines that could be imaged at this moment, one bit for each. */
function linesInView({ wishes }: Night, sky: Sky, atMs: number): number {
  if (sky.altitudeOf("Sun", atMs) > SUN_LIMIT_DEG[wishes.twilight]) return 0;
  const isClearOfMoon = sky.altitudeOf("Moon", atMs) < 0 ? () => true : moonTest(sky, atMs);
  const bits = wishes.lines.map((wish, index) => {
    const { altitudeDeg, azimuthDeg } = sky.horizontal(sky.ofDate(TARGETS[wish.name]), atMs);
    const floorDeg = Math.max(FLOOR_DEG, sky.horizonAt(azimuthDeg) + HORIZON_OFFSET_DEG);
    const isInView = altitudeDeg >= floorDeg && altitudeDeg <= (wishes.ceilingDeg ?? 90) && isClearOfMoon(wish);
    return isInView ? 1 << index : 0;
  });
  return sum(bits);
}

function moonTest({ site }: Sky, atMs: number): (wish: Wish) => boolean {
  const observer = new Observer(site.latitudeDeg, site.longitudeDeg, site.elevationM);
  const { ra, dec } = Equator(Body.Moon, new Date(atMs), observer, false, true);
  const daysFromFull = ((MoonPhase(new Date(atMs)) - 180) / 360) * LUNAR_MONTH_DAYS;
  return ({ name, filters }) => {
    const { separationDeg, widthDays } = MOON_LIMITS[filters.includes("Ha") ? "narrowband" : "broadband"];
    const neededDeg = separationDeg / (1 + (daysFromFull / widthDays) ** 2);
    return separationArcmin(TARGETS[name], { raHours: ra, decDeg: dec }) / 60 >= neededDeg;
  };
}

/**
 * The most time that any schedule could have spent on wanted frames, had it known the weather beforehand. That is a
 * maximum flow from minutes to lines, which equals the smallest cut: for some set of lines, all the minutes in which
 * one of them is in view, plus all that the other lines ask for.
 */
export function possibleSeconds(night: Night, sky: Sky, closed: Closure[]): number {
  const { lines } = night.wishes;
  const slots: number[] = [];
  for (let atMs = night.startMs + SLOT_SECONDS * 500; atMs < night.endMs; atMs += SLOT_SECONDS * 1000) {
    const now = closed.filter((closure) => covers(closure, atMs));
    const open = lines.map(({ name }, index) => (now.some(({ target = name }) => target === name) ? 0 : 1 << index));
    slots.push(sum(open) & linesInView(night, sky, atMs));
  }
  const cuts = Array.from({ length: 1 << lines.length }, (_, set) => {
    const others = lines.filter((_wish, index) => !(set & (1 << index)));
    const asked = sumBy(others, (wish) => wish.count * wish.filters.length * secondsPerFrame(wish));
    return asked + SLOT_SECONDS * slots.filter((inView) => inView & set).length;
  });
  return Math.min(...cuts);
}

/** As `possibleSeconds`, less what still had time after the owner ended the night. No plan can foresee that end. */
export function dueSeconds(night: Night, sky: Sky, closed: Closure[]): number {
  const [ends, others] = partition(closed, ({ isOwnersEnd }) => isOwnersEnd === true);
  const beforeEnd = { fromMs: -Infinity, untilMs: Math.min(...ends.map(({ fromMs }) => fromMs)) };
  return possibleSeconds(night, sky, others) - possibleSeconds(night, sky, [...others, beforeEnd]);
}
