// Seasons of real cloud, and the score of the frames taken in one.
import { sumBy } from "es-toolkit";
import { z } from "zod";
import { packagePath, readText } from "../../mcp/base/files.ts";
import { itemAt } from "../../mcp/base/lists.ts";
import type { Span } from "../../mcp/base/spans.ts";
import { HOUR_MS } from "../../mcp/base/time.ts";
import { moonTrack, daysFromFullMoon, targetTrack } from "../../mcp/sky/ephemeris.ts";
import { DEFAULT_MOON_LIMITS, requiredSeparationDeg } from "../../mcp/sky/moon-avoidance.ts";

export const FRAME_MS = 300_000;

const instant = z.string().transform(Date.parse);
const spell = z.tuple([instant, instant]).transform(([startMs, endMs]): Span => ({ startMs, endMs }));

const seasonSchema = z.object({
  name: z.string(),
  site: z
    .object({ latitude: z.number(), longitude: z.number(), elevation: z.number() })
    .transform((site) => ({ latitudeDeg: site.latitude, longitudeDeg: site.longitude, elevationM: site.elevation })),
  season_end: z.string(),
  targets: z.array(
    z.object({
      name: z.string(),
      ra_hours: z.number(),
      dec_deg: z.number(),
      priority: z.number(),
      frames: z.record(z.string(), z.number()),
    }),
  ),
  nights: z.array(z.object({ dusk: instant, dawn: instant, clear: z.array(spell) })),
  scores: z.object({ hindsight_bound: z.number(), release_1_0: z.number() }).optional(),
});

export type Season = z.output<typeof seasonSchema>;
export type SeasonTarget = Season["targets"][number];

export const readSeasons = (): Season[] =>
  z.array(seasonSchema).parse(JSON.parse(readText(packagePath("test", "fixtures", "seasons", "seasons.json"))));

/** The same site and dates, with another season's cloud from another day on, and the targets moved and dealt afresh. */
export function remix(season: Season, all: Season[], seed: number): Season {
  let state = seed * 7919 + 13;
  const random = (): number => (state = (state * 48_271) % 0x7fffffff) / 0x7fffffff;
  const pick = <T>(list: T[]): T => itemAt(list, Math.floor(random() * list.length));
  random();
  const donor = pick(all).nights;
  const shift = pick([...donor.keys()]);
  const nights = season.nights.map(({ dusk, dawn }, index) => {
    const other = itemAt(donor, (index + shift) % donor.length);
    const moved = (atMs: number): number =>
      dusk + Math.round((((atMs - other.dusk) / (other.dawn - other.dusk)) * (dawn - dusk)) / FRAME_MS) * FRAME_MS;
    const clear = other.clear.map(({ startMs, endMs }) => ({ startMs: moved(startMs), endMs: moved(endMs) }));
    return { dusk, dawn, clear: clear.filter(({ startMs, endMs }) => endMs > startMs) };
  });
  const targets = season.targets.map((target) => ({
    ...target,
    ra_hours: Number(((target.ra_hours + 22.5 + 3 * random()) % 24).toFixed(4)),
    priority: pick([1, 2, 3]),
    frames: pick(season.targets).frames,
  }));
  return { ...season, name: `${season.name} remix`, nights, targets, scores: undefined };
}

/** The frames of one play. It refuses any that break the rules, by exact positions. */
export class Harvest {
  readonly left: Map<SeasonTarget, Record<string, number>>;
  readonly finishedAtMs = new Map<SeasonTarget, number>();
  private readonly hours = new Map<SeasonTarget, number>();

  constructor(private readonly season: Season) {
    this.left = new Map(season.targets.map((target) => [target, { ...target.frames }]));
  }

  /** `graceDeg` forgives the rounding in a schedule. */
  allows(target: SeasonTarget, filter: string, startMs: number, graceDeg = 0): boolean {
    const { site } = this.season;
    const atMs = startMs + FRAME_MS / 2;
    const track = targetTrack(site, { raHours: target.ra_hours, decDeg: target.dec_deg }, atMs);
    if (Math.min(track.altitudeDeg(startMs), track.altitudeDeg(startMs + FRAME_MS)) < 30 - graceDeg) return false;
    const moon = moonTrack(site, atMs);
    const limit = DEFAULT_MOON_LIMITS[filter === "L" ? "broadband" : "narrowband"];
    return (
      moon.altitudeDeg(atMs) <= graceDeg ||
      moon.separationDeg(track) >= requiredSeparationDeg(limit, daysFromFullMoon(atMs)) - graceDeg
    );
  }

  take(target: SeasonTarget, filter: string, startMs: number): void {
    const left = this.left.get(target) ?? {};
    if (!left[filter]) throw new Error(`${target.name} was given more ${filter} frames than it wants.`);
    if (!this.allows(target, filter, startMs, 0.2)) throw new Error(`${target.name} ${filter} breaks a limit.`);
    left[filter] -= 1;
    const atMs = startMs + FRAME_MS / 2;
    const track = targetTrack(this.season.site, { raHours: target.ra_hours, decDeg: target.dec_deg }, atMs);
    const sine = Math.sin((track.altitudeDeg(atMs) * Math.PI) / 180);
    this.hours.set(target, (this.hours.get(target) ?? 0) + (sine * FRAME_MS) / HOUR_MS);
    if (Object.values(left).every((count) => count === 0)) this.finishedAtMs.set(target, startMs);
  }

  get score(): number {
    return sumBy(
      [...this.hours],
      ([target, hours]) => 4 ** (1 - target.priority) * hours * (this.finishedAtMs.has(target) ? 1 : 0.5),
    );
  }
}
