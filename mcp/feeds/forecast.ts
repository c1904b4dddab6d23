// The cloud forecast for a site, fetched politely and cached outside the observatory folder.
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { messageOf } from "../base/errors.ts";
import { digest, packageVersion, readTextIfPresent, writeWhole } from "../base/files.ts";
import type { Log } from "../base/log.ts";
import { HOUR_MS, MINUTE_MS, SECOND_MS } from "../base/time.ts";
import type { Forecast } from "../model/forecast.ts";
import type { Site } from "../model/target.ts";
import { type Provider, type Service, SERVICES } from "./forecast-services.ts";

export const MAX_FORECAST_AGE_MS = 6 * HOUR_MS;
const FRESH_MS = 15 * MINUTE_MS;
const REST_MS = 10 * MINUTE_MS;
const TIMEOUT_MS = 5 * SECOND_MS;

export interface ForecastRequest {
  provider: Provider;
  site: Site;
  /** N.I.N.A.'s clock, by which a forecast ages. */
  nowMs: number;
  /** In place of the provider's own. */
  address?: string;
  /** MET Norway asks every user for an email address or a web page. */
  contact?: string;
  projectDir: string;
  log: Log;
}

export interface ForecastReading {
  /** Absent if there is none under six hours old. */
  forecast?: Forecast;
  /** Why it could not be brought up to date. */
  problem?: string;
}

const cacheSchema = z.object({
  spans: z.array(z.object({ startMs: z.number(), endMs: z.number(), cloudPercent: z.number() })).default([]),
  fetchedAtMs: z.number().optional(),
  lastModified: z.string().optional(),
  /** The service is not asked again between these two times. */
  askedAtMs: z.number().default(0),
  askAgainMs: z.number().default(0),
  problem: z.string().optional(),
});

type Cache = z.infer<typeof cacheSchema>;

/** Two decimals are enough for the services' grids, and say less about where the owner lives. */
function urlOf(service: Service, { site, address }: ForecastRequest): URL {
  const url = new URL(address ?? service.address);
  for (const [key, value] of Object.entries(service.query(site.latitudeDeg.toFixed(2), site.longitudeDeg.toFixed(2)))) {
    url.searchParams.set(key, value);
  }
  return url;
}

/** MET Norway forbids a new request before its `Expires`. */
function freshForMs({ headers }: Response): number {
  const givenMs = Date.parse(headers.get("expires") ?? "") - Date.parse(headers.get("date") ?? "");
  return givenMs > FRESH_MS ? Math.min(givenMs, MAX_FORECAST_AGE_MS / 2) : FRESH_MS;
}

/** The address may hold a key, so no problem repeats it. */
async function refresh(service: Service, url: URL, kept: Cache, { nowMs, contact }: ForecastRequest): Promise<Cache> {
  const failed = (why: string, restMs = 0): Cache => ({
    ...kept,
    askedAtMs: nowMs,
    askAgainMs: nowMs + restMs,
    problem: `${service.name} ${why}.`,
  });
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), TIMEOUT_MS);
  const headers = {
    "User-Agent": `nina-planner/${packageVersion()}${contact ? ` (${contact})` : ""}`,
    ...(kept.lastModified && { "If-Modified-Since": kept.lastModified }),
  };
  try {
    const response = await fetch(url, { headers, signal: deadline.signal });
    const text = await response.text();
    const fresh = {
      fetchedAtMs: nowMs,
      askedAtMs: nowMs,
      askAgainMs: nowMs + freshForMs(response),
      problem: undefined,
    };
    if (response.status === 304) return { ...kept, ...fresh };
    if (response.status === 429) return failed("is throttling requests (HTTP 429)", REST_MS);
    if (!response.ok) return failed(`answered with HTTP ${response.status}`);
    const spans = service.reply.safeParse(JSON.parse(text)).data;
    if (!spans) return failed("sent no cloud cover");
    return { spans, lastModified: response.headers.get("last-modified") ?? undefined, ...fresh };
  } catch (error) {
    if (deadline.signal.aborted) return failed(`did not answer in ${TIMEOUT_MS / SECOND_MS} s`, REST_MS);
    return failed(error instanceof SyntaxError ? "sent broken JSON" : "cannot be reached");
  } finally {
    clearTimeout(timer);
  }
}

/** It never rejects, and takes at most five seconds. */
export async function readForecast(request: ForecastRequest): Promise<ForecastReading> {
  const { nowMs, log } = request;
  const service = SERVICES[request.provider];
  const url = urlOf(service, request);
  const path = join(tmpdir(), `nina-planner-forecast-${digest(`${request.projectDir} ${url.href}`)}.json`);
  const withCache = (work: () => unknown): void => {
    try {
      work();
    } catch (error) {
      log(`forecast: its cache is passed over: ${messageOf(error)}`);
    }
  };

  let cache = cacheSchema.parse({});
  withCache(() => (cache = cacheSchema.parse(JSON.parse(readTextIfPresent(path) ?? "{}"))));
  if (nowMs >= cache.askAgainMs || nowMs < cache.askedAtMs) {
    cache = await refresh(service, url, cache, request);
    withCache(() => writeWhole(path, JSON.stringify(cache)));
  }
  const isYoung = Math.abs(nowMs - (cache.fetchedAtMs ?? Infinity)) < MAX_FORECAST_AGE_MS;
  return { forecast: isYoung ? { spans: cache.spans, credit: service.credit } : undefined, problem: cache.problem };
}
