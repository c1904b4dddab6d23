import { z } from "zod";
import { packagePath, readText } from "../mcp/base/files.ts";
import { type Candidate, scheduleNight, type ScheduleInput } from "../mcp/schedule/index.ts";
import { findNight } from "../mcp/sky/ephemeris.ts";

const BARE_RULES = { switch_seconds: 300, frame_overhead_seconds: 0, flip_seconds: 0, moon_avoidance: false };
const LIMITS = { minAltitudeDeg: 30, horizonOffsetDeg: 2, batchSize: 5 };

const nightsSchema = z.array(
  z.object({
    site: z.object({ latitude: z.number(), longitude: z.number(), elevation: z.number() }),
    start: z.string(),
    end: z.string(),
    targets: z.array(
      z.object({
        name: z.string(),
        ra_hours: z.number(),
        dec_deg: z.number(),
        priority: z.number(),
        frames: z.number(),
      }),
    ),
    scores: z.object({ optimum: z.number() }),
  }),
);

const greedily = (input: ScheduleInput): ScheduleInput => ({
  ...input,
  rules: { ...input.rules, tie_break: "priority, altitude" },
});
const mean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;
const percent = (share: number): string => `${(share * 100).toFixed(2)} %`;

function referenceNights(): boolean {
  const nights = nightsSchema.parse(JSON.parse(readText(packagePath("test", "fixtures", "sky", "nights.json"))));
  const sharesWith = (change: (input: ScheduleInput) => ScheduleInput): number[] =>
    nights.map(({ site, start, end, targets, scores }) => {
      const input: ScheduleInput = {
        site: { latitudeDeg: site.latitude, longitudeDeg: site.longitude, elevationM: site.elevation },
        night: { startMs: Date.parse(start), endMs: Date.parse(end) },
        horizon: [],
        rules: BARE_RULES,
        flip: null,
        candidates: targets.map(({ name, ra_hours: raHours, dec_deg: decDeg, priority, frames }) => {
          const groups = [{ exposureSeconds: 300, count: frames, overheadSeconds: 0 }];
          return { name, raHours, decDeg, priority, groups, ...LIMITS };
        }),
      };
      return scheduleNight(change(input)).score / scores.optimum;
    });
  const best = sharesWith((input) => input);
  const summary = (shares: number[]): string => `mean ${percent(mean(shares))}, worst ${percent(Math.min(...shares))}`;
  console.log(`Share of the optimum on ${nights.length} nights: ${summary(best)} (targets: 99.5 %, 98 %)`);
  console.log(`  greedy rule: ${summary(sharesWith(greedily))}`);
  return mean(best) >= 0.995 && Math.min(...best) >= 0.98;
}

/** A long night with a half Moon, flips, and targets in two bands spread over the autumn sky. */
function crowdedNight(size: number, variant: number): ScheduleInput {
  const site = { latitudeDeg: 31.5, longitudeDeg: -99.4, elevationM: 470 };
  const candidates = Array.from({ length: size }, (_, position): Candidate => {
    const index = position + variant * size;
    const groups = [
      { filterName: "L", exposureSeconds: 120, count: 10 + ((index * 7) % 40), overheadSeconds: 12 },
      { filterName: index % 2 ? "R" : "Ha", exposureSeconds: 300, count: 6 + ((index * 5) % 18), overheadSeconds: 15 },
    ];
    const place = { raHours: (21 + ((index * 0.618034) % 1) * 12) % 24, decDeg: -15 + ((index * 0.754878) % 1) * 90 };
    return { name: `Target ${index}`, priority: 1 + (index % 3), groups, ...place, ...LIMITS };
  });
  const night = findNight(site, Date.parse("2026-11-17T23:00:00Z"), "astronomical")!;
  return { site, night, horizon: [], rules: { flip_seconds: 180 }, flip: null, candidates };
}

function timed(inputs: ScheduleInput[]): { medianMs: number; score: number } {
  let score = 0;
  const timesMs = inputs.map((input) => {
    const startMs = performance.now();
    score += scheduleNight(input).score;
    return performance.now() - startMs;
  });
  return { medianMs: timesMs.sort((a, b) => a - b)[timesMs.length >> 1]!, score };
}

function speed(size: number, limitMs = Infinity): boolean {
  const inputs = Array.from({ length: 7 }, (_, variant) => crowdedNight(size, variant));
  const best = timed(inputs);
  const greedy = timed(inputs.map(greedily));
  const target = limitMs < Infinity ? ` (target: ${limitMs} ms)` : "";
  console.log(
    `${size} targets: median ${best.medianMs.toFixed(1)} ms${target}; ` +
      `greedy rule ${greedy.medianMs.toFixed(1)} ms for ${percent(greedy.score / best.score)} of the score`,
  );
  return best.medianMs < limitMs;
}

export async function run(): Promise<boolean> {
  return [referenceNights(), speed(10, 200), speed(200, 2000), speed(5), speed(3), speed(1)].every(Boolean);
}
