import type { Command } from "commander";
import { createContext } from "../../mcp/context.ts";

/** Quicker work than this needs no bar. */
const BAR_AFTER_MS = 500;

export function addImportCommands(program: Command): void {
  program
    .command("import")
    .description("make the frames in a folder, or in Target Scheduler's database, count")
    .argument("<path...>", "a folder of FITS or XISF files, or schedulerdb.sqlite")
    .option("--profile <name...>", "the N.I.N.A. profile, if the database has several")
    .option("--add", "put the lines into PLAN.md")
    .action(async (words: string[], options: { profile?: string[]; add?: boolean }) => {
      const { SingleBar } = await import("cli-progress");
      const { runImport } = await import("../../mcp/tools/history.ts");
      const bar = new SingleBar({
        format: "Reading headers [{bar}] {value} of {total}, {eta_formatted} left",
        clearOnComplete: true,
        // Into a log or a pipe, a line now and then.
        noTTYOutput: true,
      });
      const startMs = performance.now();
      const progress = (done: number, total: number): void => {
        if (bar.isActive) bar.update(done);
        else if (done < total && performance.now() - startMs > BAR_AFTER_MS) bar.start(total, done);
      };
      const request = { path: words.join(" "), profile: options.profile?.join(" "), add: options.add };
      const context = { ...createContext(process.env, process.cwd()), caller: "client", progress } as const;
      const { text } = await runImport(request, context, true).finally(() => bar.stop());
      console.log(text);
    });
}
