// The process that reads folders of images. It ends with its parent's channel.
import { deserialize, setFlagsFromString } from "node:v8";
import type { WalkPage } from "./listing.ts";
import { type Message, type Operation, operations, type Reply, type Signals } from "./operations.ts";

const SIGN_OF_LIFE_MS = 500;

// The time goes in system calls, so compiling large functions costs more than it saves.
setFlagsFromString("--no-turbo-inlining");

let signalledMs = 0;

function alive(): void {
  if (performance.now() - signalledMs < SIGN_OF_LIFE_MS) return;
  signalledMs = performance.now();
  process.send?.("alive");
}

function answer(request: Uint8Array): Message {
  const [name, ...values] = deserialize(request) as [Operation, ...unknown[]];
  const reply: Reply = { warnings: [] };
  const signals: Signals = { alive, warn: (text) => reply.warnings.push(text) };
  signalledMs = performance.now();
  try {
    reply.result = (operations[name] as (...all: unknown[]) => unknown)(signals, ...values);
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    reply.error = { message, code };
  }
  // As text, which the thread that passes it on frees at once. It would hold 50 MB of buffers first.
  const texts = name === "walk" ? (reply.result as WalkPage | undefined)?.texts.splice(0) : undefined;
  return { json: JSON.stringify(reply), texts };
}

// A request waits until the last answer is out. Its signs of life would otherwise be stuck behind that answer.
let sent = Promise.resolve();
process.on("message", (request: Uint8Array) => {
  sent = sent.then(() => new Promise((resolve) => process.send?.(answer(request), undefined, {}, () => resolve())));
});
process.send?.("alive");
