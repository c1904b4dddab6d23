import { z } from "zod";
import { hostZone, isoLocal } from "../base/time.ts";
import { ANSWER_LIMIT } from "../model/answer.ts";
import { args } from "../model/args.ts";
import { readRig } from "../nina/rig.ts";
import { stowOnRequest } from "../observatory/stop-requests.ts";
import { nightRequestShape } from "../planner/request.ts";
import { JOURNAL_FILE } from "../store/journal.ts";
import { withSequenceLock } from "../store/sequence-lock.ts";
import { describeEquipment } from "../views/status-text.ts";
import { reasonSchema } from "./steering.ts";
import { defineTool, type Tool } from "./tool.ts";
import { readStopCount } from "../observatory/hold.ts";
import { recordEvent } from "../store/events.ts";
import { messageOf } from "../base/errors.ts";

const MAX_ENTRY_CHARACTERS = 10_000;

export const nightTools: Tool[] = [
  defineTool({
    name: "get_night_status",
    description: "Everything a check needs: Sun, safety, mount, sequence, last frame, progress, problems, journal.",
    effect: "reads",
    input: args({}),
    run: async (_input, context) => (await import("../views/status.ts")).nightStatus(context),
  }),
  defineTool({
    name: "run_night",
    description:
      "Plan the night as plan_night does, write missing plans, load it as one sequence with the calibration owed, " +
      "start it and verify. Safe at any time: it never interrupts an observation, replans between them, and stows " +
      "when nothing is viable.",
    effect: "moves",
    input: args({
      ...nightRequestShape,
      resume: z
        .boolean()
        .nullish()
        .describe("The owner asks to go on after a stop, pause or lock, or to replace an idle sequence"),
    }),
    async run({ resume, ...request }, context) {
      const options = { asks: resume ? ("resume" as const) : undefined, stopCount: readStopCount(context.projectDir) };
      const { chartNight } = await import("../views/chart/index.ts");
      const { describeNight } = await import("../planner/index.ts");
      const { runNight } = await import("../observatory/run-night.ts");
      const run = await withSequenceLock(context.projectDir, context.log, () => runNight(request, options, context));
      (await import("../observatory/steer.ts")).replanAfterTarget(context);
      const { outcome, summary, waiting, plan } = run;
      const preview = plan && describeNight(plan);
      const text = [summary, preview?.text].filter(Boolean).join("\n").slice(0, ANSWER_LIMIT);
      const picture = request.chart && plan ? await chartNight(plan) : undefined;
      return { text, data: { outcome, summary, waiting, ...preview?.data }, picture };
    },
  }),
  defineTool({
    name: "stow",
    description:
      "Stop any sequence, park (or home) the mount at once and warm the camera. Reports the mount's own state.",
    effect: "moves",
    input: args({ lock: reasonSchema.nullish().describe("A reason to stay so until the owner resumes") }),
    async run({ lock }, context) {
      const result = await stowOnRequest(context, lock ?? undefined);
      return { text: result.summary, data: result };
    },
  }),
  defineTool({
    name: "log_progress",
    description: "Append a short entry to PROGRESS.md. The time and the equipment's state are added.",
    effect: "writes",
    input: args({ entry: z.string().trim().min(1).max(MAX_ENTRY_CHARACTERS).describe("What was done, and why") }),
    async run({ entry }, { nina, projectDir, caller, log }) {
      const rig = await readRig(nina).catch((error: unknown) => void log(`log_progress: ${messageOf(error)}`));
      const { nowMs, zone } = rig ?? { nowMs: Date.now(), zone: hostZone };
      const state = rig ? describeEquipment(rig) : "N.I.N.A. is unreachable; the equipment's state is unknown.";
      const author = caller === "unattended" ? "worker" : "console";
      recordEvent(projectDir, { kind: "note", atMs: nowMs, author, text: `${entry}\n\n${state}` }, zone);
      return { text: `Appended to ${JOURNAL_FILE}.`, data: { at: isoLocal(nowMs, zone), state } };
    },
  }),
];
