// Real processes and sockets in real time. Everything started here ends with the test.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFailed, onTestFinished } from "vitest";
import { packagePath } from "../../mcp/base/files.ts";
import type { ScenarioInput } from "../../simulator/index.ts";
import { type ObservatoryOptions, startObservatory, tempDir } from "./observatory.ts";
import { until } from "./opencode/host.ts";

export { until };

export const CLI = packagePath("dist/cli/main.js");

/** Devices that take a second at most, for tests at real speed. */
export const QUICK: ScenarioInput["durations"] = {
  connect: 0,
  park: 1,
  unpark: 1,
  home: 1,
  slew: 1,
  center: 1,
  autofocus: 1,
  startGuiding: 1,
  stopGuiding: 0,
  cover: 0,
  cool: 1,
  warm: 1,
  changeFilter: 0,
  download: 0,
  dither: 0,
  shutter: 1,
};

export interface Place {
  dir: string;
  env?: Record<string, string | undefined>;
  /** CommonJS that Node runs before the program, as to make a file operation fail. */
  preload?: string;
}

/** This process's environment, without the variables that could name a real observatory. */
export const cleanEnv = () =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("NINA_")));

/** Any program, with its stdout and stderr gathered. What it wrote is printed if the test fails. */
export function startProcess(command: string, args: string[], { dir, env, preload }: Place) {
  const fullEnv = { ...cleanEnv(), ...env };
  if (preload) {
    const path = join(tempDir(), "preload.cjs");
    writeFileSync(path, `${preload}\nrequire("node:module").syncBuiltinESMExports();`);
    fullEnv.NODE_OPTIONS = `--require ${JSON.stringify(path)}`;
  }
  const child = spawn(command, args, { cwd: dir, env: fullEnv });
  const written = { stdout: "", stderr: "" };
  let output = "";
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (data) => ((output += data), (written[name] += data)));
  }
  const ended = once(child, "close").then(([code]) => ({ code: code as number | null, output, ...written }));
  onTestFailed(() => console.error(`${args.join(" ")}\n${output.slice(-6000)}`));
  onTestFinished(async () => void (child.kill("SIGKILL"), await ended));
  return {
    child,
    ended,
    output: () => output,
    isAlive: () => child.exitCode === null && child.signalCode === null,
    said: (words: string) => until(() => output.includes(words), `"${words}" in the output`),
  };
}

/** The built `nina-planner`. For a command that ends by itself, await `.ended`. */
export const startCli = (place: Place, ...args: string[]) => startProcess(process.execPath, [CLI, ...args], place);

/** A local address for alerts. `alerts` reads the posts in the plain webhook's form. */
export async function startInbox(status = 200) {
  const posts: { path: string; headers: IncomingHttpHeaders; body: string }[] = [];
  const server = createServer(async (request, response) => {
    posts.push({ path: request.url ?? "", headers: request.headers, body: await text(request) });
    response.writeHead(status).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const alerts = (): { kind: string; message: string }[] => posts.map(({ body }) => JSON.parse(body));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    posts,
    alerts,
    alerted: (kind: string) => until(() => alerts().find((alert) => alert.kind === kind), `the alert ${kind}`),
  };
}

/** `startObservatory` at night and at real speed, with quick devices, an inbox and the built commands. */
export async function startLiveObservatory({ scenario, ...options }: ObservatoryOptions = {}) {
  const inbox = await startInbox();
  const observatory = await startObservatory({
    start: "2026-11-09T21:00:00-06:00",
    speed: 1,
    ...options,
    scenario: { ...scenario, durations: { ...QUICK, ...scenario?.durations } },
    env: { NINA_NOTIFY_URL: inbox.url, ...options.env },
  });
  const { dir, env, simulator } = observatory;
  const place = (more: Partial<Place> = {}): Place => ({ dir, ...more, env: { ...env, ...more.env } });
  return {
    ...observatory,
    inbox,
    place,
    /** Runs a command to its end. */
    cli: (...args: string[]) => startCli(place(), ...args).ended,
    /** Starts `run`, and waits until it listens to N.I.N.A. */
    async startRun(more?: Partial<Place>, ...flags: string[]) {
      const run = startCli(place(more), "run", ...flags);
      await run.said("socket: connected");
      return run;
    },
    stowed: (timeoutMs?: number) => until(() => simulator.referee.judgeEnd().stowed, "the stow", timeoutMs),
  };
}
