import { nightRequestShape } from "../night/planning/request.ts";
import { readRig } from "../nina/rig.ts";
import { args, defineTool, type Tool } from "./tool.ts";

export const planningTools: Tool[] = [
  defineTool({
    name: "plan_night",
    description:
      "Preview the best schedule for PLAN.md, or for candidates, given the frames on disk. Changes nothing. " +
      "Gives blocks, a reason for each skipped target, and notes on what code did not understand.",
    effect: "reads",
    input: args(nightRequestShape),
    async run(request, context) {
      const { chartNight, describeNight, planNight } = await import("../night/planner.ts");
      const night = planNight(context, await readRig(context.nina), request);
      return { ...describeNight(night), picture: request.chart ? await chartNight(night) : undefined };
    },
  }),
];
