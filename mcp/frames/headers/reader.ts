// A dead share blocks whoever touches it, and a blocked thread keeps its process from ending. So another process
// touches the images. Counting stays synchronous: a thread passes the messages on, and this one waits for it.
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { pathToFileURL } from "node:url";
import { serialize } from "node:v8";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { UserError } from "../../base/errors.ts";
import { packagePath } from "../../base/files.ts";
import { itemAt } from "../../base/lists.ts";
import { MINUTE_MS, SECOND_MS } from "../../base/time.ts";
import type { Message, Operation, operations, Reply, Signals } from "./operations.ts";

/** Long enough for a sleeping disk to spin up. */
const SILENCE_MS = 10 * SECOND_MS;
const START_MS = MINUTE_MS;
/** For this long, a folder that is still silent is refused without another wait. */
const RETRY_AFTER_MS = MINUTE_MS;
const WARNINGS_SHOWN = 3;
/** How many requests a process holds in long work, so that it never waits for the next. */
const REQUESTS_AHEAD = 3;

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

export class SilentFolder extends UserError {
  constructor(place: string) {
    super(`${place} does not answer (nothing for ${SILENCE_MS / SECOND_MS} s). Check its disk or its network share.`);
  }
}

class ReaderProcess {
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

let idle: ReaderProcess | undefined;
let helper: ReaderProcess | undefined;
/** A process that is stuck stays for a while, since its answer is the first news that the folder is back. */
const stuck = new Map<string, { reader: ReaderProcess; sinceMs: number }>();

/** Starts a second process, which shares the next work of `inFolderEach` and then ends. */
export function startHelper(): void {
  helper ??= new ReaderProcess();
}

function refuseIfSilent(place: string): void {
  const earlier = stuck.get(place);
  if (!earlier) return;
  const isSilent = earlier.reader.receive(0) === undefined;
  if (isSilent && performance.now() - earlier.sinceMs < RETRY_AFTER_MS) throw new SilentFolder(place);
  earlier.reader.end();
  stuck.delete(place);
}

type Values<Name extends Operation> = (typeof operations)[Name] extends (
  signals: Signals,
  ...rest: infer Rest
) => unknown
  ? Rest
  : never;

type Result<Name extends Operation> = ReturnType<(typeof operations)[Name]>;

function takeReader(place: string): ReaderProcess {
  refuseIfSilent(place);
  const reader = renewed(idle);
  idle = undefined;
  return reader;
}

function renewed(reader: ReaderProcess | undefined): ReaderProcess {
  if (reader && !reader.hasEnded) return reader;
  reader?.end();
  return new ReaderProcess();
}

function giveBack(reader: ReaderProcess): void {
  idle?.end();
  idle = reader;
}

function ask(place: string, request: unknown[]): ReaderProcess {
  const reader = takeReader(place);
  reader.send(request);
  return reader;
}

function messageFrom(place: string, reader: ReaderProcess): Message {
  const message = reader.receive(SILENCE_MS);
  if (message === undefined) {
    stuck.get(place)?.reader.end();
    stuck.set(place, { reader, sinceMs: performance.now() });
    throw new SilentFolder(place);
  }
  if (typeof message === "string") {
    reader.end();
    throw new UserError(`The process that reads ${place} failed: ${message}. Try again.`);
  }
  return message;
}

function resultIn(message: Message): unknown {
  const { result, error, warnings } = JSON.parse(message.json) as Reply;
  for (const text of warnings.slice(0, WARNINGS_SHOWN)) console.error(`nina-planner, reading images: ${text}`);
  if (error) throw Object.assign(new Error(error.message), { code: error.code });
  return message.texts ? { ...(result as object), texts: message.texts } : result;
}

function answerOf(place: string, reader: ReaderProcess): unknown {
  const message = messageFrom(place, reader);
  giveBack(reader);
  return resultIn(message);
}

/** Does one thing in or below the folder `place`. Throws `SilentFolder`, or the operation's own error. */
export const inFolder = <Name extends Operation>(place: string, name: Name, ...values: Values<Name>): Result<Name> =>
  answerOf(place, ask(place, [name, ...values])) as Result<Name>;

/** Likewise in steps, where `next` makes each request from the last result. It works on while a result is being used. */
export function* inFolderSteps<Name extends Operation>(
  place: string,
  name: Name,
  next: (last?: Result<Name>) => Values<Name> | undefined,
): Generator<Result<Name>> {
  const askNext = (last?: Result<Name>): ReaderProcess | undefined => {
    const values = next(last);
    return values && ask(place, [name, ...values]);
  };
  let busy = askNext();
  try {
    while (busy) {
      const reader = busy;
      busy = undefined;
      const result = answerOf(place, reader) as Result<Name>;
      busy = askNext(result);
      yield result;
    }
  } finally {
    busy?.end();
  }
}

/** Likewise for each of many things, in order. The helper shares the work, if one was started. */
export function* inFolderEach<Name extends Operation>(
  place: string,
  name: Name,
  requests: Values<Name>[],
): Generator<Result<Name>> {
  const readers = [takeReader(place), ...(helper ? [renewed(helper)] : [])];
  helper = undefined;
  const readerOf = (index: number): ReaderProcess => itemAt(readers, index % readers.length);
  let [sent, answered] = [0, 0];
  try {
    while (answered < requests.length) {
      const ahead = requests.slice(sent, answered + REQUESTS_AHEAD * readers.length);
      for (const values of ahead) readerOf(sent++).send([name, ...values]);
      const message = messageFrom(place, readerOf(answered));
      answered++;
      yield resultIn(message) as Result<Name>;
    }
  } finally {
    // One that still owes an answer would give it to the next caller.
    const kept = answered === sent ? readerOf(0) : stuck.get(place)?.reader;
    if (answered === sent) giveBack(readerOf(0));
    for (const reader of readers) if (reader !== kept) reader.end();
  }
}
