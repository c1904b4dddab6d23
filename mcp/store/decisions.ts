// What was decided about the night and is kept beside PLAN.md: changes to targets, a pause and a lock.
import { z } from "zod";

const bySchema = z.enum(["person", "worker"]);

export const targetChangeSchema = z.object({
  action: z.enum(["add", "set", "skip", "now"]),
  /** As its line has it. */
  name: z.string(),
  /** The words after the name. */
  line: z.string().optional(),
  by: bySchema,
  reason: z.string().optional(),
  /** The night for which it holds. Without one, it is the worker's reading, and holds while PLAN.md has `reads`. */
  date: z.string().optional(),
  reads: z.string().optional(),
  /** A skip that only sets the target aside until then. */
  untilMs: z.number().optional(),
});

export const pauseSchema = z.object({
  by: bySchema,
  reason: z.string().optional(),
  sinceMs: z.number().optional(),
  untilMs: z.number(),
});

export const lockSchema = z.object({ by: bySchema, reason: z.string() });

export type Decider = z.infer<typeof bySchema>;
export type TargetChange = z.infer<typeof targetChangeSchema>;
export type Pause = z.infer<typeof pauseSchema>;
export type Lock = z.infer<typeof lockSchema>;

/** Without those for nights that have passed. */
export const changesFor = (changes: TargetChange[] | undefined, date: string): TargetChange[] =>
  (changes ?? []).filter((change) => change.date === undefined || change.date >= date);
