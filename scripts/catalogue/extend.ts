// What the catalogue holds beyond release 1.0. An object that was there keeps its name, which is in the ids of plans.
import { join } from "node:path";
import * as Astronomy from "astronomy-engine";
import { parse } from "csv-parse/sync";
import { groupBy, uniq } from "es-toolkit";
import { z } from "zod";
import { packagePath, readText } from "../../mcp/base/files.ts";
import type { Position } from "../../mcp/model/target.ts";
import { indexCatalogue, type ObjectType } from "../../mcp/sky/catalogue-index.ts";
import { designation, nameKey } from "../../mcp/sky/catalogue-names.ts";
import { separationDeg } from "../../mcp/sky/panes.ts";
import {
  add,
  addGroup,
  addNumber,
  byNumber,
  distanceDeg,
  entries,
  type Entry,
  get,
  giveName,
  toRow,
} from "./entries.ts";
import { readOutlines, readPlanetaries } from "./stellarium.ts";

const readJson = (path: string): unknown => JSON.parse(readText(path));
const lists = z.record(z.string(), z.array(z.string()));
const part = z.object({
  type: z.string(),
  at: z.union([z.string(), z.tuple([z.number(), z.number()])]).optional(),
  sizeArcmin: z.number().optional(),
});
const further = z
  .object({
    wolfRayetHip: z.record(z.string(), z.number()),
    numbers: lists,
    parts: z.record(z.string(), part),
    outlines: lists,
    centredOnOutline: z.array(z.string()),
    sizedByOutline: z.array(z.string()),
    names: lists,
    rareNames: lists,
    droppedNames: z.array(z.string()),
    types: lists,
  })
  .parse(readJson(packagePath("data", "catalogue-further.json")));

type Row = Record<string, string>;
const readTsv = (file: string): Row[] =>
  parse<Row>(readText(packagePath("scripts", "catalogue", file)), { delimiter: "\t", columns: true, quote: false });
const split = (cell = ""): string[] => cell.split("|").filter(Boolean);
const optional = (cell = ""): number | undefined => (cell ? Number(cell) : undefined);
const placeOf = (row: Row): Pick<Entry, "raDeg" | "decDeg"> => ({
  raDeg: Number(row.ra_hours) * 15,
  decDeg: Number(row.dec_deg),
});

function create(entry: Omit<Entry, "numbers" | "names">): Entry {
  const created = { ...entry, numbers: [], names: [] };
  add(created);
  return created;
}

function addNewNumbers(entry: Entry, numbers: string[]): void {
  for (const number of numbers.flatMap((text) => designation(text) ?? [])) {
    if (!byNumber.has(number)) addNumber(entry, number);
  }
}

function addRareNames(entry: Entry, names: string[]): void {
  const unwanted = new Set([...further.droppedNames, ...entry.names].map(nameKey));
  entry.rareNames = [...(entry.rareNames ?? []), ...names.filter((name) => !unwanted.has(nameKey(name)))];
}

/** Abell's numbers up to this one are his planetary nebulae to an imager, and not his clusters of galaxies. */
const LAST_ABELL_NEBULA = 86;

