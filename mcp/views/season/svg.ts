// The chart of the year: a row for each target, brighter where its nights are longer.
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { DAY_MS } from "../../base/time.ts";
import type { LineOutlook, SeasonOutlook } from "../../planner/season/outlook.ts";
import { fitted, INK, MUTED, PAPER, withBackdrop } from "../chart/svg.ts";
import { isFinished, progressOf } from "./hours.ts";

const MOST_ROWS = 40;
const ROW_PX = 30;
const MARGIN = { marginTop: 84, marginRight: 130, marginBottom: 28, marginLeft: 170 };
const WIDTH_PX = 900;
const FULL_NIGHT_HOURS = 10;
const [SKY, DONE, LAST, DUE] = ["#3f8fe0", "#7ee0a1", "#ffb454", "#ff8fa3"];

export function drawYear({ firstDate, lastDate, lines }: SeasonOutlook): string {
  const placed = lines.filter(({ goals }) => goals.length > 0);
  const rows = placed.slice(0, MOST_ROWS).map((line, y) => ({ ...line, y }));
  const start = new Date(firstDate);
  const end = new Date(start.getTime() + 365 * DAY_MS);
  const nights = rows.flatMap(({ year, y }) =>
    year.filter(({ hours }) => hours > 0).map(({ date, hours }) => ({ atMs: Date.parse(date), hours, y })),
  );
  const marks = (dateOf: (line: LineOutlook) => string | null | undefined): [Date, number][] =>
    rows.flatMap((row) => {
      const date = dateOf(row);
      return date && date >= firstDate && new Date(date) <= end ? [[new Date(date), row.y] as [Date, number]] : [];
    });
  const beside = { y: "y", fill: INK } as const;
  const legend = { frameAnchor: "top-left", textAnchor: "start", dy: -48 } as const;
  const more = placed.length > rows.length ? `, the first ${rows.length} of ${placed.length} targets` : "";
  const height = MARGIN.marginTop + MARGIN.marginBottom + ROW_PX * Math.max(1, rows.length);

  const svg = Plot.plot({
    document: parseHTML("<html></html>").document,
    width: WIDTH_PX,
    height,
    ...MARGIN,
    style: { color: MUTED, fontSize: "12px" },
    x: { type: "utc", domain: [start, end], axis: null },
    y: { domain: [Math.max(1, rows.length) - 0.5, -0.5], axis: null },
    color: { type: "linear", domain: [0, FULL_NIGHT_HOURS], range: ["#16233b", SKY], clamp: true },
    marks: [
      Plot.rect(nights, {
        x1: ({ atMs }) => new Date(atMs),
        // The overlap hides the seams between nights.
        x2: ({ atMs }) => new Date(Math.min(end.getTime(), atMs + 1.6 * DAY_MS)),
        y1: ({ y }) => y - 0.38,
        y2: ({ y }) => y + 0.38,
        fill: "hours",
      }),
      Plot.gridX({ interval: "month", stroke: INK, strokeOpacity: 0.15 }),
      Plot.axisX({ anchor: "top", interval: "month", tickFormat: "%b", textAnchor: "start", tickSize: 0, dx: 4 }),
      Plot.axisX({ anchor: "bottom", interval: "year", tickFormat: "%Y", textAnchor: "start" }),
      Plot.ruleX(
        lastDate < end.toISOString().slice(0, 10) && Date.parse(lastDate) < end.getTime() - 2 * DAY_MS
          ? [new Date(lastDate)]
          : [],
        { stroke: INK, strokeDasharray: "4 3" },
      ),
      Plot.dot(
        marks((line) => line.lastChance),
        { symbol: "triangle", fill: LAST, r: 5, stroke: PAPER },
      ),
      Plot.dot(
        marks((line) => line.wish.by),
        { symbol: "square", fill: DUE, r: 4.5, stroke: PAPER },
      ),
      Plot.dot(
        marks((line) => line.fate?.doneOn),
        { fill: DONE, r: 5.5, stroke: PAPER },
      ),
      Plot.text(rows, {
        ...beside,
        text: ({ name }) => fitted(name, MARGIN.marginLeft - 16),
        frameAnchor: "left",
        textAnchor: "end",
        dx: -10,
      }),
      Plot.text(rows, {
        ...beside,
        text: (row) => (isFinished(row) ? "finished" : progressOf(row)),
        fill: (row) => (isFinished(row) ? DONE : row.fate && !row.fate.doneOn ? DUE : row.skip ? MUTED : INK),
        frameAnchor: "right",
        textAnchor: "start",
        dx: 10,
      }),
      Plot.text([`The year from ${firstDate}${more}`], { ...legend, dy: -72, fill: INK, fontSize: 15 }),
      Plot.text(["Brighter: more dark hours a night"], { ...legend, fill: SKY }),
      ...(
        [
          ["likely done", DONE, "circle"],
          ["last chance", LAST, "triangle"],
          ["due", DUE, "square"],
        ] as const
      ).flatMap(([label, fill, symbol], index) => [
        Plot.dot([0], { frameAnchor: "top-left", dx: 230 + 105 * index, dy: -42, symbol, fill, r: 4.5 }),
        Plot.text([label], { ...legend, dx: 240 + 105 * index }),
      ]),
    ],
  });
  return withBackdrop(svg);
}
