import { z } from "zod";
import { UserError } from "../base/errors.ts";
import { args } from "../model/args.ts";
import { readTime } from "../nina/application.ts";
import { isRunning, readRawTree } from "../nina/sequence.ts";
import { noteStopRequest, refuseIfHeld } from "../observatory/hold.ts";
import { loadSteps, stepRequestsSchema } from "../observatory/load-steps.ts";
import { outline, summarise } from "../observatory/outline.ts";
import { isForeign, readSequenceStatus } from "../observatory/sequence-status.ts";
import { start, stop } from "../observatory/start.ts";
import { appendJournal } from "../store/journal.ts";
import { withSequenceLock } from "../store/sequence-lock.ts";
import { remember } from "../store/state.ts";
import { defineTool, type Tool } from "./tool.ts";

export const sequenceTools: Tool[] = [
  defineTool({
    name: "load_sequence",
    description:
      "Build one sequence from plan files, in list order, and load it; start_sequence runs it. It waits for its " +
      "time, shelters while unsafe, and ends stowed and warm. An empty list only stows. Refused while one runs.",
    effect: "writes",
    input: args({ request: stepRequestsSchema.nullish() }),
    async run({ request }, context) {
      const { text, loaded } = await withSequenceLock(context.projectDir, () => loadSteps(request ?? [], context));
      return { text, data: { result: text, loaded } };
    },
  }),
  defineTool({
    name: "start_sequence",
    description: "Start the loaded sequence and confirm that it runs. Reports N.I.N.A.'s validation issues.",
    effect: "moves",
    input: args({ ignore_issues: z.boolean().default(false).describe("Start even if no frame could be taken") }),
    run: ({ ignore_issues }, context) =>
      withSequenceLock(context.projectDir, async () => {
        const standing = await readSequenceStatus(context);
        if (standing.state === "running")
          throw new UserError("The sequence is already running. See get_sequence_state.");
        if (context.caller === "unattended") await refuseIfHeld(context, standing, await readTime(context.nina));
        const issues = await start(context, standing, ignore_issues);
        if (standing.ours?.needsSky) remember(context.projectDir, { hold: undefined });
        const text = `Sequence started.${issues.length > 0 ? `\nValidation issues before the start: ${issues.join("; ")}` : ""}`;
        return { text, data: { result: text, issues } };
      }),
  }),
  defineTool({
    name: "stop_sequence",
    description: "Stop the running sequence, losing the exposure in progress. The mount keeps tracking: see stow.",
    effect: "moves",
    input: args({}),
    async run(_input, context) {
      if (context.caller === "unattended") {
        const standing = await readSequenceStatus(context);
        if (standing.state === "running" && (isForeign(standing) || standing.ours?.byPerson)) {
          throw new UserError(
            "A person started this sequence, and it is left alone. Call stow only if safety demands.",
          );
        }
      }
      if (await isRunning(context.nina)) {
        const time = await readTime(context.nina);
        noteStopRequest(context, time, true);
        const text = `Stop requested by ${context.caller === "unattended" ? "the worker" : "a person"}.`;
        appendJournal(context.projectDir, { atMs: time.nowMs, author: "auto", text }, time.zone);
      }
      await stop(context);
      return { text: "Sequence stopped.", data: { result: "Sequence stopped." } };
    },
  }),
  defineTool({
    name: "get_sequence_state",
    description:
      'Whether a sequence runs and where it is: a summary and an outline. detail "full" adds the whole tree.',
    effect: "reads",
    input: args({ detail: z.enum(["summary", "full"]).default("summary") }),
    async run({ detail }, context) {
      const standing = await readSequenceStatus(context);
      const { state } = standing;
      const data = { running: state === "running", state, summary: summarise(standing), outline: outline(standing) };
      if (detail === "full") return { data: { ...data, tree: await readRawTree(context.nina) } };
      return { text: [data.summary, ...data.outline].join("\n"), data };
    },
  }),
];
