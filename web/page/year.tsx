import type { JSX } from "preact";
import type { SeasonTarget } from "../views.ts";
import { DAY_MS, monthOf, percent } from "./format.ts";
import { Card } from "./parts.tsx";
import { type Axis, Legend, Rows, shareOf } from "./rows.tsx";

const FULL_NIGHT_HOURS = 10;
const YEAR_MS = 365 * DAY_MS;
/** A month that has less of itself in view has no room for its name. */
const LEAST_LABELLED_MS = 20 * DAY_MS;

function monthTicks({ startMs, endMs }: Axis): [number, string][] {
  const start = new Date(startMs);
  return Array.from({ length: 12 }, (_, months) => {
    const atMs = Date.UTC(start.getUTCFullYear(), start.getUTCMonth() + months + 1);
    return [atMs, endMs - atMs > LEAST_LABELLED_MS ? monthOf(atMs) : ""];
  });
}

function shading(weeks: number[]): string | undefined {
  const stops = weeks.map(
    (hours) => `color-mix(in srgb, var(--sky) ${percent(hours / FULL_NIGHT_HOURS)}, transparent)`,
  );
  return stops.length > 1 ? `linear-gradient(to right, ${stops.join(", ")})` : undefined;
}

export function Year({ start, targets }: { start: string; targets: SeasonTarget[] }): JSX.Element {
  const axis = { startMs: Date.parse(start), endMs: Date.parse(start) + YEAR_MS };
  const mark = (kind: string, date: string | null): JSX.Element | false =>
    date !== null &&
    Date.parse(date) <= axis.endMs && <i class={kind} style={{ left: percent(shareOf(Date.parse(date), axis)) }} />;
  const rows = targets.map(({ name, nightly_hours_by_week, likely_done, last_chance, finished }) => ({
    name,
    marks: (
      <>
        <i class="weeks" style={{ background: shading(nightly_hours_by_week) }} />
        {!finished && mark("last", last_chance)}
        {!finished && mark("done", likely_done)}
      </>
    ),
  }));
  return (
    <Card title="The year ahead" class="year">
      <Rows
        description="When each target is well placed. Its card gives the dates."
        axis={axis}
        ticks={monthTicks(axis)}
        rows={rows}
      />
      <Legend
        items={[
          { label: "More dark hours a night", ink: "var(--sky)" },
          { label: "Likely done", class: "done" },
          { label: "Last chance", class: "last" },
        ]}
      />
    </Card>
  );
}
