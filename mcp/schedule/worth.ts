// What an exposed second is worth over the night, where that is more than priority and altitude.
import { SECOND_MS } from "../base/time.ts";
import { parseTieBreak } from "../model/tie-break.ts";
import { moonlitShare } from "../sky/moonlight.ts";
import type { ScheduleInput } from "./types.ts";
import type { Band, NightView, View } from "./views.ts";

export const WORTH_STEP_S = 300;
const LOWEST_SINE = 0.01;
/** Bands whose worths are this close share their frames in proportion. */
const ALIKE_SHARE = 0.03;

export class WorthCurve {
  readonly peak: number;
  private readonly sums: Float64Array;

  /** One for each step from the start of the night; 0 where no frame may be taken. */
  constructor(private readonly worths: number[]) {
    this.peak = Math.max(...worths);
    this.sums = new Float64Array(worths.length + 1);
    worths.forEach((worth, step) => (this.sums[step + 1] = this.sums[step]! + worth * WORTH_STEP_S));
  }

  private sumTo(atS: number): number {
    const step = Math.min(Math.floor(atS / WORTH_STEP_S), this.worths.length - 1);
    return this.sums[step]! + this.worths[step]! * (atS - step * WORTH_STEP_S);
  }

  mean(fromS: number, durationS: number): number {
    return (this.sumTo(fromS + durationS) - this.sumTo(fromS)) / durationS;
  }

  isLike(other: WorthCurve): boolean {
    return this.worths.every((worth, step) => Math.abs(worth - other.worths[step]!) <= ALIKE_SHARE * worth);
  }
}

export const looksAhead = ({ candidates }: ScheduleInput): boolean =>
  candidates.some(({ groups }) => groups.some(({ worth }) => worth));

export function needsCurves(input: ScheduleInput, { moon, views }: NightView): boolean {
  if (parseTieBreak(input.rules.tie_break ?? "").keys.length > 0) return false;
  const costs = views.some(({ bands }) => bands.some((band) => band.moon.sensitivity > 0));
  return looksAhead(input) || input.clearChance !== undefined || (costs && moon !== null && moon.up.length > 0);
}

export function worthCurve(input: ScheduleInput, { night, moon }: NightView, view: View, band: Band): WorthCurve {
  const { track, candidate } = view;
  const { sensitivity } = band.moon;
  const worth = candidate.groups[band.groups[0]!]!.worth ?? ((quality) => 4 ** (1 - candidate.priority) * quality);
  const stepMs = WORTH_STEP_S * SECOND_MS;
  const worths = Array.from({ length: Math.ceil((night.endMs - night.startMs) / stepMs) + 1 }, (_, step) => {
    const atMs = night.startMs + (step + 0.5) * stepMs;
    if (!band.clear.some(({ startMs, endMs }) => atMs > startMs - stepMs && atMs < endMs + stepMs)) return 0;
    const sine = Math.max(LOWEST_SINE, track.sineMean + track.sineSwing * Math.cos(track.hourAngleRad(atMs)));
    const share = moon && sensitivity > 0 ? moonlitShare(moon.brightening(track, atMs), sensitivity) : 1;
    return worth(sine * share) * (input.clearChance?.(atMs) ?? 1);
  });
  return new WorthCurve(worths);
}
