// V8 lets a heap grow to several times what it holds before it collects. For a large archive that is 200 MB more.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { once } from "es-toolkit";

const MANY_IMAGES = 60_000;
const VERY_MANY_IMAGES = 250_000;

const growSlowly = once(() => setFlagsFromString("--heap-growing-percent=8"));

const collector = once(() => {
  setFlagsFromString("--expose-gc");
  return runInNewContext("gc") as () => void;
});

/** To be called as images are found. */
export function expectImages(count: number): void {
  if (count > MANY_IMAGES) growSlowly();
}

/** Frees what the last count left, which would otherwise lie beside all that the next one makes. */
export function makeRoomToCount(imageCount: number): void {
  if (imageCount > VERY_MANY_IMAGES) collector()();
}
