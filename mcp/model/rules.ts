import { z } from "zod";
import { args } from "./args.ts";
import { rejectSchema } from "./reject-rule.ts";
import type { Twilight } from "./target.ts";
import { parseTieBreak, TIE_BREAK_KEYS } from "./tie-break.ts";

export const DEFAULT_MIN_ALTITUDE_DEG = 30;
export const DEFAULT_HORIZON_OFFSET_DEG = 2;
export const DEFAULT_SWITCH_SECONDS = 300;
export const DEFAULT_FLATS_DAYS = 7;
export const DEFAULT_DARKS_DAYS = 180;

/** `auto` is nautical on a night with no astronomical darkness. */
export type TwilightRule = Twilight | "auto";

const separationDeg = z.number().min(0).max(180).nullish();
const widthDays = z.number().positive().nullish();
const seconds = z.number().min(0).max(7200).nullish();

const declinationDeg = z.number().min(-90).max(90).nullish();
const days = z.preprocess(
  (value) => (typeof value === "string" && /^\d+ ?(?:d|days?)$/.test(value) ? parseInt(value) : value),
  z.int().min(1).max(3650),
);

const moonLimitsSchema = args({
  broadband_separation_deg: separationDeg,
  broadband_width_days: widthDays,
  narrowband_separation_deg: separationDeg,
  narrowband_width_days: widthDays,
});

const tieBreakSchema = z
  .preprocess((order) => (Array.isArray(order) ? order.join(", ") : order), z.string().max(300))
  .superRefine((order, context) => {
    const { unknown } = parseTieBreak(order);
    if (unknown.length === 0) return;
    const message = `"${unknown.join('", "')}" is not a known order. Use any of: ${TIE_BREAK_KEYS.join(", ")}`;
    context.addIssue({ code: "custom", message });
  });

/** Every rule is optional and no default is filled in, so that rules from several places can be laid over each other. */
export const rulesSchema = args({
  min_altitude: z.number().min(0).max(90).nullish(),
  max_altitude: z.number().gt(0).max(90).nullish(),
  min_declination: declinationDeg,
  max_declination: declinationDeg,
  horizon_offset_degrees: z.number().min(0).max(10).nullish(),
  tie_break: tieBreakSchema.nullish().describe('Literal order instead of the best night, e.g. "priority, altitude"'),
  twilight: z.enum(["astronomical", "nautical", "auto"]).nullish(),
  moon_avoidance: z
    .union([z.boolean(), moonLimitsSchema], {
      error: `expected true, false, or any of ${Object.keys(moonLimitsSchema.shape).join(", ")} with a number`,
    })
    .nullish(),
  moon_cost: z.boolean().nullish(),
  look_ahead: z.boolean().nullish(),
  season_end: z.iso.date("expected a date like 2027-03-31").nullish(),
  reject: rejectSchema.nullish(),
  flats: z
    .union([days, z.enum(["every night", "never"])], { error: "expected a number of days, every night or never" })
    .nullish(),
  darks: z.union([days, z.literal("never")], { error: "expected a number of days or never" }).nullish(),
  forecast: z.enum(["off", "open-meteo", "met-norway"]).nullish(),
  start_below_cloud: z.number().min(0).max(100).nullish(),
  switch_seconds: seconds,
  frame_overhead_seconds: seconds,
  flip_seconds: seconds,
});

export type Rules = z.output<typeof rulesSchema>;
