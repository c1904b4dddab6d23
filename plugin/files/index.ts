import { type ChildProcessByStdio, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { z } from "zod";
import { packagePath } from "../../mcp/base/files.ts";
import type { Log } from "../../mcp/base/log.ts";
import { SECOND_MS } from "../../mcp/base/time.ts";
import { serverCommand } from "../tool-server.ts";
import { type Operation, type operations, runOperation } from "./operations.ts";

type Values<Name extends Operation> = (typeof operations)[Name] extends (dir: string, ...rest: infer Rest) => unknown
  ? Rest
  : never;

/** The supervisor's only way to its folder. Operations run in the order in which they were asked for. */
export type Files = <Name extends Operation>(
  name: Name,
  ...values: Values<Name>
) => Promise<ReturnType<(typeof operations)[Name]>>;

/** For a virtual clock, which another process could not share. */
export const filesInProcess = (projectDir: string): Files =>
  (async (name: Operation, ...values: unknown[]) => runOperation(name, projectDir, values)) as Files;

const HUNG_MS = 20 * SECOND_MS;

const replySchema = z.object({ result: z.unknown().optional(), error: z.string().optional() });

interface Waiting {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** In a process of their own, because a dead share blocks whoever touches it. One that hangs is replaced. */
export function filesInChild(projectDir: string, log: Log, signal: AbortSignal): Files {
  let child: ChildProcessByStdio<Writable, Readable, Readable> | undefined;
  let waiting: Waiting[] = [];
  let watchdog: ReturnType<typeof setTimeout> | undefined;

  function giveUp(why: string): void {
    clearTimeout(watchdog);
    child?.kill("SIGKILL");
    child = undefined;
    for (const { reject } of waiting) reject(new Error(why));
    waiting = [];
  }

  function expectReply(): void {
    clearTimeout(watchdog);
    if (waiting.length > 0) watchdog = setTimeout(() => giveUp(`${projectDir} does not answer.`), HUNG_MS);
  }

  function settle(line: string): void {
    const { result, error } = replySchema.parse(JSON.parse(line));
    const first = waiting.shift();
    expectReply();
    if (error === undefined) first?.resolve(result);
    else first?.reject(new Error(error));
  }

  function start(): NonNullable<typeof child> {
    const script = packagePath("dist", "plugin", "files", "main.js");
    const started = spawn(serverCommand()[0], [script, projectDir], { windowsHide: true });
    const fail = (cause: unknown): void => {
      if (child === started) giveUp(`The process that reads ${projectDir} has ended (${String(cause)}).`);
    };
    started.on("error", fail).on("close", fail);
    started.stdin.on("error", fail);
    started.stderr.on("data", (text: Buffer) => log(`files: ${String(text)}`));
    createInterface({ input: started.stdout }).on("line", (line) => {
      try {
        if (child === started) settle(line);
      } catch (error) {
        fail(error);
      }
    });
    return started;
  }

  signal.addEventListener("abort", () => giveUp("The supervisor has stopped."));
  return ((name: Operation, ...values: unknown[]) =>
    new Promise((resolve, reject) => {
      if (signal.aborted) return reject(new Error("The supervisor has stopped."));
      (child ??= start()).stdin.write(`${JSON.stringify([name, ...values])}\n`);
      if (waiting.push({ resolve, reject }) === 1) expectReply();
    })) as Files;
}
