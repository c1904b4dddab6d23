import { z } from "zod";
import { args } from "../model/args.ts";
import { exportAnswer } from "../views/export/answer.ts";
import { EXPORT_FORMATS, exportFrames } from "../views/export/index.ts";
import { defineTool, type Tool } from "./tool.ts";

export const exportTools: Tool[] = [
  defineTool({
    name: "export_frames",
    description: "Links a target's kept lights and their calibration into a folder to stack, or writes AstroBin's CSV.",
    effect: "writes",
    input: args({
      target: z.string().trim().min(1),
      format: z.enum(EXPORT_FORMATS),
      to: z.string().trim().max(1000).nullish().describe("A folder"),
    }),
    run: async (request, context) => exportAnswer(await exportFrames(context, request), false),
  }),
];
