import type { Group } from "./devices.ts";

/** `turns` identical rounds, each of which takes these groups' counts in order. */
export interface Round {
  turns: number;
  groups: Group[];
}

/**
 * Groups take turns, `batchSize` frames at a time, until each has its count. Equal rounds are folded into one loop,
 * so a sequence's size depends on the number of groups and not on the number of frames.
 */
export function interleave(groups: Group[], batchSize: number): Round[] {
  const rounds: Round[] = [];
  let left = groups.filter((group) => group.total_count > 0);
  while (left.length > 1 && batchSize > 0) {
    const turns = Math.max(1, Math.floor(Math.min(...left.map((group) => group.total_count)) / batchSize));
    const batch = (group: Group): number => Math.min(batchSize, group.total_count);
    rounds.push({ turns, groups: left.map((group) => ({ ...group, total_count: batch(group) })) });
    left = left
      .map((group) => ({ ...group, total_count: group.total_count - turns * batch(group) }))
      .filter((group) => group.total_count > 0);
  }
  return left.length > 0 ? [...rounds, { turns: 1, groups: left }] : rounds;
}
