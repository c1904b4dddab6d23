import { args } from "../model/args.ts";
import { nightRequestShape } from "../planner/request.ts";
import { defineTool, type Tool } from "./tool.ts";

export const planningTools: Tool[] = [
  defineTool({
    name: "plan_night",
    description:
      "Preview the best schedule for PLAN.md, or for candidates, given the frames on disk. Changes nothing. " +
      "Gives blocks, a reason for each skipped target, and notes on what code did not understand.",
    effect: "reads",
    input: args(nightRequestShape),
    run: async (request, context) => (await import("../views/preview.ts")).previewNight(request, context),
  }),
];
