// The sensor over the object's outline, with north up and east to the left.
import { escape } from "es-toolkit";
import type { Pane, Position } from "../../model/target.ts";
import { type CatalogueObject, catalogueObjects, commonName } from "../../sky/catalogue.ts";
import { outlineOf } from "../../sky/outline.ts";
import { cornersOf, offsetOf, separationDeg } from "../../sky/panes.ts";
import { describeLayout, type Framing, hasBetter } from "./frame.ts";

const WIDTH_PX = 720;
const SKY_PX = 540;
const HEAD_PX = 58;
const FOOT_PX = 30;
const MARGIN = 1.16;
const MOST_NEIGHBOURS = 12;
const MOST_NUMBERED_PANES = 100;
const CHARACTER_PX = 6.4;
const COLOURS = {
  paper: "#0d1320",
  sky: "#080c16",
  ink: "#e6ebf5",
  muted: "#9aa7bd",
  object: "#ff8fa3",
  pane: "#6cb6ff",
  better: "#7ee0a1",
};

type Point = [number, number];

function text([x, y]: Point, words: string, colour: string, anchor = "start", sizePx = 12): string {
  const safe = escape(words.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]+/gu, " "));
  return `<text x="${x.toFixed(1)}" y="${y.toFixed(1)}" fill="${colour}" font-size="${sizePx}" text-anchor="${anchor}">${safe}</text>`;
}

const path = (points: Point[], style: string, isClosed = true): string =>
  `<path d="M${points.map((point) => point.map((px) => px.toFixed(1)).join(" ")).join("L")}${isClosed ? "Z" : ""}" stroke-linejoin="round" ${style}/>`;

/** The better-known objects in view, each with room for its label. */
function neighbours({ shown, subject }: Framing, place: (at: Position) => Point, pxPerDeg: number): CatalogueObject[] {
  const chosen: CatalogueObject[] = [];
  const reachDeg = WIDTH_PX / pxPerDeg;
  for (const object of catalogueObjects()) {
    if (Math.abs(object.decDeg - subject.target.at.decDeg) > reachDeg || shown.includes(object)) continue;
    const sizePx = ((object.sizeArcmin ?? 0) / 60) * pxPerDeg;
    const isKnown = /^(?:M|NGC|IC) /.test(object.name) || commonName(object) !== undefined;
    const matters = object.type === "star" ? (object.magnitude ?? 9) < 5 : isKnown && sizePx > 8 && sizePx < SKY_PX / 2;
    if (!matters || separationDeg(object, subject.target.at) > reachDeg) continue;
    const [x, y] = place(object);
    const isInView = x > 40 && x < WIDTH_PX - 40 && y > HEAD_PX + 20 && y < HEAD_PX + SKY_PX - 20;
    const isCrowded = [...shown, ...chosen]
      .map(place)
      .some(([otherX, otherY]) => Math.abs(x - otherX) < 70 && Math.abs(y - otherY) < 18);
    if (isInView && !isCrowded) chosen.push(object);
  }
  return chosen.slice(0, MOST_NEIGHBOURS);
}

function scaleAndCompass(pxPerDeg: number): string[] {
  const arcmin = [600, 300, 120, 60, 30, 10, 5, 2].find((step) => (step / 60) * pxPerDeg < WIDTH_PX / 4) ?? 1;
  const y = HEAD_PX + SKY_PX - 14;
  const line = `fill="none" stroke="${COLOURS.muted}"`;
  const x = WIDTH_PX - 18;
  return [
    path(
      [
        [14, y],
        [14 + (arcmin / 60) * pxPerDeg, y],
      ],
      line,
      false,
    ),
    text([14, y - 6], arcmin >= 60 ? `${arcmin / 60}°` : `${arcmin}′`, COLOURS.muted),
    path(
      [
        [x, y - 24],
        [x, y],
        [x - 24, y],
      ],
      line,
      false,
    ),
    text([x, y - 28], "N", COLOURS.muted, "middle"),
    text([x - 28, y + 4], "E", COLOURS.muted, "end"),
  ];
}

