import { args } from "../model/args.ts";
import { readRig } from "../nina/rig.ts";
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
    async run(request, context) {
      const { chartNight } = await import("../views/chart/index.ts");
      const { describeNight, planNight } = await import("../planner/index.ts");
      const night = planNight(context, await readRig(context.nina), request);
      return { ...describeNight(night), picture: request.chart ? await chartNight(night) : undefined };
    },
  }),
];
