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
  site: z.object({ latitudeDeg: z.number().default(0), longitudeDeg: z.number().default(0) }).prefault({}),
  timeZone: z.string().default("UTC"),
  horizon: z.array(z.tuple([z.number(), z.number()])).default([]),
  /** Checked as a scenario's settings of the same names. */
  flip: z.looseObject({}).optional(),
  plateSolve: z.looseObject({}).optional(),
  autofocus: z.object({ stopsGuiding: z.boolean().default(false) }).optional(),
  driftArcmin: z.array(z.number()).default([]),
  solveErrorArcmin: z.array(z.number()).default([]),
  aduPerSecond: z.array(z.object({ at: z.number(), value: z.number() })).optional(),
  uncancellable: z.array(z.string()).default([]),
});
export type TraceWorld = z.output<typeof worldSchema>;

export function parseTraceWorld(trace: unknown): TraceWorld {
  const result = z.object({ world: worldSchema }).safeParse(trace);
  if (!result.success) throw new Error(`The trace's world is not valid:\n${z.prettifyError(result.error)}`);
  return result.data.world;
}
