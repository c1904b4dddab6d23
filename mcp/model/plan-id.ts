import { createHash } from "node:crypto";
import type { Plan } from "./plan.ts";

/** The Python nina_planner writes these with a point, `30.0`, and ids must agree with the ones that it stamped. */
const FLOAT_FIELDS = new Set([
  "ra_hours",
  "dec_deg",
  "position_angle_deg",
  "setpoint_celsius",
  "min_altitude",
  "horizon_offset_degrees",
  "hfr_increase_threshold_percent",
  "threshold_celsius",
  "max_drift_arcmin",
  "exposure_time_seconds",
  "max_hfr",
  "max_hfr_st_dev",
  "max_guiding_rms_arcsec",
]);

/** The plan's own id if it has one, so that it survives edits; otherwise a hash of its content. */
export function planId(plan: Plan): string {
  if (plan.plan_id) return plan.plan_id;
  return `plan-${createHash("sha1").update(hashedText(plan)).digest("hex").slice(0, 12)}`;
}

export function hashedText(plan: Plan): string {
  const setsQuality = Object.values(plan.quality ?? {}).some((limit) => limit !== undefined);
  const quality = setsQuality ? plan.quality : undefined;
  return canonical({ ...plan, plan_id: undefined, wishlist_request: undefined, quality }, "");
}

function canonical(value: unknown, field: string): string {
  if (typeof value === "number") return FLOAT_FIELDS.has(field) ? pythonFloat(value) : String(value);
  if (Array.isArray(value)) return `[${value.map((item) => canonical(item, field)).join(",")}]`;
  if (typeof value === "object" && value !== null) {
    const members = Object.entries(value)
      .filter(([, member]) => member !== undefined)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([key, member]) => `"${key}":${canonical(member, key)}`);
    return `{${members.join(",")}}`;
  }
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[\u007f-\uffff]/g, escape);
}

function pythonFloat(value: number): string {
  if (value === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  const size = Math.abs(value);
  if (size < 1e-4 || size >= 1e16) return value.toExponential().replace(/(?<=e[+-])\d$/, "0$&");
  return Number.isInteger(value) ? `${value}.0` : String(value);
}