export function drawFraming(framing: Framing, title: string, verdict: string): string {
  const { subject, shown, panes, fieldDeg, suggested } = framing;
  const corners = (pane: Pane): Position[] => cornersOf({ ...pane, fieldDeg });
  const better = hasBetter(framing) ? suggested.panes : [];
  const rings = shown.flatMap(outlineOf);
  const offsets = [...rings, ...[...panes, ...better].map(corners)].flat().map((at) => offsetOf(subject.target.at, at));
  const reachDeg = (axis: 0 | 1): number => offsets.reduce((most, offset) => Math.max(most, Math.abs(offset[axis])), 0);
  const pxPerDeg = Math.min(WIDTH_PX / reachDeg(0), SKY_PX / reachDeg(1)) / 2 / MARGIN;
  const place = (at: Position): Point => {
    const [eastDeg, northDeg] = offsetOf(subject.target.at, at);
    return [WIDTH_PX / 2 - eastDeg * pxPerDeg, HEAD_PX + SKY_PX / 2 - northDeg * pxPerDeg];
  };
  const drawObject = (object: CatalogueObject, colour: string, opacity: number): string[] => {
    const [x, y] = place(object);
    const outline = outlineOf(object).map((ring) =>
      path(
        ring.map(place),
        `fill="${colour}" fill-opacity="${opacity}" stroke="${colour}" stroke-opacity="${opacity * 4}"`,
      ),
    );
    const dot = `<circle cx="${x.toFixed(1)}" cy="${y.toFixed(1)}" r="2.5" fill="${colour}"/>`;
    return [
      ...(outline.length > 0 ? outline : [dot]),
      text([x, y + (outline.length > 0 ? 4 : 16)], object.name, colour, "middle", 11),
    ];
  };
  const drawPane = (pane: Pane, index: number): string[] => {
    const points = corners(pane).map(place);
    const [middleX, middleY] = place(pane.at);
    const isNumbered = panes.length > 1 && panes.length <= MOST_NUMBERED_PANES;
    return [
      path(points, `fill="${COLOURS.pane}" fill-opacity="0.07" stroke="${COLOURS.pane}"`),
      path(points.slice(0, 2), `stroke="${COLOURS.pane}" stroke-width="3"`, false),
      isNumbered ? text([middleX, middleY - 8], String(index + 1), COLOURS.pane, "middle", 14) : "",
    ];
  };
  const mark = {
    ...subject.target.at,
    name: subject.comet?.designation ?? "",
    aliases: [],
    rareNames: [],
    sizeArcmin: null,
    magnitude: null,
  };
  const heightPx = HEAD_PX + SKY_PX + FOOT_PX;
  const fitted = (words: string, sizePx: number): string =>
    [...words].slice(0, ((WIDTH_PX - 28) / CHARACTER_PX) * (12 / sizePx)).join("");
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH_PX}" height="${heightPx}" font-family="Inter">`,
    `<rect width="${WIDTH_PX}" height="${heightPx}" fill="${COLOURS.sky}"/>`,
    ...neighbours(framing, place, pxPerDeg).flatMap((object) => drawObject(object, COLOURS.muted, 0.08)),
    ...(shown.length > 0 ? shown : [{ ...mark, type: "other" as const }]).flatMap((object) =>
      drawObject(object, COLOURS.object, 0.22),
    ),
    ...better.map((pane) =>
      path(corners(pane).map(place), `fill="none" stroke="${COLOURS.better}" stroke-dasharray="5 5"`),
    ),
    ...panes.flatMap(drawPane),
    ...scaleAndCompass(pxPerDeg),
    `<path d="M0 0h${WIDTH_PX}v${HEAD_PX}H0zM0 ${HEAD_PX + SKY_PX}h${WIDTH_PX}v${FOOT_PX}H0z" fill="${COLOURS.paper}"/>`,
    text([14, 24], fitted(title, 16), COLOURS.ink, "start", 16),
    text([14, 45], fitted(verdict, 12), COLOURS.muted),
    text([14, heightPx - 11], "The sensor; its top edge is thick", COLOURS.pane),
    better.length > 0
      ? text([WIDTH_PX - 14, heightPx - 11], `Suggested: ${describeLayout(suggested)}`, COLOURS.better, "end")
      : "",
    "</svg>",
  ].join("\n");
}
