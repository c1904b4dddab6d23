// V8 lets a heap grow to several times what it holds before it collects. For a large archive that is 200 MB more.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { once } from "es-toolkit";
import { endReader } from "./headers/reader.ts";

const MANY_IMAGES = 60_000;
const VERY_MANY_LIGHTS = 200_000;

const growSlowly = once(() => setFlagsFromString("--heap-growing-percent=8"));

const collector = once(() => {
  setFlagsFromString("--expose-gc");
  return runInNewContext("gc") as () => void;
});

/** To be called as images are found. */
export function expectImages(count: number): void {
  if (count > MANY_IMAGES) growSlowly();
}

/** The count that follows needs the reader's memory, and beside such a walk a new reader costs little. */
export function finishWalk(images: number): void {
  if (images > VERY_MANY_LIGHTS) endReader();
}

let countedLights = 0;

export function noteCount(lights: number): void {
  countedLights += lights;
}

/** Frees what earlier counts left, which would otherwise lie beside all that the next one makes. */
export function makeRoomToCount(): void {
  if (countedLights > VERY_MANY_LIGHTS) collector()();
  countedLights = 0;
}
