import { join } from "node:path";
import { onTestFailed, onTestFinished } from "vitest";
import { readTextIfPresent } from "../../../mcp/base/files.ts";
import type { Major } from "../../../scripts/install-opencode.ts";
import { type Observatory, type ObservatoryOptions, startObservatory } from "../observatory.ts";
import { type Host, shipInto, startHost, until } from "./host.ts";
import { calls, type Script, startModel } from "./model.ts";

/** Shortly after dusk at the simulator's site. */
export const DARK = "2026-11-09T19:30:00-06:00";

export const tool = (name: string) => `nina-planner_${name}`;

export const lights = ({ simulator }: Observatory, target = "") =>
  simulator.frames.filter(({ type, targetName }) => type === "LIGHT" && targetName.startsWith(target));

/** Moves the simulator's clock on as fast as it goes, until `reached`. */
export async function skipUntil({ simulator: { clock } }: Observatory, reached: () => unknown) {
  await clock.runUntil(clock.nowMs + 20 * 3_600_000, () => Boolean(reached()));
  if (!reached()) throw new Error(`Twenty hours passed without ${reached}`);
}

export interface ProjectOptions extends ObservatoryOptions {
  major?: Major;
  cold?: boolean;
  plan?: string;
  script?: Script;
  /** The plugin's. With neither these nor `config`, opencode.json is exactly as shipped. */
  options?: object;
  config?: (observatory: Observatory) => object;
  /** Replaces variables of opencode's, which otherwise point at the simulator. */
  hostEnv?: Record<string, string>;
}

/** A checkout as shipped, open in the real opencode, with a simulator and a scripted model. */
export async function openProject({
  major = 2,
  cold,
  plan,
  script = calls(),
  options,
  config,
  hostEnv,
  ...rest
}: ProjectOptions = {}) {
  const observatory = await startObservatory({ start: DARK, speed: 20, ...rest });
  const { dir } = observatory;
  shipInto(dir, options && { pluginLogs: "plugin.log", ...options }, config?.(observatory));
  if (plan) observatory.write("PLAN.md", plan);
  const model = await startModel(script);
  onTestFinished(() => model.close());

  const read = (name: string) => readTextIfPresent(join(dir, name)) ?? "";
  const toolLog = join("..", "tools.log");
  const env = { NINA_PLANNER_LOG: toolLog, ...observatory.env, ...hostEnv };
  async function launch(at = dir, overrides = {}) {
    const started = await startHost({ dir: at, major, cold, modelUrl: model.url, env: { ...env, ...overrides } });
    onTestFinished(() => started.stop());
    return started;
  }
  let logs = "";
  onTestFinished(() => void (logs = `${read("plugin.log")}\n${read("PROGRESS.md")}`));
  onTestFailed(() => console.error(logs));

  return {
    ...observatory,
    observatory,
    model,
    read,
    launch,
    host: await launch(),
    logged: (pattern: RegExp) => until(() => pattern.test(read("plugin.log")), `${pattern} in the plugin's log`),
    /** The arguments with which any tool server has been asked for this tool. */
    received: (name: string) =>
      [...read(toolLog).matchAll(new RegExp(`tool > ${name} (.*)`, "g"))].map((match) => JSON.parse(match[1]!)),
  };
}

/** A person's session in v2. Both calls resolve when the session is idle again. */
export async function openChat(host: Host, directory: string, title = "chat") {
  const { id } = (await host.api("POST", "/api/session", { title, location: { directory } })).data;
  const messages = async () => (await host.api("GET", `/api/session/${id}/context`)).data;
  const idles = async () => (await messages()).filter(({ type }: any) => type === "idle").length;
  async function send(route: string, body: object) {
    const before = await idles();
    await host.api("POST", `/api/session/${id}/${route}`, body);
    await until(async () => (await idles()) > before, "the chat's answer");
  }
  return {
    messages,
    say: (text: string) => send("prompt", { text }),
    command: (name: string, text = "") => send("command", { name, text }),
    stow: () => host.api("POST", `/api/session/${id}/command`, { name: "stow", text: "" }),
  };
}
