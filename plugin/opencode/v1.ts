import type { Config, Hooks, PluginInput, PluginOptions } from "@opencode-ai/plugin";
import { MINUTE_MS } from "../../mcp/base/time.ts";
import { serverCommand } from "../tool-server.ts";
import { CONSOLE_AGENT, mentionsConsole, STOW_DESCRIPTION, WORKER_AGENT, WORKER_STEPS } from "./definitions.ts";
import { type HostedServer, Installation } from "./installation.ts";
import { type SessionHost, WorkerSessions } from "./sessions.ts";
import { SERVER_NAME, WORKER_RULES, WORKER_TITLE } from "./worker-rules.ts";

type Client = PluginInput["client"];

/** v1 would give up on a tool after a minute, which a slow park outlasts. */
const TOOL_TIMEOUT_MS = 10 * MINUTE_MS;

/** The client returns its errors instead of throwing them. */
async function dataOf<T>(request: Promise<{ data?: T; error?: unknown }>): Promise<T> {
  const { data, error } = await request;
  if (error !== undefined || data === undefined) throw new Error(JSON.stringify(error));
  return data;
}

const serverStatus = async (client: Client): Promise<string | undefined> =>
  (await dataOf(client.mcp.status()))[SERVER_NAME]?.status;

function sessionHost(client: Client): SessionHost {
  const { session } = client;
  const permission = WORKER_RULES.map(({ action, resource, effect }) => ({
    permission: action,
    pattern: resource,
    action: effect,
  }));
  // The server takes a session's rules, though this client's types leave them out.
  const body = { title: WORKER_TITLE, permission };
  return {
    hasOurTools: async () => (await serverStatus(client)) === "connected",
    agentNames: async () => (await dataOf(client.app.agents())).map(({ name }) => name),
    create: async () => (await dataOf(session.create({ body }))).id,
    async ask(id, agent, text) {
      const { info } = await dataOf(session.prompt({ path: { id }, body: { agent, parts: [{ type: "text", text }] } }));
      if (info.error) throw new Error(String(info.error.data.message ?? info.error.name));
    },
    interrupt: async (id) => void (await dataOf(session.abort({ path: { id } }))),
    async transcript(id) {
      const messages = await dataOf(session.messages({ path: { id } }));
      return { agent: messages.flatMap(({ info }) => (info.role === "user" ? [info.agent] : []))[0], messages };
    },
    title: async (id) => (await dataOf(session.get({ path: { id } }))).title,
    remove: async (id) => void (await dataOf(session.delete({ path: { id } }))),
  };
}

/** The user's own settings win, field by field. */
function register(config: Config, installation: Installation): void {
  const { worker, console, commands } = installation.definitions;
  const own = config.mcp?.[SERVER_NAME];
  const { projectDir, environment } = installation.adopt(own?.type === "local" ? own : undefined);
  if (own?.type !== "remote") {
    const ours = { type: "local" as const, command: serverCommand(), timeout: TOOL_TIMEOUT_MS };
    const entry = { ...ours, ...own, cwd: projectDir, environment };
    config.mcp = { ...config.mcp, [SERVER_NAME]: entry };
  }

  const agents = (config.agent ??= {});
  agents[WORKER_AGENT] = {
    mode: "primary",
    description: worker.description,
    prompt: worker.text,
    steps: WORKER_STEPS,
    ...agents[WORKER_AGENT],
  };
  agents[CONSOLE_AGENT] = {
    mode: "all",
    description: console.description,
    prompt: console.text,
    ...agents[CONSOLE_AGENT],
  };

  const agent = agents[CONSOLE_AGENT].disable ? undefined : CONSOLE_AGENT;
  config.command ??= {};
  for (const [name, { description, text }] of Object.entries(commands)) {
    config.command[name] ??= { description, template: text, agent, subtask: false };
  }
  config.command.stow = { description: STOW_DESCRIPTION, template: "Tell the owner this result of /stow." };
}

export async function serveV1({ client, directory }: PluginInput, options?: PluginOptions): Promise<Hooks> {
  const installation = new Installation(directory, options);
  const sessions = new WorkerSessions(sessionHost(client), installation);
  const server: HostedServer = {
    hasFailed: async () => (await serverStatus(client)) === "failed",
    revive: async () => void (await dataOf(client.mcp.connect({ path: { name: SERVER_NAME } }))),
  };
  let running: Promise<void> | undefined;
  let hasConsole = true;

  return {
    async config(config) {
      register(config, installation);
      hasConsole = !config.agent?.[CONSOLE_AGENT]?.disable;
      running ??= installation.run(sessions.worker, server);
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      const mentioned = parts.some((part) => part.type === "text" && !part.synthetic && mentionsConsole(part.text));
      if (!mentioned || !hasConsole || (await sessions.isWorker(sessionID))) return;
      message.agent = CONSOLE_AGENT;
      // v1 adds a part, and a request to delegate, for a mention that was picked from its list.
      const delegates = (part: (typeof parts)[number]): boolean =>
        (part.type === "agent" && part.name === CONSOLE_AGENT) ||
        (part.type === "text" && part.synthetic === true && part.text.includes(`subagent: ${CONSOLE_AGENT}`));
      parts.splice(0, parts.length, ...parts.filter((part) => !delegates(part)));
    },

    // A v1 command always goes on to the model, but by then the stow is done.
    async "command.execute.before"({ command }, { parts }) {
      if (command !== "stow") return;
      const answer = await installation.stow(server);
      for (const part of parts) if (part.type === "text") part.text += `\n\n${JSON.stringify(answer)}`;
    },

    "tool.execute.before": ({ sessionID, tool }, call) => sessions.beforeToolCall(sessionID, tool, (call.args ??= {})),

    dispose: () => installation.dispose(),
  };
}
