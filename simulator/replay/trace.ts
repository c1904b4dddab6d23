import { z } from "zod";
import { DEVICES } from "../scenario.ts";

/** A trace calls the mount a telescope. */
const device = z.preprocess((name) => (name === "telescope" ? "mount" : name), z.enum(DEVICES));

const worldSchema = z.object({
  connected: z.array(device),
  connectionChanges: z.array(z.object({ at: z.number(), device, connected: z.boolean() })).default([]),
  safety: z.array(z.object({ at: z.number(), safe: z.boolean() })).default([]),
  failures: z.array(z.object({ call: z.string(), nth: z.array(z.int()) })).default([]),
  seconds: z.record(z.string(), z.number()).default({}),
  filters: z.array(z.string()).default([]),
  parked: z.boolean().default(false),
  runs: z.array(z.object({ startAt: z.number(), stopAt: z.number().optional() })),
  startTime: z.iso.datetime({ local: true }).default("2025-11-15T22:00:00"),
  sun: z.object({ sunrise: z.iso.time() }).optional(),
});
export type TraceWorld = z.output<typeof worldSchema>;

export function parseTraceWorld(trace: unknown): TraceWorld {
  const result = z.object({ world: worldSchema }).safeParse(trace);
  if (!result.success) throw new Error(`The trace's world is not valid:\n${z.prettifyError(result.error)}`);
  return result.data.world;
}
