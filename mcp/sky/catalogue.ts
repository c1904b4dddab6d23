import { once } from "es-toolkit";
import { distance } from "fastest-levenshtein";
import { UserError } from "../base/errors.ts";
import { packagePath, readText } from "../base/files.ts";
import {
  type CatalogueIndex,
  type CatalogueObject,
  indexCatalogue,
  isOfFamily,
  LONGEST_NAME,
  type ObjectType,
} from "./catalogue-index.ts";
import { separationDeg } from "./panes.ts";
import { designation, nameKey, nameWords, splitFamily } from "./catalogue-names.ts";

export type { CatalogueObject, ObjectType };

/** Either the one object that a name means, or a sentence that says why not and suggests others. */
export type Lookup = { object: CatalogueObject; problem?: undefined } | { object?: undefined; problem: string };

const SAME_FIELD_ARCMIN = 15;
const MOST_WORDS_IN_TWO_NAMES = 12;

const load = (file: string): (() => CatalogueIndex) =>
  once(() => indexCatalogue(readText(packagePath("data", file)).trim().split(/\r?\n/).slice(1)));

const catalogue = load("catalogue.tsv");
/** The rows of release 1.0 whose names mean another object or place in this one. */
const formerCatalogue = load("catalogue-former.tsv");

/** For a caller that has time to spare now, and will look names up later. */
export const loadCatalogue = (): void => void catalogue().names();

/** Every object, the better known first. */
export function catalogueObjects(): readonly CatalogueObject[] {
  return catalogue().objects();
}

export function commonName(object: CatalogueObject): string | undefined {
  return object.aliases.find((alias) => !designation(alias));
}

/** `M 31 (Andromeda Galaxy)` */
export function objectLabel(object: CatalogueObject): string {
  const common = commonName(object) ?? (designation(object.name) ? object.rareNames[0] : undefined);
  return common ? `${object.name} (${common})` : object.name;
}

/** Whether narrowband filters suit it. */
export function emitsLines(type: ObjectType | undefined): boolean {
  return type === "emission nebula" || type === "planetary nebula" || type === "supernova remnant";
}

/** Whether the middle of one lies on the other, or so near that one field holds both. */
export function liesOn(a: CatalogueObject, b: CatalogueObject): boolean {
  return separationDeg(a, b) * 60 <= Math.max(a.sizeArcmin ?? 0, b.sizeArcmin ?? 0) / 2 + SAME_FIELD_ARCMIN;
}

/** Every object that has ever gone by this name. A number beside it chooses among them. */
const bearers = (name: string): CatalogueObject[] => [
  ...catalogue().wellKnownAs(name),
  ...catalogue().rarelyKnownAs(name),
];

/** The objects that two known names agree on: `M1 Crab Nebula`, `Veil Nebula (NGC 6960)`, `Cone Nebula (NGC 2264)`. */
function agreedBy(first: string, second: string): CatalogueObject[] {
  const [some, others] = [bearers(first), bearers(second)];
  const both = some.filter((object) => others.includes(object));
  if (both.length > 0) return [...new Set(both)];
  // A nickname may be that of the nebula around the numbered object, or of a part of it. Two numbers are two objects.
  if (Boolean(designation(first)) === Boolean(designation(second))) return [];
  const [[numbered], nicknamed] = designation(first) ? [some, others] : [others, some];
  const near = numbered && nicknamed.find((object) => liesOn(object, numbered) && isNebulous(object));
  if (!near) return [];
  return [designation(near.name) ? numbered : near];
}

const isNebulous = (object: CatalogueObject): boolean => isOfFamily(object, "nebula");

/** Each way of cutting a text in two between its words. */
function halvesOf(name: string): [string, string][] {
  const words = nameWords(name.slice(0, LONGEST_NAME));
  if (words.length > MOST_WORDS_IN_TWO_NAMES) return [];
  return words.slice(1).map((_, index) => [words.slice(0, index + 1).join(" "), words.slice(index + 1).join(" ")]);
}

/** The objects that `name` can mean with no guessing. More than one makes it ambiguous. */
export function exactMatches(name: string): CatalogueObject[] {
  // "Veil East" is the East Veil.
  for (const spelling of [name, name.replace(/^(.+) (east|west)$/i, "$2 $1")]) {
    const named = catalogue().named(spelling);
    if (named.length > 0) return named;
  }
  return (
    halvesOf(name)
      .map((halves) => agreedBy(...halves))
      .find((objects) => objects.length > 0) ?? []
  );
}

