// One season through the tools: plan_night at the start of each clear spell, and frames written to disk.
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { toReply } from "../../mcp/base/tool-caller.ts";
import { HOUR_MS, isoUtc } from "../../mcp/base/time.ts";
import { createContext } from "../../mcp/context.ts";
import { callTool } from "../../mcp/server.ts";
import { serve, Simulator } from "../../simulator/index.ts";
import { FRAME_MS, Harvest, type Season } from "./problems.ts";

const HEADER = "ExposureNumber,FilePath,FilterName,ExposureStart,Duration,ExposureStartUTC,ImageType\n";
const RULES = {
  min_altitude: 30,
  horizon_offset_degrees: 0,
  switch_seconds: 300,
  frame_overhead_seconds: 0,
  flip_seconds: 0,
  moon_cost: false,
};

const nightSchema = z.object({
  blocks: z.array(
    z.object({
      target: z.string(),
      plan_id: z.string(),
      first_exposure: z.string().transform(Date.parse),
      frames: z.array(z.object({ filter_name: z.string(), count: z.number() })),
    }),
  ),
});
const outlookSchema = z.object({
  targets: z.array(z.object({ name: z.string(), likely_done: z.string().nullable() })),
});

export interface Observatory {
  call(name: string, input: Record<string, unknown>): Promise<unknown>;
  runTo(atMs: number): Promise<unknown>;
  addLight(folderName: string, filter: string, startMs: number): void;
}

export async function withObservatory<T>(
  { site, targets }: Pick<Season, "site" | "targets">,
  startMs: number,
  rules: object,
  use: (observatory: Observatory) => Promise<T>,
): Promise<T> {
  const root = mkdtempSync(join(tmpdir(), "nina-seasons-"));
  const imagesDir = join(root, "images");
  mkdirSync(imagesDir);
  const lines = targets.map(({ name, ra_hours, dec_deg, priority, frames }) => {
    const goals = Object.entries(frames).map(([filter, count]) => `${filter} 300s x ${count}`);
    return `- ${name}  RA ${ra_hours}h Dec ${dec_deg}  ${goals.join(", ")}  prio ${priority}`;
  });
  const ruleLines = Object.entries(rules).map(([key, value]) => `- ${key}: ${value}`);
  writeFileSync(join(root, "PLAN.md"), [...lines, "", "Rules:", ...ruleLines, ""].join("\n"));

  const hoursWest = -Math.round(site.longitudeDeg / 15);
  const timeZone = `Etc/GMT${hoursWest < 0 ? "" : "+"}${hoursWest}`;
  const simulator = new Simulator({ scenario: { site, timeZone, horizon: [] }, startMs, imagesDir });
  const served = await serve(simulator, { port: 0, speed: 0 });
  const context = createContext({ NINA_ENDPOINT: served.endpoint }, root);
  let lights = 0;
  try {
    return await use({
      async call(name, input) {
        const { isError, text, data } = toReply(await callTool(context, { name, arguments: input }));
        if (isError) throw new Error(text);
        return data;
      },
      runTo: async (atMs) => simulator.clock.runUntil(atMs),
      addLight(folderName, filter, atMs) {
        const folder = join(imagesDir, folderName, "LIGHT");
        const [csv, path] = [join(folder, "ImageMetaData.csv"), join(folder, `${++lights}.fits`)];
        mkdirSync(folder, { recursive: true });
        writeFileSync(path, "");
        const local = isoUtc(atMs - hoursWest * HOUR_MS)
          .slice(0, 16)
          .replace("T", " ");
        const row = [lights, path, filter, local, FRAME_MS / 1000, isoUtc(atMs), "LIGHT"];
        appendFileSync(csv, `${existsSync(csv) ? "" : HEADER}${row.join()}\n`);
      },
    });
  } finally {
    await served.close();
    rmSync(root, { recursive: true, force: true });
  }
}

export interface Play {
  harvest: Harvest;
  /** What get_season said half-way, by name. */
  likelyDone: Map<string, string | null>;
}

export function playSeason(season: Season, looksAhead: boolean): Promise<Play> {
  const { nights, targets, season_end } = season;
  const rules = { ...RULES, season_end, look_ahead: looksAhead };
  return withObservatory(season, (nights[0]?.dusk ?? 0) - HOUR_MS, rules, async (observatory) => {
    const play: Play = { harvest: new Harvest(season), likelyDone: new Map() };
    for (const [index, { dusk, dawn, clear }] of nights.entries()) {
      if (looksAhead && index === nights.length >> 1) {
        await observatory.runTo(dusk - HOUR_MS);
        const outlook = outlookSchema.parse(await observatory.call("get_season", {}));
        play.likelyDone = new Map(outlook.targets.map(({ name, likely_done }) => [name, likely_done]));
      }
      for (const { startMs, endMs } of clear) {
        await observatory.runTo(startMs);
        const night = await observatory.call("plan_night", { start: isoUtc(startMs), end: isoUtc(dawn) });
        for (const block of nightSchema.parse(night).blocks) {
          const target = targets.find(({ name }) => name === block.target);
          if (!target) throw new Error(`${block.target} is not a target.`);
          const filters = block.frames
            .toSorted((a, b) => Number(b.filter_name === "L") - Number(a.filter_name === "L"))
            .flatMap(({ filter_name, count }) => Array.from({ length: count }, () => filter_name));
          for (const [frame, filter] of filters.entries()) {
            const atMs = block.first_exposure + frame * FRAME_MS;
            if (atMs + FRAME_MS > endMs) break;
            play.harvest.take(target, filter, atMs);
            observatory.addLight(join(isoUtc(dusk).slice(0, 10), `${target.name} (${block.plan_id}-1)`), filter, atMs);
          }
        }
      }
    }
    return play;
  });
}
