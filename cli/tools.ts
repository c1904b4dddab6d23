import type { Command } from "commander";
import { UserError } from "../mcp/base/errors.ts";
import { userPath } from "../mcp/base/paths.ts";
import { createContext } from "../mcp/context.ts";
import { parseCallArguments, type Schema } from "./call-arguments.ts";

export function addToolCommands(program: Command): void {
  program
    .command("mcp")
    .description("run the MCP tool server on stdio")
    .option("--dir <folder>", "the observatory folder (default: the working folder)")
    .action(async ({ dir }: { dir?: string }) => {
      if (dir) process.chdir(userPath(process.cwd(), dir));
      // It gets ready while the server loads, so that the first count does not wait for it.
      (await import("../mcp/frames/headers/reader.ts")).startReader();
      const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
      const { createServer } = await import("../mcp/server.ts");
      await createServer(createContext(process.env, process.cwd())).connect(new StdioServerTransport());
    });

  program
    .command("call")
    .description("call one tool; exits 1 on a tool error")
    .argument("<tool>")
    .argument("[arguments...]", "key=value, such as since=600, targets=M31,M33 or rules.min_altitude=35; or JSON")
    .option("--json", "print the structured result in place of the text")
    .action(async (name: string, words: string[], options: { json?: boolean }) => {
      const { callTool, findTool } = await import("../mcp/server.ts");
      const { listed } = await import("../mcp/tools/listing.ts");
      const { toReply } = await import("../mcp/base/tool-caller.ts");
      const context = createContext(process.env, process.cwd());
      const input = parseCallArguments(words, listed(findTool(name)).inputSchema as Schema);
      const reply = toReply(await callTool(context, { name, arguments: input }));
      if (reply.isError) throw new UserError(reply.text);
      console.log(options.json && reply.data ? JSON.stringify(reply.data, null, 2) : reply.text);
    });
}
