// Which objects of the catalogue a line's names mean.
import { meanBy, uniq } from "es-toolkit";
import { UserError } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import { designation } from "../sky/catalogue-names.ts";
import {
  type CatalogueObject,
  disagreement,
  emitsLines,
  exactMatches,
  isRareName,
  lookUp,
  objectLabel,
  resolveName,
} from "../sky/catalogue.ts";
import { offsetOf, positionAt, separationDeg } from "../sky/panes.ts";
import type { WishedTarget } from "../wishlist/types.ts";

export interface Identified {
  /** For several, a made-up object in their middle. */
  object: CatalogueObject;
  members: CatalogueObject[];
}

/** Further apart than this, objects that are named together are no pair. */
const WIDEST_PAIR_DEG = 15;

function pairOf(members: CatalogueObject[], first: CatalogueObject): CatalogueObject {
  const offsets = members.map((member) => offsetOf(first, member));
  const middle = (axis: 0 | 1): number =>
    meanBy([Math.min, Math.max], (end) => end(...offsets.map((offset) => offset[axis])));
  const at = positionAt(first, [middle(0), middle(1)]);
  const glowing = members.find(({ type }) => emitsLines(type));
  return {
    ...at,
    // In one order, because it goes into the plan's id.
    name: members.map(({ name }) => name).join(" + "),
    aliases: [],
    rareNames: [],
    type: glowing?.type ?? (members.find(({ type }) => type !== "star" && !type.endsWith("cluster")) ?? first).type,
    sizeArcmin: Math.max(...members.map((member) => 120 * separationDeg(at, member) + (member.sizeArcmin ?? 0))),
    magnitude: null,
  };
}

function fromMembers(names: string[]): Identified {
  const members = uniq(names.map(resolveName)).sort((a, b) => a.name.localeCompare(b.name, "en"));
  const [first] = members;
  if (!first) throw new UserError("It names no object.");
  const far = members.find((member) => separationDeg(first, member) > WIDEST_PAIR_DEG);
  if (far) {
    const apartDeg = separationDeg(first, far).toFixed(0);
    throw new UserError(`${first.name} and ${far.name} lie ${apartDeg}° apart. Give each a line of its own.`);
  }
  return { object: members.length === 1 ? first : pairOf(members, first), members };
}

/** The one object that names such as `Ghost Nebula (IC 63)` mean. A nickname that nobody knows does no harm. */
function fromSynonyms(names: string[], remarks: string[]): CatalogueObject {
  const known = names.filter((name) => exactMatches(name).length > 0);
  const unknown = names.filter((name) => !known.includes(name));
  const [first = names[0] ?? "", ...others] = known;
  const conflict = known
    .flatMap((one, index) => known.slice(index + 1).map((other) => disagreement(one, other)))
    .find(Boolean);
  if (conflict) throw new UserError(conflict);
  // A number that the catalogue lacks may be the very object that is meant.
  for (const number of unknown.filter(designation)) resolveName(number);
  const object = resolveName(others[0] ? `${first} ${others[0]}` : first);
  if (unknown[0]) remarks.push(`The catalogue does not know ${quote(unknown[0])}; ${objectLabel(object)} is shot.`);
  return object;
}

/** Throws a UserError if the names mean nothing, or more than they seem to. */
export function identify({ name, synonyms, members }: WishedTarget, remarks: string[]): Identified {
  const whole = lookUp(name);
  if (!whole.object && members) return fromMembers(members);
  const object = whole.object ?? (synonyms && fromSynonyms(synonyms, remarks));
  if (!object) throw new UserError(whole.problem);
  if (isRareName(name, object)) {
    remarks.push(`${quote(name)} is a little-known name, and is taken for ${object.name}. Add its number to be sure.`);
  }
  return { object, members: [object] };
}
