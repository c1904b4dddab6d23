#!/usr/bin/env node
import { Command } from "commander";
import { UserError } from "../mcp/errors.ts";
import { packageVersion } from "../mcp/files.ts";
import { addToolCommands } from "./tools.ts";

// Each command imports its own code when it runs, which keeps the tool server quick to start.
const program = new Command("nina-planner")
  .description("Unattended astrophotography nights with N.I.N.A.")
  .version(packageVersion());
addToolCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof UserError ? error.message : error);
  process.exitCode = 1;
}
