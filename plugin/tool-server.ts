import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { messageOf, UserError } from "../mcp/base/errors.ts";
import { packagePath, packageVersion } from "../mcp/base/files.ts";
import type { Log } from "../mcp/base/log.ts";
import { type ToolCaller, toolCaller } from "../mcp/base/tool-caller.ts";

/** Where an observatory's tool server runs, and the variables that it gets on top of this process's. */
export interface Launch {
  projectDir: string;
  environment: Record<string, string>;
}

/** Inside opencode, `process.execPath` is opencode itself. */
export function serverCommand(): [string, ...string[]] {
  return [process.versions.bun ? "node" : process.execPath, packagePath("dist", "cli", "main.js"), "mcp"];
}

export const environmentOf = (launch: Launch): Record<string, string> => ({
  ...(process.env as Record<string, string>),
  ...launch.environment,
});

/** The supervisor's own tool server, which depends on no session or permission. The call after a crash revives it. */
export class ToolServer {
  readonly #launch: Launch;
  readonly #log: Log;
  #current: { client: Client; connected: Promise<void> } | undefined;
  #closed = false;

  constructor(launch: Launch, log: Log) {
    this.#launch = launch;
    this.#log = log;
  }

  readonly call: ToolCaller = async (name, input) => {
    const client = await this.#connect();
    try {
      return await toolCaller(client)(name, input);
    } catch (error) {
      // A server that has stopped answering is replaced as well.
      client.close().catch((cause: unknown) => this.#log(`tools: ${messageOf(cause)}`));
      throw error;
    }
  };

  /** Starts the process ahead of need, so that a stow does not wait for it. */
  warmUp(): void {
    this.#connect().catch((error: unknown) =>
      this.#log(`tools: ${this.#closed ? "stopped while it was starting" : messageOf(error)}`),
    );
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#current?.client.close();
  }

  async #connect(): Promise<Client> {
    if (this.#closed) throw new UserError("The supervisor has stopped.");
    const { client, connected } = (this.#current ??= this.#start());
    await connected;
    return client;
  }

  #start(): { client: Client; connected: Promise<void> } {
    const [command, ...args] = serverCommand();
    const { projectDir } = this.#launch;
    const env = environmentOf(this.#launch);
    // No `cwd`: a spawn into a share that has died would block this process, and the guard with it.
    const transport = new StdioClientTransport({ command, args: [...args, "--dir", projectDir], env, stderr: "pipe" });
    transport.stderr?.on("data", (text: Buffer) => this.#log(`tools: ${String(text)}`));

    const client = new Client({ name: "nina-planner-supervisor", version: packageVersion() });
    const forget = (): void => {
      if (this.#current?.client === client) this.#current = undefined;
    };
    client.onclose = () => {
      forget();
      if (!this.#closed) this.#log("tools: the supervisor's tool server has ended; the next call starts it again");
    };
    const connected = client.connect(transport).catch((error: unknown) => {
      forget();
      throw new UserError(
        `Cannot start the tool server (${messageOf(error)}). Put Node 20.19 or later on the PATH and, ` +
          `in a checkout, run npm ci in ${packagePath()}.`,
      );
    });
    return { client, connected };
  }
}
