// Nothing here waits for a write, or fails with one: a frozen console or a hung share must never delay a stow.
import { constants, writeFile } from "node:fs";
import { appendFile, mkdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, win32 } from "node:path";
import { promisify } from "node:util";
import { messageOf } from "./errors.ts";
import { DRIVE, userPath } from "./paths.ts";

export type Log = (line: string) => void;

const LINE_LIMIT = 4000;
export const MAX_WAITING_LINES = 2000;
const STDERR = 2;
// Without O_NONBLOCK, a named pipe with no reader would keep the process from ending.
const APPEND = constants.O_WRONLY | constants.O_CREAT | constants.O_APPEND | constants.O_NONBLOCK;

export const stamped = (line: string): string =>
  `${new Date(Date.now()).toISOString()} ${line.slice(0, LINE_LIMIT).replace(/\p{Cc}+/gu, " ")}`;

export interface Outlet {
  /** One write at a time. It may hang or reject. */
  write(text: string): Promise<unknown>;
  /** Told of the first failure in a row. */
  onFailure(error: unknown): void;
  /** The line that stands for those that were lost. */
  gap?(count: number): string;
}

const describeGap = (count: number): string => stamped(`log: ${count} line(s) were dropped: they could not be written`);

const drains = new Set<Promise<void>>();

/** Resolves when every log of this process has caught up, which may be never. */
export const logsWritten = (): Promise<unknown> => Promise.all(drains);

/** Keeps the newest lines while the outlet is busy, and tells it how many it missed. */
export function queueLines({ write, onFailure, gap = describeGap }: Outlet): { add: Log; drained(): Promise<void> } {
  const waiting: string[] = [];
  let dropped = 0;
  let failing = false;
  let draining: Promise<void> | undefined;

  async function drain(): Promise<void> {
    while (waiting.length > 0) {
      const lines = waiting.splice(0);
      const missed = dropped;
      dropped = 0;
      try {
        await write(`${[...(missed > 0 ? [gap(missed)] : []), ...lines].join("\n")}\n`);
        failing = false;
      } catch (error) {
        dropped += missed + lines.length;
        if (!failing) onFailure(error);
        failing = true;
      }
    }
    if (draining) drains.delete(draining);
    draining = undefined;
  }

  return {
    add(line) {
      if (waiting.push(line) > MAX_WAITING_LINES) {
        waiting.shift();
        dropped += 1;
      }
      draining ??= Promise.resolve().then(drain);
      drains.add(draining);
    },
    drained: async () => draining,
  };
}

// A failure of stderr has nowhere left to go but the count of dropped lines.
const stderr = queueLines({ write: (text) => promisify(writeFile)(STDERR, text), onFailure: () => {} });

/** In place of `console.error`, which blocks on a frozen console and throws on a closed pipe. */
export const warn: Log = (line) => stderr.add(`nina-planner: ${line}`);

/** Off Windows, a `C:/...` log path means that file name in the temp folder. */
export function resolveLogPath(path: string, projectDir: string): string {
  const foreign = process.platform !== "win32" && DRIVE.test(path);
  return foreign ? join(tmpdir(), win32.basename(path)) : userPath(projectDir, path);
}

export function fileOutlet(file: string, complain: Log): Outlet {
  return {
    async write(text) {
      await mkdir(dirname(file), { recursive: true });
      await appendFile(file, text, { flag: APPEND });
    },
    onFailure: (error) => complain(`cannot write ${file}: ${messageOf(error)}`),
  };
}

/** Appends one timestamped line per call, for `tail -f`. */
export function openLog(path: string | undefined, projectDir: string, complain = warn): Log {
  if (!path) return () => {};
  const { add } = queueLines(fileOutlet(resolveLogPath(path, projectDir), complain));
  return (line) => add(stamped(line));
}
