// What N.I.N.A. measured in each light. It forgets that when it restarts, and only Session Metadata writes it down.
import { groupBy } from "es-toolkit";
import { z } from "zod";
import { appendWhole, readTextIfPresent } from "../base/files.ts";
import { isoUtc } from "../base/time.ts";
import { storedPath } from "./stored-file.ts";

const measured = z.number().nullable();

const measuredImageSchema = z.object({
  fileName: z.string().nullable(),
  savedAtMs: z.number(),
  hfr: measured,
  hfrStDev: measured,
  stars: measured,
  guidingRmsArcsec: measured,
  medianAdu: measured,
});

export type MeasuredImage = z.infer<typeof measuredImageSchema>;

/** One file for each day in UTC, with a line for each light. */
export const statisticsPath = (projectDir: string, savedAtMs: number): string =>
  storedPath(projectDir, "ledger", "statistics", `${isoUtc(savedAtMs).slice(0, 10)}.jsonl`);

function parseLine(line: string): MeasuredImage[] {
  try {
    return [measuredImageSchema.parse(JSON.parse(line))];
  } catch {
    // A power cut can tear a line. Its light then counts ungraded, and the guard adds it again if N.I.N.A. remembers.
    return [];
  }
}

export const readMeasurements = (path: string): MeasuredImage[] =>
  (readTextIfPresent(path) ?? "").split("\n").filter(Boolean).flatMap(parseLine);

/** Adds those that are not kept yet. */
export function keepMeasurements(projectDir: string, images: MeasuredImage[]): void {
  for (const [path, ofDay] of Object.entries(
    groupBy(images, ({ savedAtMs }) => statisticsPath(projectDir, savedAtMs)),
  )) {
    const text = readTextIfPresent(path) ?? "";
    const kept = new Set(text.split("\n"));
    const lines = ofDay
      .map((image) => JSON.stringify(measuredImageSchema.parse(image)))
      .filter((line) => !kept.has(line));
    if (lines.length > 0) appendWhole(path, `${text && !text.endsWith("\n") ? "\n" : ""}${lines.join("\n")}\n`);
  }
}
