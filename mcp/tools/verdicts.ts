import { z } from "zod";
import { UserError } from "../base/errors.ts";
import { nightDate } from "../base/time.ts";
import { type Light, newLight } from "../frames/lights.ts";
import { framesByNight } from "../planner/frames-by-night.ts";
import { countNow, frameRow, type Listed, listLights, ofFiles, within } from "../planner/listing.ts";
import { args } from "../model/args.ts";
import { FRAME_TYPES } from "../model/plan.ts";
import { addVerdicts } from "../store/ledger-verdicts.ts";
import { historyAnswer, historyArgs } from "./paging.ts";
import { defineTool, type Tool } from "./tool.ts";

const word = z.string().trim().toLowerCase();
const last = z.int().min(1).nullish().describe("Only the newest N");

const keyOf = ({ frame }: Light): string => `${frame.startMs} ${frame.path}`;

const isHeld = ({ line, light }: Listed): boolean =>
  line?.panes.flat().some(({ held, goal }) => held && (goal.exposure.filter ?? light.filter) === light.filter) === true;

export const verdictsTools: Tool[] = [
  defineTool({
    name: "list_frames",
    description: "Frames, oldest first, each kept or rejected with its reason. With no target, all that are known.",
    effect: "reads",
    input: args({
      target: z.string().nullish(),
      image_type: word.pipe(z.enum(FRAME_TYPES)).nullish().meta({ default: "light" }),
      verdict: word
        .pipe(z.enum(["kept", "rejected"]))
        .nullish()
        .describe("kept or rejected"),
      night: z
        .string()
        .regex(/^\d{4}-\d\d-\d\d$/, "expected the evening's YYYY-MM-DD")
        .nullish(),
      by_night: z.boolean().nullish().describe("Add counts"),
      last,
      ...historyArgs,
    }),
    async run(input, context) {
      const { rig, archive, count } = await countNow(context);
      const type = input.image_type ?? "light";
      // Calibration is shared between targets.
      const all: Listed[] =
        type === "light"
          ? listLights(count, input.target)
          : archive.frames
              .filter((frame) => frame.type === type)
              .sort((a, b) => a.startMs - b.startMs)
              .map((frame) => ({ light: newLight(frame, undefined, "present") }));
      const listed = all
        .filter(({ light }) => !input.verdict || (input.verdict === "rejected") === Boolean(light.rejection))
        .filter(({ light }) => !input.night || nightDate(light.frame.startMs, rig.zone) === input.night)
        .slice(-(input.last ?? Infinity));
      // Rows outside the page are only counted.
      const first = input.offset ?? 0;
      const end = first + (input.limit ?? Infinity);
      const rows = listed.map((entry, index) => index >= first && index < end && frameRow(entry, rig.zone));
      const rest = input.by_night ? { nights: framesByNight(listed, rig.zone) } : {};
      return historyAnswer("frames", rows, input, { rest });
    },
  }),

  defineTool({
    name: "mark_frames",
    description:
      "Rejects or keeps lights, outranking the grader; auto undoes that. No file is touched. Give files, or target " +
      "with last or from and to (times, or nights' dates).",
    effect: "writes",
    input: args({
      verdict: z.enum(["reject", "keep", "auto"]),
      reason: z.string().trim().max(300).nullish(),
      files: z.array(z.string()).max(5000).nullish().describe("Or folders"),
      target: z.string().nullish(),
      last,
      from: z.string().trim().nullish(),
      to: z.string().trim().nullish(),
    }),
    async run({ verdict, reason, files, target, last: newest, from, to }, context) {
      const hasSpan = Boolean(newest || from || to);
      if (!files?.length && !hasSpan)
        throw new UserError("Say which lights: files, or target with last, or with from and to.");
      const { rig, count } = await countNow(context);
      const all = listLights(count, target);
      const picked = files?.length ? ofFiles(all, files, context.settings.driveMount) : all;
      const marked = within(picked, from ?? undefined, to ?? undefined, rig).slice(-(newest ?? Infinity));
      addVerdicts(
        context.projectDir,
        marked.map((entry) => ({
          name: entry.light.frame.name,
          startMs: entry.light.frame.startMs,
          token: entry.light.token,
          verdict,
          reason: reason || undefined,
          atMs: rig.nowMs,
          ...(isHeld(entry) && { retries: true }),
        })),
      );
      const keys = new Set(marked.map(({ light }) => keyOf(light)));
      const after = listLights((await countNow(context)).count, target).filter(({ light }) => keys.has(keyOf(light)));
      const rejected = after.filter(({ light }) => light.rejection).length;
      const text =
        marked.length === 0
          ? "No light matched, so nothing was marked."
          : `${marked.length} light(s) marked: ${after.length - rejected} kept and ${rejected} rejected. No file was touched.`;
      return { text, data: { frames: after.map((entry) => frameRow(entry, rig.zone)) } };
    },
  }),
];
