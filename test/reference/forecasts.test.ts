import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readForecast } from "../../mcp/feeds/forecast.ts";
import { startForecastService } from "../support/forecast.ts";
import { tempDir } from "../support/observatory.ts";
import { referencePath } from "../support/reference.ts";

const text = (name: string) => readFileSync(referencePath("clouds", name), "utf8");
const captures = Object.entries<any>(JSON.parse(text("expected.json"))).filter(([name]) => name.endsWith(".json"));

function medianOfModels(name: string, utc: string) {
  const { hourly, utc_offset_seconds } = JSON.parse(text(name));
  const hour = hourly.time.indexOf(new Date(Date.parse(utc) + utc_offset_seconds * 1000).toISOString().slice(0, 16));
  const keys = Object.keys(hourly).filter((key) => key.startsWith("cloud_cover_"));
  const values = keys.flatMap((key) => hourly[key][hour] ?? []).sort((a, b) => a - b);
  return (values[(values.length - 1) >> 1] + values[values.length >> 1]) / 2;
}

test.each(captures)("%s gives its cloud at the right instants", async (name, { samples }) => {
  const service = await startForecastService(() => ({ body: text(name) }));
  const provider = name.startsWith("met") ? "met-norway" : "open-meteo";
  const site = { latitudeDeg: 51.5, longitudeDeg: 0, elevationM: 0 };
  const { forecast, problem } = await readForecast({
    provider,
    site,
    nowMs: 1,
    address: service.url,
    projectDir: tempDir(),
    log() {},
  });
  expect(problem).toBeUndefined();
  for (const { utc, cloud_percent } of samples) {
    const span = forecast!.spans.find(({ startMs, endMs }) => startMs <= Date.parse(utc) && Date.parse(utc) < endMs);
    expect(span?.cloudPercent, utc).toBe(name.includes("many-models") ? medianOfModels(name, utc) : cloud_percent);
  }
});
