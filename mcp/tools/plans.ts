import { z } from "zod";
import { parseTypedJson } from "../base/json.ts";
import { inFile, readUserFile } from "../base/user-file.ts";
import type { Context } from "../context.ts";
import type { Answer } from "../model/answer.ts";
import { args } from "../model/args.ts";
import { parsePlan, type Plan } from "../model/plan.ts";
import { readProfile } from "../nina/profile.ts";
import { checkPlan } from "../plan/checks.ts";
import { type PlanFile, readPlanFile, type WriteOptions, writePlanFile } from "../plan/files.ts";
import { toolSchemaFields } from "../plan/json-schema.ts";
import { parseMosaic } from "../plan/mosaic.ts";
import { defineTool, type Tool } from "./tool.ts";

async function checkAndWrite(context: Context, plan: Plan, options?: WriteOptions): Promise<PlanFile> {
  checkPlan(plan, await readProfile(context.nina), context.settings);
  return writePlanFile(context.projectDir, plan, options);
}

function written(headline: string, { plan, path }: PlanFile, warnings: string[]): Answer {
  return {
    text: [headline, ...warnings.map((warning) => `Warning: ${warning}`)].join("\n"),
    data: { path, plan_id: plan.plan_id, pointing_count: plan.pointings.length, warnings },
  };
}

export const planTools: Tool[] = [
  defineTool({
    name: "write_plan_file",
    description:
      "Checks a plan against the active profile, stamps its plan_id and writes a new JSON file. " +
      "Needs pointings and light_frames; all else is optional.",
    effect: "writes",
    input: args({ plan: z.unknown().nonoptional().meta({ type: "object", properties: toolSchemaFields() }) }),
    async run(input, context) {
      // Some models send the object as JSON text.
      const { plan, warnings } = parsePlan(typeof input.plan === "string" ? parseTypedJson(input.plan) : input.plan);
      const file = await checkAndWrite(context, plan);
      return written(`Plan successfully written to ${file.path}`, file, warnings);
    },
  }),

  defineTool({
    name: "write_mosaic_plan",
    description: "Writes a new plan: a base plan with its pointings replaced by the panes of a Telescopius mosaic CSV.",
    effect: "writes",
    input: args({
      plan_path: z.string().describe("The base plan"),
      mosaic_csv: z.string().describe("Path of the CSV"),
      output_path: z.string().nullish().describe("A new .json file in the project folder"),
    }),
    async run(input, context) {
      const base = readPlanFile(context.projectDir, input.plan_path);
      const csv = readUserFile(context.projectDir, input.mosaic_csv, "mosaic CSV");
      const { plan } = inFile(csv.path, () =>
        parsePlan({ ...base.plan, plan_id: "", pointings: parseMosaic(csv.text) }),
      );
      const file = await checkAndWrite(context, plan, { outputPath: input.output_path, mosaic: true });
      const headline = `Mosaic plan successfully written to ${file.path}: ${plan.pointings.length} pointing(s)`;
      return written(headline, file, base.warnings);
    },
  }),
];
