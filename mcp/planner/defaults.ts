// What suits the rig and the type of object, where a wish does not say.
import { UserError } from "../base/errors.ts";
import { type FilterRole, filterRole } from "../model/filter-names.ts";
import type { Goal } from "../model/goal.ts";
import type { Profile } from "../model/profile.ts";
import { emitsLines, type ObjectType } from "../sky/catalogue.ts";
import { bandOf } from "../sky/moon-avoidance.ts";
import { NO_SETUP, type Slot, wheelFilters, wheelSlots } from "./wheel.ts";

export { wheelFilters };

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
const WHOLE_SPECTRUM = /uv.?ir|ir.?cut|l.?pro|l.?[123]\b|cls|lps|l.?quad|l.?qef|open|empty|none|osc|colou?r/i;

const SAY_WHICH = 'Name the filters on its line, or say what each is under Filters:, as in "- Slot 5 is Ha".';

const isStarry = (type: KnownType): boolean => type === "star" || Boolean(type?.endsWith("cluster"));

/** A quad-band filter passes a galaxy's light only in a few gaps, whatever it does for the Moon's. */
export const passesLinesOnly = (name: string): boolean => bandOf(name) === "narrowband" || /(?<!l.?)quad/i.test(name);

function withRoles(slots: Slot[], roles: FilterRole[]): Slot[] {
  return roles.flatMap((role) => slots.find(({ is }) => filterRole(is) === role) ?? []);
}

/** The filter that passes the most light. */
export function luminance(slots: Slot[]): Slot | undefined {
  return withRoles(slots, ["L"])[0] ?? slots.find(({ is }) => WHOLE_SPECTRUM.test(is) && !passesLinesOnly(is));
}

const listed = (slots: Slot[]): string => slots.map(({ name }) => name).join(", ");

/** Whatever falls short of the usual set, or rests on a guess, is told in `remarks`. */
export function defaultFilters(slots: Slot[], type: KnownType, remarks: string[]): Slot[] {
  const usable = slots.filter(({ is }) => !NO_LIGHT.test(is));
  const narrow = usable.filter(({ is }) => passesLinesOnly(is));
  const clear = [luminance(slots) ?? []].flat();
  const usual = (roles: FilterRole[], found: Slot[]): Slot[] => {
    const lacking = roles.filter((role) => (role === "L" ? clear : withRoles(usable, [role])).length === 0);
    if (lacking.length > 0)
      remarks.push(
        `It gets ${listed(found)} only: no filter of the wheel is known as ${lacking.join(" or ")}. ${SAY_WHICH}`,
      );
    return found;
  };

  if (emitsLines(type) && narrow.length > 0) {
    const roles: FilterRole[] = type === "emission nebula" ? ["Ha", "OIII", "SII"] : ["Ha", "OIII"];
    const lines = withRoles(usable, roles);
    return lines.length > 0 ? usual(roles, lines) : narrow.slice(0, 1);
  }
  const rgb = withRoles(usable, ["R", "G", "B"]);
  const roles: FilterRole[] = isStarry(type) ? ["R", "G", "B"] : ["L", "R", "G", "B"];
  if (rgb.length === 3) return usual(roles, [...(isStarry(type) ? [] : clear), ...rgb]);
  const unknown = usable.filter(
    (slot) => !narrow.includes(slot) && !filterRole(slot.is) && !WHOLE_SPECTRUM.test(slot.is),
  );
  // A colour camera needs no more. Colours, or names that tell nothing, suggest a set that was not made out.
  if (clear.length > 0) return rgb.length + unknown.length > 0 ? usual(roles, clear) : clear;
  if (rgb.length > 0) return usual(roles, rgb);

  const [guess] = type === undefined ? [...unknown, ...narrow] : unknown;
  if (guess) {
    const why = unknown.includes(guess)
      ? `The filters' names tell nothing (${listed(unknown)})`
      : "The wheel has no broadband filter";
    remarks.push(`${why}, so ${guess.name} was picked. ${SAY_WHICH}`);
    return [guess];
  }
  const needs =
    narrow.length > 0 ? `It needs a broadband filter, and the wheel has none` : "No filter of the wheel suits it";
  throw new UserError(`${needs} (${listed(slots) || "the profile lists none"}). Name one on its line.`);
}

export function defaultExposureSeconds(profile: Profile, type: KnownType, filter: string): number {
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
  return chosen ?? luminance(wheelSlots(profile, NO_SETUP))?.name ?? goals[0]?.exposure.filter;
}
