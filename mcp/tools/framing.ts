import { z } from "zod";
import { args } from "../model/args.ts";
import { defineTool, type Tool } from "./tool.ts";

const count = z.int().min(1).max(100).nullish();

export const framingTools: Tool[] = [
  defineTool({
    name: "frame_target",
    description:
      "Whether a target or pair fits this rig's field, a mosaic's panes (J2000), a suggested angle and grid, and the " +
      "line for PLAN.md. chart draws it.",
    effect: "reads",
    input: args({
      target: z.string().max(200).nullish(),
      ra_hours: z.number().min(0).max(24).nullish(),
      dec_deg: z.number().min(-90).max(90).nullish(),
      rows: count,
      columns: count,
      overlap_percent: z.number().min(0).max(90).nullish(),
      position_angle_deg: z.number().min(-360).max(360).nullish(),
      field_arcmin: z
        .array(z.number().min(0.5).max(5400))
        .length(2)
        .nullish()
        .describe("[width, height] of another rig"),
      chart: z.boolean().nullish(),
    }),
    async run(request, context) {
      const { frameTarget } = await import("../views/framing/index.ts");
      return frameTarget(request, context);
    },
  }),
];
