import { z } from "zod";
import { args } from "../model/args.ts";
import { readRig } from "../nina/rig.ts";
import { defineTool, type Tool } from "./tool.ts";

export const seasonTools: Tool[] = [
  defineTool({
    name: "get_season",
    description:
      "For each line of PLAN.md: hours kept of hours wanted, best months, last chance and likely finish. " +
      "Says what will not be finished, and what to drop.",
    effect: "reads",
    input: args({
      wishlist: z.string().nullish().describe("Default PLAN.md"),
      clear_share: z.number().min(0.01).max(1).nullish().describe("Of dark hours; default learnt from past nights"),
      chart: z.boolean().nullish().describe("Add a PNG of the year"),
    }),
    async run(request, context) {
      const { seasonOutlook } = await import("../planner/season/outlook.ts");
      const { chartSeason, describeSeason } = await import("../views/season/index.ts");
      const outlook = await seasonOutlook(context, await readRig(context.nina), request);
      return { ...describeSeason(outlook), picture: request.chart ? await chartSeason(outlook) : undefined };
    },
  }),
];
