import { z } from "zod";
import { args } from "../model/args.ts";
import { defineTool, type Tool } from "./tool.ts";

const MAX_NOTES_CHARACTERS = 20_000;

const eveningDate = z
  .string()
  .trim()
  .refine(
    (text) => text === "" || (z.iso.date().safeParse(text).success && text >= "1970"),
    "expected the evening's date as YYYY-MM-DD",
  );

export const reportTools: Tool[] = [
  defineTool({
    name: "write_report",
    description: "Write report.md and report.html for a night. Safe to repeat.",
    effect: "writes",
    input: args({
      date: eveningDate.nullish().describe("The evening's YYYY-MM-DD; default the latest night"),
      notes: z
        .string()
        .max(MAX_NOTES_CHARACTERS)
        .nullish()
        .describe("Plain text for the owner; kept if left out later"),
    }),
    async run({ date, notes }, context) {
      const { writeReport } = await import("../views/report/index.ts");
      return writeReport(context, { date: date || undefined, notes });
    },
  }),
  defineTool({
    name: "get_latest_image",
    description: "The last saved frame, or another since N.I.N.A. started, as a small picture with statistics.",
    effect: "reads",
    input: args({
      file: z.string().trim().nullish(),
      back: z.int().min(0).nullish().describe("Frames before the last"),
    }),
    async run(which, { nina }) {
      const { framePicture } = await import("../views/frame-picture.ts");
      return framePicture(nina, which);
    },
  }),
];
