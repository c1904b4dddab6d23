import { execFile } from "node:child_process";
import { accessSync, constants } from "node:fs";
import { networkInterfaces, hostname } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { UserError } from "../base/errors.ts";
import { toLocalPath } from "../base/paths.ts";
import type { Settings } from "../base/settings.ts";

const CONTROL_PROGRAMS = ["tasklist.exe", "taskkill.exe", "schtasks.exe", "powershell.exe"];
const PROGRAM_TIMEOUT_MS = 30_000;

function onPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, name)).find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** A Windows system program. It is looked for beside the others first: Git's tools have a `whoami.exe` too. */
export function findProgram(name: string): string | undefined {
  const tasklist = onPath("tasklist.exe");
  const system32 = toLocalPath(process.env.SystemRoot ?? "C:\\Windows");
  const places = [tasklist && join(dirname(tasklist), name), onPath(name), join(system32, "System32", name)];
  return places.find((path) => path && isExecutable(path));
}

function isThisMachine(endpoint: string): boolean {
  const host = new URL(`http://${endpoint}`).hostname.replace(/^\[|\]$/g, "");
  if (/^(localhost|127(\.\d+){3}|::1)$/.test(host) || host === hostname().toLowerCase()) return true;
  return Object.values(networkInterfaces()).some((addresses) => addresses?.some(({ address }) => address === host));
}

/** Why this process cannot start or stop N.I.N.A.; undefined if it can. */
export function lifecycleObstacle({ endpoint }: Pick<Settings, "endpoint">): string | undefined {
  const missing = process.platform === "win32" ? [] : CONTROL_PROGRAMS.filter((name) => !onPath(name));
  if (missing.length > 0) return `it needs Windows, or WSL with ${missing.join(", ")} on PATH`;
  return isThisMachine(endpoint) ? undefined : `${endpoint} is another machine`;
}

export const lifecycleControlAvailable = (settings: Pick<Settings, "endpoint">): boolean =>
  lifecycleObstacle(settings) === undefined;

/** Its output. No shell sees the arguments, and any exit code but 0 is an error that quotes the program. */
export function runProgram(name: string, args: string[]): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { timeout: PROGRAM_TIMEOUT_MS, killSignal: "SIGKILL", windowsHide: true } as const;
    const child = execFile(findProgram(name) ?? name, args, options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout.trim());
      const outcome = error.killed ? `no answer in ${PROGRAM_TIMEOUT_MS / 1000} s` : `exit code ${error.code}`;
      const said = (stderr.trim() || stdout.trim()).replace(/\s+/g, " ").slice(0, 400);
      reject(new UserError(`${name} failed (${outcome})${said ? `: ${said}` : "."}`));
    });
    // PowerShell waits for the end of its input.
    child.stdin?.end();
  });
}

/** Only the process list shows a N.I.N.A. that is starting, hung, at its profile chooser or has its API off. */
export async function ninaIsListed(): Promise<boolean> {
  return /\bNINA\.exe/i.test(await runProgram("tasklist.exe", ["/FI", "IMAGENAME eq NINA.exe", "/NH"]));
}
