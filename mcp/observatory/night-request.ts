// What a run_night is about when it says nothing itself, and what a call that names its own targets leaves out.
import { existsSync } from "node:fs";
import { quote } from "../base/quote.ts";
import { userPath } from "../base/paths.ts";
import type { ToolContext } from "../context.ts";
import type { Rig } from "../model/rig.ts";
import { nameOf, readWrittenList, textOf, wishesNamed } from "../planner/changes.ts";
import { wheelFilters } from "../planner/defaults.ts";
import type { NightRequest } from "../planner/request.ts";
import { DEFAULT_WISHLIST, readWishes } from "../planner/wishes.ts";
import type { TargetChange } from "../store/decisions.ts";
import { changeState } from "../store/state-changes.ts";
import { readStoredState, type StoredState, wantSame } from "../store/state.ts";
import { printDetails } from "../wishlist/print.ts";

const MOST_NAMED = 20;

export const isBare = ({ chart: _chart, ...asked }: NightRequest): boolean =>
  Object.values(asked).every((value) => value == null);

/** What was last asked for, while its night lasts. Once PLAN.md wants something else, only its times are left. */
export function standingRequest({ request }: StoredState, today: string, wishlist: string): NightRequest {
  if (!request || request.date < today) return {};
  const { start, end, ...rest } = request.input as NightRequest;
  const times = start || end ? ({ start, end, timesStand: true } as const) : {};
  return wantSame(request.wishlist, wishlist) ? { ...rest, ...times } : times;
}

const namesOwnersList = (projectDir: string, { wishlist }: NightRequest): boolean =>
  Boolean(wishlist) && userPath(projectDir, wishlist?.trim() ?? "") === userPath(projectDir, DEFAULT_WISHLIST);

export const replacesList = (projectDir: string, request: NightRequest): boolean =>
  Boolean(request.wishlist?.trim() || request.candidates?.length) && !namesOwnersList(projectDir, request);

/** One sentence on the lines of PLAN.md that a request with its own targets does not shoot. */
export function describeLeftOut({ projectDir }: ToolContext, rig: Rig, request: NightRequest): string | undefined {
  if (!replacesList(projectDir, request) || !existsSync(userPath(projectDir, DEFAULT_WISHLIST))) return undefined;
  const filters = wheelFilters(rig.profile);
  const { wishes } = readWishes(projectDir, request, filters, rig);
  const names = readWishes(projectDir, {}, filters, rig)
    .wishes.filter((wish) => !wish.skip && wishesNamed(wishes, nameOf(wish)).length === 0)
    .map((wish) => quote(nameOf(wish).slice(0, 30)));
  if (names.length === 0) return undefined;
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  const listed = `${names.slice(0, MOST_NAMED).join(", ")}${more}`;
  return `This replaces PLAN.md's list, and leaves out ${listed}. To keep them, use change_target.`;
}

/**
 * The worker's candidates for lines of PLAN.md are its readings of them, and outlast the request. A person's
 * candidates outrank what was decided earlier about the same targets, and a person's whole list all that was added.
 */
export function noteCandidates({ projectDir, caller }: ToolContext, rig: Rig, request: NightRequest): void {
  if (!request.candidates?.length && !replacesList(projectDir, request)) return;
  const filters = wheelFilters(rig.profile);
  const isWhole = replacesList(projectDir, request);
  const asked = readWishes(projectDir, request, filters, rig).wishes.filter(
    ({ line }) => isWhole || line === undefined,
  );
  const { changes = [] } = readStoredState(projectDir);
  if (caller !== "unattended") {
    const isOutranked = ({ action, name, date }: TargetChange): boolean =>
      date !== undefined && (wishesNamed(asked, name).length > 0 || (isWhole && action !== "skip"));
    const drop = changes.filter(isOutranked);
    if (drop.length > 0) changeState(projectDir, { kind: "targets-changed", drop });
    return;
  }
  if (isWhole) return;
  const written = readWrittenList(projectDir, filters, rig).wishes;
  const add = asked.flatMap((wish): TargetChange[] => {
    const [line] = wish.skip ? [] : wishesNamed(written, nameOf(wish));
    return line
      ? [{ action: "set", name: nameOf(line), line: printDetails(wish), by: "worker", reads: textOf(line) }]
      : [];
  });
  const drop = changes.filter(({ reads }) => add.some((change) => change.reads === reads));
  if (add.length > 0) changeState(projectDir, { kind: "targets-changed", drop, add });
}
