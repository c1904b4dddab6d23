import { z } from "zod";
import { UserError } from "../base/errors.ts";
import { hostZone, isoLocal, type Zone } from "../base/time.ts";
import type { Context } from "../context.ts";
import { cometProblem, matchComets, readComets } from "../feeds/comets.ts";
import type { Answer } from "../model/answer.ts";
import { args } from "../model/args.ts";
import { fieldOf } from "../model/field.ts";
import type { Rig } from "../model/rig.ts";
import { DEFAULT_HORIZON_OFFSET_DEG, DEFAULT_MIN_ALTITUDE_DEG } from "../model/rules.ts";
import type { Comet } from "../model/target.ts";
import { readTime } from "../nina/application.ts";
import { isFault, type NinaClient } from "../nina/client.ts";
import { readRig } from "../nina/rig.ts";
import { oldElementsRemark } from "../planner/comet-remarks.ts";
import { readInstant } from "../planner/hours.ts";
import { isComet } from "../planner/locate.ts";
import { type CatalogueObject, exactMatches, lookUp, searchCatalogue } from "../sky/catalogue.ts";
import { brightestFirst, cometMotion, cometPlace } from "../sky/comet-orbit.ts";
import { findNight } from "../sky/ephemeris.ts";
import { bandOf } from "../sky/moon-avoidance.ts";
import { separationDeg } from "../sky/panes.ts";
import { suggestTargets } from "../sky/suggest.ts";
import { defineTool, type Tool } from "./tool.ts";

const DEFAULT_LIMIT = 10;

const row = ({ name, aliases, rareNames, type, raHours, decDeg, sizeArcmin, magnitude }: CatalogueObject): object => ({
  name,
  // A famous object has many rare nicknames, which would only fill the answer.
  aliases: [...aliases, ...rareNames.filter((rare) => rare !== name).slice(0, 1)],
  type,
  ra_hours: raHours,
  dec_deg: decDeg,
  size_arcmin: sizeArcmin,
  magnitude,
});

function cometRow(comet: Comet, atMs: number): object {
  const { at, magnitude, distanceAu } = cometPlace(comet, atMs);
  return {
    name: comet.name,
    aliases: [comet.designation],
    type: "comet",
    ra_hours: Number(at.raHours.toFixed(6)),
    dec_deg: Number(at.decDeg.toFixed(5)),
    size_arcmin: null,
    magnitude: magnitude === undefined ? null : Number(magnitude.toFixed(1)),
    distance_au: Number(distanceAu.toFixed(4)),
    arcsec_per_hour: Number(cometMotion(comet, atMs).arcsecPerHour.toFixed(1)),
    note: oldElementsRemark(comet, atMs),
  };
}

/** Looking up works while N.I.N.A. is closed, by this computer's clock. */
async function readMoment(at: string | null | undefined, nina: NinaClient): Promise<{ atMs: number; zone: Zone }> {
  const { nowMs, zone } = await readTime(nina).catch((error: unknown) => {
    if (!isFault(error, "down", "starting")) throw error;
    return { nowMs: Date.now(), zone: hostZone };
  });
  return { atMs: at ? readInstant("at", at.trim(), zone, nowMs) : nowMs, zone };
}

/** The word alone asks for all of them. */
const isEveryComet = (query: string): boolean => /^\s*comets?\s*$/i.test(query);

async function searchComets(
  query: string,
  at: string | null | undefined,
  limit: number,
  { nina, projectDir }: Context,
): Promise<Answer> {
  const all = readComets(projectDir)?.comets ?? [];
  const found = isEveryComet(query) ? all : matchComets(all, query);
  if (found.length === 0) return { data: { exact: false, note: cometProblem(projectDir, query), targets: [] } };
  const { atMs, zone } = await readMoment(at, nina);
  const targets = brightestFirst(found, atMs)
    .slice(0, limit)
    .map(({ comet }) => cometRow(comet, atMs));
  return { data: { exact: found.length === 1, at: isoLocal(atMs, zone), targets } };
}

function search(
  query: string,
  at: string | null | undefined,
  limit: number,
  context: Context,
): Answer | Promise<Answer> {
  const { problem } = lookUp(query);
  const isDiscoverer = (): boolean => matchComets(readComets(context.projectDir)?.comets ?? [], query).length > 0;
  if (isEveryComet(query) || isComet({ name: query }) || (problem && isDiscoverer()))
    return searchComets(query, at, limit, context);
  const targets = searchCatalogue(query, limit).map(row);
  return { data: { exact: !problem, note: problem?.replace(", or search with find_targets", ""), targets } };
}

/** A list or an image folder that cannot be read costs only this refinement. */
async function findFinished(
  context: Context,
  rig: Rig,
  notes: string[],
): Promise<(object: CatalogueObject) => boolean> {
  const { finishedTargets } = await import("../planner/season/finished.ts");
  try {
    const finished = await finishedTargets(context, rig);
    const named = new Set(finished.flatMap(({ name }) => exactMatches(name)));
    const panes = finished.flatMap((target) => target.panes);
    return (object) =>
      named.has(object) || panes.some((at) => separationDeg(at, object) * 120 < (object.sizeArcmin ?? 0) / 2);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    notes.push(`Finished targets may be among these. ${error.message}`);
    return () => false;
  }
}

async function suggest(context: Context, at: string | null | undefined, limit: number): Promise<Answer> {
  const rig = await readRig(context.nina);
  const { profile, zone, horizon } = rig;
  const atMs = at ? readInstant("at", at.trim(), zone, rig.nowMs) : rig.nowMs;
  const astronomical = findNight(profile.site, atMs, "astronomical");
  const dark = astronomical ?? findNight(profile.site, atMs, "nautical");
  if (!dark) return { data: { night: null, note: "The Sun stays above -12°: there is no darkness.", targets: [] } };

  const notes = astronomical ? [] : ["There is no astronomical darkness. These need the rule twilight: nautical."];
  const suggestions = suggestTargets(
    {
      site: profile.site,
      night: { startMs: Math.max(dark.startMs, atMs), endMs: dark.endMs },
      horizon,
      minAltitudeDeg: DEFAULT_MIN_ALTITUDE_DEG,
      horizonOffsetDeg: DEFAULT_HORIZON_OFFSET_DEG,
      fieldOfViewDeg: fieldOf(rig),
      hasNarrowband: profile.has.filter_wheel && profile.filters.some(({ name }) => bandOf(name) === "narrowband"),
      isFinished: await findFinished(context, rig, notes),
    },
    limit,
  );
  return {
    data: {
      night: { dusk: isoLocal(dark.startMs, zone), dawn: isoLocal(dark.endMs, zone) },
      field_of_view_deg: fieldOf(rig)?.map((side) => Number(side.toFixed(2))) ?? null,
      note: notes.join(" ") || undefined,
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
      'Look up an object, star or comet by any name or number (J2000), best match first; "comets" lists the brightest. ' +
      "With no query: what suits tonight and this field of view. Never recall coordinates yourself.",
    effect: "reads",
    input: args({
      query: z.string().max(200).nullish(),
      at: z.string().nullish().describe("ISO time; default now"),
      limit: z.int().min(1).max(500).nullish(),
    }),
    async run({ query, at, limit }, context) {
      if (query?.trim()) return search(query, at, limit ?? DEFAULT_LIMIT, context);
      return suggest(context, at, limit ?? DEFAULT_LIMIT);
    },
  }),
];
