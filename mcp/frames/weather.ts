import type { Zone } from "../base/time.ts";
import type { Archive } from "./archive.ts";
import type { Cells } from "./cells.ts";
import type { Frame } from "./frame.ts";
import { inFolder } from "./headers/reader.ts";
import { cellsOf, splitRow } from "./layout.ts";
import { findHeader, splitLines } from "./metadata-file.ts";
import { startOf } from "./start-time.ts";

const KEY_COLUMNS = ["ExposureNumber", "ExposureStart", "ExposureStartUTC"];

/** Each frame's weather cells, joined on its number and start. Samples that disagree leave every cell blank. */
export function weatherOf(
  frames: Frame[],
  rows: Cells[],
  { root, weatherFiles }: Archive,
  zone: Zone,
): (Cells | undefined)[] {
  const keyOf = (cells: Cells, startMs: number): string => `${Number(cells.ExposureNumber)} ${startMs}`;
  const keys = frames.map((frame, index) => keyOf(rows[index] ?? {}, frame.startMs));
  const samples = new Map<string, Cells | undefined>(keys.map((key) => [key, undefined]));

  for (const cells of weatherFiles.flatMap((path) => readSamples(inFolder(root, "text", path)))) {
    const key = keyOf(cells, startOf(cells.ExposureStartUTC, cells.ExposureStart, "", zone));
    if (!samples.has(key)) continue;
    const readings = Object.entries(cells).filter(([name]) => !KEY_COLUMNS.includes(name));
    const earlier = samples.get(key);
    const conflicts = earlier && readings.some(([name, value]) => earlier[name] !== value);
    samples.set(key, Object.fromEntries(readings.map(([name, value]) => [name, conflicts ? undefined : value])));
  }
  return keys.map((key) => samples.get(key));
}

function readSamples(text: string): Cells[] {
  const lines = splitLines(text);
  const header = findHeader(lines);
  if (!header) return [];
  // Later releases add the UTC start as a last cell, under the old header.
  const { columns, delimiter } = header.layout;
  const layout = { ...header.layout, columns: [...new Set([...columns, "ExposureStartUTC"])] };
  return lines
    .slice(header.index + 1)
    .filter((row) => splitRow(row, delimiter).length >= columns.length)
    .map((row) => cellsOf({ row, layout }));
}
