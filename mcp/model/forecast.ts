import type { Span } from "../base/spans.ts";

export interface CloudSpan extends Span {
  /** Total cover, from 0 to 100. */
  cloudPercent: number;
}

/** The cloud ahead. It ranks hours, and never decides what is safe. */
export interface Forecast {
  /** In order of time. Nothing is known of the time that they leave out. */
  spans: CloudSpan[];
  /** The provider's credit line, which is shown wherever its figures are. */
  credit: string;
}
