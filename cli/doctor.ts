import type { Command } from "commander";
import { createContext } from "../mcp/context.ts";

export function addDoctorCommand(program: Command): void {
  program
    .command("doctor")
    .description("check N.I.N.A.'s settings and PLAN.md; moves nothing; exits 1 if a check fails")
    .option("--json", "print the structured result in place of the text")
    .action(async (options: { json?: boolean }) => {
      const { checkSetup, describeSetup } = await import("../mcp/setup/index.ts");
      const setup = await checkSetup(createContext(process.env, process.cwd()));
      console.log(options.json ? JSON.stringify(setup, null, 2) : describeSetup(setup));
      if (!setup.ok) process.exitCode = 1;
    });
}
