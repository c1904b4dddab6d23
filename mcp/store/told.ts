// What the owner has been told, so that a supervisor that starts afresh neither repeats it nor forgets its all-clear.
import { z } from "zod";
import { ALERT_KINDS } from "../model/alerts.ts";
import { readStored, storedPath, updateStored } from "./stored-file.ts";

const toldSchema = z.object({
  kind: z.enum(ALERT_KINDS),
  /** Tells faults of one kind apart. */
  subject: z.string(),
  message: z.string(),
  /** The night on which it was last raised. */
  date: z.string(),
  /** It is `waiting` while the last one like it is under an hour old, and `open` from being sent until it is over. */
  phase: z.enum(["waiting", "open", "over"]),
  sentAtMs: z.number().optional(),
});

export type Told = z.infer<typeof toldSchema>;

const fileSchema = z.object({ told: z.array(toldSchema) });

const toldPath = (projectDir: string): string => storedPath(projectDir, "alerts.json");

export const readTold = (projectDir: string): Told[] => readStored(toldPath(projectDir), fileSchema).values.told ?? [];

export const writeTold = (projectDir: string, told: Told[]): void =>
  updateStored(toldPath(projectDir), fileSchema, () => ({ told }));