function addExtraObjects(): void {
  const rows = readTsv("extra-objects.tsv");
  const entryOf = (row: Row, name: string): Entry => {
    const known = byNumber.get(name) ?? byNumber.get(row.same_as ?? "");
    if (known) return known;
    const looks = { sizeArcmin: optional(row.size_arcmin), magnitude: optional(row.magnitude) };
    const entry = create({ name, type: row.type as ObjectType, ...placeOf(row), ...looks });
    if (!designation(name)) addRareNames(entry, [name]);
    return entry;
  };
  for (const [typed, same] of Object.entries(groupBy(rows, (row) => row.name!.replace("Arp -", "Arp-")))) {
    const number = designation(typed) ?? typed;
    const name = Number(/^ACO (\d+)$/.exec(number)?.[1]) > LAST_ABELL_NEBULA ? number.replace("ACO", "Abell") : number;
    const places = same.map(
      (row) =>
        byNumber.get(row.same_as ?? "") ??
        ({ ...placeOf(row), type: row.type, sizeArcmin: optional(row.size_arcmin) } as Entry),
    );
    // An Arp number belongs to all the galaxies of its rows together.
    const isGroup =
      name.startsWith("Arp") && uniq(places).length > 1 && places.every((place) => distanceDeg(place, places[0]!) < 1);
    const group = isGroup ? addGroup(name, places) : undefined;
    for (const row of same) {
      const entry = group && row.same_as ? get(row.same_as) : entryOf(row, name);
      addNewNumbers(entry, [number, ...split(row.numbers)]);
      addRareNames(entry, split(row.common_names));
    }
  }
}

function addPlanetaries(folder: string): void {
  const known = [...entries].filter(({ type }) => type === "planetary nebula");
  for (const { numbers, ...nebula } of readPlanetaries(folder)) {
    const ours = numbers.flatMap((number) => designation(number) ?? []);
    const isThere = (entry: Entry | undefined, withinDeg: number): boolean =>
      Boolean(entry && distanceDeg(entry, nebula as Entry) < withinDeg);
    const name = ours.find((number) => number.startsWith("P") && !byNumber.has(number));
    if (!name) continue;
    const same =
      ours.map((number) => byNumber.get(number)).find((entry) => isThere(entry, 0.1)) ??
      known.find((entry) => isThere(entry, 0.02));
    addNewNumbers(
      same ?? create({ name, type: "planetary nebula", ...nebula }),
      ours.filter((number) => number.startsWith("P")),
    );
  }
}

function addStars(folder: string): void {
  const features = <T extends z.ZodType>(file: string, feature: T): z.output<T>[] =>
    z.object({ features: z.array(feature) }).parse(readJson(join(folder, "d3-celestial/data", file))).features;
  const constellations = features(
    "constellations.json",
    z.object({ id: z.string(), properties: z.object({ gen: z.string() }) }),
  );
  const genitives = new Map(constellations.map(({ id, properties }) => [id, properties.gen]));
  const deepSky = indexCatalogue([...entries].map(toRow));
  const taken = new Set<string>();
  // The file has the brightest first, and that one keeps a name which several share.
  for (const row of readTsv("stars.tsv")) {
    const [letter = "", constellation = ""] = row.bayer!.split(" ");
    const letters = row.bayer ? uniq([letter, letter.replace(/\d$/, "")]) : [];
    const bayer = letters.flatMap((form) => [
      `${form} ${constellation}`,
      `${form} ${genitives.get(constellation) ?? constellation}`,
    ]);
    const names = [row.name!, ...bayer].filter((name) => name && !designation(name) && !taken.has(nameKey(name)));
    for (const name of names) taken.add(nameKey(name));
    const isFree = (name: string): boolean =>
      deepSky.wellKnownAs(name).length + deepSky.rarelyKnownAs(name).length === 0;
    const free = names.filter(isFree);
    const star = create({
      name: free[0] ?? `HIP ${row.hip}`,
      type: "star",
      ...placeOf(row),
      magnitude: optional(row.magnitude),
    });
    addNewNumbers(star, [`HIP ${row.hip}`, row.hd!]);
    addRareNames(star, free);
  }

  const star = z.object({
    id: z.number(),
    properties: z.object({ mag: z.number() }),
    geometry: z.object({ coordinates: z.tuple([z.number(), z.number()]) }),
  });
  const byHip = new Map(features("stars.14.json", star).map((feature) => [feature.id, feature]));
  for (const [number, hip] of Object.entries(further.wolfRayetHip)) {
    const { geometry, properties } = byHip.get(hip)!;
    const place = { raDeg: (geometry.coordinates[0] + 360) % 360, decDeg: geometry.coordinates[1] };
    const name = `WR ${number}`;
    addNewNumbers(byNumber.get(`HIP ${hip}`) ?? create({ name, type: "star", ...place, magnitude: properties.mag }), [
      name,
      `HIP ${hip}`,
    ]);
  }
}

