import { HOUR_MS } from "./units.ts";

export interface Crossings {
  riseMs: number | null;
  setMs: number | null;
}

/**
 * When a height passes zero, found as N.I.N.A. finds it: by a parabola through three hourly samples, two hours at a
 * time. It takes a discriminant under 1 for no crossing, and so misses a Sun that only dips below the limit.
 */
export function findCrossings(fromMs: number, heightDegAt: (atMs: number) => number): Crossings {
  const found: Crossings = { riseMs: null, setMs: null };
  for (let hour = 0; hour <= 24 && (found.riseMs === null || found.setMs === null); hour += 2) {
    const timeAt = (hours: number): number => fromMs + (hour + hours) * HOUR_MS;
    const [first, middle, last] = [heightDegAt(timeAt(0)), heightDegAt(timeAt(1)), heightDegAt(timeAt(2))];
    const bend = (first + last) / 2 - middle;
    const slope = middle - first - bend;
    const discriminant = slope ** 2 - 4 * bend * first;
    if (discriminant <= 1) continue;
    for (const [key, sign] of [
      ["riseMs", 1],
      ["setMs", -1],
    ] as const) {
      const hours = (sign * Math.sqrt(discriminant) - slope) / (2 * bend);
      if (hours >= 0 && hours <= 2) found[key] = Math.round(timeAt(hours));
    }
  }
  return found;
}
