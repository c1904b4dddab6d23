// nina-planner init: the files of an observatory folder.
import { existsSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import { messageOf, UserError } from "../base/errors.ts";
import { packagePath, readText } from "../base/files.ts";

const WISHLIST = `# Tonight

<!--
Nothing inside this comment is read. Write your targets below it, one to a line.
Only the name is needed. Once there is a target, a running nina-planner images it.
"nina-planner doctor" shows each line as it was understood.

- M31
- Heart Nebula   SHO 20h 2:1:1 600s   prio 1
- M81 & M82      LRGB 10h   from December   at most 3h a night
- My field       RA 9h32m10s Dec +21d30m03s   L 120s x 40   after midnight

Filters:
- Ha, OIII, SII   600s

Rig:
- dither: 3

Rules:
- min_altitude: 30
- horizon_offset_degrees: 2
-->
`;

export interface Initialised {
  written: string[];
  kept: string[];
  /** The entry under "plugin" in opencode.json that loads this installation. */
  pluginEntry: [path: string, options: object];
}

/** Relative when the package is inside the folder, so that the folder can be moved. */
function pluginPath(dir: string): string {
  const root = realpathSync(packagePath());
  const inside = relative(realpathSync(dir), root);
  const isOutside = isAbsolute(inside) || inside.split(sep)[0] === "..";
  return (isOutside ? root : `./${inside}`).replaceAll(sep, "/");
}

/** False if the name is taken, be it by a folder or a broken link. */
function createFile(path: string, text: string): boolean {
  try {
    writeFileSync(path, text, { flag: "wx" });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}

export function initObservatory(dir: string): Initialised {
  try {
    mkdirSync(dir, { recursive: true });
    const result: Initialised = { written: [], kept: [], pluginEntry: [pluginPath(dir), {}] };
    const config = {
      $schema: "https://opencode.ai/config.json",
      plugin: [result.pluginEntry],
      experimental: { location_idle_timeout: false },
    };
    // opencode reads either name, and the owner's must stay the only one.
    const configName = existsSync(join(dir, "opencode.jsonc")) ? "opencode.jsonc" : "opencode.json";
    const files = {
      "PLAN.md": WISHLIST,
      "AGENTS.md": readText(packagePath("AGENTS.md")),
      [configName]: `${JSON.stringify(config, null, 2)}\n`,
    };
    for (const [name, text] of Object.entries(files)) {
      (createFile(join(dir, name), text) ? result.written : result.kept).push(name);
    }
    return result;
  } catch (error) {
    throw new UserError(`Cannot set up ${dir} (${messageOf(error)}). Name a folder that you may write to.`);
  }
}
