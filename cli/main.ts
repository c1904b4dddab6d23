#!/usr/bin/env node
import { Command } from "commander";
import { UserError } from "../mcp/base/errors.ts";
import { packageVersion } from "../mcp/base/files.ts";
import { addDemoCommand } from "./demo/command.ts";
import { addDoctorCommand } from "./doctor.ts";
import { addInitCommand } from "./init.ts";
import { addRunCommand } from "./run.ts";
import { addSimulateCommand } from "./simulate.ts";
import { addToolCommands } from "./tools.ts";

// Each command imports its own code when it runs, which keeps the tool server quick to start.
const program = new Command("nina-planner")
  .description("Unattended astrophotography nights with N.I.N.A.")
  .version(packageVersion());
addDemoCommand(program);
addInitCommand(program);
addDoctorCommand(program);
addRunCommand(program);
addToolCommands(program);
addSimulateCommand(program);

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof UserError ? error.message : error);
  process.exitCode = 1;
}
