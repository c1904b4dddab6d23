// No header holds a star count or an HFR. For a light without a row, they come from N.I.N.A. while it runs.
import { groupBy } from "es-toolkit";
import { messageOf } from "../base/errors.ts";
import { DAY_MS, MINUTE_MS, SECOND_MS } from "../base/time.ts";
import { type MeasuredImage, readMeasurements, statisticsPath } from "../store/statistics.ts";
import type { Frame } from "./frame.ts";

// A pattern that only numbers its frames repeats their names, so the time of saving must fit too.
const CLOCK_SLACK_MS = 5 * SECOND_MS;
const LONGEST_SAVE_MS = 10 * MINUTE_MS;
const LONGEST_RUN_MS = 30 * DAY_MS;

const isUnmeasured = ({ stars, hfr, background }: Frame): boolean =>
  stars === null && hfr === null && background === null;
const endOf = ({ startMs, exposure }: Frame): number => startMs + exposure.seconds * SECOND_MS;

/** Whether a running N.I.N.A. could still tell. */
export const awaitsStatistics = (light: Frame, nowMs: number): boolean =>
  isUnmeasured(light) && nowMs - light.startMs < LONGEST_RUN_MS;

/** Returns the images that were of use. */
export function addStatistics(lights: Frame[], images: MeasuredImage[]): MeasuredImage[] {
  const used: MeasuredImage[] = [];
  const byName = groupBy(images, ({ fileName }) => `/${fileName}`);
  for (const light of lights) {
    const endMs = endOf(light);
    const image = byName[`/${light.name.replace(/^BAD_/, "")}`]?.find(
      ({ savedAtMs }) => savedAtMs >= endMs - CLOCK_SLACK_MS && savedAtMs <= endMs + LONGEST_SAVE_MS,
    );
    if (!image) continue;
    light.hfr = image.hfr;
    light.hfrStDev = image.hfrStDev;
    light.stars = image.stars;
    light.guidingRmsArcsec = image.guidingRmsArcsec;
    light.background = image.medianAdu;
    used.push(image);
  }
  return used;
}

/** Adds what the guard has kept, and returns the files that could not be read. */
export function keptStatistics(projectDir: string, lights: Frame[]): { path: string; text: string }[] {
  const faults = [];
  const byDay = groupBy(lights.filter(isUnmeasured), (light) => Math.floor(endOf(light) / DAY_MS));
  for (const [day, ofDay] of Object.entries(byDay)) {
    // A frame may be saved on the day after it ended.
    for (const path of [0, 1].map((later) => statisticsPath(projectDir, (Number(day) + later) * DAY_MS))) {
      try {
        const images = readMeasurements(path);
        if (images.length > 0) addStatistics(ofDay, images);
      } catch (error) {
        faults.push({ path, text: `cannot be read (${messageOf(error)})` });
      }
    }
  }
  return faults;
}
