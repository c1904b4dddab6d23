import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createContext } from "../../mcp/context.ts";
import { planNight } from "../../mcp/planner/index.ts";
import { readRig } from "../../mcp/nina/rig.ts";
import { writePlanFile } from "../../mcp/plan/files.ts";
import { type ObservatoryOptions, startObservatory } from "../support/observatory.ts";

export async function startPlanner(options?: ObservatoryOptions) {
  const observatory = await startObservatory(options);
  const context = createContext(observatory.env, observatory.dir);
  const plan = async (wishlist: string) => planNight(context, await readRig(context.nina), { wishlist });
  return {
    ...observatory,
    plan,
    /** plan_night's result for this PLAN.md. */
    async preview(text: string, input?: object) {
      observatory.write("PLAN.md", text);
      return (await observatory.ok("plan_night", input)).data;
    },
    /** Writes the line's plan if it has no file yet, as run_night does. */
    async save(line: string) {
      const [target] = (await plan(line)).targets;
      return target!.path ? { plan: target!.plan, path: target!.path } : writePlanFile(observatory.dir, target!.plan);
    },
    /** Lights from the night before, with their metadata. */
    addLights(token: string, filter: string, seconds: number, count: number) {
      const folder = join(observatory.imagesDir, "2026-11-08", `Target (${token})`, "LIGHT");
      mkdirSync(folder, { recursive: true });
      const rows = Array.from({ length: count }, (_, index) => {
        const path = join(folder, `${filter}_${index}.fits`);
        writeFileSync(path, "");
        const start = new Date(Date.parse("2026-11-09T03:00:00Z") + index * seconds * 1000).toISOString();
        return [index, path, filter, start.slice(0, 16).replace("T", " "), seconds, start, "LIGHT"].join();
      });
      const header = "ExposureNumber,FilePath,FilterName,ExposureStart,Duration,ExposureStartUTC,ImageType";
      writeFileSync(join(folder, "ImageMetaData.csv"), `${[header, ...rows].join("\n")}\n`);
    },
  };
}

/** Frames promised, as `{ "M31 L 120": 40 }`. */
export function promised(data: any) {
  const counts: Record<string, number> = {};
  for (const block of data.blocks) {
    for (const { filter_name, exposure_time_seconds, count } of block.frames) {
      const key = [block.target, filter_name, exposure_time_seconds].filter(Boolean).join(" ");
      counts[key] = (counts[key] ?? 0) + count;
    }
  }
  return counts;
}

export const reasons = (data: any) => Object.fromEntries(data.skipped.map((skip: any) => [skip.target, skip.reason]));
