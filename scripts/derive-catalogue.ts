// Derives data/catalogue*.tsv. It needs the sqlite3 program and the sources, unpacked in a folder outside the project:
//
//   apt-get update && apt-get download kstars-data siril-common stellarium-data
//   dpkg -x kstars-data_*.deb kstars-data && dpkg -x siril-common_*.deb siril-common
//   dpkg -x stellarium-data_*.deb stellarium-data
//   npm pack d3-celestial && mkdir d3-celestial && tar xzf d3-celestial-*.tgz -C d3-celestial --strip-components 1
//
// Then, from the project: npx tsx scripts/derive-catalogue.ts FOLDER
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { packagePath, readText } from "../mcp/base/files.ts";
import { designation, nameKey } from "../mcp/sky/catalogue-names.ts";
import { indexCatalogue, type ObjectType } from "../mcp/sky/catalogue-index.ts";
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
  merge,
  toRow,
} from "./catalogue/entries.ts";
import { extendCatalogue } from "./catalogue/extend.ts";

const folder = process.argv[2];
if (!folder) throw new Error("Usage: derive-catalogue.ts FOLDER. The head of this script says how to fill FOLDER.");
const readJson = (path: string): unknown => JSON.parse(readText(path));

const lists = z.record(z.string(), z.array(z.string()));
const additions = z
  .object({
    caldwell: z.array(z.string()).length(109),
    sameObject: z.record(z.string(), z.string()),
    preferredNumbers: z.array(z.string()),
    numbers: lists,
    groups: lists,
    names: lists,
    sharedNames: lists,
    droppedNames: z.array(z.string()),
    types: lists,
  })
  .parse(readJson(packagePath("data", "catalogue-additions.json")));

const openNgc = z
  .array(
    z.object({
      type: z.number(),
      ra: z.number().nullable(),
      dec: z.number().nullable(),
      magnitude: z.number().nullable(),
      major_axis: z.number().nullable(),
      minor_axis: z.number().nullable(),
      position_angle: z.number().nullable(),
      name: z.string(),
      long_name: z.string().nullable(),
    }),
  )
  .parse(
    JSON.parse(
      execFileSync(
        "sqlite3",
        ["-json", join(folder, "kstars-data/usr/share/kstars/OpenNGC.kscat"), "select * from cat"],
        { encoding: "utf8", maxBuffer: 1 << 26 },
      ),
    ),
  );

const celestialFeatures = z
  .object({
    features: z.array(
      z.object({
        id: z.string(),
        properties: z.object({ type: z.string(), mag: z.coerce.string(), dim: z.coerce.string() }),
        geometry: z.object({ coordinates: z.tuple([z.number(), z.number()]) }),
      }),
    ),
  })
  .parse(readJson(join(folder, "d3-celestial/data/dsos.20.json"))).features;
const celestial = new Map(celestialFeatures.map((feature) => [designation(feature.id), feature]));
celestial.set("Sh2-155", celestial.get("C 9")!);
const celestialNames = Object.entries(
  z
    .record(z.string(), z.object({ name: z.string().optional() }))
    .parse(readJson(join(folder, "d3-celestial/data/dsonames.json"))),
).flatMap(([id, { name }]) => (name && !/^(NGC|IC) /.test(name) ? [{ number: designation(id), name }] : []));

const KSTARS_TYPES: Record<number, ObjectType> = {
  0: "star",
  3: "open cluster",
  4: "globular cluster",
  5: "emission nebula",
  6: "planetary nebula",
  7: "supernova remnant",
  8: "galaxy",
  13: "open cluster",
  14: "galaxy group",
  17: "star",
};
const CELESTIAL_TYPES: Record<string, ObjectType> = {
  bn: "emission nebula",
  en: "emission nebula",
  sfr: "emission nebula",
  rn: "reflection nebula",
  dn: "dark nebula",
  pn: "planetary nebula",
  snr: "supernova remnant",
  oc: "open cluster",
  gc: "globular cluster",
  gg: "galaxy group",
};

