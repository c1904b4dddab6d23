import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { UserError } from "../../mcp/base/errors.ts";
import { type ToolReply, toReply } from "../../mcp/base/tool-caller.ts";
import { createContext } from "../../mcp/context.ts";

/** Calls a tool as the person at this shell. A picture goes to a file, whose path ends the text. */
export async function ask(name: string, input: Record<string, unknown> = {}): Promise<ToolReply> {
  const { callTool } = await import("../../mcp/server.ts");
  const reply = toReply(await callTool(createContext(process.env, process.cwd()), { name, arguments: input }));
  if (reply.isError) throw new UserError(reply.text);
  const { picture } = reply;
  if (!picture) return reply;
  const path = join(tmpdir(), `nina-planner-${name}-${Date.now()}.${picture.mimeType === "image/png" ? "png" : "jpg"}`);
  writeFileSync(path, Buffer.from(picture.data, "base64"));
  return { ...reply, text: `${reply.text}\nPicture: ${path}` };
}

export async function show(name: string, input?: Record<string, unknown>): Promise<void> {
  console.log((await ask(name, input)).text);
}
