// How a target sits in a field or a mosaic, and what would suit it better.
import type { FieldDeg, Pane } from "../../model/target.ts";
import { angleOf, gridField, gridOf, mosaicPanes, type Optics, panesOf, pointsOf } from "../../planner/framing.ts";
import type { Subject } from "../../planner/locate.ts";
import type { CatalogueObject } from "../../sky/catalogue.ts";
import { ANGLES_DEG, bestAngleDeg, fill, gridToCover } from "../../sky/outline.ts";
import type { Grid } from "../../sky/panes.ts";
import { printWish } from "../../wishlist/print.ts";
import type { Wish } from "../../wishlist/types.ts";

export type KnownOptics = Optics & { fieldDeg: FieldDeg };

export interface Layout {
  grid: Grid;
  angleDeg: number;
  panes: Pane[];
  /** For `PLAN.md`. */
  line: string;
}

export interface Framing extends Layout {
  subject: Subject;
  /** The objects that should be in the picture. */
  shown: CatalogueObject[];
  fieldDeg: FieldDeg;
  /** Whether one field, or the mosaic, holds them whole. Null if their size is unknown. */
  fits: boolean | null;
  /** The angle with the most room, on as few panes as hold them. */
  suggested: Layout;
  /** The angle at which a single field holds the most of them. */
  bestAngleDeg: number;
}

const paneCount = ({ rows, columns }: Grid): number => rows * columns;

function lineFor(wish: Wish, grid: Grid, angleDeg: number | undefined): string {
  const mosaic = paneCount(grid) > 1 ? grid : undefined;
  return `- ${printWish({ ...wish, target: { ...wish.target, angleDeg }, mosaic })}`;
}

function suggest(
  wish: Wish,
  subject: Subject,
  shown: CatalogueObject[],
  overlapPercent: number,
  optics: KnownOptics,
): Layout {
  const { fieldDeg } = optics;
  const { at } = subject.target;
  const points = pointsOf(shown);
  const gridAt = (angleDeg: number): Grid => ({
    ...gridToCover(points, { at, fieldDeg, angleDeg }, overlapPercent),
    overlapPercent,
  });
  const grid = ANGLES_DEG.map(gridAt).reduce((best, other) => (paneCount(other) < paneCount(best) ? other : best));
  const angleDeg = bestAngleDeg(points, at, gridField(fieldDeg, grid));
  const panes = mosaicPanes({ ...subject.target, angleDeg }, grid, { fieldDeg, rotates: true });
  return { grid, angleDeg, panes, line: lineFor(wish, grid, angleDeg || undefined) };
}

export function frameSubject(wish: Wish, subject: Subject, optics: KnownOptics, overlapPercent?: number): Framing {
  const { target, members, object } = subject;
  const shown = members.length === 0 && object ? [object] : members;
  const grid = gridOf(target, shown, wish.mosaic ?? { rows: 1, columns: 1, overlapPercent }, optics);
  const angleDeg = angleOf(target, optics) ?? 0;
  // The planner's own remarks on the fit would only repeat the answer.
  const panes = panesOf(target, wish.mosaic ? shown : members, wish.mosaic, optics, []);
  const isSized = shown.every(({ sizeArcmin, type }) => sizeArcmin || type === "star");
  const isSplit = panes.length > paneCount(grid);
  const holds =
    !isSplit && fill(pointsOf(shown), { at: target.at, fieldDeg: gridField(optics.fieldDeg, grid), angleDeg }) <= 1;
  return {
    subject,
    shown,
    fieldDeg: optics.fieldDeg,
    grid,
    angleDeg,
    panes: panes.map((pane) => ({ ...pane, angleDeg: optics.rotates ? (pane.angleDeg ?? angleDeg) : angleDeg })),
    line: lineFor(wish, grid, target.angleDeg),
    fits: holds && !isSized ? null : holds,
    suggested: suggest(wish, subject, shown, grid.overlapPercent, optics),
    bestAngleDeg: bestAngleDeg(pointsOf(shown), target.at, optics.fieldDeg),
  };
}

/** Whether the suggestion is worth a word. */
export const hasBetter = ({ fits, grid, suggested, shown }: Framing): boolean =>
  shown.length > 0 && fits !== null && (!fits || paneCount(suggested.grid) < paneCount(grid));

/** `a 2x1 mosaic at 35°` */
export const describeLayout = ({ grid, angleDeg }: Layout): string =>
  `${paneCount(grid) > 1 ? `a ${grid.columns}x${grid.rows} mosaic` : "one field"} at ${Number(angleDeg.toFixed(1))}°`;
