import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { messageOf } from "../../mcp/base/errors.ts";
import { fileOutlet, type Log, logsWritten, openLog, queueLines, resolveLogPath, warn } from "../../mcp/base/log.ts";
import { expandHome } from "../../mcp/base/paths.ts";
import { pollUntil, SECOND_MS, sleep } from "../../mcp/base/time.ts";
import { within } from "../../mcp/base/timers.ts";
import { alertOnce, type Ending } from "../ending.ts";
import { type Options, parseOptions, unknownOptions } from "../options.ts";
import { hasPlan } from "../plan-file.ts";
import { supervise } from "../supervisor.ts";
import { type Launch, ToolServer } from "../tool-server.ts";
import type { Worker } from "../worker/worker.ts";
import { type Definitions, readDefinitions } from "./definitions.ts";

const HEALTH_CHECK_MS = 2 * SECOND_MS;
const ADOPTION_POLL_MS = 100;
const ADOPTION_WAIT_MS = 30 * SECOND_MS;
const MAX_REVIVAL_DELAY_MS = 60 * SECOND_MS;
const LOG_WAIT_MS = SECOND_MS;

/** opencode does not say whether it is ending or only reloading. */
const UNLOADED: Ending = { cause: "opencode unloaded the plugin; if that was a reload, it resumes in seconds." };

/** The parts of a `nina-planner` entry under `mcp` that say which observatory it serves. */
export interface ServerEntry {
  cwd?: string;
  environment?: Record<string, string>;
}

/** opencode's own copy of the tool server, which is the one that models call. */
export interface HostedServer {
  hasFailed(): Promise<boolean>;
  revive(): Promise<void>;
}

/** opencode also loads the plugin for a subfolder that is opened, and that is still the same observatory. */
function findProjectDir(openedDir: string): string {
  if (hasPlan(openedDir)) return openedDir;
  for (let dir = openedDir; dir !== homedir() && dir !== dirname(dir); dir = dirname(dir)) {
    if (["opencode.json", "opencode.jsonc"].some((name) => existsSync(join(dir, name)))) return dir;
  }
  return openedDir;
}

/** The plugin as loaded for one directory: everything about it that is the same in both hosts. */
export class Installation {
  readonly options: Options;
  readonly definitions: Definitions;
  readonly log: Log;
  readonly #projectDir: string;
  readonly #history: Log | undefined;
  readonly #disposed = new AbortController();
  /** Unknown until the host has shown its server entries: one of them may name another endpoint or roof policy. */
  #launch: Launch | undefined;
  #supervision: { launch: string; stopping: AbortController; ended: Promise<void> } | undefined;

  constructor(openedDir: string, given: Record<string, unknown> | undefined) {
    this.#projectDir = findProjectDir(openedDir);
    this.log = openLog(typeof given?.pluginLogs === "string" ? given.pluginLogs : undefined, this.#projectDir);
    try {
      this.options = parseOptions(given, process.env);
    } catch (error) {
      this.warn(messageOf(error));
      throw error;
    }
    for (const warning of unknownOptions(given)) this.warn(warning);
    this.definitions = readDefinitions(this.#projectDir);
    const { agentHistory } = this.options;
    if (agentHistory) {
      const file = fileOutlet(resolveLogPath(agentHistory, this.#projectDir), (problem) => this.warn(problem));
      this.#history = queueLines({ ...file, gap: (dropped) => JSON.stringify({ dropped }) }).add;
    }
  }

  get signal(): AbortSignal {
    return this.#disposed.signal;
  }

  /** Also reaches opencode's own log, since `pluginLogs` may be unset. */
  warn(message: string): void {
    warn(message);
    this.log(`warning: ${message}`);
  }

  /** Takes the folder and environment of the user's own server entry, if any. Both servers then run with the result. */
  adopt(entry: ServerEntry | undefined): Launch {
    const { ninaEndpoint } = this.options;
    this.#launch = {
      projectDir: resolve(this.#projectDir, expandHome(entry?.cwd ?? ".")),
      environment: { ...entry?.environment, ...(ninaEndpoint && { NINA_ENDPOINT: ninaEndpoint }) },
    };
    return this.#launch;
  }

  /** Until disposal: supervises, follows changes to the server entry, and revives the host's tool server. */
  async run(worker: Worker, server: HostedServer): Promise<void> {
    let delayMs = HEALTH_CHECK_MS;
    while (!this.signal.aborted) {
      try {
        await this.#follow(await this.#settledLaunch(server), worker);
        const failed = await server.hasFailed();
        delayMs = failed ? Math.min(delayMs * 2, MAX_REVIVAL_DELAY_MS) : HEALTH_CHECK_MS;
        if (failed && !this.signal.aborted) {
          this.log("tools: opencode's tool server has failed; starting it again");
          await server.revive();
        }
      } catch (error) {
        if (!this.signal.aborted) this.log(`tools: cannot check opencode's tool server: ${messageOf(error)}`);
      }
      await sleep(delayMs, this.signal);
    }
  }

  /** A person's stow. It has a tool server of its own, so it works in a second instance and while others are down. */
  async stow(server: HostedServer): Promise<string> {
    const tools = new ToolServer(await this.#settledLaunch(server), this.log);
    const answer = await tools.call("stow").then(
      ({ text, isError }) => (isError ? `The stow failed: ${text}` : text),
      (error: unknown) => `The stow failed: ${messageOf(error)}`,
    );
    await tools.close();
    this.log(`/stow: ${answer}`);
    return answer;
  }

  recordRun(sessionId: string, agent: string, messages: unknown): void {
    const timestamp = new Date(Date.now()).toISOString();
    this.#history?.(JSON.stringify({ timestamp, sessionId, agent, messages }));
  }

  async dispose(): Promise<void> {
    this.#disposed.abort();
    await this.#endSupervision(UNLOADED);
    await within(logsWritten(), LOG_WAIT_MS);
  }

  async #endSupervision(ending?: Ending): Promise<void> {
    this.#supervision?.stopping.abort(ending);
    await this.#supervision?.ended;
  }

  async #settledLaunch(server: HostedServer): Promise<Launch> {
    const adopted = async (): Promise<boolean> => {
      // Asking about the server makes the host resolve its entries.
      if (!this.#launch) await server.hasFailed();
      return this.#launch !== undefined;
    };
    await pollUntil(adopted, { timeoutMs: ADOPTION_WAIT_MS, everyMs: ADOPTION_POLL_MS, signal: this.signal });
    if (!this.#launch) throw new Error("opencode has not listed its MCP servers yet");
    return this.#launch;
  }

  async #follow(launch: Launch, worker: Worker): Promise<void> {
    if (JSON.stringify(launch) === this.#supervision?.launch) return;
    await this.#endSupervision();
    if (this.signal.aborted) return;
    const { options, log } = this;
    const stopping = new AbortController();
    const onBusy = (message: string): void => log(`supervisor: passive. ${message} The tools still work here.`);
    const ended = supervise({ launch, options, worker, log, signal: stopping.signal, onBusy }).catch(
      (error: unknown) => {
        this.warn(`not supervising: ${messageOf(error)}`);
        return alertOnce(options, log, "supervisor-stopped", `The plugin cannot supervise: ${messageOf(error)}`);
      },
    );
    this.#supervision = { launch: JSON.stringify(launch), stopping, ended };
  }
}
