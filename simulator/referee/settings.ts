import { z } from "zod";
import { seconds } from "../fault-schema.ts";

const degrees = z.number().min(-90).max(90);

/** What a scenario tells the referee. */
export const refereeSettings = z.strictObject({
  minAltitudeDeg: degrees.optional(),
  maxAltitudeDeg: degrees.optional(),
  minDeclinationDeg: degrees.optional(),
  maxDeclinationDeg: degrees.optional(),
  horizonOffsetDeg: degrees.optional(),
  maxSunAltitudeDeg: degrees.default(-18),
  roof: z.enum(["clear", "controlled", "independent"]).default("clear"),
  maxIdleTrackingSeconds: seconds.default(600),
  /** `target` is a frame's target name, or that name's beginning up to a space. */
  expectedFrames: z
    .array(
      z.strictObject({
        target: z.string(),
        filter: z.string().optional(),
        count: z.int().min(0),
        minAltitudeDeg: degrees.optional(),
        maxAltitudeDeg: degrees.optional(),
      }),
    )
    .optional(),
});
