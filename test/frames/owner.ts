import { appendFileSync, existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createContext } from "../../mcp/context.ts";
import { addTallies } from "../../mcp/frames/tally.ts";
import { readRig } from "../../mcp/nina/rig.ts";
import { countOwnersList } from "../../mcp/planner/planned-wishes.ts";
import { saveTarget } from "../../mcp/planner/saving.ts";
import { type ObservatoryOptions, startObservatory } from "../support/observatory.ts";

const HEADER =
  "ExposureNumber,FilePath,FilterName,Duration,DetectedStars,HFR,GuidingRMSArcSec,ExposureStartUTC,ImageType\n";

/** An observatory whose owner edits PLAN.md, and whose lights have rows with no position or camera. */
export async function startOwner(options?: ObservatoryOptions) {
  const observatory = await startObservatory(options);
  const context = createContext(observatory.env, observatory.dir);
  const rig = await readRig(context.nina);
  let taken = 0;

  function count(text?: string) {
    if (text !== undefined) observatory.write("PLAN.md", text);
    const result = countOwnersList(context, { ...rig, nowMs: observatory.simulator.clock.nowMs });
    const totals = result.lines.map(({ panes }) => addTallies(panes.flat()));
    return {
      ...result,
      totals,
      minutes: totals.map(({ kept }) => kept.seconds / 60),
      said: result.notes
        .map((note) => note.text)
        .filter((text) => !text.includes("calibration window"))
        .join("\n"),
    };
  }

  /** Lights for a line of PLAN.md on the night of `date`, with its plan saved first. Returns their paths. */
  function shoot(date: string, frames: number, light: Record<string, any> = {}) {
    const { line = 0, filter = "L", seconds = 300, stars = 800, hfr = 2, rms = 0.5 } = light;
    const target = count().lines[line]!.target!;
    saveTarget(context, target);
    const folder = join(observatory.imagesDir, date, `Target (${target.plan.plan_id}-1)`, "LIGHT");
    const csv = join(folder, "ImageMetaData.csv");
    mkdirSync(folder, { recursive: true });
    if (!existsSync(csv)) writeFileSync(csv, HEADER);
    return Array.from({ length: frames }, () => {
      const path = join(folder, `light_${++taken}.fits`);
      const start = new Date(Date.parse(`${date}T20:00:07-06:00`) + taken * 61_000).toISOString();
      writeFileSync(path, "");
      appendFileSync(csv, `${[taken, path, filter, seconds, stars, hfr, rms, start, "LIGHT"].join()}\n`);
      return path;
    });
  }

  const archive = (date: string) =>
    renameSync(join(observatory.imagesDir, date), join(observatory.imagesDir, "..", `archived ${date}`));
  return { ...observatory, context, rig, count, shoot, archive };
}
