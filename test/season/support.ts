import { appendFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type ObservatoryOptions, startObservatory } from "../support/observatory.ts";

/** At 52° north, with a house to the east and a tree to the west. */
export const BACKYARD = {
  site: { latitudeDeg: 52.1, longitudeDeg: 5.2, elevationM: 10 },
  timeZone: "Europe/Amsterdam",
  horizon: [
    [0, 25],
    [40, 25],
    [60, 40],
    [90, 40],
    [110, 20],
    [200, 18],
    [230, 22],
    [250, 50],
    [280, 50],
    [300, 30],
    [340, 25],
  ],
} satisfies ObservatoryOptions["scenario"];

export const withRules = (plan: string, ...rules: string[]) =>
  `${plan}\n\nRules:\n${rules.map((rule) => `- ${rule}\n`).join("")}`;

/** The hours that a preview gives to the frames whose "target filter" matches. */
export function hoursFor({ blocks }: any, pattern: RegExp): number {
  const frames = blocks.flatMap(({ target, frames }: any) => frames.map((group: any) => ({ target, ...group })));
  return frames
    .filter(({ target, filter_name }: any) => pattern.test(`${target} ${filter_name}`))
    .reduce(
      (hours: number, { count, exposure_time_seconds }: any) => hours + (count * exposure_time_seconds) / 3600,
      0,
    );
}

export async function startSeason(options?: ObservatoryOptions) {
  const observatory = await startObservatory(options);
  const ask = (tool: string) => async (plan: string, input?: object) => {
    observatory.write("PLAN.md", plan);
    const { text, data } = await observatory.ok(tool, input);
    return { ...data, text };
  };
  return {
    ...observatory,
    preview: ask("plan_night"),
    season: ask("get_season"),
    /** Lights of 300 s, one after another, for the pane of a preview's block. */
    addLights({ plan_id, pointing_index }: any, filter: string, count: number, from = "2026-11-09T02:00:00Z") {
      const folder = join(observatory.imagesDir, from.slice(0, 10), `Target (${plan_id}-${pointing_index})`, "LIGHT");
      const csv = join(folder, "ImageMetaData.csv");
      mkdirSync(folder, { recursive: true });
      if (!existsSync(csv))
        writeFileSync(csv, "FilePath,FilterName,ExposureStart,Duration,ExposureStartUTC,ImageType\n");
      for (let index = 0; index < count; index++) {
        const atMs = Date.parse(from) + index * 300_000;
        const [path, start] = [join(folder, `${filter}_${atMs}.fits`), new Date(atMs).toISOString()];
        writeFileSync(path, "");
        appendFileSync(csv, `${[path, filter, start.slice(0, 16).replace("T", " "), 300, start, "LIGHT"].join()}\n`);
      }
    },
  };
}
