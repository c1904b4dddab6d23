// Limits on how much of a night a line takes: its nightly cap, and even progress over a mosaic's panes.
import { minBy, sum, sumBy } from "es-toolkit";
import { itemAt } from "../base/lists.ts";
import { type Candidate, framesThatFit, type Schedule, type ScheduleInput, scheduleNight } from "../schedule/index.ts";

/** A pane's turn is at least this long, so that a night does not go in slewing. */
const LEAST_TURN_SECONDS = 30 * 60;

export interface Share {
  /** The line's candidates, by their index. */
  panes: number[];
  /** The exposure that its nightly cap leaves. */
  mostSeconds?: number;
  isEven: boolean;
}

const secondsOf = ({ groups }: Candidate, counts: number[]): number =>
  sum(groups.map(({ exposureSeconds }, group) => exposureSeconds * itemAt(counts, group)));

const countsOf = ({ groups }: Candidate): number[] => groups.map(({ count }) => count);

const withCounts = (candidate: Candidate, counts: number[]): Candidate => ({
  ...candidate,
  groups: candidate.groups.map((group, index) => ({ ...group, count: itemAt(counts, index) })),
});

/** Deals out `seconds` in turns, each to the pane that lacks most. Within a pane the groups keep their proportion. */
function deal(panes: Candidate[], fits: number[][], seconds: number): number[][] {
  const hands = panes.map((pane, index) => ({ pane, fit: itemAt(fits, index), counts: pane.groups.map(() => 0) }));
  let leftSeconds = seconds;
  const nextGroup = ({ pane, fit, counts }: (typeof hands)[number]): number | undefined =>
    minBy(
      [...pane.groups.keys()].filter(
        (group) =>
          itemAt(counts, group) < itemAt(fit, group) && itemAt(pane.groups, group).exposureSeconds <= leftSeconds,
      ),
      (group) => (itemAt(counts, group) + 0.5) / itemAt(pane.groups, group).count,
    );
  for (;;) {
    const hand = minBy(
      hands.filter((one) => nextGroup(one) !== undefined),
      ({ pane, counts }) => secondsOf(pane, counts) - secondsOf(pane, countsOf(pane)),
    );
    if (!hand) return hands.map(({ counts }) => counts);
    const turnEnds = leftSeconds - LEAST_TURN_SECONDS;
    for (let group = nextGroup(hand); group !== undefined && leftSeconds > turnEnds; group = nextGroup(hand)) {
      hand.counts[group] = itemAt(hand.counts, group) + 1;
      leftSeconds -= itemAt(hand.pane.groups, group).exposureSeconds;
    }
  }
}

/** The input with each of these lines cut down to its seconds. A pane that can take no frame keeps its own reason. */
function limited(
  input: ScheduleInput,
  limits: { panes: number[]; seconds: number }[],
  fits: number[][],
): ScheduleInput {
  const candidates = [...input.candidates];
  for (const { panes, seconds } of limits) {
    const open = panes.filter((pane) => sum(itemAt(fits, pane)) > 0);
    const dealt = deal(
      open.map((pane) => itemAt(candidates, pane)),
      open.map((pane) => itemAt(fits, pane)),
      seconds,
    );
    open.forEach((pane, index) => (candidates[pane] = withCounts(itemAt(candidates, pane), itemAt(dealt, index))));
  }
  return { ...input, candidates };
}

/** The night within these shares, and the input with the counts that it was finally given. */
export function scheduleShared(given: ScheduleInput, shares: Share[]): { input: ScheduleInput; schedule: Schedule } {
  const caps = shares.flatMap(({ panes, mostSeconds }) =>
    mostSeconds === undefined ? [] : { panes, seconds: mostSeconds },
  );
  const capped = caps.length > 0 ? limited(given, caps, framesThatFit(given)) : given;
  const first = scheduleNight(capped);

  // The first search says how much time a mosaic is worth, and in which filters. The second spreads that over its panes.
  const mosaics = shares.flatMap(({ panes, isEven, mostSeconds }) => {
    const blocks = first.blocks.filter(({ candidateIndex }) => panes.includes(candidateIndex));
    const seconds = sumBy(blocks, (block) => secondsOf(itemAt(given.candidates, block.candidateIndex), block.counts));
    const wanted = sumBy(panes, (pane) =>
      secondsOf(itemAt(given.candidates, pane), countsOf(itemAt(given.candidates, pane))),
    );
    const isPartial = isEven && panes.length > 1 && mostSeconds === undefined && seconds > 0 && seconds < wanted;
    return isPartial ? [{ panes, seconds, blocks }] : [];
  });
  if (mosaics.length === 0) return { input: capped, schedule: first };
  const fits = framesThatFit(capped);
  for (const { panes, blocks } of mosaics) {
    const isShot = (group: number): boolean => blocks.some(({ counts }) => itemAt(counts, group) > 0);
    for (const pane of panes) fits[pane] = itemAt(fits, pane).map((count, group) => (isShot(group) ? count : 0));
  }
  const input = limited(capped, mosaics, fits);
  return { input, schedule: scheduleNight(input) };
}
