// Each light against what its target usually gives.
import { median } from "es-toolkit";

/** What N.I.N.A. measured in a frame that it saved. */
export interface MeasuredFrame {
  imageType: string;
  savedAtMs: number;
  targetName: string | null;
  filterName: string | null;
  exposureSeconds: number | null;
  gain: number | null;
  stars: number | null;
  hfr: number | null;
  guidingRmsArcsec: number | null;
}

export interface TrendLight extends MeasuredFrame {
  /** The medians of earlier sound lights of the same target, filter, length and gain. Absent until there are three. */
  baseline?: { stars: number; hfr: number };
}

const BASELINE_LIGHTS = { least: 3, most: 10 };
/** Ruined lights stay out of the baseline, or a long cloud would become the norm. */
const SOUND = { leastStars: 10, starsShare: 0.5, hfrFactor: 1.3 };

/** The lights among `frames`, oldest first. */
export function withBaselines(frames: MeasuredFrame[]): TrendLight[] {
  const soundByKind = new Map<string, { stars: number; hfr: number }[]>();
  return frames
    .filter(({ imageType }) => imageType === "LIGHT")
    .map((light) => {
      const { targetName, filterName, exposureSeconds, gain, stars, hfr } = light;
      const kind = JSON.stringify([targetName, filterName, exposureSeconds, gain]);
      const sound = soundByKind.get(kind) ?? [];
      const baseline =
        sound.length >= BASELINE_LIGHTS.least
          ? { stars: median(sound.map((one) => one.stars)), hfr: median(sound.map((one) => one.hfr)) }
          : undefined;
      const leastStars = Math.max(SOUND.leastStars, (baseline?.stars ?? 0) * SOUND.starsShare);
      if (stars && hfr && stars >= leastStars && hfr <= (baseline?.hfr ?? hfr) * SOUND.hfrFactor) {
        soundByKind.set(kind, [...sound, { stars, hfr }].slice(-BASELINE_LIGHTS.most));
      }
      return { ...light, baseline };
    });
}

const TREND_LIGHTS = 5;

/** One line on the last few lights. Undefined before the first. */
export function describeTrend(frames: MeasuredFrame[]): string | undefined {
  const lights = withBaselines(frames).slice(-TREND_LIGHTS);
  if (lights.length === 0) return undefined;
  const series = (what: "stars" | "hfr", digits: number): string =>
    lights
      .map(({ [what]: value, baseline }) => {
        if (value === null) return "-";
        return `${value.toFixed(digits)}${baseline ? ` (${Math.round((100 * value) / baseline[what])}%)` : ""}`;
      })
      .join(", ");
  const guiding = lights.some(({ guidingRmsArcsec }) => guidingRmsArcsec !== null)
    ? `; guiding ${lights.map(({ guidingRmsArcsec }) => guidingRmsArcsec?.toFixed(1) ?? "none").join(", ")} arcsec`
    : "";
  return `Last lights, oldest first (% of the target's usual): stars ${series("stars", 0)}; HFR ${series("hfr", 1)}${guiding}.`;
}
