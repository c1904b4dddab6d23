import { z } from "zod";
import { isoLocal } from "../base/time.ts";
import type { Answer } from "../model/answer.ts";
import { args } from "../model/args.ts";
import { fieldOf } from "../model/field.ts";
import type { Rig } from "../model/rig.ts";
import { DEFAULT_HORIZON_OFFSET_DEG, DEFAULT_MIN_ALTITUDE_DEG } from "../model/rules.ts";
import { readRig } from "../nina/rig.ts";
import { readInstant } from "../planner/hours.ts";
import { type CatalogueObject, lookUp, searchCatalogue } from "../sky/catalogue.ts";
import { findNight } from "../sky/ephemeris.ts";
import { bandOf } from "../sky/moon-avoidance.ts";
import { suggestTargets } from "../sky/suggest.ts";
import { defineTool, type Tool } from "./tool.ts";

const DEFAULT_LIMIT = 10;

const row = ({ name, aliases, type, raHours, decDeg, sizeArcmin, magnitude }: CatalogueObject): object => ({
  name,
  aliases,
  type,
  ra_hours: raHours,
  dec_deg: decDeg,
  size_arcmin: sizeArcmin,
  magnitude,
});

function search(query: string, limit: number): Answer {
  const { problem } = lookUp(query);
  const targets = searchCatalogue(query, limit).map(row);
  return { data: { exact: !problem, note: problem?.replace(", or search with find_targets", ""), targets } };
}

function suggest(rig: Rig, at: string | null | undefined, limit: number): Answer {
  const { profile, zone, horizon } = rig;
  const atMs = at ? readInstant("at", at.trim(), zone, rig.nowMs) : rig.nowMs;
  const astronomical = findNight(profile.site, atMs, "astronomical");
  const dark = astronomical ?? findNight(profile.site, atMs, "nautical");
  if (!dark) return { data: { night: null, note: "The Sun stays above -12°: there is no darkness.", targets: [] } };

  const suggestions = suggestTargets(
    {
      site: profile.site,
      night: { startMs: Math.max(dark.startMs, atMs), endMs: dark.endMs },
      horizon,
      minAltitudeDeg: DEFAULT_MIN_ALTITUDE_DEG,
      horizonOffsetDeg: DEFAULT_HORIZON_OFFSET_DEG,
      fieldOfViewDeg: fieldOf(rig),
      hasNarrowband: profile.has.filter_wheel && profile.filters.some(({ name }) => bandOf(name) === "narrowband"),
    },
    limit,
  );
  return {
    data: {
      night: { dusk: isoLocal(dark.startMs, zone), dawn: isoLocal(dark.endMs, zone) },
      field_of_view_deg: fieldOf(rig)?.map((side) => Number(side.toFixed(2))) ?? null,
      note: astronomical ? undefined : "There is no astronomical darkness. These need the rule twilight: nautical.",
      targets: suggestions.map(({ object, usableHours, peakAltitudeDeg, clearOfMoon }) => ({
        ...row(object),
        usable_hours: Number(usableHours.toFixed(1)),
        peak_altitude_deg: Math.round(peakAltitudeDeg),
        clear_of_moon: clearOfMoon,
      })),
    },
  };
}

export const targetTools: Tool[] = [
  defineTool({
    name: "find_targets",
    description:
      "Look up a deep-sky object by any name or number in the offline catalogue (J2000), best match first. " +
      "With no query: what suits tonight and this field of view. Never recall coordinates yourself.",
    effect: "reads",
    input: args({
      query: z.string().max(200).nullish(),
      at: z.string().nullish().describe("ISO time; default now"),
      limit: z.int().min(1).max(500).nullish(),
    }),
    async run({ query, at, limit }, { nina }) {
      if (query?.trim()) return search(query, limit ?? DEFAULT_LIMIT);
      return suggest(await readRig(nina), at, limit ?? DEFAULT_LIMIT);
    },
  }),
];
