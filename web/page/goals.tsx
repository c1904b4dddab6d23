import type { JSX } from "preact";
import type { LinePreview } from "../views.ts";
import { exposureOf, inkOf, percent, tenths } from "./format.ts";

type Target = LinePreview["target"];

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

export function bestMonths({ best_months }: Target): string {
  const names = best_months.map((month) => month.slice(0, 3));
  const places = names.map((name) => MONTHS.indexOf(name));
  if (names.length === 0) return "never up";
  if (names.length === MONTHS.length) return "all year";
  const isRun = places.every((place, step) => place === ((places[0] ?? 0) + step) % MONTHS.length);
  return isRun && names.length > 1 ? `${names[0]} to ${names.at(-1)}` : names.join(", ");
}

export const hoursOf = (kept: number, wanted: number, isEndless?: boolean): string =>
  isEndless ? `${tenths(kept)} h` : `${tenths(kept)} of ${tenths(wanted)} h`;

/** Hours kept against hours wanted, for each filter. */
export function Goals({ target: { goals, endless } }: { target: Target }): JSX.Element {
  return (
    <div class="goals">
      {goals.map(({ filter_name, exposure_time_seconds, hours_kept, hours_wanted }, index) => (
        <div key={index}>
          <span>{exposureOf(filter_name, exposure_time_seconds)}</span>
          <span class="bar">
            <i style={{ width: percent(endless ? 0 : hours_kept / hours_wanted), background: inkOf(filter_name) }} />
          </span>
          <span class="dim">{hoursOf(hours_kept, hours_wanted, endless)}</span>
        </div>
      ))}
    </div>
  );
}
