// Runs scripts under Windows' own Node: natively on Windows, and through Wine elsewhere.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, mkdtempSync, openSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFailed, onTestFinished } from "vitest";
import { packagePath, readText } from "../../mcp/base/files.ts";
import { tempDir } from "../support/observatory.ts";
import { CLI, cleanEnv, type Place, until } from "../support/processes.ts";

export const isWine = process.platform !== "win32";

const NODE = isWine
  ? process.env.WINDOWS_NODE || packagePath("node_modules/.cache/windows-node/node.exe")
  : process.execPath;
// Wine 8 lacks the socket option TCP_KEEPALIVE, for which every `fetch` asks.
const WINE_PRELOAD =
  "data:text/javascript,import{Socket}from'node:net';Socket.prototype.setKeepAlive=function(){return(this)}";
const WAIT_MS = 240_000;
let wineEnv = {};

/** Wine shows this machine's root as drive Z. */
export const windowsPath = (path: string) => (isWine ? `Z:${path.replaceAll("/", "\\")}` : path);

/** Makes a Wine installation of the tests' own, and returns the way to remove it. */
export function prepareWindows() {
  if (!isWine) return undefined;
  if (!existsSync(NODE)) throw new Error(`There is no ${NODE}. docs/windows.md says how to install it and Wine.`);
  const prefix = mkdtempSync(join(tmpdir(), "nina-wine-"));
  wineEnv = {
    WINEPREFIX: prefix,
    WINEDEBUG: "-all",
    WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=",
    LC_ALL: "C.UTF-8",
  };
  const options = { env: { ...cleanEnv(), ...wineEnv }, stdio: "ignore" } as const;
  execFileSync("wine", ["wineboot", "-i"], options);
  execFileSync("wine", ["winecfg", "-v", "win10"], options);
  return () => {
    // This waits for the last Windows process, so one that was left behind fails the run.
    execFileSync("wineserver", ["-w"], { ...options, timeout: WAIT_MS });
    rmSync(prefix, { recursive: true });
  };
}

/** The output goes to a file, because Node under Wine cannot write to a Unix pipe. */
export function startNode({ dir, env }: Place, ...args: string[]) {
  const path = join(tempDir(), "output.txt");
  const file = openSync(path, "a");
  const child = spawn(isWine ? "wine" : NODE, isWine ? [NODE, "--import", WINE_PRELOAD, ...args] : args, {
    cwd: dir,
    env: { ...cleanEnv(), ...wineEnv, ...env },
    stdio: ["ignore", file, file],
  });
  closeSync(file);
  let last = "";
  const output = () => (existsSync(path) ? (last = readText(path)) : last);
  const ended = once(child, "exit").then(([code]) => ({ code, output: output() }));
  onTestFailed(() => console.error(`${args.join(" ")}\n${output().slice(-6000)}`));
  onTestFinished(async () => void (child.kill("SIGKILL"), await ended));
  return { child, ended, output, said: (words: string) => until(() => output().includes(words), words, WAIT_MS) };
}

export const startWindowsCli = (place: Place, ...args: string[]) => startNode(place, windowsPath(CLI), ...args);
