import type { Span } from "../../base/spans.ts";
import type { Zone } from "../../base/time.ts";
import type { Horizon } from "../../model/profile.ts";
import type { Position, Site } from "../../model/target.ts";

export interface ChartSpan extends Span {
  /** Written on the bar where it fits. */
  label?: string;
  /** A CSS colour, instead of the row's. */
  colour?: string;
}

export interface ChartRow {
  label: string;
  spans: readonly ChartSpan[];
}

/** An altitude curve, drawn bold during its spans, and a timeline row in the same colour. */
export type ChartTarget = ChartRow & Position;

export interface NightChart {
  site: Site;
  zone: Zone;
  /** The chart shows this time and the twilight around it. */
  night: Span;
  minAltitudeDeg: number;
  /** Curves are dotted where it hides them. */
  horizon?: Horizon;
  horizonOffsetDeg?: number;
  targets: readonly ChartTarget[];
  /** More timeline rows, below the targets'. */
  rows?: readonly ChartRow[];
  title?: string;
  /** In pixels; the text keeps its size. 360 suits a phone, and the default is 800. */
  width?: number;
}
