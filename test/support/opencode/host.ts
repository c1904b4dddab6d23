import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { packagePath } from "../../../mcp/base/files.ts";
import { installOpencode, type Major } from "../../../scripts/install-opencode.ts";

/** Polls until `check` gives something truthy, and returns it. */
export async function until<T>(check: () => T | Promise<T>, what: string, timeoutMs = 90_000) {
  const deadlineMs = performance.now() + timeoutMs;
  for (;;) {
    const value = await check();
    if (value) return value;
    if (performance.now() > deadlineMs) throw new Error(`Timed out waiting for ${what}`);
    await sleep(50);
  }
}

/** Makes `dir` a checkout as shipped. `options` go to the plugin, and `config` is added to opencode.json. */
export function shipInto(dir: string, options?: object, config?: object) {
  for (const name of ["opencode.json", "AGENTS.md", "worker.md", ".opencode/agents", ".opencode/commands"]) {
    cpSync(packagePath(name), join(dir, name), { recursive: true });
  }
  symlinkSync(packagePath("plugin"), join(dir, "plugin"), "junction");
  if (!options && !config) return;
  const shipped = JSON.parse(readFileSync(join(dir, "opencode.json"), "utf8"));
  Object.assign(shipped.plugin[0][1], options);
  writeFileSync(join(dir, "opencode.json"), JSON.stringify({ ...shipped, ...config }));
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** The model goes into the home folder's configuration, which leaves the project's as it is. */
function homeEnvironment(home: string, modelUrl: string) {
  const model = { name: "m", limit: { context: 200_000, output: 8000 } };
  const scripted = { npm: "@ai-sdk/openai-compatible", options: { baseURL: modelUrl, apiKey: "unused" } };
  const config = {
    model: "scripted/m",
    autoupdate: false,
    share: "disabled",
    enabled_providers: ["scripted"],
    provider: { scripted: { ...scripted, models: { m: model } } },
  };
  mkdirSync(join(home, "config", "opencode"), { recursive: true });
  writeFileSync(join(home, "config", "opencode", "opencode.json"), JSON.stringify(config));
  const disabled = ["AUTOUPDATE", "MODELS_FETCH", "FREE_MODELS", "CLAUDE_CODE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"];
  return {
    PATH: process.env.PATH,
    SystemRoot: process.env.SystemRoot,
    TMPDIR: tmpdir(),
    TEMP: tmpdir(),
    HOME: home,
    USERPROFILE: home,
    XDG_CONFIG_HOME: join(home, "config"),
    XDG_DATA_HOME: join(home, "data"),
    XDG_STATE_HOME: join(home, "state"),
    XDG_CACHE_HOME: join(home, "cache"),
    ...Object.fromEntries(disabled.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
    // v1 tries to install its plugin package into each configuration folder.
    npm_config_offline: "true",
  };
}

export interface HostOptions {
  dir: string;
  modelUrl: string;
  env: Record<string, string>;
  major?: Major;
  /** Leaves the project unloaded, as `opencode run` finds it. */
  cold?: boolean;
}

/** Runs the real `opencode serve` with a throw-away home, and opens `dir` in it. */
export async function startHost({ dir, modelUrl, env, major = 2, cold }: HostOptions) {
  const binary = installOpencode(major);
  const home = mkdtempSync(join(tmpdir(), "opencode-home-"));
  const password = randomUUID();
  const port = await freePort();
  const child = spawn(binary, ["serve", "--hostname", "127.0.0.1", "--port", String(port), "--print-logs"], {
    cwd: dir,
    env: { ...homeEnvironment(home, modelUrl), OPENCODE_SERVER_PASSWORD: password, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (data) => (output += data));
  const exited = once(child, "exit");

  async function api(method: string, path: string, body?: object, { at = dir, timeoutMs = 90_000 } = {}): Promise<any> {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, {
      method,
      headers: {
        authorization: `Basic ${btoa(`opencode:${password}`)}`,
        "content-type": "application/json",
        "x-opencode-directory": encodeURIComponent(at),
      },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(timeoutMs),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text ? JSON.parse(text) : undefined;
  }

  async function stop(signal: NodeJS.Signals = "SIGTERM") {
    child.kill(signal);
    const force = setTimeout(() => child.kill("SIGKILL"), 15_000);
    await exited;
    clearTimeout(force);
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Nothing loads until a request names the directory. Resolves once its tool server is connected. */
  async function open(at = dir) {
    await until(async () => {
      const servers = await api("GET", major === 2 ? "/api/mcp" : "/mcp", undefined, { at });
      const ours =
        major === 2 ? servers.data.find(({ name }: any) => name === "nina-planner")?.status : servers["nina-planner"];
      return ours?.status === "connected";
    }, "the tool server");
  }

  try {
    await until(() => {
      if (child.exitCode !== null) throw new Error("opencode exited");
      const health = major === 2 ? "/api/info" : "/global/health";
      return api("GET", health, undefined, { timeoutMs: 2000 }).catch(() => false);
    }, "opencode to listen");
    if (!cold) await open();
  } catch (error) {
    await stop();
    throw new Error(`opencode did not start:\n${output}`, { cause: error });
  }
  return { api, open, stop, pid: child.pid!, output: () => output };
}

export type Host = Awaited<ReturnType<typeof startHost>>;
