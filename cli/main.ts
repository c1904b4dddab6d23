#!/usr/bin/env node
import { Command } from "commander";
import { UserError } from "../mcp/base/errors.ts";
import { packageVersion } from "../mcp/base/files.ts";
import { expandHome } from "../mcp/base/paths.ts";
import { addDemoCommand } from "./demo/command.ts";
import { addDoctorCommand } from "./doctor.ts";
import { addInitCommand } from "./init.ts";
import { addRunCommand } from "./run.ts";
import { addSimulateCommand } from "./simulate.ts";
import { addToolCommands } from "./tools.ts";
import { addNightCommands } from "./commands/night.ts";
import { addSeasonCommands } from "./commands/season.ts";
import { addFrameCommands } from "./commands/frames.ts";
import { addImportCommands } from "./commands/import.ts";
import { addExportCommands } from "./commands/export.ts";
import { addSkyCommands } from "./commands/sky.ts";

// Each command imports its own code when it runs, which keeps the tool server quick to start.
const program = new Command("nina-planner")
  .description("Unattended astrophotography nights with N.I.N.A.")
  .version(packageVersion());
addDemoCommand(program);
addInitCommand(program);
addDoctorCommand(program);
addRunCommand(program);
addNightCommands(program);
addSeasonCommands(program);
addFrameCommands(program);
addImportCommands(program);
addExportCommands(program);
addSkyCommands(program);
addToolCommands(program);
addSimulateCommand(program);

// Windows' shells pass `~` on as it is.
program.hook("preAction", (_program, command) => {
  for (const option of command.options.filter(({ flags }) => /<(file|dir|folder)>/.test(flags))) {
    const path: unknown = command.getOptionValue(option.attributeName());
    if (typeof path === "string") command.setOptionValue(option.attributeName(), expandHome(path));
  }
});

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof UserError ? error.message : error);
  process.exitCode = 1;
}
