import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/** One request to the model. */
export interface Turn {
  atMs: number;
  body: any;
  system: string;
  tools: string[];
  /** The latest user message, and the tool results since. */
  user: string;
  results: string[];
  /** Whether opencode hung up before the answer. */
  aborted: boolean;
}

export type Reply = { text: string } | { tool: string; input?: object } | { status: number } | "hang";
export type Script = (turn: Turn) => Reply | Promise<Reply>;

const textOf = (message: any): string =>
  typeof message.content === "string"
    ? message.content
    : (message.content ?? []).map((part: any) => part.text ?? `[${part.type}]`).join("\n");

function turnOf(body: any): Turn {
  const lastUser = body.messages.findLastIndex(({ role }: any) => role === "user");
  const texts = (messages: any[], wanted: string) => messages.filter(({ role }) => role === wanted).map(textOf);
  return {
    atMs: performance.now(),
    body,
    system: texts(body.messages, "system").join("\n"),
    tools: (body.tools ?? []).map((tool: any) => tool.function.name),
    user: textOf(body.messages[lastUser]),
    results: texts(body.messages.slice(lastUser + 1), "tool"),
    aborted: false,
  };
}

/** A scripted OpenAI-compatible model. Requests that offer no tools, such as for a title, go to `side`. */
export async function startModel(script: Script) {
  const turns: Turn[] = [];
  const side: Turn[] = [];
  const server = createServer(async (request, response) => {
    if (!request.url?.endsWith("/chat/completions")) return response.writeHead(404).end();
    const turn = turnOf(await json(request));
    response.on("close", () => (turn.aborted = !response.writableEnded));
    const number = (turn.tools.length > 0 ? turns : side).push(turn);

    const reply = turn.tools.length > 0 ? await model.script(turn) : { text: "Scripted" };
    if (reply === "hang") return;
    if ("status" in reply) {
      response.writeHead(reply.status, { "content-type": "application/json" });
      return response.end(JSON.stringify({ error: { message: "scripted failure" } }));
    }

    response.writeHead(200, { "content-type": "text/event-stream" });
    const send = (delta: object, finish_reason: string | null = null, extra = {}) => {
      const choices = [{ index: 0, delta, finish_reason }];
      const chunk = { id: "scripted", object: "chat.completion.chunk", created: 0, model: "m", choices, ...extra };
      response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    };
    send({ role: "assistant", content: "text" in reply ? reply.text : "" });
    if ("tool" in reply) {
      const call = { name: reply.tool, arguments: JSON.stringify(reply.input ?? {}) };
      send({ tool_calls: [{ index: 0, id: `call_${number}`, type: "function", function: call }] });
    }
    const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 };
    send({}, "tool" in reply ? "tool_calls" : "stop", { usage });
    response.end("data: [DONE]\n\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const model = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    /** May be replaced at any time. */
    script,
    turns,
    side,
    /** The first request of each worker run. */
    prompts: () => turns.filter(({ user, results }) => user.startsWith("Trigger:") && results.length === 0),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
  return model;
}

/** Calls these tools in order, then answers. */
export const calls =
  (...steps: [tool: string, input?: object][]): Script =>
  ({ results }) => {
    const step = steps[results.length];
    return step ? { tool: step[0], input: step[1] } : { text: "Done." };
  };
