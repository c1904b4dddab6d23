// From a wish to its place in the sky.
import { UserError } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import { cometDesignation, findComet, namesComet } from "../feeds/comets.ts";
import { fieldOf } from "../model/field.ts";
import type { CountingRig } from "../model/rig.ts";
import type { Comet, Pane, Position, Target } from "../model/target.ts";
import { MANUAL_ROTATOR } from "../plan/checks.ts";
import { type CatalogueObject, exactMatches, formerObject, isRareName, objectLabel } from "../sky/catalogue.ts";
import { cometPosition } from "../sky/comet-orbit.ts";
import { separationDeg } from "../sky/panes.ts";
import type { Wish, WishedTarget } from "../wishlist/types.ts";
import { oldElementsRemark } from "./comet-remarks.ts";
import { type Optics, panesOf } from "./framing.ts";
import { identify } from "./identify.ts";

/** What a wish's words mean, whatever the rig. */
export interface Subject {
  target: Target;
  /** What the catalogue has by that name, if it lies near that place. For a pair, a made-up object in its middle. */
  object?: CatalogueObject;
  /** What should be in the picture: that object or the pair's members. A typed position leaves that to the owner. */
  members: CatalogueObject[];
  comet?: Comet;
}

export interface Located extends Omit<Subject, "members"> {
  /** One, a mosaic's row by row, or one for each member of a pair that does not fit the field. */
  panes: Pane[];
  /** How release 1.0 located the same words, if its catalogue may have had another name or place for them. */
  former?: Located;
}

/** What a place and its panes depend on, beside the wish. */
export interface Surroundings {
  projectDir: string;
  rig: CountingRig;
  /** How the camera of a rig without a rotator is turned, if the owner has said. */
  cameraAngleDeg?: number;
}

const NEARBY_DEG = 3;

export const isNearby = (a: Position, b: Position): boolean => separationDeg(a, b) < NEARBY_DEG;

const placeOf = ({ raHours, decDeg }: Position): Position => ({ raHours, decDeg });

export const opticsOf = ({ rig, cameraAngleDeg }: Omit<Surroundings, "projectDir">): Optics => ({
  fieldDeg: fieldOf(rig),
  rotates: rig.profile.has.rotator && rig.profile.rotatorId !== MANUAL_ROTATOR,
  cameraAngleDeg,
});

/** `Comet Galaxy` is none. */
export const isComet = ({ name, comet }: WishedTarget): boolean =>
  Boolean(cometDesignation(name)) || ((Boolean(comet) || namesComet(name)) && exactMatches(name).length === 0);

/** A position in a tool's arguments cannot have been misread, so only one on a line is held against the name. */
function atTypedPlace(wished: WishedTarget, at: Position, isFromLine: boolean, remarks: string[]): Subject {
  const name = wished.name || `RA ${at.raHours.toFixed(3)}h Dec ${at.decDeg.toFixed(2)}`;
  const subject = { target: { name, at, angleDeg: wished.angleDeg }, members: [] };
  if (isComet(wished))
    remarks.push(`${quote(name)} is shot at the position given. Without one, the comet is followed.`);
  const whole = exactMatches(wished.name);
  const named = whole.length > 0 ? whole : (wished.synonyms ?? wished.members ?? []).flatMap(exactMatches);
  const near = named.find((object) => separationDeg(at, object) < NEARBY_DEG + (object.sizeArcmin ?? 0) / 120);
  if (near) return { ...subject, object: whole.length > 1 ? undefined : near };
  // A star's name, a rare nickname or a label such as `.hidden` may be only the owner's word for a field.
  const [object] = named.filter((known) => known.type !== "star" && !isRareName(wished.name, known));
  if (!object || /^[^\p{L}\d]\D*$/u.test(name)) return subject;
  const lies = `The coordinates of ${quote(name)} lie ${separationDeg(at, object).toFixed(0)}° from ${object.name}`;
  if (!isFromLine) {
    remarks.push(`${lies}; they are used as given.`);
    return subject;
  }
  const inDegrees = isNearby({ ...at, raHours: at.raHours / 15 }, object)
    ? " Its RA looks like degrees: put ° after it."
    : "";
  throw new UserError(
    `${lies}.${inDegrees} Leave them out for ${objectLabel(object)}, or give the field another name.`,
  );
}

/** A typed position outranks the catalogue's. Throws a UserError if there is neither, or if they disagree. */
export function subjectOf(
  { target: wished, line }: Pick<Wish, "target" | "line">,
  remarks: string[],
  projectDir: string,
  atMs: number,
): Subject {
  const { name, angleDeg } = wished;
  if (wished.at) return atTypedPlace(wished, wished.at, line !== undefined, remarks);
  if (isComet(wished)) {
    const comet = findComet(projectDir, cometDesignation(name) ? name : (wished.comet ?? name));
    remarks.push(...[oldElementsRemark(comet, atMs) ?? []].flat());
    return { target: { name, at: cometPosition(comet, atMs), angleDeg, comet: comet.designation }, members: [], comet };
  }
  const { object, members } = identify(wished, remarks);
  return { target: { name, at: placeOf(object), angleDeg }, object, members };
}

function formerOf(wished: WishedTarget, { target, object }: Subject): Located | undefined {
  const former = object && (formerObject(wished.name, object) ?? formerObject(wished.synonyms?.[0] ?? "", object));
  if (former && !isNearby(former, target.at)) return undefined;
  // At a typed position, an object that is new to the catalogue went by that position.
  if (!former && !(wished.at && object)) return undefined;
  const at = wished.at ?? placeOf(former ?? target.at);
  return { target: { ...target, at }, object: former, panes: [{ row: 1, column: 1, at, angleDeg: target.angleDeg }] };
}

export function locateWish(
  wish: Pick<Wish, "target" | "mosaic" | "line">,
  remarks: string[],
  surroundings: Surroundings,
): Located {
  const subject = subjectOf(wish, remarks, surroundings.projectDir, surroundings.rig.nowMs);
  const { members, ...located } = subject;
  // An open mosaic at a typed position is to cover the object there.
  const covered = wish.mosaic && members.length === 0 && subject.object ? [subject.object] : members;
  const panes = panesOf(subject.target, covered, wish.mosaic, opticsOf(surroundings), remarks);
  return { ...located, panes, former: panes.length === 1 ? formerOf(wish.target, subject) : undefined };
}
