import { z } from "zod";
import { UserError } from "../base/errors.ts";
import type { Context } from "../context.ts";
import { type Archive, fetchArchive } from "../frames/archive.ts";
import { digestHead, digestLine } from "../frames/digest.ts";
import type { PlanProgress, Thresholds } from "../frames/progress.ts";
import { readCountingRig } from "../frames/rig.ts";
import { metadataTable } from "../frames/table.ts";
import { type Answer, ANSWER_LIMIT } from "../model/answer.ts";
import { args, thresholdArgs } from "../model/args.ts";
import { FRAME_TYPES, type Plan } from "../model/plan.ts";
import type { CountingRig } from "../model/rig.ts";
import { readPlanFile } from "../plan/files.ts";
import { fileProgress, findLine, ownersLines } from "../planner/plan-lookup.ts";
import { type CountedWish, countOwnersList } from "../planner/planned-wishes.ts";
import { historyAnswer, historyArgs, inLocalTime, type Paging, pagingArgs, tableAnswer } from "./paging.ts";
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

const planArgs = {
  file_path: z.string().nullish().describe("The plan"),
  target: z.string().nullish().describe("Or a name in PLAN.md"),
};

interface OpenPlan {
  rig: CountingRig;
  archive: Archive;
  lines: CountedWish[];
  plan: Plan;
  path?: string;
  warnings: string[];
}

async function openPlan(
  context: Context,
  { file_path, target }: { file_path?: string | null; target?: string | null },
  thresholds?: Thresholds,
): Promise<OpenPlan> {
  if ((file_path == null) === (target == null)) {
    throw new UserError("Give either file_path, a plan file, or target, a name in PLAN.md.");
  }
  const file = file_path == null ? undefined : readPlanFile(context.projectDir, file_path);
  const rig = await readCountingRig(context.nina);
  const archive = await fetchArchive(context, rig);
  if (file) return { rig, archive, lines: ownersLines(context, rig, archive, thresholds), ...file };
  const { lines } = countOwnersList(context, rig, { archive, thresholds });
  const { plan, path } = findLine(lines, target ?? "").target;
  return { rig, archive, lines, plan, path, warnings: [] };
}

export const frameTools: Tool[] = [
  defineTool({
    name: "get_plan_progress",
    description:
      "Frames acquired and remaining for each pointing of a plan. Rejected lights, and those that fail or lack a " +
      "thresholded value, do not count.",
    effect: "reads",
    input: args({ ...planArgs, ...thresholdArgs, ...pagingArgs }),
    async run({ file_path, target, limit, offset, ...thresholds }, context) {
      const { rig, archive, plan, path, warnings, lines } = await openPlan(context, { file_path, target }, thresholds);
      const own = lines.find((line) => line.target?.plan === plan)?.target?.progress;
      const progress = own ?? fileProgress(context, rig, { plan, path: path ?? "" }, { archive, thresholds, lines });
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
      ...planArgs,
      pointing_index: z.int().min(1).nullish().meta({ default: 1 }),
      image_type: z
        .string()
        .trim()
        .toLowerCase()
        .pipe(z.enum(FRAME_TYPES))
        .nullish()
        .meta({ default: "light", description: "light, dark, bias or flat" }),
      ...historyArgs,
    }),
    async run(input, context) {
      const { rig, archive, plan, path, warnings, lines } = await openPlan(context, input);
      const index = input.pointing_index ?? 1;
      const line = lines.find(({ target }) => target?.plan === plan || (path && target?.path === path));
      const credited = line?.lights.filter(({ pointingIndex, file }) => pointingIndex === index && file === "present");
      const table = metadataTable(
        plan,
        index,
        input.image_type ?? "light",
        archive,
        rig,
        credited?.map(({ frame }) => frame),
      );
      const rest = {
        plan_id: `${plan.plan_id}-${index}`,
        pointing_index: index,
        target: plan.target,
        summary: table.summary,
        ...withWarnings([...warnings, ...table.warnings]),
      };
      return historyAnswer("rows", table.rows, input, { rest, shown: inLocalTime("exposure_start", rig.zone) });
    },
  }),
];
