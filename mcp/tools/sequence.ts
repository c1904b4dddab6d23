import { z } from "zod";
import { args } from "../model/args.ts";
import { readRawTree } from "../nina/sequence.ts";
import { readStopCount } from "../observatory/hold.ts";
import { loadSteps, stepRequestsSchema } from "../observatory/load-steps.ts";
import { outline, summarise } from "../observatory/outline.ts";
import { readSequenceStatus } from "../observatory/sequence-status.ts";
import { startOnRequest } from "../observatory/start.ts";
import { stopOnRequest } from "../observatory/stop-requests.ts";
import { withSequenceLock } from "../store/sequence-lock.ts";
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
      const { text, loaded } = await withSequenceLock(context.projectDir, context.log, () =>
        loadSteps(request ?? [], context),
      );
      return { text, data: { result: text, loaded } };
    },
  }),
  defineTool({
    name: "start_sequence",
    description: "Start the loaded sequence and confirm that it runs. Reports N.I.N.A.'s validation issues.",
    effect: "moves",
    input: args({ ignore_issues: z.boolean().default(false).describe("Start even if no frame could be taken") }),
    async run({ ignore_issues: ignoreIssues }, context) {
      const options = { ignoreIssues, stopCount: readStopCount(context.projectDir) };
      const issues = await withSequenceLock(context.projectDir, context.log, () => startOnRequest(context, options));
      const text = `Sequence started.${issues.length > 0 ? `\nValidation issues before the start: ${issues.join("; ")}` : ""}`;
      return { text, data: { result: text, issues } };
    },
  }),
  defineTool({
    name: "stop_sequence",
    description: "Stop the running sequence, losing the exposure in progress. The mount keeps tracking: see stow.",
    effect: "moves",
    input: args({}),
    async run(_input, context) {
      const text = await stopOnRequest(context);
      return { text, data: { result: text } };
    },
  }),
  defineTool({
    name: "get_sequence_state",
    description:
      'Whether a sequence runs and where it is: a summary and an outline. detail "full" adds the whole tree.',
    effect: "reads",
    input: args({ detail: z.enum(["summary", "full"]).default("summary") }),
    async run({ detail }, context) {
      const status = await readSequenceStatus(context);
      const { state } = status;
      const data = { running: state === "running", state, summary: summarise(status), outline: outline(status) };
      if (detail === "full") return { data: { ...data, tree: await readRawTree(context.nina) } };
      return { text: [data.summary, ...data.outline].join("\n"), data };
    },
  }),
];
