// Every light that was ever counted, by folder, so that its hours outlast the folder.
import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { z } from "zod";
import { itemAt } from "../base/lists.ts";
import { Frame, type Series, sharedExposure } from "./frame.ts";
import { appendEntries, parseEntry } from "../store/ledger-file.ts";
import { storedPath } from "../store/stored-file.ts";

const CHUNK_BYTES = 1 << 18;
// It closes each line, so a line that has it is whole, and the lights before it are parsed only when needed.
const TAIL = ',"folder":';

const optional = z.number().optional();
const measured = z.number().nullable();
const seriesSchema = z.object({
  recordedDir: z.string().optional(),
  at: z.object({ raHours: z.number(), decDeg: z.number() }).optional(),
  angleDeg: optional,
  rotatorDeg: optional,
  optics: z
    .object({
      camera: z.string().optional(),
      focalLengthMm: optional,
      fieldDeg: z.tuple([z.number(), z.number()]).optional(),
    })
    .optional(),
  objectName: z.string().optional(),
  imported: z.literal(true).optional(),
  importedVerdict: z
    .union([z.object({ keep: z.literal(true) }), z.object({ keep: z.literal(false), reason: z.string() })])
    .optional(),
});
const exposureSchema = z.object({
  filter: z.string().optional(),
  seconds: z.number(),
  gain: optional,
  offset: optional,
  binning: optional,
});
const bodySchema = z.object({
  series: z.array(seriesSchema),
  exposures: z.array(exposureSchema),
  /** Name, start, series, exposure, temperature, HFR, its spread, stars, guiding and background. */
  lights: z.array(
    z.tuple([z.string(), z.number(), z.int(), z.int(), measured, measured, measured, measured, measured, measured]),
  ),
});
const tailSchema = z.object({ folder: z.string(), mark: z.string(), missing: z.array(z.string()) });

export interface LedgerFolder extends z.output<typeof tailSchema> {
  /** Where its lines are in the file. */
  lines: { start: number; length: number }[];
  /** Kept once read, for a folder that is not as it was. */
  lights?: Frame[];
}

export const lightKey = ({ name, startMs }: Frame): string => `${startMs} ${name}`;

/** It changes when a light comes, goes, is measured or is imported. */
export function markOf(lights: Frame[]): string {
  let [startsSeconds, known] = [0, 0];
  for (const { startMs, stars, series } of lights) {
    startsSeconds += Math.round(startMs / 1000);
    known += (stars === null ? 0 : 1) + (series.imported ? 2 : 0);
  }
  return `${lights.length} ${startsSeconds} ${known}`;
}

export class LightsLedger {
  /** The folder that was written last comes last. */
  readonly folders = new Map<string, LedgerFolder>();
  readonly #path: string;
  #readBytes = 0;
  #identity = "";
  #buffer = Buffer.alloc(0);

  constructor(projectDir: string) {
    this.#path = storedPath(projectDir, "ledger", "lights.jsonl");
  }

  /** Takes in what any process has added. */
  refresh(): void {
    const stats = statSync(this.#path, { throwIfNoEntry: false });
    const identity = `${stats?.ino} ${stats?.birthtimeMs}`;
    if (identity !== this.#identity || (stats?.size ?? 0) < this.#readBytes) {
      this.folders.clear();
      [this.#identity, this.#readBytes] = [identity, 0];
    }
    for (let length = CHUNK_BYTES; this.#readBytes < (stats?.size ?? 0);) {
      const chunk = this.#read(this.#readBytes, length);
      let start = 0;
      for (let end = chunk.indexOf(10); end >= 0; start = end + 1, end = chunk.indexOf(10, start)) {
        this.#index(chunk.subarray(start, end), this.#readBytes + start);
      }
      this.#readBytes += start;
      if (chunk.length < length) return;
      if (start === 0) length *= 2;
    }
  }

  /** Each once, as it was last written. */
  lightsOf({ folder, lines }: LedgerFolder): Frame[] {
    const lights = new Map<string, Frame>();
    for (const { start, length } of lines) {
      const body = parseEntry(this.#read(start, length).toString(), bodySchema);
      const series = (body?.series ?? []).map((known): Series => ({ ...known, dir: folder }));
      const exposures = (body?.exposures ?? []).map(sharedExposure);
      for (const [name, startMs, seriesAt, exposureAt, ...values] of body?.lights ?? []) {
        const frame = new Frame("light", name, startMs, itemAt(exposures, exposureAt), itemAt(series, seriesAt));
        [frame.cameraTempC, frame.hfr, frame.hfrStDev, frame.stars, frame.guidingRmsArcsec, frame.background] = values;
        lights.set(lightKey(frame), frame);
      }
    }
    return [...lights.values()];
  }

  /** `missing` are the keys of all its lights whose files have gone while the folder stayed. */
  add(folder: string, frames: Frame[], mark: string, missing: string[]): void {
    const [series, exposures] = [new Map<Series, number>(), new Map<Frame["exposure"], number>()];
    const indexIn = <T>(known: Map<T, number>, item: T): number => {
      if (!known.has(item)) known.set(item, known.size);
      return known.get(item) ?? 0;
    };
    const lights = frames.map((frame) => [
      frame.name,
      frame.startMs,
      indexIn(series, frame.series),
      indexIn(exposures, frame.exposure),
      frame.cameraTempC,
      frame.hfr,
      frame.hfrStDev,
      frame.stars,
      frame.guidingRmsArcsec,
      frame.background,
    ]);
    const shared = [...series.keys()].map((known) => seriesSchema.safeParse(known).data ?? {});
    appendEntries(this.#path, [{ series: shared, exposures: [...exposures.keys()], lights, folder, mark, missing }]);
  }

  #index(line: Buffer, start: number): void {
    const at = line.lastIndexOf(TAIL);
    const tail = at < 0 ? undefined : parseEntry(`{${line.toString("utf8", at + 1)}`, tailSchema);
    if (!tail) return;
    const lines = [...(this.folders.get(tail.folder)?.lines ?? []), { start, length: line.length }];
    this.folders.delete(tail.folder);
    this.folders.set(tail.folder, { ...tail, lines });
  }

  /** The bytes last until the next reading. */
  #read(start: number, mostBytes: number): Buffer {
    const file = openSync(this.#path, "r");
    try {
      const length = Math.max(0, Math.min(mostBytes, fstatSync(file).size - start));
      if (length > this.#buffer.length) this.#buffer = Buffer.allocUnsafe(length);
      return this.#buffer.subarray(0, readSync(file, this.#buffer, 0, length, start));
    } finally {
      closeSync(file);
    }
  }
}
