import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { itemAt } from "../../base/lists.ts";
import { intersectSpans, type Span } from "../../base/spans.ts";
import { clockTime, HOUR_MS, MINUTE_MS } from "../../base/time.ts";
import { moonIllumination, moonPath, sunBelowSpans, targetTrack } from "../../sky/ephemeris.ts";
import { trackWindows } from "../../sky/windows.ts";
import type { ChartRow, NightChart } from "./types.ts";

const PALETTE = ["#6cb6ff", "#ffb454", "#7ee0a1", "#ff8fa3", "#c9a7ff", "#5fe0e0", "#f2e265", "#e0a080"];
export const INK = "#e6ebf5";
export const MUTED = "#9aa7bd";
export const PAPER = "#0d1320";
/** The sky's colour once the Sun is below each altitude. */
const SKY: [number, string][] = [
  [90, "#48628f"],
  [0, "#354b73"],
  [-6, "#263759"],
  [-12, "#1a2640"],
  [-18, "#080c16"],
];

const FONT_PX = 12;
const CHARACTER_PX = 6.8;
const ROW_PX = 38;
const AXIS_PX = 26;
const MARGIN = { marginTop: 46, marginRight: 14, marginBottom: 6, marginLeft: 36 };

/** Places below the altitude panel, and lengths of time, in pixels. */
interface Layout {
  shown: Span;
  innerPx: number;
  /** The y value this many pixels below altitude 0. */
  below(px: number): number;
  lengthPx(span: Span): number;
}

/** One line that fits, without the control characters that XML forbids. */
export function fitted(text: string, roomPx: number): string {
  const characters = [...text.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]+/gu, " ")];
  const most = Math.floor(roomPx / CHARACTER_PX);
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : characters.join("");
}

function curve(altitudeDeg: (atMs: number) => number, spans: readonly Span[], style: Plot.LineOptions): Plot.Markish {
  const points = spans.flatMap(({ startMs, endMs }) => {
    const steps = Math.max(1, Math.ceil((endMs - startMs) / (5 * MINUTE_MS)));
    const times = Array.from({ length: steps + 1 }, (_, step) => startMs + ((endMs - startMs) * step) / steps);
    const altitudes = times.map(altitudeDeg);
    // One point below the horizon is kept at each end, so that the curve reaches the axis. NaN lifts the pen.
    const isDrawn = (step: number): boolean => altitudes.slice(Math.max(0, step - 1), step + 2).some((deg) => deg > 0);
    return [
      ...times.map((atMs, step) => [atMs, isDrawn(step) ? Math.max(0, itemAt(altitudes, step)) : NaN]),
      [endMs, NaN],
    ];
  });
  return Plot.line(points, style);
}

function skyMarks(
  { site, zone, minAltitudeDeg }: NightChart,
  { shown, innerPx, below }: Layout,
  bottom: number,
): Plot.Markish[] {
  const hoursApart = Math.ceil((shown.endMs - shown.startMs) / HOUR_MS / (innerPx / 48));
  const offsetMs = zone(shown.startMs) * MINUTE_MS;
  const stepMs = hoursApart * HOUR_MS;
  const ticks: number[] = [];
  for (
    let atMs = Math.ceil((shown.startMs + offsetMs) / stepMs) * stepMs - offsetMs;
    atMs <= shown.endMs;
    atMs += stepMs
  ) {
    ticks.push(atMs);
  }
  const moon = moonPath(site);
  const altitudes = [0, 30, 60, 90];
  const grid = { stroke: INK, strokeOpacity: 0.1 };
  return [
    SKY.map(([altitudeDeg, fill]) =>
      Plot.rect(sunBelowSpans(site, shown, altitudeDeg), { x1: "startMs", x2: "endMs", y1: 0, y2: 90, fill }),
    ),
    Plot.ruleY(altitudes, grid),
    Plot.ruleX(ticks, { y1: 0, y2: 90, ...grid }),
    Plot.ruleX(ticks, { y1: below(AXIS_PX), y2: bottom, ...grid, strokeOpacity: 0.06 }),
    Plot.text(ticks, { x: Number, y: below(13), text: (atMs: number) => clockTime(atMs, zone), fill: MUTED }),
    Plot.text(altitudes, {
      y: Number,
      text: (deg: number) => `${deg}°`,
      frameAnchor: "left",
      textAnchor: "end",
      dx: -6,
      fill: MUTED,
    }),
    Plot.ruleY([minAltitudeDeg], { stroke: "#ff7b72", strokeOpacity: 0.8 }),
    curve((atMs) => moon(atMs).altitudeDeg(atMs), [shown], { stroke: INK, strokeDasharray: "6 4", strokeWidth: 1.5 }),
  ];
}

