// Node writes to a console synchronously, so a click in a Windows console would freeze the guard. A child process does
// the writing. A plain write on another thread would not do: Windows would read its bytes in the console's code page.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";
import { messageOf } from "../mcp/base/errors.ts";
import { type Log, queueLines, stamped } from "../mcp/base/log.ts";
import { within } from "../mcp/base/timers.ts";

const CLOSE_WAIT_MS = 2000;
// It outlives Ctrl+C, to show the last lines, and ends with its input.
const PRINTER = `for (const name of ["SIGINT", "SIGTERM", "SIGBREAK"]) process.on(name, () => {});
process.stdin.pipe(process.stdout);`;

export interface Console {
  print: Log;
  /** With no time before it. */
  show: Log;
  /** Waits a little for the last lines. */
  close(): Promise<void>;
}

/** Timestamped lines on stdout. `complain` is told if they cannot be shown. */
export function openConsole(complain: Log): Console {
  const printer = spawn(process.execPath, ["-e", PRINTER], { stdio: ["pipe", "inherit", "ignore"] });
  const onFailure = (error: unknown): void => complain(`console: the output cannot be shown (${messageOf(error)})`);
  const ended = once(printer, "exit").catch(onFailure);
  // The write that failed reports it.
  printer.stdin.on("error", () => {});
  const lines = queueLines({ write: promisify<string, void>(printer.stdin.write).bind(printer.stdin), onFailure });

  return {
    print: (line) => lines.add(stamped(line)),
    show: lines.add,
    async close() {
      const finished = lines.drained().then(() => (printer.stdin.end(), ended));
      await within(finished, CLOSE_WAIT_MS);
      printer.kill("SIGKILL");
    },
  };
}
