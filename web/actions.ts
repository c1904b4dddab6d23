// What a person can do from the page. Each is one tool call, with arguments that are built here.
import { type Context as Request, Hono } from "hono";
import { z } from "zod";
import { describeIssues, UserError } from "../mcp/base/errors.ts";
import { SECOND_MS } from "../mcp/base/time.ts";
import { within } from "../mcp/base/timers.ts";
import { type ToolCaller, type ToolReply, toReply } from "../mcp/base/tool-caller.ts";
import type { Context } from "../mcp/context.ts";
import { callTool } from "../mcp/server.ts";
import { forPage } from "./activity.ts";
import { ask, type Status, suggestionsSchema } from "./answers.ts";
import { checkedWords, lineSchema, nameSchema, previewLine } from "./lines.ts";
import type { Live, Tools } from "./live.ts";
import type { Outcome } from "./views.ts";

const READ_BACK_WAIT_MS = 8 * SECOND_MS;
const SUGGESTIONS = 6;
const STOW_REASON = "stowed from the page";
const UNCONFIRMED = "N.I.N.A.'s state could not be read afterwards, so it has not confirmed this.";

const targetSchema = z.object({ name: nameSchema });
/** A name that stands on several lines comes with the number of the one that is meant. */
const listedSchema = targetSchema.extend({ lineNumber: z.int().min(1).optional() });
const nameOf = ({ name, lineNumber }: z.infer<typeof listedSchema>): string =>
  lineNumber ? `line ${lineNumber}` : name;
const markSchema = z.object({ path: z.string(), start: z.string(), verdict: z.enum(["reject", "keep", "auto"]) });

async function bodyOf<Schema extends z.ZodType>(request: Request, schema: Schema): Promise<z.output<Schema>> {
  const body: unknown = await request.req.json().catch(() => {
    throw new UserError("The request is not JSON.");
  });
  const parsed = schema.safeParse(body);
  if (!parsed.success) throw new UserError(describeIssues(parsed.error));
  return parsed.data;
}

function confirmation({ at, mount, sequence }: Status): string {
  const running = sequence.state === "running" ? "a sequence is running" : "no sequence is running";
  return `N.I.N.A. confirms at ${at.slice(11, 19)}: the mount is ${mount.state}, and ${running}.`;
}

export function actionRoutes(context: Context, live: Live, { quick, slow }: Tools): Hono {
  // A stow runs in this process, where no count of frames can be ahead of it.
  const here: ToolCaller = async (name, input) => toReply(await callTool(context, { name, arguments: input }));

  async function readBack({ text, data }: ToolReply): Promise<Outcome> {
    const shown = await within(
      live.status.refresh().then(() => live.status.shown),
      READ_BACK_WAIT_MS,
    );
    const said = forPage(typeof data?.summary === "string" ? data.summary : text);
    return { said, confirmed: shown?.value && !shown.error ? confirmation(shown.value) : UNCONFIRMED };
  }

  async function steer(call: ToolCaller, name: string, input: Record<string, unknown>): Promise<Outcome> {
    context.log(`a person calls ${name} ${JSON.stringify(input)}`);
    return readBack(await ask(call, name, input));
  }

  async function editList(input: Record<string, unknown>): Promise<Outcome> {
    const { said } = await steer(slow, "change_target", { ...input, until: "always" });
    await live.season.refresh();
    return { said };
  }

  const words = (line: z.infer<typeof lineSchema>): string => checkedWords(line, live.season.shown.value);
  const routes = new Hono();
  function post<Schema extends z.ZodType>(
    path: string,
    schema: Schema,
    act: (body: z.output<Schema>) => Promise<object>,
  ): void {
    routes.post(path, async (request) => request.json(await act(await bodyOf(request, schema))));
  }

  post("/stow", z.object({}), () => steer(here, "stow", { lock: STOW_REASON }));
  post("/pause", z.object({ minutes: z.number().optional() }), (input) => steer(slow, "pause_night", input));
  post("/resume", z.object({}), () => steer(slow, "run_night", { resume: true }));
  for (const action of ["skip", "restore"]) {
    post(`/${action}`, targetSchema, ({ name }) => steer(slow, "change_target", { action, name, until: "tonight" }));
  }
  post("/add", lineSchema, (line) => editList({ action: "add", name: line.name, line: words(line) || undefined }));
  post("/set", lineSchema.extend(listedSchema.shape), (line) =>
    editList({ action: "set", name: nameOf(line), line: words(line) }),
  );
  post("/drop", listedSchema, (line) => editList({ action: "skip", name: nameOf(line) }));
  post("/take-back", listedSchema, (line) => editList({ action: "restore", name: nameOf(line) }));
  post("/mark", markSchema, async ({ path, start, verdict }): Promise<Outcome> => {
    const { text } = await ask(quick, "mark_frames", { verdict, files: [path], from: start, to: start });
    await live.frames.noteMark();
    live.status.outdate();
    return { said: text };
  });

  // These two change nothing. They are POSTs so that no other site can set them to work.
  post("/suggest", z.object({ query: z.string() }), async ({ query }) =>
    suggestionsSchema.parse((await ask(slow, "find_targets", { query, limit: SUGGESTIONS })).data),
  );
  post("/preview", lineSchema, (line) => previewLine(slow, line, live.season.shown.value));
  return routes;
}
