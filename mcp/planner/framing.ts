// From a target to its panes, for one rig's field.
import { UserError } from "../base/errors.ts";
import { PLAN_LIMITS } from "../model/plan-limits.ts";
import type { FieldDeg, Pane, Position, Target } from "../model/target.ts";
import type { CatalogueObject } from "../sky/catalogue.ts";
import { fill, gridToCover, outlineOf, shareInField } from "../sky/outline.ts";
import { DEFAULT_OVERLAP_PERCENT, type Grid, layPanes, separationDeg } from "../sky/panes.ts";
import type { WishedMosaic } from "../wishlist/types.ts";

export interface Optics {
  /** Null while the profile does not give it. */
  fieldDeg: FieldDeg | null;
  /** Whether a rotator turns the camera by itself. */
  rotates: boolean;
  /** How a camera that does not turn is set, if the owner has said. */
  cameraAngleDeg?: number;
}

/** No flat projection of the sky holds beyond this. */
const WIDEST_MOSAIC_DEG = 90;
/** Losing an object's faint rim is usual. Losing more than this deserves a word each night. */
const LEAST_SHARE_IN_FIELD = 2 / 3;
/** Members this near, as a share of the field's shorter side, would get nearly the same picture twice. */
const SAME_PICTURE_SHARE = 0.3;
/** For a rig whose field is unknown. */
const SMALL_FIELD_DEG: FieldDeg = [0.5, 0.5];

export const NO_FIELD =
  "The field of view is unknown. In N.I.N.A., give the telescope's focal length and the camera's pixel size, and connect the camera.";

/** The points that must be in the picture. An object of unknown size is its middle. */
export const pointsOf = (members: CatalogueObject[]): Position[] =>
  members.flatMap((member) => [member, ...outlineOf(member).flat()]);

/** The angle that the frames will have, if anything decides it. */
export const angleOf = ({ angleDeg }: Target, { rotates, cameraAngleDeg }: Optics): number | undefined =>
  rotates ? angleDeg : angleDeg || (cameraAngleDeg ?? angleDeg);

/** The whole grid's field. */
export function gridField([widthDeg, heightDeg]: FieldDeg, { rows, columns, overlapPercent }: Grid): FieldDeg {
  const sides = (count: number): number => 1 + (count - 1) * (1 - overlapPercent / 100);
  return [widthDeg * sides(columns), heightDeg * sides(rows)];
}

export function gridOf(target: Target, members: CatalogueObject[], mosaic: WishedMosaic, optics: Optics): Grid {
  const { fieldDeg } = optics;
  if (!fieldDeg) throw new UserError(NO_FIELD);
  if (target.comet && (mosaic.rows !== 1 || mosaic.columns !== 1)) {
    throw new UserError("A comet cannot be a mosaic, because it moves between the panes.");
  }
  const { overlapPercent = DEFAULT_OVERLAP_PERCENT } = mosaic;
  const isOpen = mosaic.rows === undefined || mosaic.columns === undefined;
  if (isOpen && !members.some(({ sizeArcmin }) => sizeArcmin)) {
    throw new UserError('Its size is unknown, so say how many panes it needs, as in "2x2 mosaic".');
  }
  const needed = gridToCover(
    pointsOf(members),
    { at: target.at, fieldDeg, angleDeg: angleOf(target, optics) },
    overlapPercent,
  );
  const grid = { rows: mosaic.rows ?? needed.rows, columns: mosaic.columns ?? needed.columns, overlapPercent };
  if (grid.rows * grid.columns > PLAN_LIMITS.pointings || Math.max(...gridField(fieldDeg, grid)) > WIDEST_MOSAIC_DEG) {
    throw new UserError(
      `A mosaic of ${grid.columns}x${grid.rows} is over the limit of ${PLAN_LIMITS.pointings} panes or ${WIDEST_MOSAIC_DEG}° across. Split it.`,
    );
  }
  return grid;
}

