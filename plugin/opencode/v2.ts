import type { Plugin } from "@opencode/plugin";
import { messageOf } from "../../mcp/base/errors.ts";
import { MINUTE_MS } from "../../mcp/base/time.ts";
import { every } from "../../mcp/base/timers.ts";
import { serverCommand } from "../tool-server.ts";
import { CONSOLE_AGENT, mentionsConsole, STOW_DESCRIPTION, WORKER_AGENT, WORKER_STEPS } from "./definitions.ts";
import { type HostedServer, Installation } from "./installation.ts";
import { type SessionHost, WorkerSessions } from "./sessions.ts";
import {
  hostToolName,
  ourToolName,
  SERVER_NAME,
  WITHHELD_ARGUMENTS,
  WORKER_RULES,
  WORKER_TITLE,
} from "./worker-rules.ts";

type Host = Plugin.Context;

/** opencode unloads a directory after an hour without session activity. */
const KEEP_LOADED_MS = 20 * MINUTE_MS;
/** opencode would retry a failing model for a minute and a half, and code can take over sooner. */
const MAX_MODEL_ATTEMPTS = 3;

function sessionHost({ agent: agents, session, tool }: Host): SessionHost {
  return {
    hasOurTools: async () => (await tool.list()).some(({ id }) => ourToolName(id)),
    agentNames: async () => (await agents.list()).data.map(({ id }) => id),
    create: async (agent) => (await session.create({ title: WORKER_TITLE, agent, permissions: WORKER_RULES })).id,
    async ask(sessionID, _agent, text) {
      await session.prompt({ sessionID, text });
      await session.wait({ sessionID });
      const { outcome } = await session.get({ sessionID });
      if (outcome === "succeeded") return;
      const last = (await session.context({ sessionID })).at(-1);
      throw new Error((last && "error" in last && last.error?.message) || `the session ended as ${outcome}`);
    },
    interrupt: async (sessionID) => void (await session.interrupt({ sessionID })),
    async transcript(sessionID) {
      const messages = await session.context({ sessionID });
      return { agent: messages.find((message) => message.type === "assistant")?.agent, messages };
    },
    title: async (sessionID) => (await session.get({ sessionID })).title,
    remove: (sessionID) => session.remove({ sessionID }),
  };
}

async function registerServer({ mcp }: Host, installation: Installation): Promise<HostedServer> {
  let revivals = 0;
  await mcp.transform((servers) => {
    const own = servers.get(SERVER_NAME);
    const { projectDir, environment } = installation.adopt(own?.type === "local" ? own : undefined);
    // Code Mode would hide the tools behind one that the worker may not use.
    if (own?.type === "remote") return servers.set(SERVER_NAME, { ...own, codemode: false });
    servers.set(SERVER_NAME, {
      type: "local",
      command: serverCommand(),
      ...own,
      codemode: false,
      cwd: projectDir,
      // opencode starts a failed server again only when its settings change.
      environment: { ...environment, ...(revivals > 0 && { NINA_PLANNER_REVIVALS: String(revivals) }) },
    });
  });
  return {
    hasFailed: async () =>
      (await mcp.list()).data.some(({ name, status }) => name === SERVER_NAME && status.status === "failed"),
    revive() {
      revivals += 1;
      return mcp.reload();
    },
  };
}

async function registerAgents(host: Host, { definitions }: Installation): Promise<void> {
  await host.agent.transform((agents) => {
    agents.update(WORKER_AGENT, (agent) => {
      agent.description = definitions.worker.description;
      agent.system = definitions.worker.text;
      agent.steps = WORKER_STEPS;
      agent.permissions.push(...WORKER_RULES);
    });
    agents.update(CONSOLE_AGENT, (agent) => {
      agent.description = definitions.console.description;
      agent.system = definitions.console.text;
      agent.mode = "all";
    });
  });
}

async function registerChat(
  host: Host,
  installation: Installation,
  sessions: WorkerSessions,
  server: HostedServer,
): Promise<void> {
  async function switchToConsole(sessionID: string): Promise<void> {
    const exists = (await host.agent.list()).data.some(({ id }) => id === CONSOLE_AGENT);
    if (!exists || (await sessions.isWorker(sessionID))) return;
    await host.session.switchAgent({ sessionID, agent: CONSOLE_AGENT });
  }

  // By itself a mention routes nothing.
  await host.session.hook("prompt", async ({ sessionID, prompt }) => {
    const mentioned = mentionsConsole(prompt.text);
    const forConsole = mentioned || (await host.session.get({ sessionID })).agent === CONSOLE_AGENT;
    if (forConsole) await sessions.waitForTools(installation.signal);
    if (mentioned) await switchToConsole(sessionID);
  });

  await host.command.transform((commands) => {
    for (const [name, { description, text }] of Object.entries(installation.definitions.commands)) {
      commands.add({
        name,
        description,
        async execute({ sessionID, prompt, delivery }) {
          await switchToConsole(sessionID);
          await host.session.prompt({ sessionID, delivery, text: text.split("$ARGUMENTS").join(prompt.text) });
        },
      });
    }
    commands.add({
      name: "stow",
      description: STOW_DESCRIPTION,
      async execute({ sessionID }) {
        const answer = await installation.stow(server);
        await host.session.synthetic({ sessionID, text: `/stow: ${answer}`, description: answer, resume: false });
      },
    });
  });
}

async function confineWorker({ session, tool }: Host, sessions: WorkerSessions): Promise<void> {
  await tool.hook("execute.before", async (call) => {
    if (!ourToolName(call.tool)) return;
    const input = { ...(call.input as object) };
    await sessions.beforeToolCall(call.sessionID, call.tool, input);
    call.input = input;
  });

  await session.hook("context", async ({ sessionID, tools }) => {
    if (!(await sessions.isWorker(sessionID))) return;
    for (const [name, argument] of Object.entries(WITHHELD_ARGUMENTS)) {
      const offered = tools[hostToolName(name)];
      if (!offered) continue;
      const { [argument]: _withheld, ...properties } = (offered.input.properties ?? {}) as Record<string, unknown>;
      tools[hostToolName(name)] = { ...offered, input: { ...offered.input, properties } };
    }
  });

  await session.hook("retry", async (retry) => {
    const giveUp = retry.attempt > MAX_MODEL_ATTEMPTS && (await sessions.isWorker(retry.sessionID));
    if (giveUp) retry.decision = { retry: false };
  });
}

function keepLoaded({ session }: Host, { signal, log }: Installation): void {
  void every(KEEP_LOADED_MS, signal, async () => {
    try {
      const { id: sessionID } = await session.create({ title: "nina-planner keep-alive" });
      await session.remove({ sessionID });
    } catch (error) {
      log(`keep-alive: ${messageOf(error)}`);
    }
  });
}

export async function setupV2(host: Host): Promise<Plugin.Cleanup> {
  const installation = new Installation(host.location.directory, host.options);
  const sessions = new WorkerSessions(sessionHost(host), installation);
  const server = await registerServer(host, installation);
  await registerAgents(host, installation);
  await registerChat(host, installation, sessions, server);
  await confineWorker(host, sessions);
  keepLoaded(host, installation);
  // Never awaited: a prompt waits for setup to return.
  void installation.run(sessions.worker, server);
  return () => installation.dispose();
}
