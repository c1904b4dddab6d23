import { z } from "zod";
import { startNina, stopNina } from "../host/lifecycle.ts";
import { clockFields, ninaStatus } from "../host/status.ts";
import { args } from "../model/args.ts";
import { readTime } from "../nina/application.ts";
import { defineTool, type Tool } from "./tool.ts";

export const processTools: Tool[] = [
  defineTool({
    name: "get_nina_status",
    description: "Whether N.I.N.A. is running, its clock, and whether start_nina and stop_nina work from here.",
    effect: "reads",
    input: args({}),
    run: async (_input, context) => ({ data: await ninaStatus(context) }),
  }),

  defineTool({
    name: "get_nina_time",
    description: "N.I.N.A.'s clock beside this host's.",
    effect: "reads",
    input: args({}),
    run: async (_input, { nina }) => ({ data: clockFields(await readTime(nina)) }),
  }),

  defineTool({
    name: "start_nina",
    description: "Launches N.I.N.A. on the Windows desktop (Windows or WSL only). Its API answers about 30 s later.",
    effect: "moves",
    input: args({
      time: z.string().nullish().describe("Rehearsals only: a zoneless local ISO time to shift the Windows clock to"),
    }),
    run: async ({ time }, context) => ({ data: await startNina(context, time) }),
  }),

  defineTool({
    name: "stop_nina",
    description: "Kills N.I.N.A. (Windows or WSL only). Nothing is stowed: call stow first.",
    effect: "moves",
    input: args({}),
    run: async (_input, context) => ({ data: await stopNina(context) }),
  }),
];
