import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  type CallToolRequest,
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { describeIssues, messageOf, nearestName, UserError } from "./base/errors.ts";
import { packageVersion } from "./base/files.ts";
import type { Caller, Context } from "./context.ts";
import type { Answer } from "./model/answer.ts";
import { tools } from "./tools/index.ts";
import { listed } from "./tools/listing.ts";

const INSTRUCTIONS =
  "Runs an astrophotography night through N.I.N.A. Begin with get_night_status. run_night images what PLAN.md lists. " +
  "Never recall a coordinate or compute an altitude: use find_targets and get_visibility.";

export function createServer(context: Context): Server {
  const server = new Server(
    { name: "nina-planner", version: packageVersion() },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: tools.map(listed) }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => callTool(context, params));
  return server;
}

export async function callTool(context: Context, params: CallToolRequest["params"]): Promise<CallToolResult> {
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

async function runTool(context: Context, params: CallToolRequest["params"]): Promise<Answer> {
  const tool = tools.find(({ name }) => name === params.name);
  if (!tool) {
    const names = tools.map(({ name }) => name);
    const near = nearestName(params.name, names);
    throw new UserError(`No tool "${params.name}". ${near ? `Did you mean ${near}?` : `Tools: ${names.join(", ")}.`}`);
  }
  // The supervisor sets `unattended` on every call that it or its worker makes, so no tool declares it.
  const { unattended, ...input } = params.arguments ?? {};
  const parsed = tool.input.safeParse(input);
  if (!parsed.success) throw new UserError(describeIssues(parsed.error));
  const caller: Caller = unattended ? "unattended" : params._meta?.["ai.opencode/sessionID"] ? "chat" : "client";
  return tool.run(parsed.data, { ...context, caller });
}
