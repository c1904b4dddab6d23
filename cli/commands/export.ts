import type { Command } from "commander";
import { UserError } from "../../mcp/base/errors.ts";
import { createContext } from "../../mcp/context.ts";
import { withProgressBar } from "../progress-bar.ts";

export function addExportCommands(program: Command): void {
  program
    .command("export")
    .description("hand over a target's kept lights, with the calibration that fits them")
    .argument("<target...>", "a name in PLAN.md")
    .option("--siril", "folders for Siril's preprocessing scripts")
    .option("--wbpp", "a folder for PixInsight's WBPP")
    .option("--astrobin", "the CSV for AstroBin's acquisition form")
    .option("--to <path...>", "the folder (default: one in exports)")
    .action(async (words: string[], options: { siril?: true; wbpp?: true; astrobin?: true; to?: string[] }) => {
      const { EXPORT_FORMATS, exportFrames } = await import("../../mcp/views/export/index.ts");
      const { exportAnswer } = await import("../../mcp/views/export/answer.ts");
      const [format, other] = EXPORT_FORMATS.filter((name) => options[name]);
      if (!format || other) throw new UserError("Give one of --siril, --wbpp and --astrobin.");
      const request = { target: words.join(" "), format, to: options.to?.join(" ") };
      const exported = await withProgressBar((progress) =>
        exportFrames({ ...createContext(process.env, process.cwd()), progress }, request),
      );
      console.log(exportAnswer(exported, true).text);
    });
}
