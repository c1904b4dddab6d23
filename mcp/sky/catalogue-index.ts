// The rows of a catalogue file, and which of them a name means.
import { memoize, once, uniq } from "es-toolkit";
import { itemAt } from "../base/lists.ts";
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
  objects(): CatalogueObject[];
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
  readonly entries: { key: string; stem: string; row: number }[] = [];
  /** Most keys are the number of one object, and need no list. */
  private readonly byKey = new Map<string, number | number[]>();
  private readonly byStem = new Map<string, number | number[]>();

  constructor(private readonly objectAt: (row: number) => CatalogueObject) {}

  /** Numbers are stored as their keys, which keeps loading quick. */
  addKey(key: string, row: number, index = this.byKey): void {
    const known = index.get(key);
    index.set(key, known === undefined ? row : uniq([known, row].flat()));
  }

  addName(name: string, row: number): void {
    const entry = { ...keyAndStem(name), row };
    this.addKey(entry.key, row);
    this.addKey(entry.stem, row, this.byStem);
    this.entries.push(entry);
  }

  private objectsOf(key: string, index = this.byKey): CatalogueObject[] | undefined {
    const rows = index.get(key);
    return rows === undefined ? undefined : [rows].flat().map(this.objectAt);
  }

  find(name: string): CatalogueObject[] {
    if (name.length > LONGEST_NAME) return [];
    const exact = this.objectsOf(nameKey(name));
    if (exact) return exact;
    const { stem, family } = splitFamily(name);
    const ofStem = this.objectsOf(stem, this.byStem)?.filter((object) => !family || isOfFamily(object, family));
    // A number says it all: "M42 nebula".
    return ofStem ?? this.objectsOf(stem) ?? [];
  }
}

const list = (cell: string | undefined): string[] => (cell ? cell.split("|") : []);

function objectOf(row: string): CatalogueObject {
  const [name = "", type, ra, dec, size, magnitude, numberCell, nameCell, minor, angle, rareCell] = row.split("\t");
  return {
    name,
    aliases: [...list(nameCell).filter((alias) => alias !== name), ...list(numberCell)],
    rareNames: list(rareCell),
    type: type as ObjectType,
    raHours: Number(ra),
    decDeg: Number(dec),
    sizeArcmin: size ? Number(size) : null,
    minorArcmin: minor ? Number(minor) : undefined,
    angleDeg: angle ? Number(angle) : undefined,
    magnitude: magnitude ? Number(magnitude) : null,
  };
}

/** The cells of `objectOf` that hold names and numbers. */
const NAME_CELLS = /^([^\t]*)(?:\t[^\t]*){0,5}(?:\t([^\t]*))?(?:\t([^\t]*))?(?:\t[^\t]*){0,2}(?:\t([^\t]*))?/;

/** A list names a few of the objects, so each is made when it is first asked for. */
export function indexCatalogue(rows: string[]): CatalogueIndex {
  const objectAt = memoize((row: number) => objectOf(itemAt(rows, row)));
  const common = new Names(objectAt);
  const rareCells = new Map<number, string>();
  rows.forEach((text, row) => {
    const cells = NAME_CELLS.exec(text) ?? [];
    common.addKey(cells[1] ?? "", row);
    if (cells[2]) for (const number of list(cells[2])) common.addKey(number, row);
    if (cells[3]) for (const name of list(cells[3])) common.addName(name, row);
    if (cells[4]) rareCells.set(row, cells[4]);
  });

  // Most lists never need these.
  const rare = once(() => {
    const names = new Names(objectAt);
    for (const [row, cell] of rareCells) for (const name of list(cell)) names.addName(name, row);
    return names;
  });
  return {
    objects: once(() => rows.map((_, row) => objectAt(row))),
    wellKnownAs: (name) => common.find(name),
    rarelyKnownAs: (name) => rare().find(name),
    named(name) {
      const known = common.find(name);
      return known.length > 0 ? known : rare().find(name);
    },
    names: once(() =>
      [...common.entries, ...rare().entries].map(({ key, stem, row }) => ({ key, stem, object: objectAt(row) })),
    ),
  };
}
