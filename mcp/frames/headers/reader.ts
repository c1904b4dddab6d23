// Asks a process of its own for work in folders of images, and gives up on a folder that falls silent.
import { UserError } from "../../base/errors.ts";
import { itemAt } from "../../base/lists.ts";
import { MINUTE_MS, SECOND_MS } from "../../base/time.ts";
import type { Message, Operation, operations, Reply, Signals } from "./operations.ts";
import { ReaderProcess } from "./reader-process.ts";

/** Long enough for a sleeping disk to spin up. */
const SILENCE_MS = 10 * SECOND_MS;
/** For this long, a folder that is still silent is refused without another wait. */
const RETRY_AFTER_MS = MINUTE_MS;
const WARNINGS_SHOWN = 3;
/** How many requests a process holds in long work, so that it never waits for the next. */
const REQUESTS_AHEAD = 3;

export class SilentFolder extends UserError {
  constructor(place: string) {
    super(`${place} does not answer (nothing for ${SILENCE_MS / SECOND_MS} s). Check its disk or its network share.`);
  }
}

let idle: ReaderProcess | undefined;
let helper: ReaderProcess | undefined;
/** A process that is stuck stays for a while, since its answer is the first news that the folder is back. */
const stuck = new Map<string, { reader: ReaderProcess; sinceMs: number }>();

/** For a caller that has other work to do before it asks for anything. */
export function startReader(): void {
  idle = renewed(idle);
}

/** Gives its memory back. The next request starts another. */
export function endReader(): void {
  idle?.end();
  idle = undefined;
}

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
