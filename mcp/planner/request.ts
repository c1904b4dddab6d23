import { z } from "zod";
import { args } from "../model/args.ts";
import { PLAN_LIMITS } from "../model/plan-limits.ts";
import { rulesSchema } from "../model/rules.ts";
import { WISHLIST_LIMITS } from "../wishlist/types.ts";

/** Checked in full, but published by its bare type: these arguments are listed twice, and all tools share one budget. */
function published<Schema extends z.ZodType>(
  schema: Schema,
  type: string | string[],
  description: string,
): z.ZodPipe<z.ZodUnknown, z.ZodOptional<z.ZodNullable<Schema>>> {
  return z.unknown().meta({ type, description }).pipe(schema.nullish());
}

const shortText = z.string().trim().max(WISHLIST_LIMITS.lineCharacters);

const lightsSchema = args({
  filter_name: shortText.nullish(),
  exposure_time_seconds: z.number().positive().max(PLAN_LIMITS.exposureSeconds).nullish(),
  total_count: z.int().min(1).max(PLAN_LIMITS.framesPerGroup).nullish(),
  gain: z.int().min(0).nullish(),
  offset: z.int().min(0).nullish(),
  binning: z.preprocess(
    (value) => (/^(\d)x\1$/.test(String(value)) ? parseInt(String(value)) : value),
    z.int().min(1).max(4).nullish(),
  ),
});

const candidateSchema = args({
  name: shortText.min(1),
  ra_hours: z.number().min(0).lt(24, "expected hours in [0, 24); divide degrees by 15").nullish(),
  dec_deg: z.number().min(-90).max(90).nullish(),
  priority: z.int().min(1).nullish().describe("1 is highest; default 3"),
  light_frames: published(
    z.array(lightsSchema).max(PLAN_LIMITS.groupsPerType),
    ["array", "null"],
    "[{filter_name, exposure_time_seconds, total_count}]",
  )
    .meta({ items: { type: "object" } })
    .optional(),
  plan: shortText.nullish().describe("Plan file"),
  window: shortText.nullish().describe('"22:00-01:00", "after midnight", "moon down"'),
}).refine(
  ({ ra_hours, dec_deg }) => (ra_hours == null) === (dec_deg == null),
  "give both ra_hours and dec_deg, or neither",
);

export const nightRequestShape = {
  wishlist: z.string().nullish().describe("Markdown, CSV or .skylist file; default PLAN.md"),
  candidates: z
    .array(z.preprocess((value) => (typeof value === "string" ? { name: value } : value), candidateSchema))
    .max(WISHLIST_LIMITS.targets)
    .nullish()
    .describe("Instead of the wishlist; with wishlist given, they replace its lines of the same name"),
  rules: published(
    rulesSchema,
    ["object", "null"],
    'Over PLAN.md\'s Rules: min_altitude (30), max_altitude, horizon_offset_degrees (2), tie_break ("priority, altitude"), twilight ' +
      "(astronomical|nautical|auto), moon_avoidance, moon_cost, look_ahead (true), season_end, switch_seconds (300), frame_overhead_seconds, flip_seconds",
  ).optional(),
  start: shortText.nullish().describe("ISO time or HH:MM; default dusk or now"),
  end: shortText.nullish().describe("Default dawn"),
  chart: z.boolean().nullish().describe("Add a PNG of altitudes and blocks"),
};

export type NightRequest = z.output<z.ZodObject<typeof nightRequestShape>> & {
  /** `start` and `end` were given earlier in the night, and may have passed. */
  timesStand?: true;
};
export type CandidateRequest = z.output<typeof candidateSchema>;
