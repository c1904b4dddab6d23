import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, UserError } from "../base/errors.ts";
import { DRIVE, toLocalPath } from "../base/paths.ts";
import type { Settings } from "../base/settings.ts";
import { runProgram } from "./programs.ts";

const TASK = "NINAPlanner-Launch";
const LAUNCHER = "launch_nina.cmd";

/** Writes the batch file that starts N.I.N.A., and gives its path as Windows has it. */
export async function writeLauncher({ exePath, driveMount }: Settings): Promise<string> {
  const exe = exePath.trim().replace(/^"(.*)"$/, "$1");
  if (/["\p{Cc}]/u.test(exe)) throw new UserError("NINA_EXE_PATH holds a quote or a line break. Give the bare path.");
  // Outside quotes `&` and `^` would be commands; inside them only `%` is still special. 65001 is UTF-8.
  const script = ["@echo off", "chcp 65001 >nul", `start "" "${exe.replaceAll("%", "%%")}"`, ""].join("\r\n");

  const temp = process.platform === "win32" ? tmpdir() : await windowsTempFolder();
  const local = join(toLocalPath(temp, driveMount), LAUNCHER);
  try {
    writeFileSync(local, script);
  } catch (error) {
    throw new UserError(
      `Cannot write ${local} (${messageOf(error)}). It is in Windows' temp folder, ${temp}; check NINA_DRIVE_MOUNT.`,
    );
  }
  return DRIVE.test(temp) ? `${temp.replace(/[\\/]$/, "")}\\${LAUNCHER}` : local;
}

async function windowsTempFolder(): Promise<string> {
  // Started from a Linux folder, cmd.exe first complains about it.
  const temp = (await runProgram("cmd.exe", ["/c", "echo", "%TEMP%"])).split(/\r?\n/).at(-1)!.trim();
  if (DRIVE.test(temp) || temp.startsWith("/")) return temp;
  throw new UserError(`cmd.exe gave "${temp}" for %TEMP%, which is no folder. Set TEMP in Windows.`);
}

/**
 * Runs the launcher as an interactive task, which reaches the visible desktop even from SSH or WSL.
 * Returns a remark if the task could not be removed afterwards.
 */
export async function launch(launcher: string): Promise<string | undefined> {
  const schtasks = (...args: string[]): Promise<string> => runProgram("schtasks.exe", args);
  const remove = (): Promise<string | undefined> =>
    schtasks("/Delete", "/TN", TASK, "/F").then(
      () => undefined,
      (error: unknown) => `${messageOf(error)} Delete the task ${TASK} in Task Scheduler.`,
    );

  await schtasks("/Create", "/TN", TASK, "/TR", `"${launcher}"`, "/SC", "ONCE", "/ST", "00:00", "/IT", "/F");
  try {
    await schtasks("/Run", "/TN", TASK);
  } catch (error) {
    const remarks = [messageOf(error), "Someone must be logged in to the Windows desktop.", await remove()];
    throw new UserError(remarks.filter(Boolean).join(" "));
  }
  return remove();
}
