import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { toMerged } from "es-toolkit";
import { UserError } from "../base/errors.ts";
import { hostZone, HOUR_MS, nightDate } from "../base/time.ts";
import { inFile, readUserFile } from "../base/user-file.ts";
import type { Rig } from "../model/rig.ts";
import type { Rules } from "../model/rules.ts";
import { nameKey } from "../sky/catalogue-names.ts";
import { exactMatches } from "../sky/catalogue.ts";
import { FirstReads } from "../wishlist/first-read.ts";
import { type Note, parseTimeWindow, parseWishlist, type Wish, type Wishlist } from "../wishlist/index.ts";
import { emptyWishlist } from "../wishlist/types.ts";
import type { CandidateRequest, NightRequest } from "./request.ts";

export const DEFAULT_WISHLIST = "PLAN.md";

/** It says which December a line means. Without N.I.N.A., this computer's clock serves. */
type Clock = Pick<Rig, "nowMs" | "zone">;

/** `firstReads` is absent for text, which has no past. */
function readWishlist(
  projectDir: string,
  given: string,
  filters: readonly string[],
  clock?: Clock,
): Wishlist & { firstReads?: FirstReads } {
  // A night's date changes at noon, but from 07:00 people mean the coming one.
  const tonight = nightDate((clock?.nowMs ?? Date.now()) + 5 * HOUR_MS, clock?.zone ?? hostZone);
  const couldBePath = !/\n|^\s*(?:[-*+#]|\d+\.) /.test(given) && given.length < 1000 && !given.includes("\0");
  const isPath = couldBePath && (/[\\/]|\.[a-z]{1,8}$/i.test(given) || existsSync(resolve(projectDir, given)));
  if (!isPath) return parseWishlist(couldBePath ? `- ${given}` : given, filters, () => tonight);
  const { path, text } = readUserFile(projectDir, given, "wishlist");
  if (/\.json$/i.test(path))
    throw new UserError(`${path} is not a wishlist. Pass a plan as candidates: [{name, plan}].`);
  const firstReads = new FirstReads(projectDir, basename(path), tonight);
  return { ...inFile(path, () => parseWishlist(text, filters, firstReads.dateOf)), firstReads };
}

function readOwnersList(
  projectDir: string,
  filters: readonly string[],
  clock?: Clock,
): ReturnType<typeof readWishlist> {
  const exists = existsSync(resolve(projectDir, DEFAULT_WISHLIST));
  return exists ? readWishlist(projectDir, DEFAULT_WISHLIST, filters, clock) : emptyWishlist();
}

function toWish(candidate: CandidateRequest): Wish {
  const { name, ra_hours, dec_deg, priority, plan, window } = candidate;
  const wish: Wish = {
    target: { name, at: ra_hours == null || dec_deg == null ? undefined : { raHours: ra_hours, decDeg: dec_deg } },
    priority: priority ?? undefined,
    planPath: plan || undefined,
    goals: (candidate.light_frames ?? []).map((group) => ({
      exposure: {
        filter: group.filter_name || undefined,
        seconds: group.exposure_time_seconds ?? undefined,
        gain: group.gain ?? undefined,
        offset: group.offset ?? undefined,
        binning: group.binning ?? undefined,
      },
      want: group.total_count ? { frames: group.total_count } : undefined,
    })),
  };
  try {
    return { ...wish, window: window ? parseTimeWindow(window) : undefined };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { ...wish, skip: error.message, skipCause: "time" };
  }
}

function objectKey({ target: { name } }: Wish): string {
  const [object, rival] = exactMatches(name);
  return object && !rival ? object.name : nameKey(name);
}

const stated = (rules: Rules | null | undefined): Rules =>
  Object.fromEntries(Object.entries(rules ?? {}).filter(([, value]) => value != null));

/** They keep the telescope off its pier, so a call or another list may only tighten them. */
const RIG_LIMITS = { max_altitude: Math.min, min_declination: Math.max, max_declination: Math.min };

function layOver(under: Rules, over: Rules): Rules {
  const rules = { ...under, ...over };
  for (const key of Object.keys(RIG_LIMITS) as (keyof typeof RIG_LIMITS)[]) {
    const limits = [under[key], over[key]].filter((deg) => deg != null);
    if (limits.length > 0) rules[key] = RIG_LIMITS[key](...limits);
  }
  return rules;
}

/** Another list is shot with the same rig, so what `PLAN.md` says of the rig holds for it too. */
function onOwnersRig(list: Wishlist, owners: Wishlist): Wishlist {
  const { max_altitude, min_declination, max_declination } = owners.rules;
  return {
    ...list,
    filters: list.filters.length > 0 ? list.filters : owners.filters,
    rig: toMerged(owners.rig, list.rig),
    rules: layOver(stated({ max_altitude, min_declination, max_declination }), list.rules),
    unreadLimits: [
      ...list.unreadLimits,
      ...owners.unreadLimits.map(({ line, text }) => ({ text: `${DEFAULT_WISHLIST}, line ${line}: ${text}` })),
    ],
  };
}

function contradictions(rules: Rules): Note[] {
  const texts = [
    rules.start_below_cloud != null &&
      (rules.forecast ?? "off") === "off" &&
      "start_below_cloud needs a forecast. Add forecast: open-meteo, or remove it.",
    (rules.min_altitude ?? 0) >= (rules.max_altitude ?? Infinity) && "min_altitude must be below max_altitude.",
    (rules.min_declination ?? -90) >= (rules.max_declination ?? Infinity) &&
      "min_declination must be below max_declination.",
  ];
  return texts.filter((text) => text !== false).map((text) => ({ text }));
}

/** Throws while a limit is not understood. */
export function checkLimitsRead({ unreadLimits }: Wishlist): void {
  if (unreadLimits.length === 0) return;
  const named = unreadLimits.slice(0, 5).map(({ line, text }) => `${line ? `Line ${line}: ` : ""}${text}`);
  throw new UserError(
    `No night starts while a limit or setting is not understood. ${named.join(" ")} Correct it, or put it in a <!-- comment -->.`,
  );
}

/** The owner's limits, which hold for whatever is loaded. It throws while one of them is not understood. */
export function readOwnersRules(projectDir: string): Rules {
  const list = readOwnersList(projectDir, []);
  checkLimitsRead(list);
  return list.rules;
}

/** The targets and rules of a request, with the call's rules laid over the wishlist's. It writes nothing. */
export function readWishes(
  projectDir: string,
  request: NightRequest,
  filters: readonly string[],
  clock?: Clock,
): Wishlist {
  const candidates = (request.candidates ?? []).map(toWish);
  const named = request.wishlist?.trim();
  if (!named && candidates.length === 0 && !existsSync(resolve(projectDir, DEFAULT_WISHLIST))) {
    throw new UserError(
      `There is no ${DEFAULT_WISHLIST} in ${projectDir}. The owner writes one with a line per target, such as "- M31". ` +
        'Or pass candidates: [{"name": "M31"}].',
    );
  }
  const isAnother = named && resolve(projectDir, named) !== resolve(projectDir, DEFAULT_WISHLIST);
  const given = named ? readWishlist(projectDir, named, filters, clock) : readOwnersList(projectDir, filters, clock);
  const list = isAnother ? onOwnersRig(given, readOwnersList(projectDir, filters, clock)) : given;
  const rules = layOver(list.rules, stated(request.rules));
  const settings = {
    filters: list.filters,
    rig: list.rig,
    rules,
    unreadLimits: [...list.unreadLimits, ...contradictions(rules)],
  };
  if (named || candidates.length === 0) {
    const replaced = new Set(candidates.map(objectKey));
    const kept = list.wishes.filter((wish) => replaced.size === 0 || !replaced.has(objectKey(wish)));
    return { ...settings, wishes: [...kept, ...candidates], notes: list.notes };
  }
  // The owner's limits hold for the agent's own choice of targets too.
  const inherited = Object.keys(list.rules).filter((key) => !(key in stated(request.rules)));
  const notes =
    inherited.length > 0 ? [{ text: `These rules come from ${DEFAULT_WISHLIST}: ${inherited.join(", ")}.` }] : [];
  return { ...settings, wishes: candidates, notes };
}

/** As `readWishes`, for planning a night: it throws while a limit is not understood. */
export function gatherWishes(
  projectDir: string,
  request: NightRequest,
  filters: readonly string[],
  clock?: Clock,
): Wishlist {
  const list = readWishes(projectDir, request, filters, clock);
  checkLimitsRead(list);
  return list;
}

/** Fixes the year of each date in the request's wishlist that has none. It is for `run_night`, which may write. */
export function rememberDates(projectDir: string, request: NightRequest, clock: Clock): void {
  const named = request.wishlist?.trim();
  (named ? readWishlist(projectDir, named, [], clock) : readOwnersList(projectDir, [], clock)).firstReads?.save();
}
