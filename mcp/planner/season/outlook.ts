// For every line of the wishlist: what it has, when it is best placed, and when it is likely to be finished.
import { partition, sumBy } from "es-toolkit";
import { itemAt } from "../../base/lists.ts";
import { addDays, type Zone } from "../../base/time.ts";
import type { Context } from "../../context.ts";
import { fetchArchive } from "../../frames/archive.ts";
import { addTallies, type GoalTally, type Tally } from "../../frames/tally.ts";
import type { Forecast } from "../../model/forecast.ts";
import type { Rig } from "../../model/rig.ts";
import { findNight } from "../../sky/ephemeris.ts";
import { moonResponse } from "../../sky/moon-avoidance.ts";
import type { Note, Wish } from "../../wishlist/types.ts";
import { fetchForecast, forecastProblem } from "../cloud.ts";
import { wheelFilters } from "../defaults.ts";
import { type Line, toLines } from "../lines.ts";
import { countWishes } from "../planned-wishes.ts";
import { readWishesInForce } from "../changes.ts";
import { findChances } from "./chances.ts";
import { climateOf } from "./climate.ts";
import { type Season, seasonOf, toPicture } from "./index.ts";
import { type SeasonNight, seasonNights } from "./nights.ts";
import { prospects } from "./reasons.ts";
import { type Fate, rehearse } from "./rehearsal.ts";
import type { Climate, Picture } from "./types.ts";

const YEAR_DAYS = 364;
/** A month is among the best when its nights give this share of the best month's. */
const BEST_SHARE = 0.8;
/** Of the season, in search of what to drop. */
const MOST_REPLAYS = 3;

export interface LineOutlook {
  wish: Wish;
  name: string;
  /** Why it is not shot. */
  skip?: string;
  /** Each summed over the panes. */
  goals: (Tally & Pick<GoalTally, "goal" | "held">)[];
  /** For each night of the coming year, the dark hours in which it is high enough. The Moon is left out. */
  year: { date: string; hours: number }[];
  /** 1 is January, in the order in which they come. */
  bestMonths: number[];
  /** Null when no night serves it, or when it never goes out of season. */
  lastChance: string | null;
  /** Absent unless it still wants frames. */
  fate?: Fate;
}

export interface SeasonOutlook {
  firstDate: string;
  lastDate: string;
  climate: Climate;
  isClimateGiven: boolean;
  /** That can be expected until `lastDate`. */
  clearHours: number;
  lines: LineOutlook[];
  /** Lines that the season cannot finish, and those that could be finished without them. */
  advice: { drop: string[]; frees: string[] };
  notes: Note[];
  nowMs: number;
  zone: Zone;
  forecast?: Forecast;
}

export interface SeasonRequest {
  wishlist?: string | null;
  clear_share?: number | null;
}

function yearsOf(
  season: Season,
  pictures: Picture[],
  nights: SeasonNight[],
): Pick<LineOutlook, "year" | "bestMonths">[] {
  const needs = [{ moon: moonResponse(null, { moon_avoidance: false }), hours: 1 }];
  const middles = pictures.map(({ panes }) => ({ ...itemAt(panes, panes.length >> 1), needs }));
  const bare = middles.map((pane) => ({ weight: 1, keptHours: 0, panes: [pane] }));
  const byNight = findChances(season.sky.site, bare, nights).nights.map(({ night, chances }) => {
    const totals = pictures.map(() => ({ date: night.date, hours: 0, merit: 0 }));
    for (const { hours, cell } of chances) {
      cell.needs.forEach((picture, at) => {
        itemAt(totals, picture).hours += hours;
        itemAt(totals, picture).merit += hours * itemAt(cell.qualities, at);
      });
    }
    return totals;
  });
  const months = nights.map(({ date }) => Number(date.slice(5, 7)));
  return pictures.map((_, picture) => {
    const year = byNight.map((totals) => itemAt(totals, picture));
    const merits = Array.from({ length: 12 }, (_month, index) =>
      sumBy(
        year.filter((_night, night) => months[night] === index + 1),
        ({ merit }) => merit,
      ),
    );
    const isBest = (index: number): boolean => itemAt(merits, index % 12) > BEST_SHARE * Math.max(...merits);
    const first = Math.max(
      0,
      merits.findIndex((_merit, index) => isBest(index) && !isBest(index + 11)),
    );
    const bestMonths = merits.flatMap((_merit, step) => (isBest(first + step) ? ((first + step) % 12) + 1 : []));
    return { year, bestMonths };
  });
}

