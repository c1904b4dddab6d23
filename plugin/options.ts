import { z } from "zod";
import { describeIssues, nearestName, UserError } from "../mcp/base/errors.ts";
import { endpointSchema } from "../mcp/base/settings.ts";
import { ALERT_LEVELS } from "../mcp/model/alerts.ts";
import { webAddressSchema } from "./web/address.ts";

export type Environment = Record<string, string | undefined>;

const DAY_MINUTES = 1440;

// `{env:NAME}` in opencode.json and flags on the command line both arrive as text.
const numeric = (schema: z.ZodNumber): z.ZodType<number> =>
  z.preprocess((value) => (typeof value === "string" && !Number.isNaN(Number(value)) ? Number(value) : value), schema);

const optionsSchema = z.object({
  ninaEndpoint: endpointSchema.optional(),
  /** Minutes between routine checks; 0 or less is off. Without it, they follow the state of the night. */
  intervalCheck: numeric(z.number().max(DAY_MINUTES)).optional(),
  wake: z.enum(["needed", "notable", "all"]).default("needed"),
  alerts: z.string().trim().toLowerCase().pipe(z.enum(ALERT_LEVELS)).default("all"),
  workerDeadlineMinutes: numeric(z.number().positive().max(DAY_MINUTES)).default(5),
  maxRunsPerNight: numeric(z.number().int().min(0)).default(150),
  notifyUrl: z.url({ protocol: /^https?$/, error: "expected an http or https address" }).optional(),
  pluginLogs: z.string().optional(),
  agentHistory: z.string().optional(),
  web: webAddressSchema.optional(),
});

export type Options = z.infer<typeof optionsSchema>;

const KNOWN = [...Object.keys(optionsSchema.shape), "intervalCheckMinutes"];

const withoutBlanks = (values: Record<string, unknown>): Record<string, unknown> =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value != null && String(value).trim() !== ""));

/** The plugin's options with their defaults. A blank value counts as unset. */
export function parseOptions(given: Record<string, unknown> = {}, env: Environment = {}): Options {
  const parsed = optionsSchema.safeParse({
    ...withoutBlanks({
      intervalCheck: env.NINA_INTERVAL_MINUTES,
      notifyUrl: env.NINA_NOTIFY_URL,
      alerts: env.NINA_ALERTS,
    }),
    ...withoutBlanks({ intervalCheck: given.intervalCheckMinutes }),
    ...withoutBlanks(given),
  });
  if (!parsed.success) throw new UserError(`Correct nina-planner's options: ${describeIssues(parsed.error)}`);
  return parsed.data;
}

/** A warning for each option that means nothing here. */
export function unknownOptions(given: Record<string, unknown> = {}): string[] {
  return Object.keys(given)
    .filter((key) => !KNOWN.includes(key))
    .map((key) => {
      const near = nearestName(key, KNOWN);
      return `unknown option "${key}" (${near ? `did you mean "${near}"?` : `known: ${KNOWN.join(", ")}`})`;
    });
}
