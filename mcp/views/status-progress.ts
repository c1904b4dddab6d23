// The status's figures, from the one count.
import { uniqBy } from "es-toolkit";
import { HOUR_MS, nightDate, SECOND_MS } from "../base/time.ts";
import type { Context } from "../context.ts";
import { fetchArchive } from "../frames/archive.ts";
import { addTallies } from "../frames/tally.ts";
import type { Rules } from "../model/rules.ts";
import type { Rig } from "../model/rig.ts";
import { standingRequest } from "../observatory/night-request.ts";
import { wishlistDigest } from "../observatory/wishlist-digest.ts";
import { findLacks, type Lack } from "../planner/calibration-lacks.ts";
import { readWishesInForce, withTonightsLines } from "../planner/changes.ts";
import { wheelFilters } from "../planner/defaults.ts";
import { countLights } from "../planner/groups.ts";
import { type CountedWish, countWishes } from "../planner/planned-wishes.ts";
import { tonightOf } from "../planner/steered.ts";
import { readOwnersList } from "../planner/wish-lines.ts";
import { History } from "../store/ledger-history.ts";
import { readStoredState } from "../store/state.ts";
import { type Dropped, droppedLines } from "./status-problems.ts";

export interface TargetProgress {
  target: string;
  /** Lights. */
  taken: number;
  wanted: number;
  hours_kept: number;
  hours_wanted: number;
  hours_rejected: number;
}

export interface Progress {
  targets: TargetProgress[];
  problems: string[];
  dropped: Dropped[];
  /** Those of the list that tonight follows. */
  rules: Rules;
  /** What a count has lately found: an archived folder, an edit's cost, a filter set aside. */
  notices: string[];
  lacks: Lack[];
}

const hoursOf = ({ seconds }: { seconds: number }): number => Number(((seconds * SECOND_MS) / HOUR_MS).toFixed(2));

function progressOf({ name, target, panes }: CountedWish): TargetProgress[] {
  if (!target) return [];
  const { kept, wanted, rejected } = addTallies(panes.flat());
  const hours = { hours_kept: hoursOf(kept), hours_wanted: hoursOf(wanted), hours_rejected: hoursOf(rejected) };
  const lights = countLights(target.progress);
  return [{ target: name, taken: lights.taken, wanted: lights.wanted, ...hours }];
}

/** Every line of PLAN.md as it stands tonight, after any targets that the last run_night named itself. */
export async function readProgress(context: Context, rig: Rig): Promise<Progress> {
  const { projectDir } = context;
  const stored = readStoredState(projectDir);
  const reading = { filters: wheelFilters(rig.profile), date: tonightOf(rig) };
  const request = standingRequest(stored, nightDate(rig.nowMs, rig.zone), wishlistDigest(projectDir));
  const hasOwnTargets = Boolean(request.wishlist || request.candidates?.length);
  const owners = readOwnersList(context, rig);
  const lists = hasOwnTargets ? [readWishesInForce(projectDir, request, reading.filters, rig), owners] : [owners];
  const tonights = lists.map((list) => withTonightsLines(list, stored.changes ?? [], reading));
  const unread = owners.unreadLimits.map(
    ({ line, text }) => `No night starts${line ? `, for line ${line}` : ""}: ${text}`,
  );
  const { rules, notes: remarks } = tonights[0] ?? owners;
  if (tonights.every(({ wishes }) => wishes.length === 0)) {
    return { targets: [], problems: unread, dropped: droppedLines([], remarks), rules, notices: [], lacks: [] };
  }

  const archive = await fetchArchive(context, rig);
  const [first, second] = tonights
    .filter(({ wishes }) => wishes.length > 0)
    .map((list) => countWishes(context, rig, list, { archive }));
  const asked = first?.lines ?? [];
  const lines = [...asked, ...(second?.lines ?? []).filter(({ name }) => !asked.some((line) => line.name === name))];
  const known = new Set([...new History(projectDir).load().notices.values()].map(({ text }) => text));
  const notes = [...(first?.notes ?? []), ...(second?.notes ?? [])].map(({ text }) => text);
  return {
    targets: lines.flatMap(progressOf),
    problems: unread,
    dropped: droppedLines(lines, remarks),
    rules,
    notices: [...new Set(notes)].filter((text) => known.has(text)),
    lacks: uniqBy(
      [first, second].flatMap((count) => (count ? findLacks(count.calibration) : [])),
      (lack) => JSON.stringify(lack),
    ),
  };
}
