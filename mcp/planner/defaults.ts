// What suits the rig and the type of object, where a wish does not say.
import { UserError } from "../base/errors.ts";
import type { Goal } from "../model/goal.ts";
import type { Profile } from "../model/profile.ts";
import { emitsLines, type ObjectType } from "../sky/catalogue.ts";
import { bandOf } from "../sky/moon-avoidance.ts";
import { type FilterRole, filterRole } from "../wishlist/filters.ts";

/** Undefined for a position that the catalogue does not know. */
type KnownType = ObjectType | undefined;

const EXPOSURE_SECONDS = {
  guided: { stars: 60, broadband: 120, narrowband: 300 },
  unguided: { stars: 30, broadband: 60, narrowband: 120 },
};
const TOTAL_SECONDS = { stars: 3600, other: 3 * 3600 };
const BATCH_SECONDS = 1200;

const NO_LIGHT =
  /dark|blank|black|block|opaque|closed|cap\b|shutter|solar|grating|spectr|sa ?[12]00|methane|ch4|^ir|^u$|^uv$/i;
const WHOLE_SPECTRUM = /uv.?ir|ir.?cut|l.?pro|l.?[123]\b|cls|lps|quad|open|empty|none|osc|colou?r/i;

const isStarry = (type: KnownType): boolean => type === "star" || Boolean(type?.endsWith("cluster"));

export const wheelFilters = ({ has, filters }: Profile): string[] =>
  has.filter_wheel ? filters.map(({ name }) => name) : [];

function withRoles(filters: string[], roles: FilterRole[]): string[] {
  return roles.flatMap((role) => filters.find((name) => filterRole(name) === role) ?? []);
}

/** The filter that passes the most light. */
export function luminance(filters: string[]): string | undefined {
  return (
    withRoles(filters, ["L"])[0] ?? filters.find((name) => WHOLE_SPECTRUM.test(name) && bandOf(name) === "broadband")
  );
}

export function defaultFilters(filters: string[], type: KnownType): string[] {
  const usable = filters.filter((name) => !NO_LIGHT.test(name));
  const lines = withRoles(usable, type === "emission nebula" ? ["Ha", "OIII", "SII"] : ["Ha", "OIII"]);
  const anyNarrow = usable.filter((name) => bandOf(name) === "narrowband").slice(0, 1);
  const rgb = withRoles(usable, ["R", "G", "B"]);
  const clear = [luminance(filters) ?? []].flat();
  const choices = [
    ...(emitsLines(type) ? [lines, anyNarrow] : []),
    rgb.length === 3 ? [...(isStarry(type) ? [] : clear), ...rgb] : [],
    clear,
    usable.filter((name) => bandOf(name) === "broadband").slice(0, 1),
    lines,
    anyNarrow,
  ];
  const chosen = choices.find((names) => names.length > 0);
  if (chosen) return chosen;
  throw new UserError(`No filter of the wheel suits it (${filters.join(", ") || "the profile lists none"}). Name one.`);
}

export function defaultExposureSeconds(profile: Profile, type: KnownType, filter: string | undefined): number {
  const exposures = EXPOSURE_SECONDS[profile.has.guider ? "guided" : "unguided"];
  if (bandOf(filter) === "narrowband") return exposures.narrowband;
  return isStarry(type) ? exposures.stars : exposures.broadband;
}

export const defaultTotalSeconds = (type: KnownType): number => TOTAL_SECONDS[isStarry(type) ? "stars" : "other"];

/** Every change of filter costs an autofocus, so short exposures go in longer batches. */
export function batchSizeFor(goals: Goal[]): number {
  const longestSeconds = Math.max(...goals.map(({ exposure }) => exposure.seconds));
  return Math.min(Math.max(Math.round(BATCH_SECONDS / longestSeconds), 5), 20);
}

export function referenceFilter(profile: Profile, goals: Goal[]): string | undefined {
  if (!profile.has.filter_wheel) return undefined;
  const chosen = profile.filters.find((filter) => filter.usedForAutofocus)?.name;
  return chosen ?? luminance(wheelFilters(profile)) ?? goals[0]?.exposure.filter;
}
