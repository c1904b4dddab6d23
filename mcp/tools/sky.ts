import { z } from "zod";
import { args } from "../model/args.ts";
import { rulesSchema } from "../model/rules.ts";
import { readRig } from "../nina/rig.ts";
import { readInstant } from "../planner/hours.ts";
import { tableAnswer } from "./paging.ts";
import { defineTool, type Tool } from "./tool.ts";

const { min_altitude, horizon_offset_degrees, twilight } = rulesSchema.shape;
const name = z.string().max(200);
const position = args({
  name: name.nullish(),
  ra_hours: z.number().min(0).max(24).nullish(),
  dec_deg: z.number().min(-90).max(90).nullish(),
});
const target = z.union([name, position], {
  error: "expected a name, or {name, ra_hours: 0 to 24, dec_deg: -90 to 90}",
});

export const skyTools: Tool[] = [
  defineTool({
    name: "get_visibility",
    description:
      "Sun, Moon, tonight's darkness and, for each target (a name, or J2000 coordinates), its altitude, transit " +
      "and dark windows above the altitude floor (30°) and the horizon.",
    effect: "reads",
    input: args({
      targets: z.array(target).max(500).nullish(),
      at: z.string().nullish().describe("ISO time; default now"),
      min_altitude,
      horizon_offset_degrees,
      twilight,
    }),
    async run({ targets, at, ...rules }, { nina }) {
      const [{ describeVisibility }, rig] = await Promise.all([import("../sky/visibility.ts"), readRig(nina)]);
      const atMs = at ? readInstant("at", at.trim(), rig.zone, rig.nowMs) : rig.nowMs;
      const { sky, rows } = describeVisibility(rig, targets ?? [], atMs, rules);
      const answer = tableAnswer("targets", rows, { offset: 0 }, sky);
      // This tool has no offset: the targets that did not fit the text are asked for by name.
      return {
        ...answer,
        text: answer.text?.replace(/"next_offset":(\d+)/, '"shown":$1,"more":"Ask again for the rest"'),
      };
    },
  }),
];
