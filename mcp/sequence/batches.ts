import type { Shots } from "../model/exposure.ts";

/** `turns` identical rounds, each of which takes these batches in order. */
export interface Round {
  turns: number;
  batches: Shots[];
}

/**
 * Exposures take turns, `batchSize` frames at a time, until each has its count. Equal rounds are folded into one loop,
 * so a sequence's size depends on the number of exposures and not on the number of frames.
 */
export function interleave(shots: Shots[], batchSize: number): Round[] {
  const rounds: Round[] = [];
  let left = shots.filter(({ count }) => count > 0);
  while (left.length > 1 && batchSize > 0) {
    const turns = Math.max(1, Math.floor(Math.min(...left.map(({ count }) => count)) / batchSize));
    const batch = (count: number): number => Math.min(batchSize, count);
    rounds.push({ turns, batches: left.map(({ exposure, count }) => ({ exposure, count: batch(count) })) });
    left = left
      .map(({ exposure, count }) => ({ exposure, count: count - turns * batch(count) }))
      .filter(({ count }) => count > 0);
  }
  return left.length > 0 ? [...rounds, { turns: 1, batches: left }] : rounds;
}
