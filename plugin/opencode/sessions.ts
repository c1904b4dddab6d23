import { messageOf } from "../../mcp/base/errors.ts";
import { pollUntil, SECOND_MS } from "../../mcp/base/time.ts";
import { aborted } from "../../mcp/base/timers.ts";
import type { Worker } from "../worker/worker.ts";
import { WORKER_AGENT } from "./definitions.ts";
import type { Installation } from "./installation.ts";
import { markUnattended, ourToolName, WORKER_TITLE } from "./worker-rules.ts";

const TOOLS_WAIT_MS = 30 * SECOND_MS;

/** What the worker needs of a host. */
export interface SessionHost {
  hasOurTools(): Promise<boolean>;
  agentNames(): Promise<string[]>;
  /** A session with the worker's title and rules. With no agent it has the default one. */
  create(agent: string | undefined): Promise<string>;
  /** Resolves when the model's turn has ended, and rejects if it failed. */
  ask(sessionId: string, agent: string | undefined, text: string): Promise<void>;
  interrupt(sessionId: string): Promise<void>;
  transcript(sessionId: string): Promise<{ agent?: string; messages: unknown }>;
  title(sessionId: string): Promise<string | undefined>;
  remove(sessionId: string): Promise<void>;
}

/** Each run has a new session, so the context never grows. PROGRESS.md is the memory between them. */
export class WorkerSessions {
  readonly #host: SessionHost;
  readonly #installation: Installation;
  readonly #active = new Set<string>();
  #previousId: string | undefined;

  constructor(host: SessionHost, installation: Installation) {
    this.#host = host;
    this.#installation = installation;
  }

  readonly worker: Worker = async (run) => {
    const host = this.#host;
    if (!(await this.waitForTools(run.signal))) throw new Error("opencode has not loaded the tools");

    const agent = (await host.agentNames()).includes(WORKER_AGENT) ? WORKER_AGENT : undefined;
    const duties = agent ? "" : `\n\nYour standing instructions:\n\n${this.#installation.definitions.worker.text}`;
    const sessionId = await host.create(agent);
    this.#active.add(sessionId);
    try {
      if (!run.signal.aborted)
        await Promise.race([host.ask(sessionId, agent, run.prompt + duties), aborted(run.signal)]);
      if (run.signal.aborted) await host.interrupt(sessionId);
    } finally {
      this.#active.delete(sessionId);
      await this.#retire(sessionId, agent).catch((error: unknown) =>
        this.#installation.log(`worker: cannot tidy its sessions: ${messageOf(error)}`),
      );
    }
  };

  /** Just after a start or a crash, a prompt would reach the model without the tools. False if they never came. */
  waitForTools(signal: AbortSignal): Promise<boolean> {
    return pollUntil(() => this.#host.hasOurTools(), { timeoutMs: TOOLS_WAIT_MS, everyMs: 200, signal });
  }

  async isWorker(sessionId: string): Promise<boolean> {
    return this.#active.has(sessionId) || (await this.#host.title(sessionId)) === WORKER_TITLE;
  }

  /** For the host's hook before every tool call. */
  async beforeToolCall(sessionId: string, toolId: string, input: Record<string, unknown>): Promise<void> {
    const tool = ourToolName(toolId);
    if (!tool || !(await this.isWorker(sessionId))) return;
    markUnattended(tool, input);
    this.#installation.log(`worker: calls ${tool} ${JSON.stringify(input)}`);
  }

  /** Only the latest session is kept, for the owner to look at. */
  async #retire(sessionId: string, agent: string | undefined): Promise<void> {
    const previousId = this.#previousId;
    this.#previousId = sessionId;
    if (this.#installation.options.agentHistory) {
      const transcript = await this.#host.transcript(sessionId);
      this.#installation.recordRun(sessionId, agent ?? transcript.agent ?? "default", transcript.messages);
    }
    if (previousId) await this.#host.remove(previousId);
  }
}
