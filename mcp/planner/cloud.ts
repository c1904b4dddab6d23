// What a forecast means for a night. It can keep the rig stowed, and never makes anything count as safe.
import { meanBy } from "es-toolkit";
import { HOUR_MS } from "../base/time.ts";
import { intersectSpans, isWithin, mergeSpans, type Span } from "../base/spans.ts";
import type { Context } from "../context.ts";
import { type ForecastReading, MAX_FORECAST_AGE_MS, readForecast } from "../feeds/forecast.ts";
import type { CloudSpan, Forecast } from "../model/forecast.ts";
import type { Rig } from "../model/rig.ts";
import type { Rules } from "../model/rules.ts";

/** Forecasts are often wrong, so no hour is written off. */
const CLEAR_CHANCE_UNDER_OVERCAST = 0.1;
const CLEAR_CHANCE_UNKNOWN = 0.5;
/** A smaller difference in cloud cover is not worth a word. */
const CLEARER_BY_PERCENT = 15;

const cloudDuring = (forecast: Forecast | undefined, night: Span): CloudSpan[] =>
  (forecast?.spans ?? []).filter(({ startMs, endMs }) => endMs > night.startMs && startMs < night.endMs);

/** Empty while the rule `forecast` is off. */
export async function fetchForecast(
  { settings, projectDir, log }: Context,
  rig: Rig,
  rules: Rules,
): Promise<ForecastReading> {
  const provider = rules.forecast ?? "off";
  if (provider === "off") return {};
  const { forecastUrl: address, forecastContact: contact } = settings;
  return readForecast({ provider, site: rig.profile.site, nowMs: rig.nowMs, address, contact, projectDir, log });
}

export const forecastProblem = ({ forecast, problem }: ForecastReading): string | undefined =>
  problem && `${problem} ${forecast ? "An earlier forecast is used." : "There is no cloud forecast."}`;

/** How likely each instant of the night is to be clear. Undefined if nothing is known of it. */
export function clearChanceOf(forecast: Forecast | undefined, night: Span): ((atMs: number) => number) | undefined {
  const tonight = cloudDuring(forecast, night);
  if (tonight.length === 0) return undefined;
  return (atMs) => {
    const cloud = tonight.find((span) => isWithin(span, atMs));
    return cloud ? 1 - ((1 - CLEAR_CHANCE_UNDER_OVERCAST) * cloud.cloudPercent) / 100 : CLEAR_CHANCE_UNKNOWN;
  };
}

export function isClearerThan(forecast: Forecast | undefined, block: Span, night: Span): boolean {
  const meanPercent = (span: Span): number => meanBy(cloudDuring(forecast, span), ({ cloudPercent }) => cloudPercent);
  return meanPercent(block) + CLEARER_BY_PERCENT <= meanPercent(night);
}

/** The hours in which `start_below_cloud` lets the rig out. Undefined without that rule. */
export function clearEnough({ start_below_cloud: limit }: Rules, forecast: Forecast | undefined): Span[] | undefined {
  if (limit == null) return undefined;
  const clear = (forecast?.spans ?? []).filter(({ cloudPercent }) => cloudPercent <= limit);
  return mergeSpans(clear.map(({ startMs, endMs }) => ({ startMs, endMs })));
}

/** A line's own time windows, cut to those hours. Undefined means at any time. */
export function allowedUnderCloud(
  own: readonly Span[] | null | undefined,
  clear: Span[] | undefined,
): readonly Span[] | undefined {
  return own && clear ? intersectSpans([...own], clear) : (own ?? clear);
}

export interface CloudWait {
  reason: string;
  /** Nothing is known of the night's cloud, so the owner has to be told. */
  isBlind: boolean;
}

/** Why `start_below_cloud` keeps the rig stowed for all of `night`, if it does. A later forecast may end the wait. */
export function cloudWait(rules: Rules, forecast: Forecast | undefined, night: Span): CloudWait | undefined {
  const clear = clearEnough(rules, forecast);
  if (!clear || intersectSpans(clear, [night]).length > 0) return undefined;
  const tonight = cloudDuring(forecast, night);
  if (!forecast || tonight.length === 0) {
    const hours = MAX_FORECAST_AGE_MS / HOUR_MS;
    return {
      isBlind: true,
      reason: `The rig stays stowed: start_below_cloud needs a forecast for tonight that is under ${hours} hours old, and there is none.`,
    };
  }
  const least = Math.round(Math.min(...tonight.map(({ cloudPercent }) => cloudPercent)));
  const reason = `The rig stays stowed: the forecast has at least ${least} % cloud all night, and start_below_cloud is ${rules.start_below_cloud}. ${forecast.credit}`;
  return { isBlind: false, reason };
}
