// What a saved frame shows. The sensor's flaws are the same in every frame, so that calibration removes them.
import type { Scenario } from "../scenario.ts";
import { BIAS_ADU, FULL_SCALE_ADU } from "../world/optics.ts";
import { clamp, seededRandom } from "../world/units.ts";
import type { Frame } from "./frame.ts";

export interface Pixels {
  width: number;
  height: number;
  /** Row by row, from the top. */
  adu: Uint16Array;
}

const TOKEN_SIDE = 16;
const READ_NOISE_ADU = 4;
const COLUMN_PATTERN_ADU = 6;
const HOT_PIXEL_SHARE = 0.0005;
const HOT_ADU_PER_SECOND = 25;
const CORNER_LOSS = 0.3;
const DITHER_PIXELS = 4;
const PIXELS_PER_STAR = 700;
const STARS_ON_A_CLEAR_NIGHT = 1200;
const HFR_PER_SIGMA = 1.18;

export function pixelsOf(frame: Frame, { rig, seed }: Scenario): Pixels {
  const saved = rig.camera?.savedWidthPixels;
  if (!rig.camera || !saved) {
    return { width: TOKEN_SIDE, height: TOKEN_SIDE, adu: new Uint16Array(TOKEN_SIDE ** 2).fill(frame.meanAdu + 0.5) };
  }
  const even = (side: number): number => Math.max(2, 2 * Math.round(side / frame.binning / 2));
  const [width, height] = [even(saved), even((saved * rig.camera.heightPixels) / rig.camera.widthPixels)];
  const chance = seededRandom(Math.floor(frame.startMs / 10) % 1e9);
  const light = new Float32Array(width * height).fill(Math.max(0, frame.meanAdu - BIAS_ADU));
  if (frame.stars > 0) addStars(light, width, frame, chance);

  const sensor = seededRandom(seed);
  const columns = Array.from({ length: width }, () => COLUMN_PATTERN_ADU * (sensor() - 0.5));
  const adu = Uint16Array.from(light, (level, pixel) => {
    const [x, y] = [pixel % width, Math.floor(pixel / width)];
    const outwards = ((x - width / 2) ** 2 + (y - height / 2) ** 2) / ((width ** 2 + height ** 2) / 4);
    const hot = sensor() < HOT_PIXEL_SHARE ? HOT_ADU_PER_SECOND * frame.exposureSeconds : 0;
    // A third of the way out is the frame's mean.
    const signal = level * (1 - CORNER_LOSS * (outwards - 1 / 3)) + hot;
    const noise = (chance() + chance() + chance() - 1.5) * 2 * Math.sqrt(READ_NOISE_ADU ** 2 + signal / 4);
    return clamp(Math.round(BIAS_ADU + (columns[x] ?? 0) + signal + noise), 0, FULL_SCALE_ADU);
  });
  return { width, height, adu };
}

/** The same stars for the same target, dithered, and turned with the rotator and the side of the pier. */
function addStars(light: Float32Array, width: number, frame: Frame, chance: () => number): void {
  const height = light.length / width;
  const { raHours, decDeg } = frame.target?.place ?? frame.placeJ2000;
  const sky = seededRandom(Math.round(raHours * 60) * 2000 + Math.round(decDeg * 10));
  const turn = (((frame.rotatorDeg || 0) + (frame.pierSide === "pierEast" ? 180 : 0)) * Math.PI) / 180;
  const dither = (): number => DITHER_PIXELS * (2 * chance() - 1);
  const [centreX, centreY] = [width / 2 + dither(), height / 2 + dither()];
  const sigma = frame.hfr / HFR_PER_SIGMA;
  const reach = Math.ceil(4 * sigma);
  const span = Math.hypot(width, height);
  for (let star = 0; star < span ** 2 / PIXELS_PER_STAR; star++) {
    const [east, north] = [(sky() - 0.5) * span, (sky() - 0.5) * span];
    const peak = (400 + 25_000 * sky() ** 5) * Math.min(1, frame.stars / STARS_ON_A_CLEAR_NIGHT);
    const x = centreX + east * Math.cos(turn) - north * Math.sin(turn);
    const y = centreY + east * Math.sin(turn) + north * Math.cos(turn);
    for (let row = Math.max(0, Math.round(y) - reach); row < Math.min(height, y + reach); row++) {
      for (let column = Math.max(0, Math.round(x) - reach); column < Math.min(width, x + reach); column++) {
        light[row * width + column]! += peak * Math.exp(-((column - x) ** 2 + (row - y) ** 2) / (2 * sigma ** 2));
      }
    }
  }
}
