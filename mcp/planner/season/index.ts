// The season as the planner sees it: the wishlist's lines as pictures, and what tonight's frames are worth to them.
import { sumBy } from "es-toolkit";
import { groupsInOrder, itemAt } from "../../base/lists.ts";
import { mergeSpans, noonToNoon, type Span } from "../../base/spans.ts";
import { addDays, HOUR_MS, nightDate, SECOND_MS } from "../../base/time.ts";
import type { Context } from "../../context.ts";
import { readArchive } from "../../frames/archive.ts";
import type { Rig } from "../../model/rig.ts";
import type { Rules } from "../../model/rules.ts";
import type { Candidate } from "../../schedule/index.ts";
import { cometPosition } from "../../sky/comet-orbit.ts";
import { moonResponse } from "../../sky/moon-avoidance.ts";
import { allowsNight } from "../../wishlist/nights.ts";
import { type Hours, WindowClock } from "../hours.ts";
import { type Line, switchSecondsOf } from "../lines.ts";
import { allNeeds, type Chances, findChances } from "./chances.ts";
import { learnClimate, NIGHTS_REMEMBERED } from "./climate.ts";
import { type SeasonNight, seasonNights, type Sky } from "./nights.ts";
import { priceNeeds, type Standing } from "./prices.ts";
import { type Prospect, prospects } from "./reasons.ts";
import type { Climate, Need, Picture } from "./types.ts";

const DEFAULT_SEASON_DAYS = 364;
/** A later `season_end` would only slow the planning. */
const LONGEST_SEASON_DAYS = 730;
/** Cloud and the sky's turning end a visit about this often. */
const SECONDS_PER_VISIT = 2 * 3600;

const toHours = (seconds: number): number => (seconds * SECOND_MS) / HOUR_MS;

export interface Season {
  sky: Sky;
  firstDate: string;
  lastDate: string;
  /** One for each of `chances.pictures`. */
  lines: Line[];
  chances: Chances;
  standing: Standing;
  climate: Climate;
}

function needsOf({ groups }: Candidate, rules: Rules, switchSeconds: number): Need[] {
  const wanted = groups
    .filter(({ count }) => count > 0)
    .map((group) => ({ ...group, moon: moonResponse(group.filterName, rules, group.moonLimit) }));
  return groupsInOrder(wanted, ({ moon }) => moon.key).map((alike) => {
    const seconds = sumBy(
      alike,
      ({ count, exposureSeconds, overheadSeconds }) =>
        count * (exposureSeconds + (rules.frame_overhead_seconds ?? overheadSeconds)),
    );
    return { moon: itemAt(alike, 0).moon, hours: toHours(seconds + switchSeconds * (1 + seconds / SECONDS_PER_VISIT)) };
  });
}

function allowedOf({ wish, candidates, outOfBounds }: Line, rig: Rig): Picture["allowed"] {
  if (!wish.window && !wish.nights && !outOfBounds) return undefined;
  return ({ date, dark, slots }: SeasonNight): Span[] => {
    if (outOfBounds || !allowsNight(wish.nights, date)) return [];
    if (!wish.window) return [dark];
    const moonUp = mergeSpans(slots.filter(({ moon }) => moon));
    return new WindowClock(rig, { night: dark, span: dark }, moonUp).allowed(wish.window, itemAt(candidates, 0));
  };
}

export function toPicture(line: Line, context: Context, rig: Rig, rules: Rules): Picture {
  const { wish, candidates, comet, panes } = line;
  return {
    weight: 4 ** (1 - itemAt(candidates, 0).priority),
    keptHours: toHours(sumBy(panes.flat(), ({ kept, wanted }) => Math.min(kept.seconds, wanted.seconds))),
    panes: candidates.map((candidate) => ({
      at: { raHours: candidate.raHours, decDeg: candidate.decDeg },
      positionAt: comet && ((atMs) => cometPosition(comet.orbit, atMs)),
      minAltitudeDeg: candidate.minAltitudeDeg,
      maxAltitudeDeg: candidate.maxAltitudeDeg,
      horizon: rig.horizon,
      horizonOffsetDeg: candidate.horizonOffsetDeg,
      needs: needsOf(candidate, rules, switchSecondsOf(rules, context)),
    })),
    finishFirst: wish.finishFirst,
    endless: wish.endless,
    dueMs: wish.by ? noonToNoon(wish.by, rig.zone).endMs : undefined,
    mostHoursPerNight: wish.nightlyCapSeconds === undefined ? undefined : toHours(wish.nightlyCapSeconds),
    allowed: allowedOf(line, rig),
  };
}

