// The parts of the tools' answers that the page shows.
import { z } from "zod";
import { UserError } from "../mcp/base/errors.ts";
import type { ToolCaller, ToolReply } from "../mcp/base/tool-caller.ts";

const spanShape = { start: z.string(), end: z.string() };

export const statusSchema = z.object({
  reachable: z.literal(true),
  at: z.string(),
  night: z.object({ dusk: z.string(), dawn: z.string() }).nullish(),
  /** Null without a monitor. */
  safe: z.boolean().nullable(),
  roof: z.string().nullable(),
  mount: z.object({ state: z.string(), stowed: z.boolean() }),
  sequence: z.object({ state: z.string(), path: z.array(z.string()), ours: z.string().nullable() }),
  last_frame: z.object({ at: z.string() }).nullable(),
  progress: z.array(z.object({ target: z.string(), hours_kept: z.number(), hours_wanted: z.number() })),
  problems: z.array(z.string()),
  notices: z.array(z.string()),
  forecast: z.string().nullable(),
  held: z.object({ kind: z.string(), until: z.string().nullable(), summary: z.string() }).nullable(),
  loaded: z.array(
    z.object({ target: z.string(), ...spanShape, frames: z.number(), taken: z.number(), state: z.string() }),
  ),
  changes: z.array(z.object({ name: z.string(), summary: z.string() })),
});

export const unreachableSchema = z.object({ reachable: z.literal(false), problems: z.array(z.string()) });

export const previewSchema = z.object({
  night: z.object({ dusk: z.string(), dawn: z.string() }).nullish(),
  blocks: z.array(
    z.object({
      target: z.string(),
      ...spanShape,
      frames: z.array(z.object({ count: z.number() })),
      reason: z.string().optional(),
    }),
  ),
  skipped: z.array(z.object({ target: z.string(), reason: z.string() })),
});

const hoursShape = { hours_wanted: z.number(), hours_kept: z.number(), hours_rejected: z.number() };

export const seasonSchema = z.object({
  hours_left: z.number(),
  season_start: z.string(),
  clear_hours: z.number(),
  drop: z.array(z.string()),
  notes: z.array(z.object({ line: z.number().optional(), text: z.string() })),
  targets: z.array(
    z.object({
      name: z.string(),
      line: z.number().optional(),
      written: z.string().optional(),
      understood: z.string(),
      priority: z.number().optional(),
      endless: z.boolean().optional(),
      goals: z.array(
        z.object({ filter_name: z.string().nullable(), exposure_time_seconds: z.number().optional(), ...hoursShape }),
      ),
      finished: z.boolean(),
      nightly_hours_by_week: z.array(z.number()),
      best_months: z.array(z.string()),
      last_chance: z.string().nullable(),
      likely_done: z.string().nullable(),
      warning: z.string().optional(),
      skipped: z.string().optional(),
      skip_cause: z.string().optional(),
    }),
  ),
});

const frameSchema = z.object({
  path: z.string(),
  start: z.string(),
  target: z.string().nullable(),
  filter_name: z.string().nullable(),
  exposure_time_seconds: z.number(),
  gain: z.number().nullable(),
  temperature_celsius: z.number().nullable(),
  hfr: z.number().nullable(),
  stars: z.number().nullable(),
  guiding_rms_arcsec: z.number().nullable(),
  verdict: z.enum(["kept", "rejected"]),
  reason: z.string().nullable(),
  by_hand: z.boolean().optional(),
});

export const framesSchema = z.object({ frames: z.array(frameSchema) });

export const frameIndexSchema = z.object({
  nights: z.array(
    z.object({
      date: z.string(),
      targets: z.array(
        z.object({ target: z.string().nullable(), kept: z.number(), rejected: z.number(), hours_kept: z.number() }),
      ),
    }),
  ),
});

export const suggestionsSchema = z.object({
  note: z.string().optional(),
  targets: z.array(
    z.object({
      name: z.string(),
      aliases: z.array(z.string()),
      type: z.string(),
      size_arcmin: z.number().nullish(),
      usable_hours: z.number().optional(),
    }),
  ),
});

export const framingSchema = z.object({
  name: z.string(),
  fits: z.boolean().nullable(),
  suggested: z.object({ line: z.string() }),
  notes: z.array(z.string()),
});

export type Status = z.infer<typeof statusSchema>;
export type Preview = z.infer<typeof previewSchema>;
export type Season = z.infer<typeof seasonSchema>;
export type FrameRow = z.infer<typeof frameSchema>;
export type FrameIndex = z.infer<typeof frameIndexSchema>;
export type Suggestions = z.infer<typeof suggestionsSchema>;
export type Framing = z.infer<typeof framingSchema>;

/** A tool's refusal is thrown, in its own words. */
export async function ask(call: ToolCaller, name: string, input: Record<string, unknown> = {}): Promise<ToolReply> {
  const reply = await call(name, input);
  if (reply.isError) throw new UserError(reply.text);
  return reply;
}
