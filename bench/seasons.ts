// Whole seasons of real cloud. SEASONS picks some of: speed, ahead, single, weighted, remixed.
import { mean, median, sumBy } from "es-toolkit";
import { itemAt } from "../mcp/base/lists.ts";
import { DAY_MS, HOUR_MS } from "../mcp/base/time.ts";
import { type Play, playSeason, withObservatory } from "./seasons/play.ts";
import { type Harvest, readSeasons, remix, type Season } from "./seasons/problems.ts";
import { playWeighted } from "./seasons/weighted.ts";

/** None of the planner's constants was chosen on these. */
const FIRST_REMIX_SEED = 5001;

const isAsked = (part: string): boolean => process.env.SEASONS?.split(",").includes(part) ?? true;
const finished = (harvests: Harvest[]): number => sumBy(harvests, ({ finishedAtMs }) => finishedAtMs.size);

async function playAll(seasons: Season[], looksAhead: boolean): Promise<Play[]> {
  const plays: Play[] = [];
  for (const season of seasons) plays.push(await playSeason(season, looksAhead));
  return plays;
}

function report(label: string, harvests: Harvest[], references: number[]): number[] {
  const percents = harvests.map(({ score }, index) => (100 * score) / itemAt(references, index));
  const each = percents.map((percent) => percent.toFixed(1)).join(" ");
  console.log(`${label}: mean ${mean(percents).toFixed(1)} % (${each}), ${finished(harvests)} finished`);
  return percents;
}

function datesAreClose(seasons: Season[], plays: Play[]): boolean {
  const errorsDays = plays.flatMap(({ harvest, likelyDone }, index) =>
    [...harvest.finishedAtMs].flatMap(([{ name }, atMs]) => {
      const eveningMs = atMs + (itemAt(seasons, index).site.longitudeDeg / 15 - 12) * HOUR_MS;
      const date = likelyDone.get(name);
      return date ? Math.abs(Math.floor(eveningMs / DAY_MS) - Date.parse(date) / DAY_MS) : [];
    }),
  );
  const close = errorsDays.filter((days) => days <= 14).length;
  const share = `${close} of ${errorsDays.length}, ${((100 * close) / errorsDays.length).toFixed(0)} %`;
  console.log(
    `  likely finish at half-way within 14 days: ${share} (target: 70 %); median error ${median(errorsDays)} days`,
  );
  return close >= 0.7 * errorsDays.length;
}

/** With the default rules, so with moonlight as a cost and a year to look over. */
async function isQuick({ site, nights }: Season, size: number, limitMs: number): Promise<boolean> {
  const targets = Array.from({ length: size }, (_, index) => ({
    name: `T${index}`,
    ra_hours: Number((((index * 0.618034) % 1) * 24).toFixed(3)),
    dec_deg: Number((-15 + ((index * 0.754878) % 1) * 90).toFixed(2)),
    priority: 1 + (index % 3),
    frames: { L: 60 + ((index * 37) % 300), [index % 2 ? "Ha" : "OIII"]: 60 + ((index * 53) % 300) },
  }));
  const costs = await withObservatory({ site, targets }, itemAt(nights, 0).dusk - HOUR_MS, {}, async (observatory) => {
    const cpuMs = async (tool: string): Promise<number> => {
      const before = process.cpuUsage();
      await observatory.call(tool, {});
      const { user, system } = process.cpuUsage(before);
      return Math.round((user + system) / 1000);
    };
    const plans: number[] = [];
    for (const { dusk } of nights.filter((_, index) => index % 6 === 0).slice(0, 5)) {
      await observatory.runTo(dusk - HOUR_MS);
      plans.push(await cpuMs("plan_night"));
    }
    return { plans, season: await cpuMs("get_season") };
  });
  console.log(
    `${size} targets, CPU time: plan_night median ${median(costs.plans)} ms (target: ${limitMs} ms; each: ${costs.plans.join(" ")}), get_season ${costs.season} ms`,
  );
  return median(costs.plans) < limitMs;
}

export async function run(): Promise<boolean> {
  const seasons = readSeasons();
  const bounds = seasons.map(({ scores }) => scores?.hindsight_bound ?? NaN);
  const passes: boolean[] = [];
  if (isAsked("speed"))
    passes.push(await isQuick(itemAt(seasons, 0), 20, 1000), await isQuick(itemAt(seasons, 0), 200, 5000));
  if (isAsked("ahead")) {
    const plays = await playAll(seasons, true);
    const harvests = plays.map(({ harvest }) => harvest);
    const percents = report("Look-ahead, of the hindsight bound (targets: 92 %, 69 finished)", harvests, bounds);
    const gains = seasons.map(
      ({ scores }, at) => itemAt(percents, at) - (100 * (scores?.release_1_0 ?? NaN)) / itemAt(bounds, at),
    );
    console.log(`  least gain over release 1.0: ${Math.min(...gains).toFixed(1)} points (target: -1)`);
    passes.push(
      mean(percents) >= 92,
      finished(harvests) >= 69,
      Math.min(...gains) >= -1,
      datesAreClose(seasons, plays),
    );
  }
  if (isAsked("single"))
    report(
      "look_ahead: false",
      (await playAll(seasons, false)).map(({ harvest }) => harvest),
      bounds,
    );
  if (isAsked("weighted")) report("Weighted rule", seasons.map(playWeighted), bounds);
  if (isAsked("remixed")) {
    const remixed = seasons.map((season, index) => remix(season, seasons, FIRST_REMIX_SEED + index));
    const single = (await playAll(remixed, false)).map(({ harvest }) => harvest);
    const plays = await playAll(remixed, true);
    const label = `Remixed seasons, of the score with look_ahead: false (${finished(single)} finished)`;
    report(
      label,
      plays.map(({ harvest }) => harvest),
      single.map(({ score }) => score),
    );
    datesAreClose(remixed, plays);
  }
  return passes.every(Boolean);
}
