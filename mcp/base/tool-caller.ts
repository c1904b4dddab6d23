import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { type CallToolResult, CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { MINUTE_MS } from "./time.ts";

export interface ToolReply {
  text: string;
  isError: boolean;
  data?: Record<string, unknown>;
  /** Its `data` is base64. */
  picture?: { mimeType: string; data: string };
}

/** Calls one of our tools with no model involved. It rejects only when the tool server itself is gone. */
export type ToolCaller = (name: string, input?: Record<string, unknown>) => Promise<ToolReply>;

// The slowest tool is a stow that waits for a slow park and then for a roof. No progress is asked for: it would
// show only that the server lives, not that the call will end.
const CALL_TIMEOUT_MS = 10 * MINUTE_MS;

export function toReply(result: CallToolResult): ToolReply {
  const text = result.content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
  const picture = result.content.find((block) => block.type === "image");
  return { text, isError: result.isError === true, data: result.structuredContent, ...(picture && { picture }) };
}

export function toolCaller(client: Client): ToolCaller {
  return async (name, input = {}) => {
    const result = await client.callTool({ name, arguments: input }, undefined, { timeout: CALL_TIMEOUT_MS });
    return toReply(CallToolResultSchema.parse(result));
  };
}
