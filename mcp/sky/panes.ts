// Rectangles on the sky: where a mosaic's panes lie, and how much of one field another covers.
import { wrap } from "../base/angles.ts";
import type { FieldDeg, Pane, Position } from "../model/target.ts";

const RAD = Math.PI / 180;
const HOUR_RAD = 15 * RAD;

/** N.I.N.A.'s own default. */
export const DEFAULT_OVERLAP_PERCENT = 20;

/** A place near a centre, in degrees: east and north, or once turned, left of and above a frame's middle. */
export type Offset = [number, number];

/** The sky that a sensor sees. */
export interface Footprint {
  at: Position;
  fieldDeg: FieldDeg;
  /** The direction of the frame's top, east of north. */
  angleDeg?: number;
}

export interface Grid {
  rows: number;
  columns: number;
  overlapPercent: number;
}

export function separationDeg(a: Position, b: Position): number {
  const haversine = (angleRad: number): number => Math.sin(angleRad / 2) ** 2;
  const across = Math.cos(a.decDeg * RAD) * Math.cos(b.decDeg * RAD) * haversine((a.raHours - b.raHours) * HOUR_RAD);
  return (2 * Math.asin(Math.min(1, Math.sqrt(haversine((a.decDeg - b.decDeg) * RAD) + across)))) / RAD;
}

/** The inverse stereographic projection, which N.I.N.A.'s framing assistant uses. */
export function positionAt(centre: Position, [eastDeg, northDeg]: Offset): Position {
  const [east, north, dec] = [eastDeg * RAD, northDeg * RAD, centre.decDeg * RAD];
  const radius = Math.hypot(east, north);
  if (radius === 0) return { raHours: centre.raHours, decDeg: centre.decDeg };
  const arc = 2 * Math.atan(radius / 2);
  const sine = Math.cos(arc) * Math.sin(dec) + (north * Math.sin(arc) * Math.cos(dec)) / radius;
  const along = radius * Math.cos(dec) * Math.cos(arc) - north * Math.sin(dec) * Math.sin(arc);
  return {
    raHours: wrap(centre.raHours + Math.atan2(east * Math.sin(arc), along) / HOUR_RAD, 24),
    decDeg: Math.asin(Math.max(-1, Math.min(1, sine))) / RAD,
  };
}

/** The inverse of `positionAt`. */
export function offsetOf(centre: Position, at: Position): Offset {
  const [dec0, dec, ra] = [centre.decDeg * RAD, at.decDeg * RAD, (at.raHours - centre.raHours) * HOUR_RAD];
  const scale = 2 / RAD / (1 + Math.sin(dec0) * Math.sin(dec) + Math.cos(dec0) * Math.cos(dec) * Math.cos(ra));
  const north = Math.cos(dec0) * Math.sin(dec) - Math.sin(dec0) * Math.cos(dec) * Math.cos(ra);
  return [scale * Math.cos(dec) * Math.sin(ra), scale * north];
}

/** From left and above in a frame at `angleDeg` to east and north. The opposite angle goes back. */
export function turned([x, y]: Offset, angleDeg: number): Offset {
  const [cos, sin] = [Math.cos(angleDeg * RAD), Math.sin(angleDeg * RAD)];
  return [x * cos + y * sin, y * cos - x * sin];
}

/** The direction from one place to another, east of north. */
export function bearingDeg(from: Position, to: Position): number {
  return wrap(Math.atan2(...offsetOf(from, to)) / RAD, 360);
}

/** Row by row. Each pane has the angle that keeps it square to the grid, since north turns across a mosaic. */
export function layPanes({ at, fieldDeg, angleDeg = 0 }: Footprint, grid: Grid): Required<Pane>[] {
  const step = 1 - grid.overlapPercent / 100;
  const place = (x: number, y: number): Position => positionAt(at, turned([x, y], angleDeg));
  return Array.from({ length: grid.rows * grid.columns }, (_, index) => {
    const [row, column] = [Math.floor(index / grid.columns) + 1, (index % grid.columns) + 1];
    const x = ((grid.columns + 1) / 2 - column) * fieldDeg[0] * step;
    const y = ((grid.rows + 1) / 2 - row) * fieldDeg[1] * step;
    const centre = place(x, y);
    return { label: `r${row}_c${column}`, row, column, at: centre, angleDeg: bearingDeg(centre, place(x, y + 1e-3)) };
  });
}

/** How many panes of `sideDeg` cover `sizeDeg`. */
export function panesToCover(sizeDeg: number, sideDeg: number, overlapPercent: number): number {
  const overlap = overlapPercent / 100;
  return Math.max(1, Math.ceil((sizeDeg / sideDeg - overlap) / (1 - overlap) - 1e-9));
}

/** Clockwise as seen on the sky, from the top left. */
export function cornersOf({ at, fieldDeg: [width, height], angleDeg = 0 }: Footprint): Position[] {
  const corners: Offset[] = [
    [width / 2, height / 2],
    [-width / 2, height / 2],
    [-width / 2, -height / 2],
    [width / 2, -height / 2],
  ];
  return corners.map((corner) => positionAt(at, turned(corner, angleDeg)));
}

const edgesOf = (polygon: Offset[]): [Offset, Offset][] =>
  polygon.map((point, index) => [polygon.at(index - 1) ?? point, point]);

/** The part of a convex polygon in which `room` is not negative. */
function clipped(polygon: Offset[], room: (point: Offset) => number): Offset[] {
  return edgesOf(polygon).flatMap(([from, to]) => {
    const share = room(from) / (room(from) - room(to));
    const crossing: Offset = [from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])];
    return [...(room(from) < 0 === room(to) < 0 ? [] : [crossing]), ...(room(to) < 0 ? [] : [to])];
  });
}

/** The share of the pane's field, from 0 to 1, that the frame covers. If either angle is unknown, they are alike. */
export function coveredShare(pane: Footprint, frame: Footprint): number {
  const reachDeg = (Math.hypot(...pane.fieldDeg) + Math.hypot(...frame.fieldDeg)) / 2;
  if (Math.abs(pane.at.decDeg - frame.at.decDeg) > reachDeg || separationDeg(pane.at, frame.at) > reachDeg) return 0;
  const paneAngleDeg = pane.angleDeg ?? frame.angleDeg ?? 0;
  let polygon = cornersOf({ ...frame, angleDeg: frame.angleDeg ?? paneAngleDeg }).map((corner) =>
    turned(offsetOf(pane.at, corner), -paneAngleDeg),
  );
  for (const axis of [0, 1] as const) {
    for (const sign of [1, -1]) polygon = clipped(polygon, (point) => pane.fieldDeg[axis] / 2 - sign * point[axis]);
  }
  const area = edgesOf(polygon).reduce((sum, [a, b]) => sum + (a[0] * b[1] - b[0] * a[1]) / 2, 0);
  return Math.min(1, Math.abs(area) / (pane.fieldDeg[0] * pane.fieldDeg[1]));
}
