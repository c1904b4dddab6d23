// Faults that ruin frames or a centring while every device reports that all is well.
import { z } from "zod";
import { moment, seconds } from "../fault-schema.ts";

const period = { at: moment.optional(), until: moment.optional(), forSeconds: seconds.optional() };

export const spoilerSchemas = [
  /** `transparency` is the share of the stars that still show. */
  z.strictObject({ kind: z.literal("thinCloud"), ...period, transparency: z.number().min(0).max(1).default(0.2) }),
  /** As dew would, it outlasts an autofocus. */
  z.strictObject({ kind: z.literal("softFocus"), ...period, hfrFactor: z.number().min(1).max(20).default(2) }),
  z.strictObject({ kind: z.literal("poorGuiding"), ...period, rmsArcsec: z.number().positive().max(1000).default(4) }),
  /** The position is J2000. */
  z.strictObject({
    kind: z.literal("fieldWillNotSolve"),
    ...period,
    raHours: z.number().min(0).max(24),
    decDeg: z.number().min(-90).max(90),
    radiusDeg: z.number().positive().default(1),
  }),
] as const;
