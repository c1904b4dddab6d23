// The rows of a catalogue file, and which of them a name means.
import type { Position } from "../model/target.ts";
import { type Family, keyAndStem, nameKey, splitFamily } from "./catalogue-names.ts";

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

export interface CatalogueObject extends Position {
  /** The best-known catalogue number, such as `M 31`. A star, a group or a part of a nebula may have only a name. */
  name: string;
  /** Common names first, then other numbers. */
  aliases: string[];
  /** Stars' names and little-known nicknames. They count only where no other name fits. */
  rareNames: string[];
  type: ObjectType;
  /** Along its long axis. */
  sizeArcmin: number | null;
  minorArcmin?: number;
  /** Of its long axis, east of north. */
  angleDeg?: number;
  magnitude: number | null;
}

export interface NameEntry {
  key: string;
  stem: string;
  object: CatalogueObject;
}

export interface CatalogueIndex {
  objects: CatalogueObject[];
  /** The objects that carry this very name or number, with or without its "Nebula", "Galaxy" or "Cluster". */
  named(name: string): CatalogueObject[];
  /** The same, for common names and numbers alone. */
  wellKnownAs(name: string): CatalogueObject[];
  rarelyKnownAs(name: string): CatalogueObject[];
  /** Every name that is no number, the common ones first. */
  names(): NameEntry[];
}

export const LONGEST_NAME = 120;

export function isOfFamily({ type }: CatalogueObject, family: Family): boolean {
  return type.includes(family) || (family === "nebula" && type === "supernova remnant");
}

class Names {
  readonly entries: NameEntry[] = [];
  private readonly byKey = new Map<string, CatalogueObject[]>();
  private readonly byStem = new Map<string, CatalogueObject[]>();

  /** Numbers are stored as their keys, which keeps loading quick. */
  addKey(key: string, object: CatalogueObject, index = this.byKey): void {
    const known = index.get(key);
    if (!known) index.set(key, [object]);
    else if (!known.includes(object)) known.push(object);
  }

  addName(name: string, object: CatalogueObject): void {
    const entry = { ...keyAndStem(name), object };
    this.addKey(entry.key, object);
    this.addKey(entry.stem, object, this.byStem);
    this.entries.push(entry);
  }

  find(name: string): CatalogueObject[] {
    if (name.length > LONGEST_NAME) return [];
    const exact = this.byKey.get(nameKey(name));
    if (exact) return exact;
    const { stem, family } = splitFamily(name);
    // A number says it all: "M42 nebula".
    return (
      this.byStem.get(stem)?.filter((object) => !family || isOfFamily(object, family)) ?? this.byKey.get(stem) ?? []
    );
  }
}

const list = (cell: string | undefined): string[] => (cell ? cell.split("|") : []);

export function indexCatalogue(rows: string[]): CatalogueIndex {
  const common = new Names();
  const objects = rows.map((row) => {
    const [name = "", type, ra, dec, size, magnitude, numberCell, nameCell, minor, angle, rareCell] = row.split("\t");
    const [numbers, names, rareNames] = [list(numberCell), list(nameCell), list(rareCell)];
    const object: CatalogueObject = {
      name,
      aliases: names.length > 0 ? [...names.filter((alias) => alias !== name), ...numbers] : numbers,
      rareNames,
      type: type as ObjectType,
      raHours: Number(ra),
      decDeg: Number(dec),
      sizeArcmin: size ? Number(size) : null,
      minorArcmin: minor ? Number(minor) : undefined,
      angleDeg: angle ? Number(angle) : undefined,
      magnitude: magnitude ? Number(magnitude) : null,
    };
    common.addKey(name, object);
    for (const number of numbers) common.addKey(number, object);
    for (const commonName of names) common.addName(commonName, object);
    return object;
  });

  // Most lists never need these.
  let rare: Names | undefined;
  const rareNames = (): Names => {
    if (rare) return rare;
    const names = new Names();
    for (const object of objects) for (const name of object.rareNames) names.addName(name, object);
    return (rare = names);
  };
  return {
    objects,
    wellKnownAs: (name) => common.find(name),
    rarelyKnownAs: (name) => rareNames().find(name),
    named(name) {
      const known = common.find(name);
      return known.length > 0 ? known : rareNames().find(name);
    },
    names: () => [...common.entries, ...rareNames().entries],
  };
}
