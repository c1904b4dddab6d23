import { z } from "zod";

/** A double as N.I.N.A. sends it. `"NaN"`, the infinities and a missing key all mean "not measured". */
export const reading = z
  .unknown()
  .optional()
  .transform((value) => (typeof value === "number" ? value : null));

/** A reading for which N.I.N.A. also uses -1 to mean "not measured". */
export const unsignedReading = reading.transform((value) => (value === -1 ? null : value));

/** N.I.N.A. leaves out null keys, and older releases lack some, so absence has to be harmless. */
export const flag = z
  .unknown()
  .optional()
  .transform((value) => value === true);
export const label = z
  .unknown()
  .optional()
  .transform((value) => (typeof value === "string" ? value : null));

export const envelopeSchema = z.object({
  Response: z.unknown().optional(),
  Error: z.string().catch(""),
  StatusCode: z.number().catch(0),
  Success: z.boolean(),
});

/** `SwitchFilter` to `switch_filter`, `HFRStDev` to `hfr_st_dev`. */
export function snakeCase(name: string): string {
  return name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, "_").toLowerCase();
}

export function snakeCaseKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(snakeCaseKeys);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [snakeCase(key), snakeCaseKeys(inner)]));
}
