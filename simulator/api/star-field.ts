import { encode } from "jpeg-js";
import { PNG } from "pngjs";
import type { Frame } from "../files/frame.ts";
import { FULL_SCALE_ADU } from "../world/optics.ts";
import { seededRandom } from "../world/units.ts";

const DUSK_SKY = { stars: 600, hfr: 2, meanAdu: 900, place: { raHours: 0, decDeg: 0 } };

function addGlow(light: Float32Array, width: number, [x, y]: [number, number], radius: number, peak: number): void {
  const height = light.length / width;
  const reach = Math.ceil(radius * 2.5);
  for (let row = Math.max(0, Math.round(y) - reach); row < Math.min(height, y + reach); row++) {
    for (let column = Math.max(0, Math.round(x) - reach); column < Math.min(width, x + reach); column++) {
      light[row * width + column]! += peak * Math.exp(-((column - x) ** 2 + (row - y) ** 2) / radius ** 2);
    }
  }
}

/** A picture of a frame: the same stars for the same place, as many and as sharp as the frame's statistics say. */
export function starField(frame: Frame | undefined, width: number, height: number, jpegQuality?: number): Buffer {
  const { stars, hfr, meanAdu, place } = frame ?? DUSK_SKY;
  const random = seededRandom(Math.round(place.raHours * 20 + place.decDeg * 1000));
  const light = new Float32Array(width * height).fill(14 + 230 * (meanAdu / FULL_SCALE_ADU));
  if (stars > 0) addGlow(light, width, [width / 2, height / 2], height / 5, 45);
  for (let star = 0; star < stars; star++) {
    const brightness = random() ** 6;
    const radius = Math.max(0.7, (hfr * width) / 1600) * (1 + 1.5 * brightness);
    addGlow(light, width, [random() * width, random() * height], radius, 35 + 400 * brightness);
  }
  const data = Buffer.alloc(light.length * 4, 255);
  light.forEach((level, pixel) => {
    const grey = Math.min(255, level + 4 * random());
    for (let channel = 0; channel < 3; channel++) data[pixel * 4 + channel] = grey;
  });
  if (jpegQuality) return encode({ width, height, data }, jpegQuality).data;
  return PNG.sync.write(Object.assign(new PNG({ width, height }), { data }), { colorType: 0 });
}
