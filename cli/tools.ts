import type { Command } from "commander";
import { z } from "zod";
import { createContext } from "../mcp/context.ts";
import { messageOf, UserError } from "../mcp/base/errors.ts";

function parseArguments(json: string): Record<string, unknown> {
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(json));
  } catch (error) {
    const cause = error instanceof SyntaxError ? ` (${messageOf(error)})` : "";
    throw new UserError(`The arguments must be one JSON object, such as '{"since": 600}'${cause}.`);
  }
}

export function addToolCommands(program: Command): void {
  program
    .command("mcp")
    .description("run the MCP tool server on stdio")
    .action(async () => {
      const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
      const { createServer } = await import("../mcp/server.ts");
      await createServer(createContext(process.env, process.cwd())).connect(new StdioServerTransport());
    });

  program
    .command("call")
    .description("call one tool; exits 1 on a tool error")
    .argument("<tool>")
    .argument("[json]", "its arguments", "{}")
    .option("--json", "print the structured result in place of the text")
    .action(async (name: string, json: string, options: { json?: boolean }) => {
      const { callTool } = await import("../mcp/server.ts");
      const { toReply } = await import("../mcp/base/tool-caller.ts");
      const context = createContext(process.env, process.cwd());
      const reply = toReply(await callTool(context, { name, arguments: parseArguments(json) }));
      if (reply.isError) throw new UserError(reply.text);
      console.log(options.json && reply.data ? JSON.stringify(reply.data, null, 2) : reply.text);
    });
}
