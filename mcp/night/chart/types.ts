import type { Horizon } from "../../nina/profile.ts";
import type { Coordinates, Site, Span } from "../../sky/ephemeris.ts";
import type { Zone } from "../../time.ts";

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
export type ChartTarget = ChartRow & Coordinates;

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
