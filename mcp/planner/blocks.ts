// From the scheduler's blocks to the planner's: their frames, a comet's positions, and what to do when ahead of time.
import { sumBy } from "es-toolkit";
import { itemAt } from "../base/lists.ts";
import { HOUR_MS, SECOND_MS, type Zone } from "../base/time.ts";
import type { Shots } from "../model/exposure.ts";
import type { Block, Schedule, ScheduleInput } from "../schedule/index.ts";
import { cometPosition } from "../sky/comet-orbit.ts";
import { exposureOf } from "./groups.ts";
import type { Line } from "./lines.ts";
import { EARLY_START_MS } from "./steps.ts";
import type { PlannedBlock } from "./types.ts";

export interface LinePane {
  line: Line;
  pointingIndex: number;
  reason: (block: Block) => string;
}

/** Equal parts, each centred afresh and with the filters in proportion. The frames' overheads pay for the centring. */
function split(block: Block, parts: number, { groups }: ScheduleInput["candidates"][number]): Block[] {
  const switchMs = block.firstExposureMs - block.startMs;
  const frames = block.counts
    .flatMap((count, group) => Array.from({ length: count }, (_, index) => ({ group, along: (index + 0.5) / count })))
    .sort((a, b) => a.along - b.along);
  const secondsOf = (some: typeof frames): number => sumBy(some, ({ group }) => itemAt(groups, group).exposureSeconds);
  const spareMs = block.endMs - block.firstExposureMs - secondsOf(frames) * SECOND_MS;
  const count = Math.max(1, Math.min(parts, frames.length, 1 + Math.floor(spareMs / (switchMs || 1))));
  const exposingMs = block.endMs - block.startMs - count * switchMs;
  const edge = (part: number): number => Math.round((part * frames.length) / count);
  const edgeMs = (part: number): number => {
    const share = secondsOf(frames.slice(0, edge(part))) / secondsOf(frames);
    return block.startMs + part * switchMs + Math.round((share * exposingMs) / SECOND_MS) * SECOND_MS;
  };
  return Array.from({ length: count }, (_, part) => {
    const own = frames.slice(edge(part), edge(part + 1));
    const counts = groups.map((_group, index) => own.filter(({ group }) => group === index).length);
    return {
      ...block,
      startMs: edgeMs(part),
      firstExposureMs: edgeMs(part) + switchMs,
      endMs: edgeMs(part + 1),
      counts,
    };
  });
}

export function toPlannedBlocks(
  panes: LinePane[],
  input: ScheduleInput,
  schedule: Schedule,
  zone: Zone,
): PlannedBlock[] {
  const blocks = schedule.blocks.flatMap((block) => {
    const { comet } = itemAt(panes, block.candidateIndex).line;
    const parts = comet ? Math.ceil((block.endMs - block.firstExposureMs) / comet.centringLastsMs) : 1;
    return parts > 1 ? split(block, parts, itemAt(input.candidates, block.candidateIndex)) : block;
  });
  const unplanned = input.candidates.map(({ groups }, index) => {
    const own = blocks.filter(({ candidateIndex }) => candidateIndex === index);
    return groups.map(({ count }, group) => ({ count: count - sumBy(own, ({ counts }) => itemAt(counts, group)) }));
  });

  return blocks.map((block, index): PlannedBlock => {
    const { candidateIndex, counts, startMs, firstExposureMs, endMs, window, resumeMs } = block;
    const { line, pointingIndex, reason } = itemAt(panes, candidateIndex);
    const { target, comet } = line;
    const { minAltitudeDeg, maxAltitudeDeg, horizonOffsetDeg, groups, batchSize } = itemAt(
      input.candidates,
      candidateIndex,
    );
    const planned = target.plan.light_frames
      .map((frames, group) => ({
        shots: { exposure: exposureOf(target.plan, "light", frames), count: itemAt(counts, group) },
        seconds: itemAt(groups, group).exposureSeconds,
        left: itemAt(itemAt(unplanned, candidateIndex), group),
      }))
      .filter(({ shots }) => shots.count > 0);

    // Spare frames go to the group that ends last, so that they cannot take the place of planned ones.
    const inOrderOfEnding = batchSize > 0 ? planned.toSorted((a, b) => a.shots.count - b.shots.count) : planned;
    const last = inOrderOfEnding.findLast(({ left }) => left.count > 0);
    let spare: Shots | undefined;
    const untilMs = Math.min(window.endMs, blocks[index + 1]?.startMs ?? Infinity);
    // Across a clock change the deadline is loose, and only the count ends the block.
    if (last && zone(startMs - HOUR_MS) === zone(untilMs + HOUR_MS)) {
      const roomSeconds = (untilMs - startMs + EARLY_START_MS) / SECOND_MS;
      const idleSeconds = roomSeconds - sumBy(planned, ({ shots, seconds }) => shots.count * seconds);
      const count = Math.min(last.left.count, Math.floor(idleSeconds / last.seconds));
      if (count > 0) spare = { exposure: last.shots.exposure, count };
      last.left.count -= spare?.count ?? 0;
    }
    return {
      target,
      pointingIndex,
      startMs,
      firstExposureMs,
      endMs,
      window,
      resumeMs,
      minAltitudeDeg,
      maxAltitudeDeg,
      horizonOffsetDeg,
      shots: planned.map(({ shots }) => shots),
      spare,
      at: comet && cometPosition(comet.orbit, (firstExposureMs + endMs) / 2),
      reason: reason(block),
    };
  });
}
