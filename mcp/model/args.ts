import { z } from "zod";
import { nearestName } from "../base/errors.ts";

/** Arguments that reject an unknown key and name the nearest known one. They are published as open schemas. */
export function args<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape);
  const explain = (key: string): string => {
    const near = nearestName(key, known);
    return `unknown argument "${key}" (${near ? `did you mean "${near}"?` : `known: ${known.join(", ") || "none"}`})`;
  };
  return z.strictObject(shape, {
    error: (issue) => (issue.code === "unrecognized_keys" ? issue.keys.map(explain).join(", ") : undefined),
  });
}

/** Each overrides the plan's own `quality` limit of the same name. */
export const thresholdArgs = {
  max_hfr: z.number().min(0).nullish(),
  min_detected_stars: z.int().min(0).nullish(),
  max_guiding_rms_arcsec: z.number().min(0).nullish(),
};
