import { z } from "zod";
import { isoLocal } from "../base/time.ts";
import { args } from "../model/args.ts";
import { readStopCount } from "../observatory/hold.ts";
import { withSequenceLock } from "../store/sequence-lock.ts";
import { WISHLIST_LIMITS } from "../wishlist/types.ts";
import { defineTool, type Tool } from "./tool.ts";

const oneLine = (most: number): z.ZodString =>
  z
    .string()
    .trim()
    .max(most)
    .refine((text) => !/\p{Cc}/u.test(text.replaceAll("\t", " ")), "expected one line");

export const reasonSchema = oneLine(200).min(1);
const minutesSchema = z
  .number()
  .positive()
  .max(30 * 24 * 60);

export const steeringTools: Tool[] = [
  defineTool({
    name: "change_target",
    description:
      "Add, rewrite (set), skip, image now, or restore one target, keeping the rest. It lasts, and acts when the " +
      "frame ends. always edits PLAN.md, and is the default for add and set.",
    effect: "moves",
    input: args({
      action: z.enum(["add", "set", "skip", "now", "restore"]),
      name: oneLine(200).nullish().describe("skip's default: the running target"),
      line: oneLine(WISHLIST_LIMITS.lineCharacters).nullish().describe("All words after the name: Ha 10h"),
      until: z.enum(["tonight", "always"]).nullish(),
      minutes: minutesSchema.nullish().describe("Skip only this long"),
      only_if_another: z.boolean().nullish(),
      reason: reasonSchema.nullish(),
    }),
    async run(call, context) {
      const stopCount = readStopCount(context.projectDir);
      const { changeTarget } = await import("../observatory/change-target.ts");
      const { replanAfterTarget } = await import("../observatory/steer.ts");
      const { describeNight } = await import("../planner/index.ts");
      const { plan, ...result } = await withSequenceLock(context.projectDir, context.log, () =>
        changeTarget(call, stopCount, context),
      );
      replanAfterTarget(context);
      return { text: result.summary, data: { ...(plan && describeNight(plan).data), ...result } };
    },
  }),
  defineTool({
    name: "pause_night",
    description:
      "End the frame, stow, and resume by itself after minutes or at until; with neither, tomorrow. " +
      "A lock lasts until a person calls run_night with resume.",
    effect: "moves",
    input: args({
      minutes: minutesSchema.nullish(),
      until: oneLine(40).nullish().describe("HH:MM or ISO"),
      lock: reasonSchema.nullish().describe("Its reason"),
      reason: reasonSchema.nullish(),
    }),
    async run(request, context) {
      const { pauseNight } = await import("../observatory/pause.ts");
      const { replanAfterTarget } = await import("../observatory/steer.ts");
      const { hold, summary, zone } = await pauseNight(request, context);
      replanAfterTarget(context);
      const until = hold.kind === "pause" ? isoLocal(hold.untilMs, zone) : null;
      return { text: summary, data: { outcome: "held", summary, locked: hold.kind === "lock", until } };
    },
  }),
];
