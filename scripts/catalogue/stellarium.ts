// Stellarium's deep-sky data: the numbers of planetary nebulae, and the outlines of large nebulae.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { readText } from "../../mcp/base/files.ts";
import type { Position } from "../../mcp/model/target.ts";

const dataPath = (folder: string, file: string): string =>
  join(folder, "stellarium-data/usr/share/stellarium/nebulae/default", file);

export interface PlanetaryNebula {
  raDeg: number;
  decDeg: number;
  sizeArcmin?: number;
  /** NGC or IC first, if it has one. */
  numbers: string[];
}

/** The file is a Qt data stream: big-endian numbers, and UTF-16 text after its length in bytes. */
export function readPlanetaries(folder: string): PlanetaryNebula[] {
  const bytes = gunzipSync(readFileSync(dataPath(folder, "catalog.dat")));
  let offset = 0;
  const take = (count: number): Buffer => bytes.subarray(offset, (offset += count));
  const integer = (): number => take(4).readInt32BE();
  const real = (): number => take(8).readDoubleBE();
  const text = (): string => new TextDecoder("utf-16be").decode(take(Math.max(0, integer())));
  const several = <T>(count: number, read: () => T): T[] => Array.from({ length: count }, read);

  const [version] = several(2, text);
  if (version !== "3.16") throw new Error(`This reads version 3.16 of Stellarium's catalogue, not ${version}.`);
  const nebulae: PlanetaryNebula[] = [];
  while (offset < bytes.length) {
    integer();
    const [raRad = 0, decRad = 0] = several(4, real);
    integer();
    text();
    const [sizeDeg = 0] = several(2, real);
    integer();
    several(6, real);
    const [ngc, ic] = several(14, integer);
    text();
    several(2, integer);
    const [pk, png] = several(7, text);
    several(5, integer);
    if (!pk && !png) continue;
    const numbers = [ngc && `NGC ${ngc}`, ic && `IC ${ic}`, pk && `PK ${pk}`, png && `PN G${png}`];
    nebulae.push({
      raDeg: ((raRad * 180) / Math.PI + 360) % 360,
      decDeg: (decRad * 180) / Math.PI,
      sizeArcmin: sizeDeg * 60 || undefined,
      numbers: numbers.filter((number) => typeof number === "string" && number !== "").map(String),
    });
  }
  return nebulae;
}

/** Each object's closed lines, by the name that the file gives it. */
export function readOutlines(folder: string): Map<string, Position[][]> {
  const outlines = new Map<string, Position[][]>();
  let ring: Position[] = [];
  for (const line of readText(dataPath(folder, "outlines.dat")).split("\n")) {
    const [, ra, dec, step, name = ""] = /^(\d\S+) +(\S+) +(\w+) *(.*?)\s*$/.exec(line) ?? [];
    if (step === "start") outlines.set(name, [...(outlines.get(name) ?? []), (ring = [])]);
    if (step) ring.push({ raHours: Number(ra), decDeg: Number(dec) });
  }
  return outlines;
}
