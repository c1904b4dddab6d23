import { z } from "zod";
import { parseDegrees, parseRaHours } from "../base/angles.ts";
import { nearestName, UserError } from "../base/errors.ts";
import { PLAN_LIMITS } from "./plan-limits.ts";

type Fields = Record<string, unknown>;

const MOST_WARNINGS = 10;
const LONE_POINTING_KEYS = ["ra_hours", "dec_deg", "position_angle_deg"];
const OLDER_NAMES: Record<string, string[]> = {
  light_frames: ["light", "lights"],
  flat_frames: ["flat", "flats"],
  dark_frames: ["dark", "darks"],
  bias_frames: ["bias"],
  calibration_window_days: ["calibration_max_age_days"],
};

const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Keys are compared without their letter case and word breaks. */
const bare = (key: string): string => key.toLowerCase().replace(/[\s_-]+/g, "");

/**
 * A plan as people and older releases write it, respelled for `schema` to judge: current key names, numbers for
 * numeric strings, no nulls. Unknown keys are dropped, each with a warning.
 */
export function tidyPlan(input: unknown, schema: z.ZodObject): { tidied: unknown; warnings: string[] } {
  if (!isFields(input)) throw new UserError("A plan is one JSON object, with pointings and light_frames.");
  const unknownKeys = new UnknownKeys();
  const tidied = tidyFields(withPointings(input), schema, "", unknownKeys);
  return { tidied, warnings: unknownKeys.warnings() };
}

class UnknownKeys {
  /** By path without list positions, so that a slip repeated on every pane is told once. */
  readonly #found = new Map<string, { path: string; key: string; known: string[] }>();

  add(parentPath: string, key: string, known: string[]): void {
    const path = parentPath + key.slice(0, 60);
    const kind = path.replace(/\[\d+\]/g, "");
    if (!this.#found.has(kind)) this.#found.set(kind, { path, key, known });
  }

  warnings(): string[] {
    const warnings = [...this.#found.values()].slice(0, MOST_WARNINGS).map(({ path, key, known }) => {
      const near = nearestName(key, known);
      const hint = near ? `did you mean "${near}"?` : `known keys: ${known.join(", ")}.`;
      return `Unknown key ${JSON.stringify(path)} was ignored; ${hint}`;
    });
    const more = this.#found.size - warnings.length;
    return more > 0 ? [...warnings, `${more} more unknown key(s) were ignored.`] : warnings;
  }
}

/** Older plans hold one pointing at the top level, or a `mosaic` block beside the pointings that came from it. */
function withPointings(input: Fields): Fields {
  const entries = Object.entries(input).filter(([key, value]) => key !== "$schema" && value !== null);
  if (entries.some(([key]) => bare(key) === "pointings")) {
    return Object.fromEntries(entries.filter(([key]) => bare(key) !== "mosaic"));
  }
  const lone = entries.filter(([key]) => LONE_POINTING_KEYS.map(bare).includes(bare(key)));
  const rest = Object.fromEntries(entries.filter((entry) => !lone.includes(entry)));
  return lone.length > 0 ? { ...rest, pointings: [Object.fromEntries(lone)] } : rest;
}

function tidyFields(input: Fields, schema: z.ZodObject, path: string, unknownKeys: UnknownKeys): Fields {
  const known = Object.keys(schema.shape);
  const names = new Map(known.flatMap((name) => [name, ...(OLDER_NAMES[name] ?? [])].map((as) => [bare(as), name])));
  const fields: Fields = {};
  for (const [key, value] of Object.entries(input)) {
    const name = names.get(bare(key));
    if (!name) unknownKeys.add(path, key, known);
    if (!name || value == null || (name === "filter_name" && value === "")) continue;
    if (name in fields) throw new UserError(`The plan gives ${path}${name} twice, once as "${key}". Keep one.`);
    fields[name] = tidyValue(value, schema.shape[name], path + name, unknownKeys);
  }
  return fields;
}

function tidyValue(value: unknown, schema: z.core.$ZodType, path: string, unknownKeys: UnknownKeys): unknown {
  if (schema instanceof z.ZodArray) {
    if (!Array.isArray(value)) return value;
    if (value.length > PLAN_LIMITS.pointings) {
      const limit = path === "pointings" ? PLAN_LIMITS.pointings : PLAN_LIMITS.groupsPerType;
      throw new UserError(`${path} has ${value.length} entries, over the limit of ${limit}. Split the plan.`);
    }
    return value.map((item, index) => tidyValue(item, schema.element, `${path}[${index}]`, unknownKeys));
  }
  if (schema instanceof z.ZodObject)
    return isFields(value) ? tidyFields(value, schema, `${path}.`, unknownKeys) : value;
  const { def } = schema as z.ZodType;
  if ("innerType" in def) return tidyValue(value, def.innerType as z.ZodType, path, unknownKeys);
  if (typeof value !== "string") return value;
  if (def.type === "number") return numberFrom(value.trim(), path) ?? value;
  return def.type === "boolean" ? (z.stringbool().safeParse(value).data ?? value) : value;
}

function numberFrom(text: string, path: string): number | undefined {
  if (text !== "" && Number.isFinite(Number(text))) return Number(text);
  if (path.endsWith(".ra_hours")) return parseRaHours(text);
  if (path.endsWith("_deg")) return parseDegrees(text);
  return path.endsWith(".binning") && /^(\d)\s*[x×]\s*\1$/i.test(text) ? Number(text[0]) : undefined;
}
