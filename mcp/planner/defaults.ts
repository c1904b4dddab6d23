import { UserError } from "../base/errors.ts";
import { sameExposure } from "../model/camera-settings.ts";
import type { Plan } from "../model/plan.ts";
import type { Profile } from "../model/profile.ts";
import { emitsLines, type ObjectType } from "../sky/catalogue.ts";
import { bandOf } from "../sky/moon-avoidance.ts";
import { type FilterRole, filterRole, matchFilter } from "../wishlist/filters.ts";
import { quote } from "../wishlist/scanner.ts";
import type { WishedLights } from "../wishlist/types.ts";

export type Lights = Plan["light_frames"];
export type Calibration = Pick<Plan, "flat_frames" | "dark_frames" | "bias_frames">;
/** Undefined for a position that the catalogue does not know. */
type Kind = ObjectType | undefined;

const EXPOSURE_SECONDS = {
  guided: { stars: 60, broadband: 120, narrowband: 300 },
  unguided: { stars: 30, broadband: 60, narrowband: 120 },
};
const TOTAL_SECONDS = { stars: 3600, other: 3 * 3600 };
const CALIBRATION_COUNTS = { flat: 20, dark: 20, bias: 30 };
const BATCH_SECONDS = 1200;

const NO_LIGHT =
  /dark|blank|black|block|opaque|closed|cap\b|shutter|solar|grating|spectr|sa ?[12]00|methane|ch4|^ir|^u$|^uv$/i;
const WHOLE_SPECTRUM = /uv.?ir|ir.?cut|l.?pro|l.?[123]\b|cls|lps|quad|open|empty|none|osc|colou?r/i;

const isStarry = (kind: Kind): boolean => kind === "star" || Boolean(kind?.endsWith("cluster"));

export const wheelFilters = ({ has, filters }: Profile): string[] =>
  has.filter_wheel ? filters.map(({ name }) => name) : [];

function withRoles(filters: string[], roles: FilterRole[]): string[] {
  return roles.flatMap((role) => filters.find((name) => filterRole(name) === role) ?? []);
}

/** The filter that passes the most light. */
function luminance(filters: string[]): string | undefined {
  return (
    withRoles(filters, ["L"])[0] ?? filters.find((name) => WHOLE_SPECTRUM.test(name) && bandOf(name) === "broadband")
  );
}

function defaultFilters(filters: string[], kind: Kind): string[] {
  const usable = filters.filter((name) => !NO_LIGHT.test(name));
  const lines = withRoles(usable, kind === "emission nebula" ? ["Ha", "OIII", "SII"] : ["Ha", "OIII"]);
  const anyNarrow = usable.filter((name) => bandOf(name) === "narrowband").slice(0, 1);
  const rgb = withRoles(usable, ["R", "G", "B"]);
  const clear = [luminance(filters) ?? []].flat();
  const choices = [
    ...(emitsLines(kind) ? [lines, anyNarrow] : []),
    rgb.length === 3 ? [...(isStarry(kind) ? [] : clear), ...rgb] : [],
    clear,
    usable.filter((name) => bandOf(name) === "broadband").slice(0, 1),
    lines,
    anyNarrow,
  ];
  const chosen = choices.find((names) => names.length > 0);
  if (chosen) return chosen;
  throw new UserError(`No filter of the wheel suits it (${filters.join(", ") || "the profile lists none"}). Name one.`);
}

function profileFilter(typed: string, filters: string[]): string {
  const matches = matchFilter(typed, filters);
  if (matches.length === 1) return matches[0]!;
  throw new UserError(
    matches.length > 1
      ? `The filter ${quote(typed)} could be ${matches.join(" or ")}. Name one.`
      : `The profile has no filter ${quote(typed)}. Available filters: ${filters.join(", ") || "none"}.`,
  );
}

/** The wished lights in the profile's filter names. Without a wheel, frames record no filter, so none is kept. */
export function fitFilters(wished: WishedLights[], profile: Profile, remarks: string[]): WishedLights[] {
  if (profile.has.filter_wheel) {
    return wished.map((group) => ({
      ...group,
      filter: group.filter && profileFilter(group.filter, wheelFilters(profile)),
    }));
  }
  const typed = [...new Set(wished.flatMap(({ filter }) => filter ?? []))];
  if (typed.length > 1) {
    throw new UserError(
      `This rig has no filter wheel to change between ${quote(typed.join(", "))}. Leave the filters out.`,
    );
  }
  if (typed[0])
    remarks.push(`This rig has no filter wheel: ${quote(typed[0])} is shot with whatever filter is fitted.`);
  return wished.map((group) => ({ ...group, filter: undefined }));
}

