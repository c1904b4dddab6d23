// Lines of PLAN.md, as the page's form has them: a name, the words after it, and a priority.
import { z } from "zod";
import { UserError } from "../mcp/base/errors.ts";
import type { ToolCaller } from "../mcp/base/tool-caller.ts";
import { lineText } from "../mcp/planner/changes.ts";
import { parseWishlist } from "../mcp/wishlist/index.ts";
import { LOWEST_PRIORITY, WISHLIST_LIMITS } from "../mcp/wishlist/types.ts";
import { ask, framingSchema, type Season, seasonSchema } from "./answers.ts";
import type { LinePreview, SeasonView, Shown } from "./views.ts";

const PRIORITY = /\s*\bprio(?:rity)?\s*\d\b/i;
const GAP = "   ";
const HOLD_MARK = /\s*\(on hold\)$/;

const oneLine = (most: number): z.ZodString =>
  z
    .string()
    .trim()
    .max(most)
    .regex(/^[\t\P{Cc}]*$/u, "expected one line");

export const nameSchema = oneLine(200).min(1);

export const lineSchema = z.object({
  name: nameSchema,
  words: oneLine(WISHLIST_LIMITS.lineCharacters),
  priority: z.int().min(1).max(LOWEST_PRIORITY).optional(),
});

type Line = z.infer<typeof lineSchema>;

/** The owner's own words where they can be told from the name and the priority, so that remarks outlast an edit. */
function wordsOf({ name, written, understood, priority }: Season["targets"][number]): string {
  if (!written?.startsWith(`${name} `) || written.includes("|")) return understood;
  // The parser has narrowed the wide gaps that set a line's parts apart.
  const own = written.slice(name.length).replace(HOLD_MARK, "").replace(/ {2,}/g, GAP);
  return priority === undefined || PRIORITY.test(own) ? own.replace(PRIORITY, "").trim() : understood;
}

export function seasonView({ value, error }: Shown<Season>): Shown<SeasonView> {
  const targets = value?.targets.map((target) => ({ ...target, words: wordsOf(target) })) ?? [];
  return { value: value && { ...value, targets }, error };
}

const planPathsIn = (line: string): string[] =>
  parseWishlist(`- ${line}`).wishes.flatMap((wish) => wish.planPath ?? []);

/** All that follows the name. `plan=` would have a tool read a file, so only a path that PLAN.md has is let through. */
export function checkedWords({ name, words, priority }: Line, season: Season | undefined): string {
  const known = (season?.targets ?? [])
    .filter(({ understood }) => understood.includes("plan="))
    .flatMap(({ understood }) => planPathsIn(understood));
  if (planPathsIn(lineText(name, words)).some((path) => !known.includes(path))) {
    throw new UserError("The page cannot name a plan file. Write that line in PLAN.md.");
  }
  return [words, priority && `prio ${priority}`].filter(Boolean).join(GAP);
}

/** How a line would be understood and framed. It changes nothing. */
export async function previewLine(call: ToolCaller, line: Line, season: Season | undefined): Promise<LinePreview> {
  const text = lineText(line.name, checkedWords(line, season));
  const { targets, notes } = seasonSchema.parse((await ask(call, "get_season", { wishlist: `- ${text}\n` })).data);
  const [target, another] = targets;
  if (!target || another) throw new UserError('Name one target, or a pair as in "M81 & M82".');
  const remarks = notes.map((note) => note.text);
  if (target.skipped || planPathsIn(text).length > 0) return { target, notes: remarks };
  const { isError, text: refusal, data, picture } = await call("frame_target", { target: text, chart: true });
  if (isError || !picture) return { target, notes: [...remarks, refusal] };
  const framing = { ...framingSchema.parse(data), picture: `data:${picture.mimeType};base64,${picture.data}` };
  return { target, framing, notes: [...new Set([...remarks, ...framing.notes])] };
}
