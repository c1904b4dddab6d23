import { z } from "zod";
import { UserError } from "../base/errors.ts";
import { args } from "../model/args.ts";
import { rulesSchema } from "../model/rules.ts";
import { readRig } from "../nina/rig.ts";
import { readInstant } from "../planner/hours.ts";
import { subjectOf } from "../planner/locate.ts";
import { objectLabel } from "../sky/catalogue.ts";
import type { Sighted } from "../sky/visibility.ts";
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

/** A comet is taken where it is at `atMs`. */
function sight(request: z.output<typeof target>, projectDir: string, atMs: number): Sighted {
  const {
    name: typed,
    ra_hours: raHours,
    dec_deg: decDeg,
  }: z.output<typeof position> = typeof request === "string" ? { name: request } : request;
  if (raHours != null && decDeg != null) return { name: typed ?? `RA ${raHours} h, Dec ${decDeg}°`, raHours, decDeg };
  if (raHours != null || decDeg != null || !typed) {
    throw new UserError(
      `Give ${typed ? `"${typed}"` : "each target"} both ra_hours and dec_deg, or only a name to look up.`,
    );
  }
  const notes: string[] = [];
  const { target: found, object, comet } = subjectOf({ target: { name: typed } }, notes, projectDir, atMs);
  return {
    name: typed,
    object: object ? objectLabel(object) : comet?.name,
    ...found.at,
    notes: notes.length > 0 ? notes : undefined,
  };
}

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
    async run({ targets, at, ...rules }, { nina, projectDir }) {
      const [{ describeVisibility }, rig] = await Promise.all([import("../sky/visibility.ts"), readRig(nina)]);
      const atMs = at ? readInstant("at", at.trim(), rig.zone, rig.nowMs) : rig.nowMs;
      const { sky, rows } = describeVisibility(
        rig,
        (targets ?? []).map((request) => sight(request, projectDir, atMs)),
        atMs,
        rules,
      );
      const answer = tableAnswer("targets", rows, { offset: 0 }, sky);
      // This tool has no offset: the targets that did not fit the text are asked for by name.
      return {
        ...answer,
        text: answer.text?.replace(/"next_offset":(\d+)/, '"shown":$1,"more":"Ask again for the rest"'),
      };
    },
  }),
];