function targetMarks(chart: NightChart, { shown }: Layout): Plot.Markish[] {
  const limits = { minAltitudeDeg: 0, horizon: chart.horizon ?? [], horizonOffsetDeg: chart.horizonOffsetDeg ?? 0 };
  return chart.targets.map((target, index) => {
    const track = targetTrack(chart.site, target, shown.startMs);
    const altitudeDeg = (atMs: number): number => track.altitudeDeg(atMs);
    const stroke = itemAt(PALETTE, index % PALETTE.length);
    return [
      curve(altitudeDeg, [shown], { stroke, strokeWidth: 1, strokeOpacity: 0.6, strokeDasharray: "1 3" }),
      curve(altitudeDeg, trackWindows(track, shown, limits), { stroke, strokeWidth: 1.2, strokeOpacity: 0.7 }),
      curve(altitudeDeg, intersectSpans(target.spans, [shown]), { stroke, strokeWidth: 4.5, strokeLinecap: "butt" }),
    ];
  });
}

function rowMarks(row: ChartRow, index: number, colour: string, layout: Layout): Plot.Markish[] {
  const { shown, below, lengthPx } = layout;
  const topPx = AXIS_PX + index * ROW_PX;
  const bar = { x1: "startMs", x2: "endMs", y1: below(topPx + 17), y2: below(topPx + 34) };
  const spans = row.spans.flatMap((span) => intersectSpans([span], [shown]).map((part) => ({ ...span, ...part })));
  const labelled = spans.filter((span) => span.label && span.label.length * CHARACTER_PX + 4 <= lengthPx(span));
  return [
    Plot.text([fitted(row.label, layout.innerPx)], {
      y: below(topPx + 8),
      text: String,
      frameAnchor: "left",
      fill: colour,
    }),
    Plot.rect([shown], { ...bar, fill: INK, fillOpacity: 0.05 }),
    Plot.rect(spans, { ...bar, fill: (span) => span.colour ?? colour, insetLeft: -0.25, insetRight: -0.25 }),
    Plot.text(labelled, {
      x: (span) => (span.startMs + span.endMs) / 2,
      y: below(topPx + 25.5),
      text: (span) => fitted(span.label, Infinity),
      fill: PAPER,
    }),
  ];
}

/** Altitudes over twilight, with the Moon and the floor, above a timeline; in the observatory's local time. */
export function drawChart(chart: NightChart): string {
  const { night, targets, width = 800 } = chart;
  const rows = [...targets, ...(chart.rows ?? [])];
  const marginMs = (width < 500 ? 45 : 90) * MINUTE_MS;
  const shown = { startMs: night.startMs - marginMs, endMs: night.endMs + marginMs };
  const innerPx = width - MARGIN.marginLeft - MARGIN.marginRight;
  const skyPx = Math.round(Math.max(190, width * 0.36));
  const timelinePx = AXIS_PX + rows.length * ROW_PX;
  const layout: Layout = {
    shown,
    innerPx,
    below: (px) => (-px * 90) / skyPx,
    lengthPx: (span) => ((span.endMs - span.startMs) / (shown.endMs - shown.startMs)) * innerPx,
  };
  const litPercent = Math.round(100 * moonIllumination((night.startMs + night.endMs) / 2));
  const legend = `Dashed: Moon, ${litPercent}% lit · Red: ${chart.minAltitudeDeg}° floor`;
  const heading = { frameAnchor: "top-left", text: String } as const;
  const { document } = parseHTML("<html></html>");

  const svg = Plot.plot({
    document,
    width,
    height: MARGIN.marginTop + skyPx + timelinePx + MARGIN.marginBottom,
    ...MARGIN,
    ariaLabel: "Altitude chart and timeline of the night",
    x: { type: "linear", domain: [shown.startMs, shown.endMs], axis: null },
    y: { type: "linear", domain: [layout.below(timelinePx), 90], axis: null },
    color: { type: "identity" },
    marks: [
      Plot.text([fitted(chart.title ?? "Altitudes, in local time", innerPx * 0.85)], {
        ...heading,
        dy: -38,
        fill: INK,
        fontSize: 14,
      }),
      Plot.text([width < 500 ? legend : `${legend} · Bold: imaging · Dotted: behind the horizon`], {
        ...heading,
        dy: -19,
        fill: MUTED,
      }),
      skyMarks(chart, layout, layout.below(timelinePx)),
      targetMarks(chart, layout),
      rows.map((row, index) =>
        rowMarks(row, index, index < targets.length ? itemAt(PALETTE, index % PALETTE.length) : MUTED, layout),
      ),
    ],
  });

  return withBackdrop(svg);
}

/** The backdrop is part of the picture, so that it reads the same on a light page, a dark one and as a PNG. */
export function withBackdrop(svg: ReturnType<typeof Plot.plot>): string {
  const backdrop = svg.ownerDocument.createElementNS("http://www.w3.org/2000/svg", "rect");
  for (const [name, value] of Object.entries({ width: "100%", height: "100%", fill: PAPER }))
    backdrop.setAttribute(name, value);
  svg.prepend(backdrop);
  svg.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  svg.setAttribute("role", "img");
  svg.setAttribute("font-family", "Inter, system-ui, sans-serif");
  svg.setAttribute("font-size", String(FONT_PX));
  return svg.outerHTML;
}
