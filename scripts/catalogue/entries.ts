// The catalogue while it is being put together.
import { uniqBy } from "es-toolkit";
import { designation, nameKey } from "../../mcp/sky/catalogue-names.ts";
import type { ObjectType } from "../../mcp/sky/catalogue-index.ts";

export interface Entry {
  name: string;
  type: ObjectType;
  raDeg: number;
  decDeg: number;
  sizeArcmin?: number;
  minorArcmin?: number;
  /** Of the long axis, east of north. */
  angleDeg?: number;
  magnitude?: number;
  numbers: string[];
  names: string[];
  /** Little known, so they yield to any other name. */
  rareNames?: string[];
}

export const entries = new Set<Entry>();
export const byNumber = new Map<string, Entry>();

export function add(entry: Entry): void {
  entries.add(entry);
  for (const number of [entry.name, ...entry.numbers]) if (!byNumber.has(number)) byNumber.set(number, entry);
}

export function get(number: string): Entry {
  const entry = byNumber.get(number);
  if (!entry) throw new Error(`${number} is in none of the sources.`);
  return entry;
}

export function addNumber(entry: Entry, number: string): void {
  if (entry.name !== number && !entry.numbers.includes(number)) entry.numbers.push(number);
  byNumber.set(number, entry);
}

export function merge(duplicate: Entry, into: Entry): void {
  entries.delete(duplicate);
  for (const number of [duplicate.name, ...duplicate.numbers]) addNumber(into, number);
  into.names.push(...duplicate.names);
}

export function distanceDeg(a: Entry, b: Entry): number {
  const raDeg = ((a.raDeg - b.raDeg + 540) % 360) - 180;
  return Math.hypot(raDeg * Math.cos((a.decDeg * Math.PI) / 180), a.decDeg - b.decDeg);
}

export function addGroup(name: string, members: Entry[]): Entry {
  const middle = (values: number[]): number => (Math.min(...values) + Math.max(...values)) / 2;
  const first = members[0]!;
  const group: Entry = {
    name,
    type: first.type.startsWith("galaxy") ? "galaxy group" : first.type,
    raDeg: middle(members.map((member) => member.raDeg)),
    decDeg: middle(members.map((member) => member.decDeg)),
    numbers: [],
    names: [],
  };
  group.sizeArcmin = Math.max(...members.map((member) => 120 * distanceDeg(group, member) + (member.sizeArcmin ?? 0)));
  add(group);
  if (!designation(name)) giveName(name, [group]);
  return group;
}

/** Takes the name from whatever else carried it. */
export function giveName(name: string, owners: Entry[]): void {
  const key = nameKey(name);
  for (const entry of entries) entry.names = entry.names.filter((other) => nameKey(other) !== key);
  for (const owner of owners) owner.names.push(name);
}

export function toRow(entry: Entry): string {
  const round = (value: number | undefined, digits: number): string =>
    value === undefined ? "" : String(Number(value.toFixed(digits)));
  const names = (all: string[] = []): string =>
    uniqBy(
      all.map((name) => name.replace(/^the /i, "")),
      nameKey,
    ).join("|");
  const numbers = entry.numbers.filter((number) => byNumber.get(number) === entry);
  const place = [round(entry.raDeg / 15, 5), round(entry.decDeg, 4)];
  const looks = [round(entry.sizeArcmin, 1), round(entry.magnitude, 1)];
  const shape = entry.minorArcmin ? [round(entry.minorArcmin, 1), round(entry.angleDeg, 0)] : ["", ""];
  const known = [numbers.join("|"), names(entry.names)];
  return [entry.name, entry.type, ...place, ...looks, ...known, ...shape, names(entry.rareNames)].join("\t").trimEnd();
}