export function mosaicPanes(target: Target, grid: Grid, optics: Optics): Pane[] {
  if (!optics.fieldDeg) throw new UserError(NO_FIELD);
  const panes = layPanes({ at: target.at, fieldDeg: optics.fieldDeg, angleDeg: angleOf(target, optics) }, grid);
  const short = (value: number, digits: number, period = Infinity): number => Number(value.toFixed(digits)) % period;
  return panes.map(({ at, angleDeg, ...pane }) => ({
    ...pane,
    at: { raHours: short(at.raHours, 6, 24), decDeg: short(at.decDeg, 5) },
    angleDeg: optics.rotates ? short(angleDeg, 2, 360) : target.angleDeg,
  }));
}

/** Whether objects that are named together share one field. */
export function fitTogether(target: Target, members: CatalogueObject[], optics: Optics): boolean {
  const fieldDeg = optics.fieldDeg ?? SMALL_FIELD_DEG;
  const apartDeg = 2 * Math.max(...members.map((member) => separationDeg(member, target.at)));
  if (apartDeg < SAME_PICTURE_SHARE * Math.min(...fieldDeg)) return true;
  return fill(pointsOf(members), { at: target.at, fieldDeg, angleDeg: angleOf(target, optics) }) <= 1;
}

const arcmin = (fieldDeg: FieldDeg): string => fieldDeg.map((side) => `${Math.round(side * 60)}′`).join(" × ");

function remarkOnFit(target: Target, members: CatalogueObject[], grid: Grid, optics: Optics): string[] {
  if (!optics.fieldDeg) return [];
  const fieldDeg = gridField(optics.fieldDeg, grid);
  const large = members.filter(({ sizeArcmin }) => (sizeArcmin ?? 0) / 60 > Math.min(...fieldDeg));
  if (large.length === 0) return [];
  const footprint = { at: target.at, fieldDeg, angleDeg: angleOf(target, optics) };
  const share = shareInField(members.flatMap(outlineOf), footprint);
  if (share >= LEAST_SHARE_IN_FIELD) return [];
  const { rows, columns } = gridToCover(
    pointsOf(members),
    { ...footprint, fieldDeg: optics.fieldDeg },
    grid.overlapPercent,
  );
  const percent = Math.max(5, Math.round(share * 20) * 5);
  return [
    `${target.name} does not fit: ${arcmin(fieldDeg)} holds ${share < 0.05 ? "under" : "about"} ${percent}% of it. "${columns}x${rows} mosaic" covers it.`,
  ];
}

/** `members` are what must be in the picture: none if the owner typed the position. */
export function panesOf(
  target: Target,
  members: CatalogueObject[],
  mosaic: WishedMosaic | undefined,
  optics: Optics,
  remarks: string[],
): Pane[] {
  const { at, angleDeg } = target;
  const grid = mosaic
    ? gridOf(target, members, mosaic, optics)
    : { rows: 1, columns: 1, overlapPercent: DEFAULT_OVERLAP_PERCENT };
  if (!mosaic && members.length > 1 && !fitTogether(target, members, optics)) {
    remarks.push(
      `${members.map(({ name }) => name).join(" and ")} do not fit one field, so each gets the frames in a block of its own.`,
    );
    return members.map(({ name, raHours, decDeg }, index) => ({
      label: name,
      row: 1,
      column: index + 1,
      at: { raHours, decDeg },
      angleDeg,
    }));
  }
  remarks.push(...remarkOnFit(target, members, grid, optics));
  if (grid.rows * grid.columns === 1) return [{ row: 1, column: 1, at, angleDeg }];
  if (!optics.rotates && angleOf(target, optics) === undefined) {
    remarks.push(
      `The panes of ${target.name} are laid out with north up. If the camera is turned, set NINA_CAMERA_ANGLE, or they leave gaps.`,
    );
  }
  return mosaicPanes(target, grid, optics);
}
