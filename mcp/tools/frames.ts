import { z } from "zod";
import { readArchive } from "../frames/archive.ts";
import { digestHead, digestLine } from "../frames/digest.ts";
import { type PlanProgress, planProgress } from "../frames/progress.ts";
import { readCountingRig } from "../frames/rig.ts";
import { metadataTable } from "../frames/table.ts";
import { type Answer, ANSWER_LIMIT } from "../model/answer.ts";
import { args, thresholdArgs } from "../model/args.ts";
import { FRAME_TYPES } from "../model/plan.ts";
import { readPlanFile } from "../plan/files.ts";
import { type Paging, pagingArgs, tableAnswer } from "./paging.ts";
import { defineTool, type Tool } from "./tool.ts";

const withWarnings = (warnings: string[]): { warnings?: string[] } => (warnings.length > 0 ? { warnings } : {});

/** Programs get every count. A model gets them too while they fit, and otherwise a line per pointing. */
function progressAnswer(progress: PlanProgress, paging: Paging): Answer {
  const { pointings, ...rest } = progress;
  const data = paging.limit || paging.offset ? tableAnswer("pointings", pointings, paging, rest).data : progress;
  if (paging.limit || JSON.stringify(data).length <= ANSWER_LIMIT) return { data };
  const digest = tableAnswer("pointings", pointings.map(digestLine), paging, digestHead(progress));
  return { data, text: digest.text ?? JSON.stringify(digest.data) };
}

export const frameTools: Tool[] = [
  defineTool({
    name: "get_plan_progress",
    description:
      "Frames acquired and remaining for each pointing of a plan, counted from disk. Deleted files, and lights that " +
      "fail or lack a thresholded value, do not count.",
    effect: "reads",
    input: args({ file_path: z.string().describe("The plan"), ...thresholdArgs, ...pagingArgs }),
    async run({ file_path, limit, offset, ...thresholds }, context) {
      const { plan, warnings } = readPlanFile(context.projectDir, file_path);
      const rig = await readCountingRig(context.nina, plan);
      const progress = planProgress(plan, readArchive(context, rig), rig, thresholds);
      return progressAnswer(
        { ...progress, ...withWarnings([...warnings, ...(progress.warnings ?? [])]) },
        { limit, offset },
      );
    },
  }),

  defineTool({
    name: "get_imaging_metadata",
    description: "One row per frame of a plan's pointing, oldest first: HFR, stars, guiding, focus, weather.",
    effect: "reads",
    input: args({
      file_path: z.string().describe("The plan"),
      pointing_index: z.int().min(1).nullish().meta({ default: 1 }),
      image_type: z
        .string()
        .trim()
        .toLowerCase()
        .pipe(z.enum(FRAME_TYPES))
        .nullish()
        .meta({ default: "light", description: "light, dark, bias or flat" }),
      ...pagingArgs,
    }),
    async run(input, context) {
      const file = readPlanFile(context.projectDir, input.file_path);
      const { plan } = file;
      const index = input.pointing_index ?? 1;
      const rig = await readCountingRig(context.nina, plan);
      const table = metadataTable(plan, index, input.image_type ?? "light", readArchive(context, rig), rig);
      return tableAnswer("rows", table.rows, input, {
        plan_id: `${plan.plan_id}-${index}`,
        pointing_index: index,
        target: plan.target,
        summary: table.summary,
        ...withWarnings([...file.warnings, ...table.warnings]),
      });
    },
  }),
];