/** Chances do not depend on how many hours are left, so every plan of one night finds the same ones. */
function rememberingLast(): (sky: Sky, lines: Line[], pictures: Picture[], ...dates: [string, string]) => Chances {
  let last: { key: string; chances: Chances } | undefined;
  return (sky, lines, pictures, ...dates) => {
    const limits = lines.map(({ wish, outOfBounds, comet }) => [wish.window, wish.nights, outOfBounds, comet?.orbit]);
    const places = pictures.map(({ panes, dueMs, mostHoursPerNight }) => [
      panes.map((pane) => ({ ...pane, needs: pane.needs.map(({ moon }) => moon.key) })),
      dueMs,
      mostHoursPerNight,
    ]);
    const key = JSON.stringify([sky, dates, limits, places]);
    if (last?.key !== key) last = { key, chances: findChances(sky.site, pictures, seasonNights(sky, ...dates)) };
    return { ...last.chances, pictures, needs: allNeeds(pictures) };
  };
}

const [chancesAhead, chancesBehind] = [rememberingLast(), rememberingLast()];

function climateFromLights(context: Context, rig: Rig, past: (since: string) => Chances, nowMs: number): Climate {
  const since = addDays(nightDate(nowMs, rig.zone), -NIGHTS_REMEMBERED);
  const sinceMs = Date.parse(since);
  const lights = readArchive(context, rig)
    .frames.filter(({ type, startMs }) => type === "light" && startMs >= sinceMs)
    .map(({ startMs, exposure }) => ({ startMs, endMs: startMs + exposure.seconds * SECOND_MS }));
  return learnClimate(lights.length > 0 ? past(since).nights : [], lights, nowMs);
}

/** The lines that still want frames, fillers aside, from the night around `nowMs` to the season's end. */
export function seasonOf(context: Context, rig: Rig, rules: Rules, all: Line[], nowMs: number): Season {
  const lines = all.filter(
    ({ wish, candidates }) => !wish.filler && candidates.some(({ groups }) => groups.some(({ count }) => count > 0)),
  );
  const sky = { site: rig.profile.site, offsetMinutes: rig.zone(nowMs), twilight: rules.twilight ?? "astronomical" };
  const firstDate = nightDate(nowMs, rig.zone);
  const ends = [firstDate, rules.season_end ?? addDays(firstDate, DEFAULT_SEASON_DAYS)].sort();
  const lastDate = itemAt([itemAt(ends, 1), addDays(firstDate, LONGEST_SEASON_DAYS)].sort(), 0);
  const pictures = lines.map((line) => toPicture(line, context, rig, rules));
  const chances = chancesAhead(sky, lines, pictures, firstDate, lastDate);
  const standing = {
    nowMs,
    hoursLeft: chances.needs.map(({ hours }) => hours),
    keptHours: pictures.map(({ keptHours }) => keptHours),
  };
  const past = (since: string): Chances => chancesBehind(sky, lines, pictures, since, firstDate);
  const climate = climateFromLights(context, rig, past, nowMs);
  return { sky, firstDate, lastDate, lines, chances, standing, climate };
}

export interface LookAhead {
  /** Undefined for a filler, and for a group that wants no frames. */
  worth(line: Line, pane: number, group: number): ((quality: number) => number) | undefined;
  prospect(line: Line): Prospect | undefined;
}

export function lookAhead(context: Context, rig: Rig, rules: Rules, all: Line[], { span }: Hours): LookAhead {
  const season = seasonOf(context, rig, rules, all, span.startMs);
  const { lines, chances, standing, climate } = season;
  const worths = priceNeeds(chances, standing, climate);
  const byNeed = new Map(
    chances.needs.map(({ picture, pane, moon }, need) => [`${picture} ${pane} ${moon.key}`, itemAt(worths, need)]),
  );
  const ahead = prospects(chances, standing, climate);
  return {
    worth(line, pane, group) {
      const { filterName, moonLimit } = itemAt(itemAt(line.candidates, pane).groups, group);
      return byNeed.get(`${lines.indexOf(line)} ${pane} ${moonResponse(filterName, rules, moonLimit).key}`);
    },
    prospect: (line) => ahead[lines.indexOf(line)],
  };
}
