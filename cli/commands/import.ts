import type { Command } from "commander";
import { createContext } from "../../mcp/context.ts";
import { withProgressBar } from "../progress-bar.ts";

export function addImportCommands(program: Command): void {
  program
    .command("import")
    .description("make the frames in a folder, or in Target Scheduler's database, count")
    .argument("<path...>", "a folder of FITS or XISF files, or schedulerdb.sqlite")
    .option("--profile <name...>", "the N.I.N.A. profile, if the database has several")
    .option("--add", "put the lines into PLAN.md")
    .action(async (words: string[], options: { profile?: string[]; add?: boolean }) => {
      const { runImport } = await import("../../mcp/tools/history.ts");
      const request = { path: words.join(" "), profile: options.profile?.join(" "), add: options.add };
      const context = { ...createContext(process.env, process.cwd()), caller: "client" } as const;
      const { text } = await withProgressBar((progress) => runImport(request, { ...context, progress }, true));
      console.log(text);
    });
}
