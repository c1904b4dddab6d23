import { distance } from "fastest-levenshtein";
import { UserError } from "../base/errors.ts";
import { packagePath, readText } from "../base/files.ts";
import { designation, type Family, nameKey, nameWords, splitFamily } from "./catalogue-names.ts";

export type ObjectType =
  | "galaxy"
  | "galaxy group"
  | "open cluster"
  | "globular cluster"
  | "emission nebula"
  | "reflection nebula"
  | "planetary nebula"
  | "dark nebula"
  | "supernova remnant"
  | "star"
  | "other";

/** Positions are J2000. */
export interface CatalogueObject {
  /** The best-known catalogue number, such as `M 31`. */
  name: string;
  /** Common names first, then other numbers. */
  aliases: string[];
  type: ObjectType;
  raHours: number;
  decDeg: number;
  sizeArcmin: number | null;
  magnitude: number | null;
}

/** Either the one object that a name means, or a sentence that says why not and suggests others. */
export type Lookup = { object: CatalogueObject; problem?: undefined } | { object?: undefined; problem: string };

interface Catalogue {
  objects: CatalogueObject[];
  byKey: Map<string, CatalogueObject[]>;
  byStem: Map<string, CatalogueObject[]>;
  commonNames: { stem: string; key: string; object: CatalogueObject }[];
}

const LONGEST_NAME = 120;
let loaded: Catalogue | undefined;

function catalogue(): Catalogue {
  if (loaded) return loaded;
  const rows = readText(packagePath("data", "catalogue.tsv")).trim().split("\n").slice(1);
  const built: Catalogue = { objects: [], byKey: new Map(), byStem: new Map(), commonNames: [] };
  const file = (index: Map<string, CatalogueObject[]>, key: string, object: CatalogueObject): void => {
    const known = index.get(key) ?? [];
    if (!known.includes(object)) index.set(key, [...known, object]);
  };
  for (const row of rows) {
    const [name = "", type, ra, dec, size, magnitude, numberList, nameList] = row.split("\t");
    const numbers = numberList?.split("|").filter(Boolean) ?? [];
    const names = nameList?.split("|").filter(Boolean) ?? [];
    const object: CatalogueObject = {
      name,
      aliases: [...names.filter((alias) => alias !== name), ...numbers],
      type: type as ObjectType,
      raHours: Number(ra),
      decDeg: Number(dec),
      sizeArcmin: size ? Number(size) : null,
      magnitude: magnitude ? Number(magnitude) : null,
    };
    built.objects.push(object);
    // Numbers are stored as their keys, which keeps loading quick.
    for (const number of [name, ...numbers]) file(built.byKey, number, object);
    for (const commonName of names) {
      const entry = { key: nameKey(commonName), stem: splitFamily(commonName).stem, object };
      file(built.byKey, entry.key, object);
      file(built.byStem, entry.stem, object);
      built.commonNames.push(entry);
    }
  }
  return (loaded = built);
}

/** Every object, the better known first. */
export function catalogueObjects(): readonly CatalogueObject[] {
  return catalogue().objects;
}

export function commonName(object: CatalogueObject): string | undefined {
  return object.aliases.find((alias) => !designation(alias));
}

/** `M 31 (Andromeda Galaxy)` */
export function objectLabel(object: CatalogueObject): string {
  const common = commonName(object);
  return common ? `${object.name} (${common})` : object.name;
}

/** Whether narrowband filters suit it. */
export function emitsLines(type: ObjectType | undefined): boolean {
  return type === "emission nebula" || type === "planetary nebula" || type === "supernova remnant";
}

function isOfFamily({ type }: CatalogueObject, family: Family): boolean {
  return type.includes(family) || (family === "nebula" && type === "supernova remnant");
}

/** The objects that carry this very name, with or without its "Nebula", "Galaxy" or "Cluster". */
function objectsNamed(name: string): CatalogueObject[] {
  if (name.length > LONGEST_NAME) return [];
  const { byKey, byStem } = catalogue();
  const exact = byKey.get(nameKey(name));
  if (exact) return exact;
  const { stem, family } = splitFamily(name);
  // A number says it all: "M42 nebula".
  const sameStem = byStem.get(stem);
  return sameStem?.filter((object) => !family || isOfFamily(object, family)) ?? byKey.get(stem) ?? [];
}

/** The object that two names side by side agree on: `M1 Crab Nebula`, `Veil Nebula (NGC 6960)`. */
function objectsNamedTwice(name: string): CatalogueObject[] {
  const words = nameWords(name.slice(0, LONGEST_NAME));
  for (let cut = 1; cut < words.length; cut++) {
    const first = objectsNamed(words.slice(0, cut).join(" "));
    const both = first.length > 0 ? objectsNamed(words.slice(cut).join(" ")).filter((o) => first.includes(o)) : [];
    if (both.length > 0) return both;
  }
  return [];
}

/** The objects that `name` can mean with no guessing. More than one makes it ambiguous. */
export function exactMatches(name: string): CatalogueObject[] {
  const named = objectsNamed(name);
  return named.length > 0 ? named : objectsNamedTwice(name);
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
    .commonNames.map((entry) => ({ object: entry.object, rank: rank(entry) }))
    .filter((match) => match.rank < Infinity)
    .sort((a, b) => a.rank - b.rank)
    .map((match) => match.object);
  // Catalogue numbers inside a longer text: "M81 and M82".
  const numbered = (text.match(/\b(?:sh ?2|[a-z]+)[ -]?\d+/gi) ?? []).flatMap(objectsNamed);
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
