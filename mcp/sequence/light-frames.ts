// A target's frames: the loops that count them, and the one that takes each.
import * as device from "./devices.ts";
import { CONTAINER } from "../model/container-names.ts";
import type { Exposure } from "../model/exposure.ts";
import { centreAndGuide } from "./acquire.ts";
import type { Round } from "./batches.ts";
import type { RigCapabilities } from "./capabilities.ts";
import { chunksOf } from "./chunks.ts";
import { block, leaveLoop, type Parts, required, sharedCount, untilLeft } from "./flow.ts";
import type { Entity } from "./json.ts";
import { ifSafe } from "./protection.ts";
import { describeShots, filterOf, type LightStep } from "./step.ts";

/** Makes one copy of some loops. All copies count with the same conditions, so each takes only what is left. */
type Copy = (options: { flipTrigger: boolean }) => Parts;

export function lightFrames(step: LightStep, can: RigCapabilities): Copy {
  function loop(name: string, count: number, inside: Copy[]): Copy {
    const counter = sharedCount(count);
    return (options) => {
      const items = inside.map((copy) => copy(options));
      return [block(name, items, [counter])];
    };
  }
  function round({ turns, batches }: Round): Copy[] {
    const loops = batches.map((batch) =>
      loop(describeShots(batch), batch.count, [
        ({ flipTrigger }) => [oneFrame(step, can, batch.exposure, flipTrigger)],
      ]),
    );
    return turns === 1 ? loops : [loop(`${turns} rounds`, turns, loops)];
  }
  // N.I.N.A.'s drift trigger would centre without a check, and even after the weather has turned (traces 35 and 38).
  const loops = chunksOf(step.shots, step.plan).flatMap(({ repeats, rounds }, index) => {
    if (index === 0) return rounds.flatMap(round);
    const name = repeats === 1 ? "Centre again and go on" : `${repeats} x centre again and go on`;
    return [loop(name, repeats, [() => centreAndGuide(step, can), ...rounds.flatMap(round)])];
  });
  return (options) => {
    const items = loops.map((copy) => copy(options));
    return [block("Frames", items, [], [can.guider && device.restoreGuiding])];
  };
}

/**
 * Ends only when a frame has been completed in safe weather. Recovery happens inside it, so the count around it
 * neither restarts after bad weather nor is used up by frames that failed.
 */
function oneFrame(step: LightStep, can: RigCapabilities, exposure: Exposure, flipTrigger: boolean): Entity {
  const { autofocus, guiding } = step.plan;
  const filterName = filterOf(can, exposure);
  // On an outer container the flip could fire ahead of a park. The others hold back for a flip only if they see it.
  const triggers = [
    flipTrigger && device.flipAtMeridian,
    can.focuser && [
      can.wheel && device.focusOnFilterChange,
      device.focusEvery(autofocus.every_n_exposures),
      device.focusOnTemperature(autofocus.threshold_celsius),
      device.focusOnHfrRise(autofocus.hfr_increase_threshold_percent, autofocus.hfr_increase_sample_size),
    ],
    can.dithers && guiding.dither_every_n_exposures > 0 && device.ditherEvery(guiding.dither_every_n_exposures),
  ];
  const attempt = [
    // N.I.N.A. drops a mount at its first failed reading, and nothing else in a frame would notice (trace 37).
    required(device.connect("Mount")),
    filterName !== undefined && required(device.switchFilter(filterName)),
    required(device.expose("LIGHT", exposure)),
    leaveLoop,
  ];
  return untilLeft(CONTAINER.frame, [
    block("Expose while safe", attempt, ifSafe(can), triggers),
    centreAndGuide(step, can),
  ]);
}
