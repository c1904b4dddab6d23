import { z } from "zod";
import { readStored, storedPath, updateStored } from "./stored-file.ts";

const blockSchema = z.object({
  target: z.string(),
  planId: z.string(),
  pointingIndex: z.number(),
  startMs: z.number(),
  endMs: z.number(),
  frames: z.array(z.object({ filterName: z.string().nullable(), exposureSeconds: z.number(), count: z.number() })),
  /** Further frames that it takes if it runs ahead. */
  spareFrames: z.number().optional(),
});

const recordSchema = z.object({
  twilight: z.enum(["astronomical", "nautical"]),
  /** Every plan that the wishlist led to on this night. */
  targets: z.array(z.object({ name: z.string(), planId: z.string(), path: z.string() })),
  /** Each schedule that was loaded, oldest first. Each replaces what was left of the one before. */
  schedules: z.array(z.object({ loadedAtMs: z.number(), blocks: z.array(blockSchema) })),
  /** As of the latest planning. */
  skipped: z.array(z.object({ target: z.string(), reason: z.string() })),
});

/** What run_night intended on one date, for the status and the report. */
export type NightRecord = z.infer<typeof recordSchema>;

const recordPath = (projectDir: string, date: string): string => storedPath(projectDir, "nights", `${date}.json`);

export function readNightRecord(projectDir: string, date: string): NightRecord | undefined {
  const { values } = readStored(recordPath(projectDir, date), recordSchema);
  if (Object.keys(values).length === 0) return undefined;
  return { twilight: "astronomical", targets: [], schedules: [], skipped: [], ...values };
}

export const writeNightRecord = (projectDir: string, date: string, record: NightRecord): void =>
  updateStored(recordPath(projectDir, date), recordSchema, () => record);
