import type { Exposure } from "../../files/frame.ts";
import { SUNSET_DEG } from "../../world/sky.ts";
import { fitLine, HOUR_MS, MINUTE_MS } from "../../world/units.ts";
import type { World } from "../../world/world.ts";
import { idealSeconds, type Histogram } from "./flat-search.ts";

/** From astronomical dawn to sunrise at 30° N on the equinox, against which N.I.N.A. scales tonight's twilight. */
const REFERENCE_TWILIGHT_MS = 80 * MINUTE_MS;

/** Predicts the times of the sky flats that follow a search's hit. */
export class SkyFlatTimes {
  private readonly world: World;
  private readonly histogram: Histogram;
  private readonly hit: Exposure;
  private readonly firstSeconds: number;
  private readonly shots: { atMs: number; seconds: number }[] = [];
  private seconds: number;
  private askedAtSeconds = 0;

  constructor(world: World, histogram: Histogram, hit: Exposure, isLinear: boolean) {
    this.world = world;
    this.histogram = histogram;
    this.hit = hit;
    this.firstSeconds = isLinear ? idealSeconds(hit, histogram) : hit.exposureSeconds;
    this.seconds = this.firstSeconds;
  }

  add(exposure: Exposure): void {
    this.shots.push({ atMs: this.world.clock.nowMs, seconds: idealSeconds(exposure, this.histogram) });
  }

  next(isLinear: boolean): number {
    this.seconds = isLinear ? this.fromLevels() : this.fromTwilight();
    return this.seconds;
  }

  /** Twilight changes exponentially, so the last five frames give the rate. */
  private fromLevels(): number {
    const last = this.shots.at(-1);
    if (!last) return this.seconds;
    const { slope } = fitLine(
      this.shots.slice(-5).map(({ atMs, seconds }) => [(atMs - last.atMs) / 1000, Math.log(seconds)]),
    );
    let seconds = this.seconds;
    for (let pass = 0; pass < 4; pass++) seconds = last.seconds * Math.exp(slope * seconds);
    return seconds;
  }

  /** Without trust in the levels: the time that gathers the first frame's light from a sky changing at the usual rate. */
  private fromTwilight(): number {
    const { sky, clock } = this.world;
    const sunriseMs = sky.sunCrossing(1, SUNSET_DEG, clock.nowMs) ?? NaN;
    const dawnMs = sky.sunCrossing(1, -18, clock.nowMs) ?? sky.sunCrossing(-1, SUNSET_DEG, clock.nowMs) ?? NaN;
    const decadesPerMinute = sky.zone.timeOfDayMs(clock.nowMs) < 12 * HOUR_MS ? 0.091 : -0.094;
    const rate = ((Math.LN10 * decadesPerMinute) / 60) * (REFERENCE_TWILIGHT_MS / (sunriseMs - dawnMs));
    const elapsedSeconds = (clock.nowMs - this.hit.startMs) / 1000;
    const fromSeconds = Math.max(this.askedAtSeconds, elapsedSeconds - this.seconds);
    this.askedAtSeconds = elapsedSeconds;
    return Math.log(Math.exp(rate * fromSeconds) + this.firstSeconds * rate) / rate - fromSeconds || this.seconds;
  }
}
