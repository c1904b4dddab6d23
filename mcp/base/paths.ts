import { homedir } from "node:os";
import { join, resolve } from "node:path";

export const DRIVE = /^([a-z]):(?:[\\/]|$)/i;
export const HOME = /^~(?=[\\/]|$)/;

/** Where this machine finds a path that N.I.N.A. wrote: `D:\Astro` is `/mnt/d/Astro` under WSL. */
export function toLocalPath(ninaPath: string, driveMount?: string, platform = process.platform): string {
  const drive = DRIVE.exec(ninaPath);
  if (platform === "win32" || !drive) return ninaPath;
  const root = driveMount?.replace(/\/+$/, "") ?? `/mnt/${ninaPath.charAt(0).toLowerCase()}`;
  return `${root}/${ninaPath.slice(drive[0].length).replaceAll("\\", "/")}`;
}

/** Neither cmd.exe, PowerShell 5.1 nor a JSON file expands a leading `~`. */
export const expandHome = (path: string): string =>
  HOME.test(path) ? join(homedir(), ...path.slice(1).split(/[\\/]/)) : path;

/** The absolute form of a path that a user gave. */
export const userPath = (projectDir: string, path: string): string =>
  resolve(projectDir, toLocalPath(expandHome(path)));
