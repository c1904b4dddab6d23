import { z } from "zod";
import { UserError } from "../base/errors.ts";
import type { ToolContext } from "../context.ts";
import { addLines } from "../frames/import/add-lines.ts";
import { importHistory } from "../frames/import/index.ts";
import type { Answer } from "../model/answer.ts";
import { args } from "../model/args.ts";
import { DEFAULT_WISHLIST } from "../planner/wishes.ts";
import { importAnswer } from "../views/import.ts";
import { defineTool, type Tool } from "./tool.ts";

const input = args({
  path: z.string().trim().min(1).describe("A folder of FITS or XISF files, or Target Scheduler's schedulerdb.sqlite"),
  profile: z.string().nullish().describe("Name or id, if the database has several"),
  add: z.boolean().nullish().describe("Also put the lines into PLAN.md"),
});

/** `isWhole` lifts the limit on the text's length, for a person at a shell. */
export async function runImport(
  { path, profile, add }: z.output<typeof input>,
  context: ToolContext,
  isWhole = false,
): Promise<Answer> {
  if (add && context.caller === "unattended") throw new UserError("Only a person may add lines to PLAN.md.");
  const imported = await importHistory(context, { path, profile: profile ?? undefined });
  return importAnswer(imported, add ? addLines(context.projectDir, DEFAULT_WISHLIST, imported) : undefined, isWhole);
}

export const historyTools: Tool[] = [
  defineTool({
    name: "import_history",
    description:
      "Makes frames taken by other programs count, and gives a PLAN.md line for each target. The source is only read, " +
      "and importing again is harmless.",
    effect: "writes",
    input,
    run: (request, context) => runImport(request, context),
  }),
];
