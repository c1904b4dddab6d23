import type { Command } from "commander";
import { resolve } from "node:path";
import { expandHome } from "../mcp/base/paths.ts";
import type { Initialised } from "../mcp/setup/init.ts";

function describe(dir: string, { written, kept, pluginEntry }: Initialised): string {
  const keptConfig = kept.find((name) => name.startsWith("opencode."));
  return [
    `Observatory folder: ${dir}`,
    ...written.map((name) => `  wrote ${name}`),
    ...kept.map((name) => `  kept  ${name} (it was there already)`),
    ...(keptConfig
      ? ["", `To load the plugin, "plugin" in ${keptConfig} must list ${JSON.stringify(pluginEntry)}`]
      : []),
    "",
    "Next, in that folder:",
    "  1. Start N.I.N.A. and run: nina-planner doctor",
    "  2. Add targets to PLAN.md, or with: nina-planner add M31",
    "  3. Preview the night: nina-planner tonight",
    "  4. Leave opencode running, or with no model: nina-planner run",
    ...(written.includes("PLAN.md") ? ["", "Nothing moves until PLAN.md lists a target."] : []),
  ].join("\n");
}

export function addInitCommand(program: Command): void {
  program
    .command("init")
    .description("set up an observatory folder without overwriting anything")
    .argument("[dir]", "the folder", ".")
    .action(async (given: string) => {
      const { initObservatory } = await import("../mcp/setup/init.ts");
      const dir = resolve(expandHome(given));
      console.log(describe(dir, initObservatory(dir)));
    });
}
