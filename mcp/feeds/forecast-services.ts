// The two forecast services: how each is asked, and how its reply is read.
import { median } from "es-toolkit";
import { z } from "zod";
import { HOUR_MS, SECOND_MS } from "../base/time.ts";
import type { CloudSpan } from "../model/forecast.ts";

export type Provider = "open-meteo" | "met-norway";

export interface Service {
  name: string;
  address: string;
  credit: string;
  query(latitude: string, longitude: string): Record<string, string>;
  reply: z.ZodType<CloudSpan[]>;
}

const percent = z.number().min(0).max(100).nullish();

/** Each value is for an instant, and stands for the time that is nearer to it than to its neighbours. */
function toSpans(points: { atMs: number; cloudPercent?: number | null }[]): CloudSpan[] {
  return points.flatMap(({ atMs, cloudPercent }, index) => {
    const beforeMs = points[index - 1]?.atMs ?? atMs - HOUR_MS;
    const afterMs = points[index + 1]?.atMs ?? atMs + HOUR_MS;
    return cloudPercent == null ? [] : [{ startMs: (beforeMs + atMs) / 2, endMs: (atMs + afterMs) / 2, cloudPercent }];
  });
}

const middle = (values: number[]): number | null => (values.length > 0 ? median(values) : null);

const openMeteoReply = z
  .object({
    utc_offset_seconds: z.number().default(0),
    hourly: z.looseObject({ time: z.array(z.union([z.number(), z.iso.datetime({ local: true })])) }),
  })
  .transform(({ utc_offset_seconds: offsetSeconds, hourly }, context) => {
    // An address that asks for several models gets a key for each. Their median speaks for an hour.
    const keys = Object.keys(hourly).filter((key) => /^cloud_cover(?!_(low|mid|high))/.test(key));
    const models = z
      .array(z.array(percent))
      .min(1)
      .safeParse(keys.map((key) => hourly[key])).data;
    if (!models) context.addIssue({ code: "custom", message: "no cloud_cover" });
    return toSpans(
      hourly.time.map((time, index) => ({
        atMs: typeof time === "number" ? time * SECOND_MS : Date.parse(`${time}Z`) - offsetSeconds * SECOND_MS,
        cloudPercent: middle(models?.flatMap((values) => values[index] ?? []) ?? []),
      })),
    );
  });

const metNorwayStep = z
  .object({
    time: z.iso.datetime(),
    data: z.object({ instant: z.object({ details: z.object({ cloud_area_fraction: percent }) }) }),
  })
  .transform(({ time, data }) => ({ atMs: Date.parse(time), cloudPercent: data.instant.details.cloud_area_fraction }));

export const SERVICES: Record<Provider, Service> = {
  "open-meteo": {
    name: "Open-Meteo",
    address: "https://api.open-meteo.com/v1/forecast",
    credit: "Weather data by Open-Meteo.com (https://open-meteo.com/), CC BY 4.0.",
    // The days count from today's midnight in UTC, and a night may have begun before that.
    query: (latitude, longitude) => ({
      latitude,
      longitude,
      hourly: "cloud_cover",
      timeformat: "unixtime",
      forecast_days: "7",
      past_days: "1",
    }),
    reply: openMeteoReply,
  },
  "met-norway": {
    name: "MET Norway",
    address: "https://api.met.no/weatherapi/locationforecast/2.0/compact",
    credit: "Weather data from MET Norway (https://api.met.no/), CC BY 4.0.",
    query: (lat, lon) => ({ lat, lon }),
    reply: z
      .object({ properties: z.object({ timeseries: z.array(metNorwayStep) }) })
      .transform(({ properties }) => toSpans(properties.timeseries)),
  },
};