function addOpenNgc(): void {
  for (const row of openNgc) {
    // Parts of an object (`NED01`, `NW`) are not targets of their own.
    const name = designation(row.name);
    if (!name || !row.ra || row.dec === null) continue;
    const aliases = row.long_name?.split(", ").filter(Boolean) ?? [];
    const numbers = aliases.flatMap((alias) => designation(alias) ?? []);
    // KStars has one type for all bright nebulae.
    const reflects = row.type === 5 && [name, ...numbers].some((n) => celestial.get(n)?.properties.type === "rn");
    add({
      name,
      type: reflects ? "reflection nebula" : (KSTARS_TYPES[row.type] ?? "other"),
      raDeg: row.ra,
      decDeg: row.dec,
      sizeArcmin: KSTARS_TYPES[row.type] === "star" ? undefined : (row.major_axis ?? undefined),
      minorArcmin: row.minor_axis ?? undefined,
      // This source writes 0 where it has no angle.
      angleDeg: row.position_angle || undefined,
      magnitude: row.magnitude ?? undefined,
      numbers: numbers.filter((number) => !number.startsWith("PGC")),
      names: aliases.filter((alias) => !designation(alias) && !/^(PGC|UGC) /.test(alias)),
    });
  }
  // A second number for one object has no type, and the same position.
  const place = (entry: Entry): string => `${entry.raDeg} ${entry.decDeg}`;
  const typed = new Map([...entries].filter((entry) => entry.type !== "other").map((entry) => [place(entry), entry]));
  for (const entry of entries) {
    const original = entry.type === "other" ? typed.get(place(entry)) : undefined;
    if (original) merge(entry, original);
  }
}

/** The source lists some close pairs, such as NGC 4496, only as their parts A and B. */
function addWholes(): void {
  for (const part of byNumber.values()) {
    const whole = /^((?:NGC|IC) \d+)A$/.exec(part.name)?.[1];
    const other = byNumber.get(`${whole}B`);
    if (whole && !byNumber.has(whole) && other && distanceDeg(part, other) < 0.05) addNumber(part, whole);
  }
}

const celestialSize = (number: string): number | undefined =>
  parseFloat(celestial.get(number)?.properties.dim ?? "") || undefined;

/** Where the two sources of Lynds' dark nebulae differ, nothing says which is right. */
function celestialAgrees(entry: Entry): boolean {
  const [raDeg, decDeg] = celestial.get(entry.name)?.geometry.coordinates ?? [NaN, NaN];
  return distanceDeg(entry, { ...entry, raDeg, decDeg }) < 0.25;
}

function addSiril(file: string, usualType: ObjectType, isTrusted: (entry: Entry) => boolean = () => true): void {
  const path = join(folder!, "siril-common/usr/share/siril/catalogue", file);
  for (const line of readText(path).trim().split("\n").slice(1)) {
    const [code = "", raHours, sign, decDeg] = line.split(";");
    const name = designation(code);
    if (!name || byNumber.has(name)) continue;
    const type = CELESTIAL_TYPES[celestial.get(name)?.properties.type ?? ""];
    const entry: Entry = {
      name,
      type: usualType === "emission nebula" && type && !type.includes("cluster") ? type : usualType,
      raDeg: Number(raHours) * 15,
      decDeg: Number(decDeg) * (sign === "-" ? -1 : 1),
      sizeArcmin: celestialSize(name),
      numbers: [],
      names: [],
    };
    if (isTrusted(entry)) add(entry);
  }
}

/** Only the catalogues that the other sources lack: some of its NGC positions are a degree off. */
function addCelestial(): void {
  const named = new Set(celestialNames.map(({ number }) => number));
  for (const [name, { properties, geometry }] of celestial) {
    if (!name || byNumber.has(name) || name === "C 9") continue;
    const isGalaxy = name.startsWith("PGC") && named.has(name);
    if (!isGalaxy && !/^(B|C|Cr|LBN|RCW|vdB) /.test(name)) continue;
    const type = CELESTIAL_TYPES[properties.type] ?? (isGalaxy ? "galaxy" : "other");
    // For nebulae `mag` holds an opacity or brightness class.
    const hasMagnitude = !type.includes("nebula") && Number(properties.mag) < 30;
    add({
      name,
      type,
      raDeg: (geometry.coordinates[0] + 360) % 360,
      decDeg: geometry.coordinates[1],
      sizeArcmin: celestialSize(name),
      magnitude: hasMagnitude ? Number(properties.mag) : undefined,
      numbers: [],
      names: [],
    });
  }
  for (const { number, name } of celestialNames) byNumber.get(number ?? "")?.names.push(name);
}

