import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  type CallToolRequest,
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { describeIssues, messageOf, nearestName, UserError } from "./base/errors.ts";
import { packageVersion } from "./base/files.ts";
import { logsWritten } from "./base/log.ts";
import { MINUTE_MS, SECOND_MS } from "./base/time.ts";
import { within } from "./base/timers.ts";
import type { Caller, Context } from "./context.ts";
import type { Answer } from "./model/answer.ts";
import { tools } from "./tools/index.ts";
import { listed } from "./tools/listing.ts";
import type { Tool } from "./tools/tool.ts";

const PROGRESS_EVERY_MS = 5 * SECOND_MS;
const PROGRESS_LIMIT_MS = 30 * MINUTE_MS;
const LOG_WAIT_MS = SECOND_MS;

const INSTRUCTIONS =
  "Runs an astrophotography night through N.I.N.A. Begin with get_night_status. run_night images what PLAN.md lists; change_target changes one target. " +
  "Never recall a coordinate or compute an altitude: use find_targets and get_visibility.";

export function createServer(context: Context): Server {
  const server = new Server(
    { name: "nina-planner", version: packageVersion() },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: tools.map(listed) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const progressToken = params._meta?.progressToken;
    if (progressToken === undefined) return callTool(context, params);
    let sent: { progress: number; total?: number } = { progress: 0 };
    const send = (progress: number, total: number | undefined, message: string): void => {
      // Each report must be further on than the last, whether it counts seconds or the tool's own work.
      sent = { progress: Math.max(progress, sent.progress + 0.001), total };
      const notice = { progressToken, ...sent, message };
      sendNotification({ method: "notifications/progress", params: notice }).catch((error: unknown) =>
        context.log(`tool ! ${params.name} progress was not sent: ${messageOf(error)}`),
      );
    };
    return withProgress(callTool({ ...context, progress: send }, params), signal, (seconds) =>
      send(sent.total ? 0 : seconds, sent.total, `${params.name} has run for ${seconds} s`),
    );
  });
  return server;
}

/** Clients give up on a call that is silent for a minute. The reports end in time, so that a hung call fails too. */
async function withProgress<T extends object>(
  work: Promise<T>,
  cancelled: AbortSignal,
  report: (seconds: number) => void,
): Promise<T> {
  for (let waitedMs = PROGRESS_EVERY_MS; waitedMs <= PROGRESS_LIMIT_MS; waitedMs += PROGRESS_EVERY_MS) {
    if ((await within(work, PROGRESS_EVERY_MS, cancelled)) || cancelled.aborted) break;
    report(waitedMs / SECOND_MS);
  }
  return work;
}

export async function callTool(context: Context, params: CallToolRequest["params"]): Promise<CallToolResult> {
  const result = await answer(context, params);
  // The work is done by now. A client may end this process as soon as it has the answer.
  if (context.settings.logPath) await within(logsWritten(), LOG_WAIT_MS);
  return result;
}

async function answer(context: Context, params: CallToolRequest["params"]): Promise<CallToolResult> {
  context.log(`tool > ${params.name} ${JSON.stringify(params.arguments ?? {})}`);
  try {
    const { data, picture, text = JSON.stringify(data) } = await runTool(context, params);
    context.log(`tool < ${params.name} ${text}`);
    const content: CallToolResult["content"] = [{ type: "text", text }];
    if (picture) {
      content.push({ type: "image", mimeType: picture.mimeType, data: Buffer.from(picture.bytes).toString("base64") });
    }
    return { content, ...(data && { structuredContent: { ...data } }) };
  } catch (error) {
    const detail = error instanceof Error && !(error instanceof UserError) ? error.stack : messageOf(error);
    context.log(`tool ! ${params.name} ${detail}`);
    return { isError: true, content: [{ type: "text", text: messageOf(error) }] };
  }
}

export function findTool(wanted: string): Tool {
  const tool = tools.find(({ name }) => name === wanted);
  if (tool) return tool;
  const names = tools.map(({ name }) => name);
  const near = nearestName(wanted, names);
  throw new UserError(`No tool "${wanted}". ${near ? `Did you mean ${near}?` : `Tools: ${names.join(", ")}.`}`);
}

async function runTool(context: Context, params: CallToolRequest["params"]): Promise<Answer> {
  const tool = findTool(params.name);
  // The supervisor sets `unattended` on every call that it or its worker makes, so no tool declares it.
  const { unattended, ...input } = params.arguments ?? {};
  const parsed = tool.input.safeParse(input);
  if (!parsed.success) throw new UserError(describeIssues(parsed.error));
  const caller: Caller = unattended ? "unattended" : params._meta?.["ai.opencode/sessionID"] ? "chat" : "client";
  return tool.run(parsed.data, { ...context, caller });
}