/** Drops half of what is short, those that lack most first, and sees whether the rest can then be finished in time. */
function adviceOf(
  { lines, chances, standing }: Season,
  first: Fate[],
  replay: (hoursLeft: number[]) => Fate[],
): SeasonOutlook["advice"] {
  const shortIn = (fates: Fate[], among: number[]): number[] =>
    among.filter((at) => itemAt(fates, at).shareInTime < 1 && !itemAt(lines, at).wish.endless);
  const lacks = (at: number): number =>
    (1 - itemAt(first, at).shareInTime) * sumBy(chances.needs, ({ picture, hours }) => (picture === at ? hours : 0));
  const short = shortIn(first, [...first.keys()]);
  const dropped = new Set<number>();
  let doubtful = short.toSorted((a, b) => lacks(b) - lacks(a));
  for (let round = 0; round < MOST_REPLAYS && doubtful.length > 1; round++) {
    for (const at of doubtful.splice(0, doubtful.length >> 1)) dropped.add(at);
    const hoursLeft = chances.needs.map(({ picture }, need) =>
      dropped.has(picture) ? 0 : itemAt(standing.hoursLeft, need),
    );
    doubtful = shortIn(replay(hoursLeft), doubtful);
  }
  const [drop, frees] = partition(short, (at) => dropped.has(at) || doubtful.includes(at));
  const nameOf = (at: number): string => itemAt(lines, at).target.name;
  return { drop: drop.map(nameOf), frees: frees.map(nameOf) };
}

/** It changes nothing. The first night is the one in progress, or the next. */
export async function seasonOutlook(context: Context, rig: Rig, request: SeasonRequest): Promise<SeasonOutlook> {
  const list = readWishesInForce(context.projectDir, { wishlist: request.wishlist }, wheelFilters(rig.profile), rig);
  const { rules } = list;
  const [cloud] = await Promise.all([fetchForecast(context, rig, rules), fetchArchive(context, rig)]);
  const count = countWishes(context, rig, list);
  const placed = count.lines.flatMap((line) => (line.target ? [{ ...line, target: line.target }] : []));
  const nowMs = Math.max(rig.nowMs, findNight(rig.profile.site, rig.nowMs, "nautical")?.startMs ?? 0);
  const lines = toLines(placed, context, rig, list, nowMs);
  const shot = lines.filter((_, index) => !itemAt(placed, index).skip);
  const season = seasonOf(context, rig, rules, shot, nowMs);
  const { sky, firstDate, lastDate, chances, standing } = season;
  const climate = request.clear_share ? climateOf(request.clear_share, season.climate.nights) : season.climate;

  const replay = (hoursLeft: readonly number[]): Fate[] =>
    rehearse(chances, { ...standing, hoursLeft }, climate, rules.look_ahead !== false && !rules.tie_break);
  const fates = replay(standing.hoursLeft);
  const ahead = prospects(chances, standing, climate);
  const pictures = lines.map((line) => toPicture(line, context, rig, rules));
  const years = yearsOf(season, pictures, seasonNights(sky, firstDate, addDays(firstDate, YEAR_DAYS)));

  const outlooks = count.lines.map(({ wish, name, skip, panes }): LineOutlook => {
    const index = lines.findIndex((line) => line.wish === wish);
    const line: Line | undefined = lines[index];
    const picture = line ? season.lines.indexOf(line) : -1;
    const lastChance = ahead[picture]?.lastChance ?? null;
    const isOpenEnded = !rules.season_end && lastChance !== null && addDays(lastChance, 14) > lastDate;
    return {
      wish,
      name,
      skip: skip ?? line?.outOfBounds,
      goals: (panes[0] ?? []).map(({ goal }, group) => {
        const tallies = panes.map((pane) => itemAt(pane, group));
        return { goal, ...addTallies(tallies), held: tallies.find(({ held }) => held)?.held };
      }),
      ...(years[index] ?? { year: [], bestMonths: [] }),
      lastChance: isOpenEnded ? null : lastChance,
      fate: wish.endless ? undefined : fates[picture],
    };
  });
  const remarks = [
    forecastProblem(cloud),
    rules.season_end && rules.season_end < firstDate
      ? `season_end, ${rules.season_end}, is past, so only tonight is counted on. Move it or remove it.`
      : undefined,
  ];
  const slots = chances.nights.flatMap((night) => night.chances).filter(({ slot }) => slot.endMs > nowMs);
  return {
    firstDate,
    lastDate,
    climate,
    isClimateGiven: !!request.clear_share,
    clearHours: climate.share * sumBy(slots, ({ hours }) => hours),
    lines: outlooks,
    advice: adviceOf(season, fates, replay),
    notes: [...remarks.flatMap((text) => (text ? { text } : [])), ...list.unreadLimits, ...count.notes],
    nowMs: rig.nowMs,
    zone: rig.zone,
    forecast: cloud.forecast,
  };
}