/** Fills in what the wish leaves open: from the `earlier` plan's lights, else to suit the rig and the object. */
export function completeLights(wished: WishedLights[], profile: Profile, kind: Kind, earlier: Lights = []): Lights {
  const openFilters = (): (string | undefined)[] => {
    if (!profile.has.filter_wheel) return [undefined];
    const used = [...new Set(earlier.flatMap(({ filter_name }) => filter_name ?? []))];
    const filters = wheelFilters(profile);
    return used.length > 0 && used.every((name) => filters.includes(name)) ? used : defaultFilters(filters, kind);
  };
  const asked = wished.length > 0 ? wished : [{}];
  return asked.flatMap((group) => {
    const filters = group.filter === undefined ? openFilters() : [group.filter];
    // Luminance carries the detail, and gets as much time as the three colours together.
    const weight = (filter: string | undefined): number =>
      filter === luminance(wheelFilters(profile)) && filters.length === 4 ? 3 : 1;
    const weights = filters.reduce((sum, filter) => sum + weight(filter), 0);
    return filters.map((filter): Lights[number] => {
      const before = earlier.find(({ filter_name }) => filter_name === filter);
      const exposureSeconds =
        group.exposureSeconds ?? before?.exposure_time_seconds ?? defaultExposure(profile, kind, filter);
      const usualSeconds = TOTAL_SECONDS[isStarry(kind) ? "stars" : "other"] / asked.length;
      const seconds = ((group.totalSeconds ?? usualSeconds) * weight(filter)) / weights;
      const kept =
        group.totalSeconds === undefined && before?.exposure_time_seconds === exposureSeconds ? before : undefined;
      return {
        filter_name: filter,
        exposure_time_seconds: exposureSeconds,
        total_count:
          group.count ??
          kept?.total_count ??
          Math.min(Math.ceil(seconds / exposureSeconds), group.totalSeconds ? Infinity : 500),
        gain: group.gain ?? before?.gain,
        offset: group.offset ?? before?.offset,
        binning: group.binning ?? before?.binning,
      };
    });
  });
}

function defaultExposure(profile: Profile, kind: Kind, filter: string | undefined): number {
  const exposures = EXPOSURE_SECONDS[profile.has.guider ? "guided" : "unguided"];
  if (bandOf(filter) === "narrowband") return exposures.narrowband;
  return isStarry(kind) ? exposures.stars : exposures.broadband;
}

/** Whether frames of one group would count towards the other. */
export function sameFrames(a: Lights[number], b: Lights[number]): boolean {
  const agree = (key: "gain" | "offset" | "binning"): boolean =>
    a[key] === undefined || b[key] === undefined || a[key] === b[key];
  const sameSettings = agree("gain") && agree("offset") && agree("binning");
  return (
    a.filter_name === b.filter_name && sameExposure(a.exposure_time_seconds, b.exposure_time_seconds) && sameSettings
  );
}

const distinct = <T>(values: T[]): T[] => [...new Map(values.map((value) => [JSON.stringify(value), value])).values()];

/** Flats for each filter, darks for each exposure, and bias for each camera setting. */
export function calibrationFor(lights: Lights): Calibration {
  const each = <T>(
    type: keyof typeof CALIBRATION_COUNTS,
    own: (light: Lights[number]) => T,
  ): (T & { total_count: number })[] =>
    distinct(
      lights.map((light) => {
        const { gain, offset, binning } = light;
        return { ...own(light), total_count: CALIBRATION_COUNTS[type], gain, offset, binning };
      }),
    );
  return {
    flat_frames: each("flat", ({ filter_name }) => ({ filter_name })),
    dark_frames: each("dark", ({ exposure_time_seconds }) => ({ exposure_time_seconds })),
    bias_frames: each("bias", () => ({})),
  };
}

/** Every change of filter costs an autofocus, so short exposures go in longer batches. */
export function batchSizeFor(lights: Lights): number {
  const longestSeconds = Math.max(...lights.map((group) => group.exposure_time_seconds));
  return Math.min(Math.max(Math.round(BATCH_SECONDS / longestSeconds), 5), 20);
}

export function referenceFilter(profile: Profile, lights: Lights): string | undefined {
  if (!profile.has.filter_wheel) return undefined;
  const chosen = profile.filters.find((filter) => filter.usedForAutofocus)?.name;
  return chosen ?? luminance(wheelFilters(profile)) ?? lights[0]!.filter_name;
}
