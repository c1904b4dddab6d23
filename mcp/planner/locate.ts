// From a wish to its place in the sky.
import { UserError } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import type { Position, Target } from "../model/target.ts";
import { type CatalogueObject, lookUp } from "../sky/catalogue.ts";
import type { WishedTarget } from "../wishlist/types.ts";

export interface Located {
  target: Target;
  /** What the catalogue has by that name, if it lies near that place. */
  object?: CatalogueObject;
}

const NEARBY_DEG = 3;

export function separationDeg(a: Position, b: Position): number {
  const rad = Math.PI / 180;
  const along = Math.cos(a.decDeg * rad) * Math.cos(b.decDeg * rad) * Math.cos((a.raHours - b.raHours) * 15 * rad);
  return Math.acos(Math.min(1, Math.sin(a.decDeg * rad) * Math.sin(b.decDeg * rad) + along)) / rad;
}

export const isNearby = (a: Position, b: Position): boolean => separationDeg(a, b) < NEARBY_DEG;

/** A typed position outranks the catalogue's. Throws a UserError if there is neither. */
export function locateTarget(wished: WishedTarget, remarks: string[]): Located {
  const { object, problem } = lookUp(wished.name);
  const at = wished.at ?? (object && { raHours: object.raHours, decDeg: object.decDeg });
  if (!at) throw new UserError(problem);
  const name = wished.name || `RA ${at.raHours.toFixed(3)}h Dec ${at.decDeg.toFixed(2)}`;
  const target = { name, at, angleDeg: wished.angleDeg };
  if (!object || isNearby(at, object)) return { target, object };
  const apartDeg = separationDeg(at, object).toFixed(0);
  remarks.push(`The coordinates of ${quote(name)} lie ${apartDeg}° from ${object.name}; they are used as given.`);
  return { target };
}
