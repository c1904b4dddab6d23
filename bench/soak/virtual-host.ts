// Runs the product's own code on the simulator's clock, so that a night takes seconds and a seed repeats exactly.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { type Context, createContext } from "../../mcp/context.ts";
import type { Log } from "../../mcp/base/log.ts";
import { NinaClient } from "../../mcp/nina/client.ts";
import { createServer } from "../../mcp/server.ts";
import { type ToolCaller, toolCaller } from "../../mcp/base/tool-caller.ts";
import type { EventSocketClass } from "../../plugin/events/feed.ts";
import { parseOptions } from "../../plugin/options.ts";
import { startWatcher } from "../../plugin/watcher.ts";
import type { Worker } from "../../plugin/worker/worker.ts";
import type { Simulator, Subscription } from "../../simulator/index.ts";
import { Phone } from "./phone.ts";
import type { VirtualTime } from "./virtual-time.ts";

const forEver = new Promise<never>(() => {});

/** The computer on which one night's processes run. */
export interface Host {
  simulator: Simulator;
  time: VirtualTime;
  env: Record<string, string>;
  projectDir: string;
  log: Log;
}

/** A stand-in for an operating-system process. Once killed, its code never gets past its next word with N.I.N.A. */
class Process {
  alive = true;
  readonly context: Context;

  constructor({ simulator, env, projectDir }: Host, onRequest?: () => void, onHalt?: () => void) {
    const context = createContext(env, projectDir);
    const nina = new NinaClient(context.settings.endpoint, { transport: (request) => simulator.request(request) });
    for (const method of ["read", "command", "picture"] as const) {
      const original = nina[method].bind(nina) as (...values: unknown[]) => Promise<unknown>;
      const mortal = (...values: unknown[]): Promise<unknown> => {
        if (!this.alive) {
          onHalt?.();
          return forEver;
        }
        const reply = original(...values);
        onRequest?.();
        return reply.finally(() => (this.alive ? undefined : forEver));
      };
      Object.assign(nina, { [method]: mortal });
    }
    this.context = { ...context, nina };
  }
}

/** A real MCP client and server, joined in memory. */
export async function connectInMemory(context: Context): Promise<Client> {
  const [clientSide, serverSide] = InMemoryTransport.createLinkedPair();
  await createServer(context).connect(serverSide);
  const client = new Client({ name: "soak", version: "0" });
  await client.connect(clientSide);
  return client;
}

/** A tool server of a person's own, as `nina-planner call` starts one. */
export async function openToolServer(host: Host): Promise<ToolCaller> {
  return toolCaller(await connectInMemory(new Process(host).context));
}

function socketClass(simulator: Simulator, owner: Process): EventSocketClass {
  return class extends EventTarget {
    static readonly CLOSING = 2;
    readyState = 0;
    #subscription: Subscription | undefined;

    constructor() {
      super();
      setTimeout(() => {
        if (this.readyState !== 0 || !owner.alive) return;
        if (!simulator.isUp) return this.close();
        const onMessage = (data: string): void =>
          queueMicrotask(() => this.#emit(new MessageEvent("message", { data })));
        this.#subscription = simulator.subscribe(onMessage, () => this.close());
        this.readyState = 1;
        this.#emit(new Event("open"));
      }, 5);
    }

    on(name: string, listener: () => void): void {
      this.addEventListener(name, listener);
    }

    ping(): void {
      if (this.#subscription?.answersPing()) this.#emit(new Event("pong"));
    }

    close(): void {
      if (this.readyState === 3) return;
      this.readyState = 3;
      this.#subscription?.();
      queueMicrotask(() => this.#emit(new Event("close")));
    }

    terminate(): void {
      this.close();
    }

    #emit(event: Event): void {
      if (owner.alive) this.dispatchEvent(event);
    }
  };
}

/** What `nina-planner run` is: the watcher with its guard, and a tool server that it revives. Either can be killed. */
export class Supervisor {
  readonly #time: VirtualTime;
  readonly #process: Process;
  #server: { process: Process; client: Promise<Client> } | undefined;
  #doom: { onlyToolServer: boolean; requestsLeft: number; onDeath(): void } | undefined;
  readonly #beforeTool = new Map<string, () => void>();

  constructor(host: Host, { worker, options: given }: { worker?: Worker; options?: object } = {}) {
    const { simulator, time, log } = host;
    this.#time = time;
    this.#process = new Process(host, () => this.#counted(false));
    const callTool: ToolCaller = async (name, input) => {
      if (!this.#process.alive) return forEver;
      this.#beforeTool.get(name)?.();
      this.#beforeTool.delete(name);
      if (!this.#server) {
        // Between its death and its next request, its code may still have taken a lock.
        const dropLock = (): void => time.dropTimers("lock refresh");
        const process = new Process(host, () => this.#counted(true), dropLock);
        this.#server = { process, client: connectInMemory(process.context) };
      }
      return toolCaller(await this.#server.client)(name, input).finally(() =>
        this.#process.alive ? undefined : forEver,
      );
    };
    const WebSocket = socketClass(simulator, this.#process);
    const options = parseOptions({ notifyUrl: Phone.URL, ...given });
    startWatcher({ context: this.#process.context, options, callTool, worker, log, WebSocket });
  }

  beforeNext(tool: string, action: () => void): void {
    this.#beforeTool.set(tool, action);
  }

  killAfter(requests: number, onlyToolServer: boolean, onDeath: () => void): void {
    this.#doom = { onlyToolServer, requestsLeft: requests, onDeath };
  }

  kill(): void {
    this.#process.alive = false;
    if (this.#server) this.#server.process.alive = false;
    this.#time.dropTimers("all");
  }

  #counted(byToolServer: boolean): void {
    const doom = this.#doom;
    if (!doom || (doom.onlyToolServer && !byToolServer) || doom.requestsLeft-- > 0) return;
    this.#doom = undefined;
    if (doom.onlyToolServer && this.#server) {
      this.#server.process.alive = false;
      this.#time.dropTimers("lock refresh");
      void this.#server.client.then((client) => client.close());
      this.#server = undefined;
    } else {
      this.kill();
    }
    doom.onDeath();
  }
}
