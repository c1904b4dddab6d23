// A dead share blocks whoever touches it, and a blocked thread keeps its process from ending. So another process
// touches the images. Counting stays synchronous: a thread passes the messages on, and this one waits for it.
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { pathToFileURL } from "node:url";
import { serialize } from "node:v8";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { packagePath } from "../../base/files.ts";
import { MINUTE_MS } from "../../base/time.ts";
import type { Message } from "./operations.ts";

const START_MS = MINUTE_MS;

const RELAY = `
const { fork } = require("node:child_process");
const { script, options, port, shared } = require("node:worker_threads").workerData;
const pass = (message) => {
  if (message !== "alive") port.postMessage(message);
  Atomics.add(shared, 0, 1);
  Atomics.notify(shared, 0);
};
const child = fork(script, options);
shared[1] = child.pid;
child.on("message", pass);
child.on("error", (error) => pass(String(error)));
child.on("exit", (code, signal) => ((shared[1] = 0), pass("it ended with " + (signal ?? code)), port.close()));
port.on("message", (request) => child.send(request));
`;

export class ReaderProcess {
  readonly #port: MessagePort;
  /** How many messages have come, and the process's id. */
  readonly #shared = new Int32Array(new SharedArrayBuffer(8));
  readonly #kill = (): void => {
    try {
      if (this.#shared[1]) process.kill(this.#shared[1], "SIGKILL");
    } catch (error) {
      console.error(`nina-planner could not end the process that reads images: ${String(error)}`);
    }
  };

  constructor() {
    // Tests run the sources, which Node cannot load unaided.
    const isSource = import.meta.url.endsWith(".ts");
    const execArgv = isSource ? ["--import", pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href] : [];
    const script = packagePath(isSource ? "mcp/frames/headers/main.ts" : "dist/mcp/frames/headers/main.js");
    const stdio = ["ignore", "ignore", "ignore", "ipc"];
    const options = {
      execArgv: [...execArgv, "--max-semi-space-size=2", "--heap-growing-percent=10"],
      stdio,
      serialization: "advanced",
      cwd: tmpdir(),
      windowsHide: true,
    };
    const { port1, port2: port } = new MessageChannel();
    this.#port = port1;
    const workerData = { script, options, port, shared: this.#shared };
    const resourceLimits = { maxYoungGenerationSizeMb: 2 };
    new Worker(RELAY, { eval: true, execArgv: [], workerData, transferList: [port], resourceLimits })
      .on("error", (error) =>
        console.error(`nina-planner cannot start the process that reads images: ${String(error)}`),
      )
      .unref();
    process.once("exit", this.#kill);
  }

  get hasEnded(): boolean {
    return Atomics.load(this.#shared, 0) > 0 && !this.#shared[1];
  }

  send(request: unknown[]): void {
    this.#port.postMessage(serialize(request));
  }

  /** The reply, why the process has ended, or nothing after that long without a sign of life. */
  receive(silenceMs: number): Message | string | undefined {
    for (;;) {
      const seen = Atomics.load(this.#shared, 0);
      const received = receiveMessageOnPort(this.#port);
      if (received) return received.message as Message | string;
      const isStarting = seen === 0 && silenceMs > 0;
      if (Atomics.wait(this.#shared, 0, seen, isStarting ? START_MS : silenceMs) === "timed-out") return undefined;
    }
  }

  end(): void {
    process.off("exit", this.#kill);
    this.#kill();
  }
}
