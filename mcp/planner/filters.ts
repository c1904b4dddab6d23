// From the filters that the owner typed to those of the rig.
import { uniq } from "es-toolkit";
import { UserError } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import type { Profile } from "../model/profile.ts";
import { matchFilter } from "../wishlist/filters.ts";
import type { WishedGoal } from "../wishlist/types.ts";
import { wheelFilters } from "./defaults.ts";

function profileFilter(typed: string, filters: string[]): string {
  const matches = matchFilter(typed, filters);
  if (matches[0] && matches.length === 1) return matches[0];
  throw new UserError(
    matches.length > 1
      ? `The filter ${quote(typed)} could be ${matches.join(" or ")}. Name one.`
      : `The profile has no filter ${quote(typed)}. Available filters: ${filters.join(", ") || "none"}.`,
  );
}

/** The goals in the profile's filter names. Without a wheel, frames record no filter, so none is kept. */
export function fitFilters(wished: WishedGoal[], profile: Profile, remarks: string[]): WishedGoal[] {
  const renamed = (nameOf: (typed: string) => string | undefined): WishedGoal[] =>
    wished.map(({ exposure, ...goal }) => ({
      ...goal,
      exposure: { ...exposure, filter: exposure.filter && nameOf(exposure.filter) },
    }));
  if (profile.has.filter_wheel) return renamed((typed) => profileFilter(typed, wheelFilters(profile)));

  const typed = uniq(wished.flatMap(({ exposure }) => exposure.filter ?? []));
  if (typed.length > 1) {
    throw new UserError(
      `This rig has no filter wheel to change between ${quote(typed.join(", "))}. Leave the filters out.`,
    );
  }
  if (typed[0]) {
    remarks.push(`This rig has no filter wheel: ${quote(typed[0])} is shot with whatever filter is fitted.`);
  }
  return renamed(() => undefined);
}
