// The chart that both the night and the year are drawn in: a row for each target, along one axis of time.
import type { ComponentChildren, JSX } from "preact";
import { percent } from "./format.ts";

export interface Axis {
  startMs: number;
  endMs: number;
}

export const shareOf = (atMs: number, { startMs, endMs }: Axis): number =>
  Math.min(1, Math.max(0, (atMs - startMs) / (endMs - startMs)));

export const between = (fromMs: number, toMs: number, axis: Axis): { left: string; width: string } => ({
  left: percent(shareOf(fromMs, axis)),
  width: percent(shareOf(toMs, axis) - shareOf(fromMs, axis)),
});

interface RowsProps {
  /** For those who cannot see it. */
  description: string;
  axis: Axis;
  ticks: [number, string][];
  rows: { name: string; marks: ComponentChildren }[];
  /** Drawn across all the rows. */
  children?: ComponentChildren;
}

export function Rows({ description, axis, ticks, rows, children }: RowsProps): JSX.Element {
  return (
    <div class="rows" role="img" aria-label={description}>
      <div class="across">
        {ticks.map(([atMs, label]) => (
          <span key={atMs} class="tick" style={{ left: percent(shareOf(atMs, axis)) }}>
            <span>{label}</span>
          </span>
        ))}
        {children}
      </div>
      {rows.map(({ name, marks }, index) => (
        <div key={index} class="row">
          <span class="name">{name}</span>
          <div class="track">{marks}</div>
        </div>
      ))}
    </div>
  );
}

export function Legend({ items }: { items: { label: string; class?: string; ink?: string }[] }): JSX.Element {
  return (
    <p class="legend" aria-hidden="true">
      {items.map(({ label, class: kind, ink }) => (
        <span key={label}>
          <i class={kind} style={{ background: ink }} />
          {label}
        </span>
      ))}
    </p>
  );
}
