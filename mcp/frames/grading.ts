// Which lights are ruined. Nothing is stored: each count judges every light against all that are known by then.
import { mapValues } from "es-toolkit";
import type { RejectLimits } from "../model/reject-rule.ts";
import type { Rules } from "../model/rules.ts";
import type { VerdictOf } from "../store/ledger-verdicts.ts";
import type { Statistics } from "./frame.ts";
import type { Light } from "./lights.ts";
import { rejectionReason, type Thresholds } from "./quality.ts";

export const FILE_MISSING = "its file was deleted or moved";

const AUTO = { hfr_percent: 30, stars_percent: 50, background_percent: 100, min_stars: 10, rms_arcsec: 3 };
/** With no guiding to measure, swollen stars are the only sign of drift. */
const UNGUIDED_HFR_PERCENT = 20;
const FEWEST_OTHERS = 5;
/** Ruined lights may outnumber the sound ones, and then set the median. No seeing or Moon parts lights this far from the best. */
const OF_THE_BEST = { stars: 0.25, hfr: 1.8 };

type Limits = typeof AUTO & RejectLimits;
type Compared = "stars" | "hfr" | "background";
type Usual = (own: number | null) => number;

const shown = (value: number): number => Number(value.toFixed(value < 100 ? 2 : 0));

function outright({ stars, hfr, guidingRmsArcsec: rms }: Statistics, limits: Limits): string | undefined {
  if (stars !== null && stars < limits.min_stars) return `only ${stars} stars`;
  if (rms !== null && rms > limits.rms_arcsec) return `guiding RMS ${shown(rms)}″ is over ${limits.rms_arcsec}″`;
  if (hfr !== null && hfr > (limits.max_hfr ?? Infinity)) return `HFR ${shown(hfr)} is over ${limits.max_hfr}`;
  return undefined;
}

function sortedValues(frames: Statistics[], field: Compared): Float64Array {
  const all = new Float64Array(frames.length);
  let count = 0;
  for (const frame of frames) {
    const value = frame[field];
    if (value !== null) all[count++] = value;
  }
  return all.subarray(0, count).sort();
}

/** The sorted values of the lights that are anywhere near the five best. */
function soundest(frames: Statistics[]): Record<Compared, Float64Array> {
  const allStars = sortedValues(frames, "stars");
  const fewestStars = (allStars.at(-FEWEST_OTHERS) ?? 0) * OF_THE_BEST.stars;
  const starry = frames.filter(({ stars }) => stars === null || stars >= fewestStars);
  const starryHfrs = sortedValues(starry, "hfr");
  const widestHfr = (starryHfrs[FEWEST_OTHERS - 1] ?? Infinity) * OF_THE_BEST.hfr;
  const sound = starry.filter(({ hfr }) => hfr === null || hfr <= widestHfr);
  const isSharp = sound.length === starry.length;
  return {
    stars: isSharp ? allStars.subarray(frames.length - starry.length) : sortedValues(sound, "stars"),
    hfr: starryHfrs.subarray(0, starryHfrs.findLastIndex((hfr) => hfr <= widestHfr) + 1),
    background: sortedValues(sound, "background"),
  };
}

/** The median of the values, less one's own if it is among them. NaN while there are too few. */
function usualOf(sorted: Float64Array): Usual {
  const count = sorted.length;
  const other = (index: number, own: number): number => sorted[(sorted[index] ?? NaN) < own ? index : index + 1] ?? NaN;
  return (own) => {
    const isAmong = own !== null && own >= (sorted[0] ?? NaN) && own <= (sorted[count - 1] ?? NaN);
    const others = isAmong ? count - 1 : count;
    if (own === null || others < FEWEST_OTHERS) return NaN;
    const skipped = isAmong ? own : Infinity;
    return (other((others - 1) >> 1, skipped) + other(others >> 1, skipped)) / 2;
  };
}

/** Why each of a series of alike lights is ruined, if it is. */
export function gradeSeries(frames: Statistics[], rule: Rules["reject"]): (string | undefined)[] {
  if (rule === "off") return [];
  const own = typeof rule === "object" ? rule : undefined;
  const limits: Limits = Object.assign({ ...AUTO }, own);
  const reasons = frames.map((frame) => outright(frame, limits));
  const passed = soundest(frames.filter((_, index) => reasons[index] === undefined));
  const usual = mapValues(passed, usualOf);
  const isGuided = frames.filter(({ guidingRmsArcsec }) => guidingRmsArcsec !== null).length >= FEWEST_OTHERS;
  const against = (frame: Statistics, field: Compared, what: string): string =>
    `${what} ${shown(frame[field] ?? 0)} against a usual ${shown(usual[field](frame[field]))}`;
  const ratio = (own: number | null, usualFor: Usual): number => (own ?? NaN) / (usualFor(own) || NaN);

  return frames.map((frame, index) => {
    if (reasons[index]) return reasons[index];
    if (ratio(frame.stars, usual.stars) < 1 - limits.stars_percent / 100) return against(frame, "stars", "stars");
    const hfrRatio = ratio(frame.hfr, usual.hfr);
    if (hfrRatio > 1 + limits.hfr_percent / 100) return against(frame, "hfr", "HFR");
    if (ratio(frame.background, usual.background) > 1 + limits.background_percent / 100)
      return against(frame, "background", "background");
    if (!isGuided || frame.guidingRmsArcsec !== null || frame.stars === null) return undefined;
    if (own?.rms_arcsec) return `guiding had failed, and reject sets rms ${own.rms_arcsec}`;
    const isSwollen = !own?.hfr_percent && hfrRatio > 1 + UNGUIDED_HFR_PERCENT / 100;
    return isSwollen ? `guiding had failed, with ${against(frame, "hfr", "HFR")}` : undefined;
  });
}

export interface Judging {
  rule: Rules["reject"];
  thresholds: Thresholds;
  verdictOf: VerdictOf;
}

function judge(light: Light, graded: string | undefined, { thresholds, verdictOf }: Judging): string | undefined {
  const { frame } = light;
  const given = verdictOf(frame, light.token);
  if (given) light.verdict = given;
  const { verdict, reason } = given ?? {};
  if (verdict === "keep") return undefined;
  if (verdict === "reject") return `rejected by hand${reason ? `: ${reason}` : ""}`;
  if (light.file === "missing") return FILE_MISSING;
  const imported = frame.importedVerdict;
  if (imported) return imported.keep ? undefined : imported.reason;
  return rejectionReason(frame, thresholds) ?? graded;
}

/** Gives each light of one pane its `verdict` and `rejection`, if it has any. The others stay smaller without. */
export function judgeLights(lights: Light[], judging: Judging): void {
  const series = new Map<string, Light[]>();
  let previous: Light | undefined;
  let alike: Light[] = [];
  for (const light of lights) {
    if (light.frame.exposure !== previous?.frame.exposure || light.filter !== previous.filter) {
      const { seconds, gain, offset, binning = 1 } = light.frame.exposure;
      // The offset is part of the background.
      const key = `${light.filter} ${Math.round(seconds)} ${gain} ${offset} ${binning}`;
      alike = series.get(key) ?? [];
      series.set(key, alike);
    }
    alike.push(light);
    previous = light;
  }
  for (const members of series.values()) {
    const reasons = gradeSeries(
      members.map(({ frame }) => frame),
      judging.rule,
    );
    members.forEach((light, index) => {
      const rejection = judge(light, reasons[index], judging);
      if (rejection) light.rejection = rejection;
    });
  }
}