/** Lynds lists gas and dust alike as bright nebulae. Away from the Milky Way and from Sharpless's regions, it is dust. */
function retypeDust(): void {
  const glowing = [...entries].filter(
    (entry) =>
      [entry.name, ...entry.numbers].some((number) => number.startsWith("Sh2-")) && entry.type === "emission nebula",
  );
  const lit = [...entries].filter((entry) => entry.type === "reflection nebula");
  const covers = (entry: Entry, other: Entry): boolean =>
    distanceDeg(entry, other) * 60 < Math.max(15, (other.sizeArcmin ?? 0) / 2);
  for (const entry of entries) {
    if (!entry.name.startsWith("LBN") || entry.type !== "emission nebula") continue;
    const direction = Astronomy.VectorFromSphere(new Astronomy.Spherical(entry.decDeg, entry.raDeg, 1), new Date(0));
    const { lat } = Astronomy.SphereFromVector(Astronomy.RotateVector(Astronomy.Rotation_EQJ_GAL(), direction));
    const isDusty = Math.abs(lat) > 10 || lit.some((other) => covers(entry, other));
    if (isDusty && !glowing.some((other) => covers(entry, other))) entry.type = "reflection nebula";
  }
}

function addParts(): void {
  for (const [name, { type, at, sizeArcmin }] of Object.entries(further.parts)) {
    const [raDeg = 0, decDeg = 0] = typeof at === "string" ? [get(at).raDeg, get(at).decDeg] : (at ?? []);
    const entry = create({ name, type: type as ObjectType, raDeg, decDeg, sizeArcmin });
    if (!designation(name)) giveName(name, [entry]);
  }
}

/** Returns the lines of the outlines' file. */
function applyOutlines(folder: string): string[] {
  const drawn = readOutlines(folder);
  return Object.entries(further.outlines).flatMap(([name, sources]) => {
    const entry = get(name);
    const rings = sources.flatMap((source) => drawn.get(source)!);
    const points = rings.flat();
    const middle = (of: (point: Position) => number): number =>
      (Math.min(...points.map(of)) + Math.max(...points.map(of))) / 2;
    if (further.centredOnOutline.includes(name)) {
      entry.raDeg = middle(({ raHours }) => raHours * 15);
      entry.decDeg = middle(({ decDeg }) => decDeg);
    }
    if (further.sizedByOutline.includes(name)) {
      entry.sizeArcmin = Math.round(60 * Math.max(...points.flatMap((a) => points.map((b) => separationDeg(a, b)))));
      entry.minorArcmin = undefined;
    }
    return rings.map(
      (ring) =>
        `${entry.name}\t${ring.map(({ raHours, decDeg }) => `${raHours.toFixed(4)} ${decDeg.toFixed(3)}`).join(" ")}`,
    );
  });
}

/** Returns the lines of the outlines' file. */
export function extendCatalogue(folder: string): string[] {
  for (const entry of entries) {
    addNewNumbers(entry, entry.names);
    entry.names = entry.names.filter((name) => !designation(name));
  }
  addParts();
  addExtraObjects();
  addPlanetaries(folder);
  addStars(folder);
  for (const [name, numbers] of Object.entries(further.numbers)) addNewNumbers(get(name), numbers);
  for (const [name, names] of Object.entries(further.names)) {
    for (const added of names) giveName(added, [get(name)]);
  }
  for (const [name, owners] of Object.entries(further.rareNames)) {
    for (const owner of owners) addRareNames(get(owner), [name]);
  }
  const outlines = applyOutlines(folder);
  retypeDust();
  for (const [type, names] of Object.entries(further.types)) {
    for (const name of names) get(name).type = type as ObjectType;
  }
  return outlines;
}