function applyAdditions(): void {
  for (const [number, original] of Object.entries(additions.sameObject)) {
    const apartDeg = distanceDeg(get(number), get(original));
    if (apartDeg > 0.25) throw new Error(`${number} lies ${apartDeg.toFixed(2)}° from ${original}.`);
    merge(get(number), get(original));
  }
  for (const number of additions.preferredNumbers) {
    const entry = get(number);
    entry.numbers = [entry.name, ...entry.numbers].filter((other) => other !== number);
    entry.name = number;
  }
  for (const [type, numbers] of Object.entries(additions.types)) {
    for (const number of numbers) get(number).type = type as ObjectType;
  }
  for (const [name, members] of Object.entries(additions.groups)) addGroup(name, members.map(get));
  additions.caldwell.forEach((number, index) => addNumber(get(number), `C ${index + 1}`));
  for (const [number, others] of Object.entries(additions.numbers)) {
    for (const other of others) addNumber(get(number), other);
  }
  for (const name of additions.droppedNames) giveName(name, []);
  for (const [name, numbers] of Object.entries(additions.sharedNames)) giveName(name, numbers.map(get));
  for (const [number, names] of Object.entries(additions.names)) {
    const entry = get(number);
    for (const name of names) giveName(name, []);
    entry.names =
      entry.name === number && !designation(number) ? [...entry.names, ...names] : [...names, ...entry.names];
  }
}

/** Neighbouring galaxies that share a name, such as Stephan's Quintet, become one target. */
function groupGalaxies(): void {
  const owners = new Map<string, { name: string; members: Set<Entry> }>();
  for (const entry of entries) {
    for (const name of entry.names) {
      const known = owners.get(nameKey(name)) ?? { name, members: new Set() };
      owners.set(nameKey(name), known);
      known.members.add(entry);
    }
  }
  for (const { name, members } of owners.values()) {
    const all = [...members];
    const together = all.every((member) => member.type.startsWith("galaxy") && distanceDeg(member, all[0]!) < 2);
    if (all.length > 1 && together) addGroup(name, all);
  }
}

function fame(entry: Entry): number {
  if (entry.name.startsWith("M ")) return 3;
  if ([entry.name, ...entry.numbers].some((number) => number.startsWith("C ") || number in additions.names)) return 2;
  return entry.names.length > 0 ? 1 : 0;
}

addOpenNgc();
addWholes();
addSiril("sh2.txt", "emission nebula");
addSiril("ldn.txt", "dark nebula", celestialAgrees);
addCelestial();
applyAdditions();
groupGalaxies();

const collator = new Intl.Collator("en", { numeric: true });
const HEADER =
  "name type ra_hours dec_deg size_arcmin magnitude numbers common_names minor_arcmin angle_deg rare_names".replaceAll(
    " ",
    "\t",
  );
const currentRows = (): string[] =>
  [...entries].sort((a, b) => fame(b) - fame(a) || collator.compare(a.name, b.name)).map(toRow);
const write = (file: string, lines: string[]): void =>
  writeFileSync(packagePath("data", file), `${lines.join("\n")}\n`);

// The steps above give the catalogue of release 1.0, whose names and places are in the ids of stored plans.
const released = currentRows();
const outlines = extendCatalogue(folder);
const rows = currentRows();

const [before, after] = [indexCatalogue(released), indexCatalogue(rows)];
const changed = released.filter((_, index) => {
  const object = before.objects()[index]!;
  return [object.name, ...object.aliases].some((name) => {
    const [only, rival] = after.named(name);
    const isSame = only?.name === object.name && only.raHours === object.raHours && only.decDeg === object.decDeg;
    return before.named(name).length === 1 && (rival || !isSame);
  });
});

write("catalogue.tsv", [HEADER, ...rows]);
write("catalogue-former.tsv", [HEADER, ...changed]);
write("catalogue-outlines.tsv", ["name\tra_hours and dec_deg of each point", ...outlines]);
console.log(`${rows.length} objects, of which ${changed.length} differ from release 1.0`);
