import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import { inFile, readUserFile } from "../base/user-file.ts";
import type { Rig } from "../model/rig.ts";
import type { Rules } from "../model/rules.ts";
import { nameKey } from "../sky/catalogue-names.ts";
import { exactMatches } from "../sky/catalogue.ts";
import { parseTimeWindow, parseWishlist, type Wish, type Wishlist } from "../wishlist/index.ts";
import { emptyWishlist } from "../wishlist/types.ts";
import type { CandidateRequest, NightRequest } from "./request.ts";

export const DEFAULT_WISHLIST = "PLAN.md";

/** It says which December a line means. Without N.I.N.A., this computer's clock serves. */
type Clock = Pick<Rig, "nowMs" | "zone">;

function readWishlist(projectDir: string, given: string, filters: readonly string[]): Wishlist {
  const couldBePath = !/\n|^\s*(?:[-*+#]|\d+\.) /.test(given) && given.length < 1000 && !given.includes("\0");
  const isPath = couldBePath && (/[\\/]|\.[a-z]{1,8}$/i.test(given) || existsSync(resolve(projectDir, given)));
  if (!isPath) return parseWishlist(couldBePath ? `- ${given}` : given, filters);
  const { path, text } = readUserFile(projectDir, given, "wishlist");
  if (/\.json$/i.test(path))
    throw new UserError(`${path} is not a wishlist. Pass a plan as candidates: [{name, plan}].`);
  return inFile(path, () => parseWishlist(text, filters));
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
    return { ...wish, skip: error.message };
  }
}

function objectKey({ target: { name } }: Wish): string {
  const [object, rival] = exactMatches(name);
  return object && !rival ? object.name : nameKey(name);
}

const stated = (rules: Rules | null | undefined): Rules =>
  Object.fromEntries(Object.entries(rules ?? {}).filter(([, value]) => value != null));

/** The owner's limits, which hold for whatever is loaded. */
export function readOwnersRules(projectDir: string): Rules {
  return existsSync(resolve(projectDir, DEFAULT_WISHLIST)) ? readWishlist(projectDir, DEFAULT_WISHLIST, []).rules : {};
}

/** The targets and rules of a request, with the call's rules laid over the wishlist's. */
export function readWishes(
  projectDir: string,
  request: NightRequest,
  filters: readonly string[],
  _clock?: Clock,
): Wishlist {
  const candidates = (request.candidates ?? []).map(toWish);
  const named = request.wishlist?.trim();
  const hasDefault = existsSync(resolve(projectDir, DEFAULT_WISHLIST));
  if (!named && !hasDefault && candidates.length === 0) {
    throw new UserError(
      `There is no ${DEFAULT_WISHLIST} in ${projectDir}. The owner writes one with a line per target, such as "- M31". ` +
        'Or pass candidates: [{"name": "M31"}].',
    );
  }
  const list: Wishlist =
    named || hasDefault ? readWishlist(projectDir, named || DEFAULT_WISHLIST, filters) : emptyWishlist();
  const rules = { ...list.rules, ...stated(request.rules) };
  if (named || candidates.length === 0) {
    const replaced = new Set(candidates.map(objectKey));
    return { ...list, rules, wishes: [...list.wishes.filter((wish) => !replaced.has(objectKey(wish))), ...candidates] };
  }
  // The owner's limits hold for the agent's own choice of targets too.
  const inherited = Object.keys(list.rules).filter((key) => !(key in stated(request.rules)));
  const notes =
    inherited.length > 0 ? [{ text: `These rules come from ${DEFAULT_WISHLIST}: ${inherited.join(", ")}.` }] : [];
  return { ...list, wishes: candidates, rules, notes };
}

function checkLimitsRead({ unreadLimits }: Wishlist): void {
  if (unreadLimits.length === 0) return;
  const named = unreadLimits.slice(0, 5).map(({ line, text }) => `${line ? `Line ${line}: ` : ""}${text}`);
  throw new UserError(`No night starts while a limit or setting is not understood. ${named.join(" ")}`);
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
