export const DRIVE = /^([a-z]):(?:[\\/]|$)/i;

/** Where this machine finds a path that N.I.N.A. wrote: `D:\Astro` is `/mnt/d/Astro` under WSL. */
export function toLocalPath(ninaPath: string, driveMount?: string, platform = process.platform): string {
  const drive = DRIVE.exec(ninaPath);
  if (platform === "win32" || !drive) return ninaPath;
  const root = driveMount?.replace(/\/+$/, "") ?? `/mnt/${drive[1]!.toLowerCase()}`;
  return `${root}/${ninaPath.slice(drive[0].length).replaceAll("\\", "/")}`;
}
