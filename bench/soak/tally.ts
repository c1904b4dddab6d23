import { sumBy, uniq } from "es-toolkit";
import { HOUR } from "./night.ts";
import type { Outcome } from "./play.ts";

/** A night that beats its bound, by taking frames with less overhead, does not make up for one that falls short. */
const imagedHours = (nights: Outcome[]): number =>
  sumBy(nights, (night) => Math.min(night.imagedSeconds, night.possibleSeconds)) / HOUR;
const possibleHours = (nights: Outcome[]): number => sumBy(nights, (night) => night.possibleSeconds) / HOUR;

/** NaN when nothing was possible. */
export const yieldOf = (nights: Outcome[]): number => imagedHours(nights) / possibleHours(nights);

function yieldText(nights: Outcome[]): string {
  return possibleHours(nights) === 0 ? "none possible" : `${(100 * yieldOf(nights)).toFixed(1)} %`;
}

/** The soak's figures: by trait, by the mishaps that struck, and in all. */
export function tally(nights: Outcome[]): string[] {
  const rows = (key: "traits" | "struck"): string[] =>
    uniq(nights.flatMap((night) => night[key]))
      .sort()
      .map((name) => {
        const having = nights.filter((night) => night[key].includes(name));
        return `  ${name.padEnd(38)} ${String(having.length).padStart(4)} nights, yield ${yieldText(having)}`;
      });
  const count = (key: "scheduled" | "struck" | "failures"): number => sumBy(nights, (night) => night[key].length);
  const stowed = nights.filter((night) => night.stowed).length;
  const hours = `${imagedHours(nights).toFixed(0)} of the ${possibleHours(nights).toFixed(0)} hours`;
  return [
    ...rows("traits"),
    ...rows("struck"),
    `Nights: ${nights.length}. Faults scheduled: ${count("scheduled")}. Struck: ${count("struck")}.`,
    `Violations: ${count("failures")}, in ${nights.filter((night) => night.failures.length > 0).length} nights.`,
    `Ended stowed: ${stowed}. Could not stow: ${nights.length - stowed}.`,
    `Yield: ${hours} that the sky and the wishes allowed, ${yieldText(nights)}.`,
  ];
}
