import type { Plan } from "../model/plan.ts";
import type { Frame } from "./frame.ts";

export interface Thresholds {
  max_hfr?: number | null;
  max_hfr_st_dev?: number | null;
  min_detected_stars?: number | null;
  max_guiding_rms_arcsec?: number | null;
}

const LIMITS = [
  { key: "max_hfr", field: "hfr", what: "HFR" },
  { key: "max_hfr_st_dev", field: "hfrStDev", what: "HFR spread" },
  { key: "min_detected_stars", field: "stars", what: "star count" },
  { key: "max_guiding_rms_arcsec", field: "guidingRmsArcsec", what: "guiding RMS" },
] as const;

/** Each limit that the call gives, and the plan's own for the rest. */
export function thresholdsFor(plan: Plan, given: Thresholds = {}): Thresholds {
  const entries = LIMITS.map(({ key }) => [key, given[key] ?? plan.quality?.[key]]);
  return Object.fromEntries(entries.filter(([, limit]) => limit !== undefined));
}

/** Why a light fails the thresholds, as `HFR 3.9 is above max_hfr 3`; undefined if it passes. No measurement fails. */
export function rejectionReason(frame: Frame, thresholds: Thresholds): string | undefined {
  for (const { key, field, what } of LIMITS) {
    const limit = thresholds[key];
    if (limit == null) continue;
    const value = frame[field];
    if (value === null) return `${what} was not measured, and ${key} is set`;
    const isFloor = key.startsWith("min");
    if (isFloor ? value < limit : value > limit)
      return `${what} ${value} is ${isFloor ? "below" : "above"} ${key} ${limit}`;
  }
  return undefined;
}
