// The live page has a process of its own. All that the supervisor does for it is to send a heartbeat.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { messageOf } from "../../mcp/base/errors.ts";
import { packagePath } from "../../mcp/base/files.ts";
import type { Log } from "../../mcp/base/log.ts";
import { SECOND_MS, sleep } from "../../mcp/base/time.ts";
import { environmentOf, type Launch, serverCommand } from "../tool-server.ts";
import type { WebAddress } from "./address.ts";

export const HEARTBEAT_MS = SECOND_MS;
const RESTART_MS = 5 * SECOND_MS;

export interface PageSetup {
  address: WebAddress;
  launch: Launch;
  log: Log;
  /** For lines that hold the token, which only a person at the console may see. */
  show?: Log;
  signal: AbortSignal;
}

async function runOnce({ address, launch, log, show, signal }: PageSetup): Promise<void> {
  const script = packagePath("dist", "web", "main.js");
  const child = spawn(serverCommand()[0], [script, launch.projectDir, address.host, String(address.port)], {
    env: environmentOf(launch),
    windowsHide: true,
  });
  createInterface({ input: child.stdout }).on("line", (line) => show?.(line));
  createInterface({ input: child.stderr }).on("line", (line) => log(`web: ${line}`));
  // A broken pipe means that the process has ended, which is reported below.
  child.stdin.on("error", () => {});
  const beating = setInterval(() => child.stdin.writableLength === 0 && child.stdin.write("\n"), HEARTBEAT_MS);
  // It ends with its input, so it cannot outlive a supervisor that is killed.
  const end = (): void => void child.stdin.end();
  signal.addEventListener("abort", end);
  try {
    const [code, killedBy] = await once(child, "exit");
    if (!signal.aborted) log(`web: the page's process has ended (${killedBy ?? code}), and will be started again`);
  } finally {
    clearInterval(beating);
    signal.removeEventListener("abort", end);
  }
}

/** Serves the page until `signal` aborts. It never rejects. */
export async function keepPageServed(setup: PageSetup): Promise<void> {
  while (!setup.signal.aborted) {
    await runOnce(setup).catch((error: unknown) => setup.log(`web: cannot start the page: ${messageOf(error)}`));
    await sleep(RESTART_MS, setup.signal);
  }
}
