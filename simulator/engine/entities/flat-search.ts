import { sumBy } from "es-toolkit";
import type { Exposure } from "../../files/frame.ts";
import type { Token } from "../../token.ts";
import { FULL_SCALE_ADU } from "../../world/optics.ts";
import { clamp, fitLine, round } from "../../world/units.ts";
import type { Container } from "../container.ts";
import { propsOf, Skipped } from "../entity.ts";
import { toInteger } from "../fields.ts";
import type { Item } from "../item.ts";
import { switchFilter } from "./devices.ts";
import { loop } from "./flow.ts";
import { labelFor, requestOf, takeExposure } from "./imaging.ts";

export interface Histogram {
  HistogramTargetPercentage: number;
  HistogramTolerancePercentage: number;
}
export type ExposureSearch = Histogram & { MinExposure: number; MaxExposure: number };

/** No value in the range gave the wanted level. */
export class SearchFailed extends Error {}

const MAX_SHOTS = 21;

/** The share of the spread in level that a straight line against time explains. */
function straightness(shots: [seconds: number, adu: number][]): number {
  const line = fitLine(shots);
  const meanAdu = sumBy(shots, ([, adu]) => adu) / shots.length;
  return 1 - sumBy(shots, ([at, adu]) => (adu - line.at(at)) ** 2) / sumBy(shots, ([, adu]) => (adu - meanAdu) ** 2);
}

/** The children of a flat composite, which all keep the filter third and the frame loop fifth. */
export class FlatRun {
  readonly counter: { CompletedIterations: number; Iterations: number };
  readonly settings: { ExposureTime: number; ExposureCount: number };
  /** Whether the last search for a time found the level in proportion to it. */
  isLinear = true;
  private readonly self: Container;
  private readonly exposure: Item | undefined;
  private readonly token: Token;

  constructor(self: Container, token: Token) {
    const frames = self.items[4];
    if (!frames?.isContainer()) throw new Error("Sequence contains no matching element");
    this.self = self;
    this.token = token;
    this.exposure = frames.items[0];
    this.settings = propsOf(takeExposure, this.exposure);
    this.counter = propsOf(loop, frames.conditions[0]);
    if (this.counter.CompletedIterations >= this.counter.Iterations) throw new Skipped();
  }

  async shoot(exposureSeconds: number): Promise<Exposure> {
    const { host, items } = this.self;
    const { Filter } = propsOf(switchFilter, items[2]);
    if (Filter.given) await host.accessories.changeFilterForCapture(Filter.position, this.token);
    return host.camera.capture({ ...requestOf(this.exposure), type: "FLAT", exposureSeconds }, this.token);
  }

  save(exposure: Exposure, number: number): void {
    this.self.host.images.save(exposure, labelFor(this.self, number));
  }

  /** Scales the time from a usable shot, until four of them have shown the camera not to be linear. */
  findTime(search: ExposureSearch, firstSeconds?: number): Promise<Exposure> {
    const { MinExposure: min, MaxExposure: max } = search;
    const usable: [number, number][] = [];
    let doubts = 0;
    this.isLinear = true;
    const shoot = async (seconds: number): Promise<Exposure> => {
      const exposure = await this.shoot(seconds);
      this.settings.ExposureTime = seconds;
      if (isUsable(exposure)) usable.push([seconds, exposure.meanAdu]);
      if (usable.length >= 2 && ++doubts >= 3) this.isLinear &&= straightness(usable) >= (this.isSky() ? 0.8 : 0.95);
      return exposure;
    };
    return this.search(search, [min, max], shoot, (middle, last) => {
      if (!last) return firstSeconds ?? round(middle, 5);
      return this.isLinear && isUsable(last) ? clamp(idealSeconds(last, search), min, max) : round(middle, 5);
    });
  }

  /** Halves the range each time. */
  findBrightness(
    histogram: Histogram,
    range: [number, number],
    setBrightness: (brightness: number) => Promise<void>,
  ): Promise<Exposure> {
    const shoot = async (brightness: number): Promise<Exposure> => {
      await setBrightness(brightness);
      return this.shoot(this.settings.ExposureTime);
    };
    return this.search(histogram, range, shoot, toInteger);
  }

  private isSky(): boolean {
    return this.self.type.className === "SkyFlat";
  }

  /** Looks for the value that gives the wanted level, and saves the hit. A shot at either end of the range is the last. */
  private async search(
    histogram: Histogram,
    [min, max]: [number, number],
    shoot: (value: number) => Promise<Exposure>,
    choose: (middle: number, last: Exposure | undefined) => number,
  ): Promise<Exposure> {
    let [low, high] = [min, max];
    let last: Exposure | undefined;
    for (let shot = 0; shot < MAX_SHOTS; shot++) {
      const value = choose((low + high) / 2, last);
      last = await shoot(value);
      if (isWellExposed(last, histogram)) {
        this.save(last, 0);
        return last;
      }
      if (last.meanAdu < histogram.HistogramTargetPercentage * FULL_SCALE_ADU) low = value;
      else high = value;
      if (Math.min(Math.abs(value - min), Math.abs(max - value)) < 1e-5) break;
    }
    const source = this.isSky() ? "sky flats - sky" : "flats - light";
    const fault = max - low < 1e-5 ? "dim" : "bright";
    throw new SearchFailed(`Failed to determine exposure time for ${source} is too ${fault}.`);
  }
}

function isUsable({ meanAdu }: Exposure): boolean {
  return meanAdu >= 0.1 * FULL_SCALE_ADU && meanAdu <= 0.9 * FULL_SCALE_ADU;
}

/** The time that would have given the wanted level. */
export function idealSeconds(exposure: Exposure, histogram: Histogram): number {
  return (exposure.exposureSeconds * histogram.HistogramTargetPercentage * FULL_SCALE_ADU) / exposure.meanAdu;
}

export function isWellExposed({ meanAdu }: Exposure, histogram: Histogram): boolean {
  const targetAdu = histogram.HistogramTargetPercentage * (FULL_SCALE_ADU + 1);
  return Math.abs(meanAdu - targetAdu) <= targetAdu * histogram.HistogramTolerancePercentage;
}
