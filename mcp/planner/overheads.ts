import { itemAt } from "../base/lists.ts";
import type { Settings } from "../base/settings.ts";
import type { Plan } from "../model/plan.ts";
import type { Profile } from "../model/profile.ts";
import { DEFAULT_SWITCH_SECONDS } from "../model/rules.ts";
import { secondsBetweenCentrings } from "../sequence/chunks.ts";
import { RANGES } from "../sequence/ranges.ts";

// On the slow side of usual rigs: a block that overruns loses frames, while one that ends early only waits.
const DOWNLOAD_SECONDS = 5;
const DITHER_SECONDS = 20;
const AUTOFOCUS_SECONDS = 90;
const FILTER_CHANGE_SECONDS = 5;
const RECENTRE_SECONDS = 60;
const SECONDS_PER_TEMPERATURE_FOCUS = 2 * 3600;
const ROOF_SECONDS = 120;

/** What the sequence spends around each frame of a group, on average. `remaining` goes by the plan's groups. */
export function frameOverheadSeconds(profile: Profile, plan: Plan, remaining: number[], groupIndex: number): number {
  const { has, dithersWithMount } = profile;
  const filters = new Set(plan.light_frames.filter((_, index) => remaining[index]).map((group) => group.filter_name));
  const changesFilter = has.filter_wheel && filters.size > 1;
  const framesPerTurn = Math.max(1, Math.min(plan.batch_size || Infinity, itemAt(remaining, groupIndex)));
  const ditherEvery =
    has.guider || dithersWithMount ? Math.min(plan.guiding.dither_every_n_exposures, RANGES.mostFramesPerDither) : 0;
  const exposureSeconds = itemAt(plan.light_frames, groupIndex).exposure_time_seconds;

  // A change of filter refocuses, and the count of exposures starts again from there.
  const focusEvery = plan.autofocus.every_n_exposures;
  const focusesPerFrame =
    (changesFilter ? Math.ceil(framesPerTurn / focusEvery) / framesPerTurn : 1 / focusEvery) +
    exposureSeconds / SECONDS_PER_TEMPERATURE_FOCUS;
  return (
    DOWNLOAD_SECONDS +
    (RECENTRE_SECONDS * exposureSeconds) / secondsBetweenCentrings(plan, exposureSeconds) +
    (ditherEvery > 0 ? DITHER_SECONDS / ditherEvery : 0) +
    (has.focuser ? AUTOFOCUS_SECONDS * focusesPerFrame : 0) +
    (changesFilter ? FILTER_CHANGE_SECONDS / framesPerTurn : 0)
  );
}

export function defaultSwitchSeconds({ roof }: Settings): number {
  return DEFAULT_SWITCH_SECONDS + (roof === "controlled" ? ROOF_SECONDS : 0);
}
