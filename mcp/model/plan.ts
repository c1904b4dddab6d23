import { z } from "zod";
import { describeIssues, UserError } from "../base/errors.ts";
import { PLAN_LIMITS } from "./plan-limits.ts";
import { tidyPlan } from "./plan-tidy.ts";

export const FRAME_TYPES = ["light", "flat", "dark", "bias"] as const;
export type FrameType = (typeof FRAME_TYPES)[number];
export const CALIBRATION_TYPES = ["flat", "dark", "bias"] as const;
export type CalibrationType = (typeof CALIBRATION_TYPES)[number];

const name = z.string().max(PLAN_LIMITS.nameCharacters);
const positive = z.number().positive();
const atLeastOne = z.int().min(1);
const exposureSeconds = positive.max(PLAN_LIMITS.exposureSeconds);
const filterName = name.optional();
const gridIndex = z.int().min(0).nullable().default(null);

const countAndCamera = {
  total_count: atLeastOne.max(PLAN_LIMITS.framesPerGroup),
  gain: z.int().min(0).optional(),
  offset: z.int().min(0).optional(),
  binning: z.int().min(1).max(4).optional(),
};

const groups = <Group extends z.ZodType>(group: Group): z.ZodArray<Group> =>
  z.array(group).max(PLAN_LIMITS.groupsPerType);

const pointingSchema = z.object({
  label: name.nullable().default(null),
  ra_hours: z.number().min(0).lt(24, "expected hours in [0, 24); divide degrees by 15").describe("J2000"),
  dec_deg: z.number().min(-90).max(90).describe("J2000"),
  position_angle_deg: z.number().min(0).lt(360).nullable().default(null).describe("East of north"),
  row: gridIndex,
  column: gridIndex,
});

export const lightGroupSchema = z.object({
  filter_name: filterName,
  exposure_time_seconds: exposureSeconds,
  ...countAndCamera,
});

const qualitySchema = z.object({
  max_hfr: positive.optional(),
  max_hfr_st_dev: positive.optional(),
  min_detected_stars: z.int().min(0).optional(),
  max_guiding_rms_arcsec: positive.optional(),
});

// Frames are found by the id in their path, so it may hold nothing that N.I.N.A. or Session Metadata would alter.
const PATH_SAFE_ID = /^[\w .,#&@=~!'-]{0,64}$/;

/** In the order in which a plan file is written. */
export const planSchema = z.object({
  target: name.default("").describe("Catalogue name"),
  intent: name.default("").describe("Goal in a few words"),
  plan_id: z
    .string()
    .regex(PATH_SAFE_ID, "it goes into file names: use up to 64 plain letters, digits, - and _, or leave it out")
    .default("")
    .describe("Derived if absent"),
  description: z.string().max(PLAN_LIMITS.descriptionCharacters).default(""),
  wishlist_request: z
    .string()
    .max(PLAN_LIMITS.descriptionCharacters)
    .optional()
    .describe("What the wishlist's line asked for; keep it as it is"),
  comet: name.optional().describe("Comet to follow"),
  pointings: z.array(pointingSchema).min(1).max(PLAN_LIMITS.pointings),
  batch_size: z.int().min(0).default(5).describe("Lights per group per turn; 0 is all"),
  calibration_window_days: atLeastOne.max(PLAN_LIMITS.calibrationWindowDays).default(7),
  cooler: z
    .object({ on: z.boolean().default(true), setpoint_celsius: z.number().min(-40).max(30).default(-10) })
    .prefault({}),
  constraints: z
    .object({
      min_altitude: z.number().min(0).max(90).default(30),
      horizon_offset_degrees: z.number().min(0).max(10).default(2),
    })
    .prefault({}),
  autofocus: z
    .object({
      reference_filter_name: name.default("L"),
      hfr_increase_sample_size: atLeastOne.default(3),
      hfr_increase_threshold_percent: positive.default(15),
      every_n_exposures: atLeastOne.default(10),
      threshold_celsius: positive.default(1),
    })
    .prefault({}),
  guiding: z
    .object({
      dither_every_n_exposures: z.int().min(0).default(2).describe("0 is never"),
      check_drift_every_n_exposures: atLeastOne.default(6),
      max_drift_arcmin: positive.default(1.5),
    })
    .prefault({}),
  light_frames: groups(lightGroupSchema).min(1).describe("Per pointing. filter_name needs a wheel"),
  flat_frames: groups(lightGroupSchema.extend({ exposure_time_seconds: exposureSeconds.optional() })).default([]),
  dark_frames: groups(z.object({ exposure_time_seconds: exposureSeconds, ...countAndCamera })).default([]),
  bias_frames: groups(z.object(countAndCamera)).default([]),
  quality: qualitySchema.optional().describe("Limits on lights"),
});

export type Plan = z.output<typeof planSchema>;
export type PlanInput = z.input<typeof planSchema>;
export type Pointing = Plan["pointings"][number];

/** What a group of any type may say. */
export type FrameGroup = Plan["flat_frames"][number];

const explain: z.core.$ZodErrorMap = (issue) => {
  if (issue.code === "invalid_type" && issue.input === undefined) return "this field is required";
  return issue.code === "too_big" && issue.origin !== "number" ? `over the limit of ${issue.maximum}` : undefined;
};

/** A plan with its defaults filled, from current or older field names. `warnings` name the keys that were ignored. */
export function parsePlan(input: unknown): { plan: Plan; warnings: string[] } {
  const { tidied, warnings } = tidyPlan(input, planSchema);
  const parsed = planSchema.safeParse(tidied, { error: explain });
  if (parsed.success) return { plan: parsed.data, warnings };
  throw new UserError([`Correct the plan: ${describeIssues(parsed.error)}.`, ...warnings].join(" "));
}

export const groupsOf = (plan: Plan, type: FrameType): FrameGroup[] => plan[`${type}_frames`];

/** The pointing at a 1-based index. */
export function pointingAt(plan: Plan, pointingIndex: number): Pointing {
  const pointing = plan.pointings[pointingIndex - 1];
  if (pointing) return pointing;
  throw new UserError(`pointing_index ${pointingIndex} is out of range: use 1 to ${plan.pointings.length}.`);
}
