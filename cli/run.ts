import type { Command } from "commander";
import { inspect } from "node:util";
import { UserError } from "../mcp/base/errors.ts";
import { type Log, openLog } from "../mcp/base/log.ts";
import type { Ending } from "../plugin/ending.ts";
import { openConsole } from "./console.ts";

interface RunFlags {
  endpoint?: string;
  notifyUrl?: string;
  alerts?: string;
  log?: string;
  web?: string;
}

const ENDINGS: Record<string, Ending> = {
  // Nobody means to end a season by closing a window, so this one is told by day as well.
  SIGHUP: { cause: "Its console was closed.", alertByDay: true },
  SIGINT: { cause: "Ctrl+C was pressed." },
  SIGBREAK: { cause: "Ctrl+Break was pressed." },
  SIGTERM: { cause: "It was told to end." },
};

/** Aborts, with an `Ending` for its reason, when the process must end. Node's own reports go to `log`. */
function watchProcess(log: Log): AbortSignal {
  const stopping = new AbortController();
  const stop = (ending: Ending): void => {
    if (stopping.signal.aborted) return;
    stopping.abort(ending);
    log(`Stopping. ${ending.cause} A sequence that is running carries on; to end it too, run: nina-planner call stow`);
  };
  for (const [name, ending] of Object.entries(ENDINGS)) {
    process.on(name, () => {
      // A closing terminal can send its signal twice, which must not cut the alert short.
      if (stopping.signal.aborted && name === "SIGINT") process.exit(1);
      stop(ending);
    });
  }
  process.removeAllListeners("warning").on("warning", (warning) => log(`node: ${warning.message}`));
  process.on("unhandledRejection", (error) => log(`error: ${inspect(error)}`));
  process.on("uncaughtException", (error) => {
    log(`error: ${inspect(error)}`);
    process.exitCode = 1;
    stop({ cause: `It failed: ${error.message}.`, alertByDay: true });
  });
  return stopping.signal;
}

async function run(flags: RunFlags): Promise<void> {
  const { parseOptions } = await import("../plugin/options.ts");
  const { hasPlan } = await import("../plugin/plan-file.ts");
  const { supervise } = await import("../plugin/supervisor.ts");
  // Routine checks are for a model. The guard polls by itself.
  const { endpoint: ninaEndpoint, notifyUrl, alerts, web } = flags;
  const given = { ninaEndpoint, intervalCheck: 0, notifyUrl, alerts, web };
  const options = parseOptions(given, process.env);
  const projectDir = process.cwd();

  const logToFile = openLog(flags.log, projectDir, (problem) => output.print(problem));
  const output = openConsole(logToFile);
  const log: Log = (line) => {
    output.print(line);
    logToFile(line);
  };

  try {
    if (!hasPlan(projectDir)) log(`There is no PLAN.md in ${projectDir}. Nothing starts until you save one.`);
    await supervise({
      launch: { projectDir, environment: options.ninaEndpoint ? { NINA_ENDPOINT: options.ninaEndpoint } : {} },
      options,
      log,
      show: output.show,
      signal: watchProcess(log),
      onBusy: (message) => {
        logToFile(message);
        throw new UserError(`${message} Stop it first; if it is opencode's, run: opencode service stop`);
      },
    });
  } finally {
    await output.close();
  }
}

export function addRunCommand(program: Command): void {
  program
    .command("run")
    .description("supervise the observatory from PLAN.md, with no opencode and no model")
    .option("--endpoint <host:port>", "N.I.N.A.'s Advanced API (default: NINA_ENDPOINT)")
    .option("--notify-url <url>", "where alerts go: ntfy, Discord or a webhook (default: NINA_NOTIFY_URL)")
    .option("--alerts <level>", "how much is sent: urgent, problems or all (default: NINA_ALERTS, else all)")
    .option("--log <file>", "append the output to this file as well")
    .option("--web <[host:]port>", "serve the live page; with a host, to other devices too, behind a token")
    .action(run);
}
