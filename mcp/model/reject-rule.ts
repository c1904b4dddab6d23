import { z } from "zod";
import { args } from "./args.ts";

const positive = z.number().positive().optional();

/** Percentages are distances from the median of like frames, in the direction that is worse. */
const limitsSchema = args({
  hfr_percent: positive,
  stars_percent: z.number().positive().max(100).optional(),
  background_percent: positive,
  max_hfr: positive,
  min_stars: positive,
  rms_arcsec: positive,
});

export type RejectLimits = z.output<typeof limitsSchema>;

const NUMBER = String.raw`(\d{1,6}(?:\.\d{1,6})?)`;
const HIGHER = String.raw`(?:\+|>|over |above )? ?`;
const LOWER = String.raw`(?:-|<|under |below )? ?`;
const FORMS: Record<keyof RejectLimits, RegExp> = {
  hfr_percent: new RegExp(`^hfr ?${HIGHER}${NUMBER} ?%$`),
  stars_percent: new RegExp(`^stars ?-? ?${NUMBER} ?%$`),
  background_percent: new RegExp(`^background ?${HIGHER}${NUMBER} ?%$`),
  max_hfr: new RegExp(`^hfr ?(?:>|over |above )? ?${NUMBER}(?: ?px)?$`),
  min_stars: new RegExp(`^stars ?(?!-)${LOWER}${NUMBER}$`),
  rms_arcsec: new RegExp(`^(?:guiding rms|guiding|rms) ?${HIGHER}${NUMBER} ?(?:"|arcsec)?$`),
};

/** `hfr +25%, stars -40%, rms 1.2` as limits. Anything else is returned as it came, for the schema to judge. */
function readLimits(value: unknown): unknown {
  if (value === true) return "auto";
  if (value === false) return "off";
  if (typeof value !== "string" || value.length > 300) return value;
  const parts = value
    .toLowerCase()
    .replace(/(\d),(\d)/g, "$1.$2")
    .split(/[,;]| and | or |(?<=[\d%"]) +(?=hfr|stars|rms|guiding|background)/);
  const limits: Record<string, number> = {};
  for (const part of parts.map((text) => text.replace(/[\s:=]+/g, " ").trim()).filter(Boolean)) {
    const [key, form] = Object.entries(FORMS).find(([, pattern]) => pattern.test(part)) ?? [];
    if (!key || key in limits) return value;
    limits[key] = Number(form?.exec(part)?.[1]);
  }
  return Object.keys(limits).length > 0 ? limits : value;
}

export const rejectSchema = z.preprocess(
  readLimits,
  z.union([z.enum(["auto", "off"]), limitsSchema], {
    error: "expected auto, off, or limits such as hfr +25%, stars -40%, rms 1.2",
  }),
);
