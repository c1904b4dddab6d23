import type { Command } from "commander";
import { UserError } from "../mcp/base/errors.ts";
import { type Log, openLog } from "../mcp/base/log.ts";

interface RunFlags {
  endpoint?: string;
  notifyUrl?: string;
  log?: string;
}

async function run(flags: RunFlags): Promise<void> {
  const { parseOptions } = await import("../plugin/options.ts");
  const { hasPlan } = await import("../plugin/plan-file.ts");
  const { supervise } = await import("../plugin/supervisor.ts");
  // Routine checks are for a model. The guard polls by itself.
  const given = { ninaEndpoint: flags.endpoint, intervalCheck: 0, notifyUrl: flags.notifyUrl };
  const options = parseOptions(given, process.env);
  const projectDir = process.cwd();

  const logToFile = openLog(flags.log, projectDir);
  const log: Log = (line) => {
    console.log(`${new Date().toISOString()} ${line.replace(/\p{Cc}+/gu, " ")}`);
    logToFile(line);
  };
  const stopping = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) {
    // A listener that stays registered keeps the lock library from ending the process before the watcher has stopped.
    process.on(name, () => {
      if (stopping.signal.aborted) process.exit(1);
      log("Stopping. A sequence that is running carries on; to end it too, run: nina-planner call stow");
      stopping.abort();
    });
  }

  if (!hasPlan(projectDir)) log(`There is no PLAN.md in ${projectDir}. Nothing starts until you save one.`);
  await supervise({
    launch: { projectDir, environment: options.ninaEndpoint ? { NINA_ENDPOINT: options.ninaEndpoint } : {} },
    options,
    log,
    signal: stopping.signal,
    onBusy: (message) => {
      throw new UserError(`${message} Stop it first; if it is opencode's, run: opencode service stop`);
    },
  });
}

export function addRunCommand(program: Command): void {
  program
    .command("run")
    .description("supervise the observatory from PLAN.md, with no opencode and no model")
    .option("--endpoint <host:port>", "N.I.N.A.'s Advanced API (default: NINA_ENDPOINT)")
    .option("--notify-url <url>", "where alerts go: ntfy, Discord or a webhook (default: NINA_NOTIFY_URL)")
    .option("--log <file>", "append the output to this file as well")
    .action(run);
}
