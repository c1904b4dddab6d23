// From a wish to its place in the sky.
import { UserError } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import type { Rig } from "../model/rig.ts";
import type { Comet, Pane, Position, Target } from "../model/target.ts";
import { findComet, namesComet } from "../feeds/comets.ts";
import { cometPosition } from "../sky/comet-orbit.ts";
import { separationDeg } from "../sky/panes.ts";
import { type CatalogueObject, lookUp } from "../sky/catalogue.ts";
import type { WishedTarget } from "../wishlist/types.ts";

export { separationDeg };

export interface Located {
  target: Target;
  /** One, a mosaic's row by row, or one for each member of a pair that does not fit the field. */
  panes: Pane[];
  /** What the catalogue has by that name, if it lies near that place. */
  object?: CatalogueObject;
  comet?: Comet;
  /** Where release 1.0 pointed for the same words, if its catalogue had another name or place for them. */
  former?: Located;
}

/** What a place and its panes depend on, beside the wish. */
export interface Surroundings {
  projectDir: string;
  rig: Rig;
  /** How the camera of a rig without a rotator is turned, if the owner has said. */
  cameraAngleDeg?: number;
}

const NEARBY_DEG = 3;

export const isNearby = (a: Position, b: Position): boolean => separationDeg(a, b) < NEARBY_DEG;

/** A typed position outranks the catalogue's. Throws a UserError if there is neither. */
export function locateTarget(wished: WishedTarget, remarks: string[], surroundings?: Surroundings): Located {
  const single = (target: Target): Located => ({
    target,
    panes: [{ row: 1, column: 1, at: target.at, angleDeg: target.angleDeg }],
  });
  if (surroundings && !wished.at && (wished.comet || namesComet(wished.name))) {
    const comet = findComet(surroundings.projectDir, wished.comet ?? wished.name);
    const at = cometPosition(comet, surroundings.rig.nowMs);
    return { ...single({ name: wished.name, at, angleDeg: wished.angleDeg, comet: comet.designation }), comet };
  }
  const { object, problem } = lookUp(wished.name);
  const at = wished.at ?? (object && { raHours: object.raHours, decDeg: object.decDeg });
  if (!at) throw new UserError(problem);
  const name = wished.name || `RA ${at.raHours.toFixed(3)}h Dec ${at.decDeg.toFixed(2)}`;
  const target = { name, at, angleDeg: wished.angleDeg };
  if (!object || isNearby(at, object)) return { ...single(target), object };
  const apartDeg = separationDeg(at, object).toFixed(0);
  remarks.push(`The coordinates of ${quote(name)} lie ${apartDeg}° from ${object.name}; they are used as given.`);
  return single(target);
}
