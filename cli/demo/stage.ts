// The wishlist and the night that both demos play.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../mcp/base/errors.ts";
import { type ScenarioInput, Simulator } from "../../simulator/index.ts";

export const DATE = "2026-11-09";

const at = (time: string): string => `${DATE}T${time}:00-06:00`;

export const AFTERNOON = at("17:00");
export const DUSK = at("18:58");

export const WISHLIST = `# This season

- M31             LRGB 2h 120s   prio 1
- Heart Nebula    Ha 1.5h        prio 2
- M33             L 1h 120s
- Pleiades        L 1h 120s
- Horsehead       Ha 1h          after midnight
- Rosette         SHO 20h        from December
`;

// Without a flat panel, darks go through the Dark filter and flats come from the dawn sky.
const SCENARIO: ScenarioInput = {
  rig: { flatDevice: false },
  weather: { poorFrameShare: 0, unsafe: [{ at: at("21:40"), until: at("22:00") }] },
  faults: [{ kind: "thinCloud", at: at("20:10"), forSeconds: 100 }],
};

/** Writes PLAN.md into a folder that holds no observatory yet, and gives its simulator. */
export function setStage(dir: string, start: string): Simulator {
  if (["PLAN.md", "PROGRESS.md", "report.md", "images"].some((name) => existsSync(join(dir, name)))) {
    throw new UserError(
      `${dir} already holds an observatory, which the demo would write into. Choose an empty folder.`,
    );
  }
  mkdirSync(join(dir, "images"), { recursive: true });
  writeFileSync(join(dir, "PLAN.md"), WISHLIST);
  return new Simulator({ scenario: { ...SCENARIO, start }, imagesDir: join(dir, "images") });
}
