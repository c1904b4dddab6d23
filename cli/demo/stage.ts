// The wishlist and the night that both demos play.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../mcp/base/errors.ts";
import { SECOND_MS } from "../../mcp/base/time.ts";
import { type ScenarioInput, Simulator } from "../../simulator/index.ts";

export const DATE = "2026-11-09";

const at = (time: string): string => `${DATE}T${time}:00-06:00`;

export const AFTERNOON = at("17:00");
export const DUSK = at("18:58");

/** The target that this night finishes, although cloud ruins one of its lights. */
export const FINISHED = "M31";

export const WISHLIST = `- M31            LRGB 2h 120s   prio 1
- Pleiades       RGB 3h 120s
- Heart Nebula   SHO 20h 2:1:1
- Horsehead      Ha 8h          after midnight
- Rosette        SHO 20h        from December
`;

const SCENARIO: ScenarioInput = {
  weather: { poorFrameShare: 0, unsafe: [{ at: at("21:40"), until: at("22:00") }] },
};
/** The grader needs some lights to compare the ruined one with. */
const CLEAR_LIGHTS = 8;
const THIN_CLOUD_SECONDS = 150;

/** Writes PLAN.md into a folder that holds no observatory yet, and gives its simulator. */
export function setStage(dir: string, start: string): Simulator {
  if (["PLAN.md", "PROGRESS.md", "report.md", "images"].some((name) => existsSync(join(dir, name)))) {
    throw new UserError(
      `${dir} already holds an observatory, which the demo would write into. Choose an empty folder.`,
    );
  }
  mkdirSync(join(dir, "images"), { recursive: true });
  writeFileSync(join(dir, "PLAN.md"), WISHLIST);
  const simulator = new Simulator({ scenario: { ...SCENARIO, start }, imagesDir: join(dir, "images") });
  // The thin cloud waits for its target, whenever the planner has put it.
  simulator.clock.poll(
    simulator.startMs,
    10 * SECOND_MS,
    () => simulator.frames.filter(({ targetName }) => targetName.startsWith(FINISHED)).length >= CLEAR_LIGHTS,
    () => simulator.inject({ kind: "thinCloud", forSeconds: THIN_CLOUD_SECONDS }),
  );
  return simulator;
}