/** What release 1.0 took `name` for, where that is not `object` at its present place. */
export function formerObject(name: string, object: CatalogueObject): CatalogueObject | undefined {
  const { named } = formerCatalogue();
  const twice = halvesOf(name).flatMap(([first, second]) => named(first).filter((one) => named(second).includes(one)));
  const [former] = [...named(name), ...twice];
  const isSame = former?.name === object.name && separationDeg(former, object) === 0;
  return isSame ? undefined : former;
}

/** Whether only a little-known nickname led to the object. */
export const isRareName = (name: string, object: CatalogueObject): boolean =>
  object.type !== "star" &&
  catalogue().wellKnownAs(name).length === 0 &&
  catalogue().rarelyKnownAs(name).includes(object);

/** Why two names that stand side by side cannot be one object, if both are known. */
export function disagreement(first: string, second: string): string | undefined {
  const [[one], [other]] = [catalogue().named(first), catalogue().named(second)];
  if (!one || !other || agreedBy(first, second).length > 0) return undefined;
  const apartDeg = separationDeg(one, other);
  const apart = apartDeg < 2 ? `${Math.round(apartDeg * 60)}′` : `${Math.round(apartDeg)}°`;
  const both = apartDeg < 5 ? `, or "${one.name} & ${other.name}" for both` : "";
  return `It names two objects, ${objectLabel(one)} and ${objectLabel(other)}, which lie ${apart} apart. Write "${one.name}" or "${other.name}" alone${both}.`;
}

/** Best match first: the name itself, then names that contain it, then near spellings. */
export function searchCatalogue(query: string, limit: number): CatalogueObject[] {
  const text = query.slice(0, LONGEST_NAME);
  const exact = exactMatches(text);
  const number = designation(text);
  if (number) return exact.slice(0, limit);

  const { stem } = splitFamily(text);
  const key = nameKey(text);
  const tolerance = Math.floor(stem.length / 4);
  const rank = (entry: { stem: string; key: string }): number => {
    if (entry.stem === stem) return 0;
    if (stem.length >= 3 && entry.key.includes(stem)) return entry.key.startsWith(stem) ? 1 : 2;
    // Abell 426 is no misspelling of Abell 21.
    if (/\d/.test(key) && key.replace(/\D/g, "") !== entry.key.replace(/\D/g, "") && /\d/.test(entry.key))
      return Infinity;
    const edits = Math.min(distance(stem, entry.stem), distance(key, entry.key));
    if (edits <= tolerance) return 2 + edits;
    return entry.stem.length >= 5 && stem.includes(entry.stem) ? 20 : Infinity;
  };
  const near = catalogue()
    .names()
    .map((entry) => ({ object: entry.object, rank: rank(entry) }))
    .filter((match) => match.rank < Infinity)
    .sort((a, b) => a.rank - b.rank)
    .map((match) => match.object);
  // Catalogue numbers inside a longer text: "M81 and M82".
  const numbered = (text.match(/\b(?:sh ?2|[a-z]+)[ -]?\d+/gi) ?? []).flatMap(catalogue().named);
  return [...new Set([...exact, ...numbered, ...near])].slice(0, limit);
}

/** Never guesses: an unknown or ambiguous name is a `problem`. */
export function lookUp(name: string): Lookup {
  const matches = exactMatches(name);
  if (matches[0] && matches.length === 1) return { object: matches[0] };
  const quoted = JSON.stringify(name.slice(0, LONGEST_NAME));
  if (matches.length > 1) {
    return { problem: `${quoted} is ambiguous. Name one of: ${matches.slice(0, 6).map(objectLabel).join(", ")}.` };
  }
  const conflict = halvesOf(name)
    .map((halves) => disagreement(...halves))
    .find(Boolean);
  if (conflict) return { problem: conflict };
  const suggestions = searchCatalogue(name, 3).map(objectLabel);
  const remedy =
    suggestions.length > 0
      ? `Did you mean ${suggestions.join(" or ")}? Otherwise give its coordinates.`
      : "Give its coordinates, or search with find_targets.";
  return { problem: `${quoted} is not in the catalogue. ${remedy}` };
}

/** As `lookUp`, for callers that cannot go on without the object. */
export function resolveName(name: string): CatalogueObject {
  const { object, problem } = lookUp(name);
  if (!object) throw new UserError(problem);
  return object;
}
