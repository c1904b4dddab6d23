// An object's shape on the sky, and how it sits in a field.
import { chunk, groupBy, minBy, once, range } from "es-toolkit";
import { packagePath, readText } from "../base/files.ts";
import type { FieldDeg, Position } from "../model/target.ts";
import type { CatalogueObject } from "./catalogue.ts";
import { type Footprint, type Offset, offsetOf, panesToCover, positionAt, turned } from "./panes.ts";

/** Closed lines. An object of unknown size has none. */
export type Outline = Position[][];

const ELLIPSE_POINTS = 48;
/** A frame turned half round covers the same sky. */
export const ANGLES_DEG = range(0, 180, 5);
/** North stays up unless another angle needs this much less of the field. */
const WORTH_TURNING = 0.9;

const drawnOutlines = once(() => {
  const rows = readText(packagePath("data", "catalogue-outlines.tsv")).trim().split(/\r?\n/).slice(1);
  return groupBy(
    rows.map((row) => row.split("\t")),
    ([name = ""]) => name,
  );
});

/** As it was traced for the best-known nebulae, else its ellipse. With its angle unknown, that is a circle. */
export function outlineOf(object: CatalogueObject): Outline {
  const drawn = Object.hasOwn(drawnOutlines(), object.name) ? drawnOutlines()[object.name] : undefined;
  if (drawn) {
    return drawn.map(([, points = ""]) =>
      chunk(points.split(" ").map(Number), 2).map(([raHours = 0, decDeg = 0]) => ({ raHours, decDeg })),
    );
  }
  const { sizeArcmin, minorArcmin, angleDeg } = object;
  if (!sizeArcmin) return [];
  const acrossArcmin = angleDeg === undefined ? sizeArcmin : (minorArcmin ?? sizeArcmin);
  const ring = range(ELLIPSE_POINTS).map((step) => {
    const rad = (step / ELLIPSE_POINTS) * 2 * Math.PI;
    return positionAt(
      object,
      turned([(Math.sin(rad) * acrossArcmin) / 120, (Math.cos(rad) * sizeArcmin) / 120], angleDeg ?? 0),
    );
  });
  return [ring];
}

/** The smallest field about `at`, at that angle, that holds the points. With no angle, it holds them however it is turned. */
export function fieldNeeded(points: Position[], at: Position, angleDeg: number | undefined): FieldDeg {
  const offsets = points.map((point) => turned(offsetOf(at, point), -(angleDeg ?? 0)));
  const side = (reach: (offset: Offset) => number): number => 2 * Math.max(0, ...offsets.map(reach));
  if (angleDeg !== undefined) return [side(([x]) => Math.abs(x)), side(([, y]) => Math.abs(y))];
  const diameterDeg = side((offset) => Math.hypot(...offset));
  return [diameterDeg, diameterDeg];
}

/** The share of the field's tighter side that the points take. Above 1, they do not fit. */
export function fill(points: Position[], { at, fieldDeg, angleDeg }: Footprint): number {
  const [widthDeg, heightDeg] = fieldNeeded(points, at, angleDeg);
  return Math.max(widthDeg / fieldDeg[0], heightDeg / fieldDeg[1]);
}

export function gridToCover(
  points: Position[],
  { at, fieldDeg, angleDeg = 0 }: Footprint,
  overlapPercent: number,
): { rows: number; columns: number } {
  const [widthDeg, heightDeg] = fieldNeeded(points, at, angleDeg);
  return {
    rows: panesToCover(heightDeg, fieldDeg[1], overlapPercent),
    columns: panesToCover(widthDeg, fieldDeg[0], overlapPercent),
  };
}

/** From 0 to 175: the angle that lays the points along the field if they fit, and else the one that comes nearest. */
export function bestAngleDeg(points: Position[], at: Position, fieldDeg: FieldDeg): number {
  const cost = (angleDeg: number): number => {
    const [widthDeg, heightDeg] = fieldNeeded(points, at, angleDeg);
    const [across, up] = [widthDeg / fieldDeg[0], heightDeg / fieldDeg[1]];
    const tighter = Math.max(across, up);
    return tighter > 1 ? tighter : across * up * tighter * WORTH_TURNING ** 2;
  };
  const best = minBy(ANGLES_DEG, cost) ?? 0;
  return cost(best) < cost(0) * WORTH_TURNING ? best : 0;
}

function encloses(ring: Offset[], [x, y]: Offset): boolean {
  const crossings = ring.filter(([toX, toY], index) => {
    const [fromX, fromY] = ring.at(index - 1) ?? [toX, toY];
    return fromY > y !== toY > y && x < fromX + ((y - fromY) / (toY - fromY)) * (toX - fromX);
  });
  return crossings.length % 2 === 1;
}

const SAMPLES_ACROSS = 24;

/** The share of the outline's area, from 0 to 1, that lies in the field. */
export function shareInField(outline: Outline, { at, fieldDeg, angleDeg = 0 }: Footprint): number {
  const [widthDeg, heightDeg] = fieldNeeded(outline.flat(), at, angleDeg);
  if (widthDeg <= fieldDeg[0] && heightDeg <= fieldDeg[1]) return 1;
  const rings = outline.map((ring) => ring.map((point) => turned(offsetOf(at, point), -angleDeg)));
  const steps = range(SAMPLES_ACROSS).map((step) => (step + 0.5) / SAMPLES_ACROSS - 0.5);
  const onObject = steps
    .flatMap((x) => steps.map((y): Offset => [x * widthDeg, y * heightDeg]))
    .filter((sample) => rings.some((ring) => encloses(ring, sample)));
  const inField = onObject.filter(([x, y]) => Math.abs(x) <= fieldDeg[0] / 2 && Math.abs(y) <= fieldDeg[1] / 2);
  return inField.length / Math.max(1, onObject.length);
}
