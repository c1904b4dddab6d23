import type { JSX } from "preact";
import type { Point, Tonight } from "../views.ts";
import { HOUR_MS, hourOf, inkOf, nightOf, percent, wallMs } from "./format.ts";
import { Card } from "./parts.tsx";
import { type Axis, between, Legend, Rows, shareOf } from "./rows.tsx";

const MARGIN_MS = HOUR_MS / 3;
const NO_TARGET = "Other";

function hourTicks({ startMs, endMs }: Axis): [number, string][] {
  const firstMs = Math.ceil(startMs / HOUR_MS) * HOUR_MS;
  return Array.from({ length: Math.floor((endMs - firstMs) / HOUR_MS - 0.25) + 1 }, (_, hour) => {
    const atMs = firstMs + hour * HOUR_MS;
    return [atMs, new Date(atMs).toISOString().slice(11, 13)];
  });
}

const endMsOf = (point: Point): number => wallMs(point.start) + point.exposure_time_seconds * 1000;

/** What was taken, frame by frame, and what is still to come. */
export function Timeline({ tonight, now }: { tonight: Tonight; now: string }): JSX.Element | null {
  const { night, blocks, lights, isLoaded } = tonight;
  const points = night && lights?.date === nightOf(night.dusk) ? lights.points : [];
  const names = [...new Set([...points, ...blocks].map(({ target }) => target ?? NO_TARGET))];
  if (!night || names.length === 0) return null;

  const nowMs = wallMs(now);
  const starts = [night.dusk, ...[...points, ...blocks].map(({ start }) => start)].map(wallMs);
  const ends = [wallMs(night.dawn), ...points.map(endMsOf), ...blocks.map(({ end }) => wallMs(end))];
  const axis = { startMs: Math.min(...starts) - MARGIN_MS, endMs: Math.max(...ends) + MARGIN_MS };
  const rows = names.map((name) => ({
    name,
    marks: [
      ...blocks
        .filter(({ target }) => target === name)
        .map(({ start, end }) => (
          <i key={start} class="planned" style={between(Math.max(wallMs(start), nowMs), wallMs(end), axis)} />
        )),
      ...points
        .filter(({ target }) => (target ?? NO_TARGET) === name)
        .map((point, index) => (
          <i
            key={index}
            class={point.verdict}
            style={{
              ...between(wallMs(point.start), endMsOf(point), axis),
              background: point.verdict === "kept" ? inkOf(point.filter_name) : undefined,
            }}
          />
        )),
    ],
  }));
  const filters = [...new Set(points.map((point) => point.filter_name))];
  const spans = blocks.map(({ target, start, end }) => `${target} from ${hourOf(start)} to ${hourOf(end)}`);
  return (
    <Card title="Timeline" class="timeline" aside={`Dark from ${hourOf(night.dusk)} to ${hourOf(night.dawn)}`}>
      <Rows
        description={`${points.length} lights so far. ${spans.join(", ")}`}
        axis={axis}
        ticks={hourTicks(axis)}
        rows={rows}
      >
        {nowMs > axis.startMs && nowMs < axis.endMs && (
          <span class="now" style={{ left: percent(shareOf(nowMs, axis)) }}>
            <span>{hourOf(now)}</span>
          </span>
        )}
      </Rows>
      <Legend
        items={[
          ...filters.map((filter) => ({ label: filter ?? "Taken", ink: inkOf(filter) })),
          ...(points.some(({ verdict }) => verdict === "rejected") ? [{ label: "Rejected", class: "rejected" }] : []),
          ...(blocks.length > 0 ? [{ label: isLoaded ? "Loaded in N.I.N.A." : "Planned", class: "planned" }] : []),
        ]}
      />
    </Card>
  );
}
