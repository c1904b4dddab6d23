// Nothing is taken again for ever: a filter that fails night after night waits for a person.
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../base/time.ts";
import type { NinaTime } from "../model/rig.ts";
import { FILE_MISSING } from "./grading.ts";
import type { Light } from "./lights.ts";

/** A night in progress is not judged by its first few lights. */
const FEWEST_TONIGHT = 5;

export interface BadNights {
  /** Their evenings. */
  dates: string[];
  taken: number;
  rejected: number;
  /** Of the latest rejected light. */
  reason: string;
}

/** For the lights of one target in one filter, oldest first: its last two nights, if over half of each was rejected. */
export function findBadNights(lights: Light[], { nowMs, zone }: NinaTime): BadNights | undefined {
  const nightOf = (atMs: number): number => Math.floor((atMs + zone(atMs) * MINUTE_MS - 12 * HOUR_MS) / DAY_MS);
  const isBad = ({ rejection }: Light): boolean => rejection !== undefined && rejection !== FILE_MISSING;
  const nights = new Map<number, Light[]>();
  for (let index = lights.length - 1; index >= 0 && nights.size <= 3; index--) {
    const light = lights[index];
    if (!light || light.frame.imported) continue;
    const night = nightOf(light.frame.startMs);
    if (!nights.has(night)) nights.set(night, []);
    nights.get(night)?.push(light);
  }
  const judged = [...nights]
    .filter(([night, own]) => night !== nightOf(nowMs) || own.length >= FEWEST_TONIGHT)
    .slice(0, 2);
  if (judged.length < 2 || judged.some(([, own]) => own.filter(isBad).length * 2 <= own.length)) return undefined;
  const all = judged.flatMap(([, own]) => own);
  // A person has looked since the first of them.
  if (lights.some(({ verdict }) => verdict?.retries && verdict.atMs >= (all.at(-1)?.frame.startMs ?? 0)))
    return undefined;
  return {
    dates: judged.map(([night]) => new Date(night * DAY_MS).toISOString().slice(0, 10)).reverse(),
    taken: all.length,
    rejected: all.filter(isBad).length,
    reason: all.find(isBad)?.rejection ?? "",
  };
}
