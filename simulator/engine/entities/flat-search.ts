import type { Exposure } from "../../files/frame.ts";
import type { Token } from "../../token.ts";
import { FULL_SCALE_ADU } from "../../world/optics.ts";
import { clamp, round } from "../../world/units.ts";
import type { Container } from "../container.ts";
import { propsOf, Skipped } from "../entity.ts";
import type { Item } from "../item.ts";
import { switchFilter } from "./devices.ts";
import { loop } from "./flow.ts";
import { labelFor, requestOf, takeExposure } from "./imaging.ts";

export interface Histogram {
  HistogramTargetPercentage: number;
  HistogramTolerancePercentage: number;
}

const MAX_SHOTS = 21;

/** The children of a flat composite, which all keep the filter third and the frame loop fifth. */
export class FlatRun {
  readonly counter: { CompletedIterations: number; Iterations: number };
  readonly settings: { ExposureTime: number; ExposureCount: number };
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
    if (Filter.given) await host.accessories.changeFilter(Filter.position, this.token);
    return host.camera.capture({ ...requestOf(this.exposure), type: "FLAT", exposureSeconds }, this.token);
  }

  save(exposure: Exposure, number: number): void {
    this.self.host.images.save(exposure, labelFor(this.self, number));
  }

  /**
   * Looks for the value, a time or a brightness, that gives the wanted level, and saves the hit. It scales from a
   * usable shot, and otherwise halves the range. A shot at either end of the range is the last.
   */
  async search(
    histogram: Histogram,
    [min, max]: [number, number],
    shoot: (value: number) => Promise<Exposure>,
    firstValue?: number,
  ): Promise<Exposure> {
    let [low, high] = [min, max];
    let value = firstValue ?? round((low + high) / 2, 5);
    for (let shot = 0; shot < MAX_SHOTS; shot++) {
      const exposure = await shoot(value);
      const level = exposure.meanAdu / FULL_SCALE_ADU;
      if (isWellExposed(exposure, histogram)) {
        this.save(exposure, 0);
        return exposure;
      }
      if (level < histogram.HistogramTargetPercentage) low = value;
      else high = value;
      if (Math.min(value - min, max - value) < 1e-5) break;
      const isUsable = level >= 0.1 && level <= 0.9;
      value = round(
        isUsable ? clamp((value * histogram.HistogramTargetPercentage) / level, min, max) : (low + high) / 2,
        5,
      );
    }
    const source = this.self.type.className === "SkyFlat" ? "sky flats - sky" : "flats - light";
    throw new Error(`Failed to determine exposure time for ${source} is too ${max - low < 1e-4 ? "dim" : "bright"}.`);
  }
}

export function isWellExposed({ meanAdu }: Exposure, histogram: Histogram): boolean {
  const targetAdu = histogram.HistogramTargetPercentage * FULL_SCALE_ADU;
  return Math.abs(meanAdu - targetAdu) <= targetAdu * histogram.HistogramTolerancePercentage;
}
