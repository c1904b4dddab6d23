// The rig's filters, with what `Filters:` and `Rig:` say of each.
import { isUndefined, omitBy } from "es-toolkit";
import { quote } from "../base/quote.ts";
import { matchFilters } from "../model/filter-names.ts";
import type { Profile } from "../model/profile.ts";
import type { FilterSettings, Note, Wishlist } from "../wishlist/types.ts";

export type FilterSetup = Pick<Wishlist, "filters" | "rig">;

export const NO_SETUP: FilterSetup = { filters: [], rig: {} };

export interface Slot {
  /** The profile's name, to the letter. On a rig with no wheel, the fitted filter has none. */
  name?: string;
  /** What it really is, which tells its band. */
  is: string;
  settings: Omit<FilterSettings, "name" | "is" | "line">;
}

export const wheelFilters = ({ has, filters }: Profile): string[] =>
  has.filter_wheel ? filters.map(({ name }) => name) : [];

/** A slot goes by the owner's word for it and by the profile's name. */
export function slotsNamed(typed: string, slots: Slot[]): Slot[] {
  // `Ha is OIII` corrects a wheel that was loaded in another order, so the owner's word comes first.
  const meant = matchFilters(typed, slots, ({ is }) => is);
  return meant.length > 0 ? meant : matchFilters(typed, slots, ({ name }) => name ?? "");
}

function withSettings(bare: Slot[], entries: FilterSettings[]): { slots: Slot[]; unused: FilterSettings[] } {
  const slots = bare.map((slot) => ({ ...slot }));
  const unused: FilterSettings[] = [];
  // An alias comes first, so that other entries can use it.
  for (const entry of entries.toSorted((a, b) => Number(!a.is) - Number(!b.is))) {
    const { name, is, line: _line, ...settings } = entry;
    const named = is ? matchFilters(name, slots, (slot) => slot.name ?? slot.is) : slotsNamed(name, slots);
    if (named.length === 0 || (is && named.length > 1)) unused.push(entry);
    else
      for (const slot of named)
        Object.assign(slot, { is: is ?? slot.is, settings: { ...slot.settings, ...omitBy(settings, isUndefined) } });
  }
  return { slots, unused };
}

const bareSlots = (profile: Profile): Slot[] => wheelFilters(profile).map((name) => ({ name, is: name, settings: {} }));

/** None on a rig with no wheel. */
export const wheelSlots = (profile: Profile, setup: FilterSetup): Slot[] =>
  withSettings(bareSlots(profile), setup.filters).slots;

/** The filter of a goal or a frame. With no wheel, that is the one that it names, or else the fitted one. */
export function slotOf(filter: string | undefined, profile: Profile, setup: FilterSetup): Slot {
  const inWheel = wheelSlots(profile, setup).find(({ name }) => name?.trim() === filter?.trim());
  const loose = { is: filter ?? setup.rig.fitted ?? "", settings: {} };
  return inWheel ?? withSettings([loose], setup.filters).slots[0] ?? loose;
}

/** Whether a rig with no wheel has that filter in its light path, as far as `Rig:` says. */
export function isFitted(typed: string | undefined, profile: Profile, setup: FilterSetup): boolean {
  const { fitted } = setup.rig;
  if (!typed || !fitted || profile.has.filter_wheel) return true;
  const names = [fitted, slotOf(undefined, profile, setup).is];
  return names.some(
    (name) => matchFilters(typed, [name], String).length + matchFilters(name, [typed], String).length > 0,
  );
}

/** What `Filters:` and `Rig:` say that has no effect on this rig. */
export function filterNotes(profile: Profile, setup: FilterSetup): Note[] {
  if (!profile.has.filter_wheel) return [];
  const names = wheelFilters(profile).join(", ") || "none";
  const notes: Note[] = withSettings(bareSlots(profile), setup.filters).unused.map(({ name, line }) => ({
    line,
    text: `${quote(name)} under Filters: is not one filter of the wheel (${names}), so what it says is not used.`,
  }));
  return setup.rig.fitted
    ? [...notes, { text: "This rig has a filter wheel, so fitted: under Rig: is not used." }]
    : notes;
}
