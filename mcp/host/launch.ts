import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { escape } from "es-toolkit";
import { messageOf, UserError } from "../base/errors.ts";
import { DRIVE, HOME, toLocalPath } from "../base/paths.ts";
import type { Settings } from "../base/settings.ts";
import { runProgram } from "./programs.ts";

const TASK = "NINAPlanner-Launch";

function launcherScript(exePath: string, profileId: string | undefined): string {
  const exe = exePath.trim().replace(/^"(.*)"$/, "$1");
  if (/["\p{Cc}]/u.test(exe)) throw new UserError("NINA_EXE_PATH holds a quote or a line break. Give the bare path.");
  // Outside quotes `&` and `^` would be commands; inside them only `%` is still special. 65001 is UTF-8.
  const program = exe.replaceAll("%", "%%").replace(HOME, "%USERPROFILE%");
  const command = `start "" "${program}"${profileId ? ` --profileid ${profileId}` : ""}`;
  return ["@echo off", "chcp 65001 >nul", command, ""].join("\r\n");
}

/** By default a task does not start on battery and runs below normal priority. schtasks changes that only by XML. */
const taskDefinition = (launcher: string): string => `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Principals>
    <Principal id="Author">
      <LogonType>InteractiveToken</LogonType>
    </Principal>
  </Principals>
  <Settings>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>4</Priority>
  </Settings>
  <Actions Context="Author">
    <Exec>
      <Command>"${escape(launcher)}"</Command>
    </Exec>
  </Actions>
</Task>
`;

/**
 * Writes the batch file that starts N.I.N.A. and the task that runs it. Gives the task's path as Windows has it.
 * `profileId` must be a GUID in lower case.
 */
export async function writeTask({ exePath, driveMount }: Settings, profileId: string | undefined): Promise<string> {
  const script = launcherScript(exePath, profileId);
  const temp = process.platform === "win32" ? tmpdir() : await windowsTempFolder();
  function write(name: string, text: string, encoding: BufferEncoding): string {
    const local = join(toLocalPath(temp, driveMount), name);
    try {
      writeFileSync(local, text, encoding);
    } catch (error) {
      throw new UserError(
        `Cannot write ${local} (${messageOf(error)}). It is in Windows' temp folder, ${temp}; check NINA_DRIVE_MOUNT.`,
      );
    }
    return DRIVE.test(temp) ? `${temp.replace(/[\\/]$/, "")}\\${name}` : local;
  }
  const launcher = write("launch_nina.cmd", script, "utf8");
  return write("launch_nina.xml", `\ufeff${taskDefinition(launcher)}`, "utf16le");
}

async function windowsTempFolder(): Promise<string> {
  // Started from a Linux folder, cmd.exe first complains about it.
  const temp = (await runProgram("cmd.exe", ["/c", "echo", "%TEMP%"])).replace(/^[^]*\n/, "").trim();
  if (DRIVE.test(temp) || temp.startsWith("/")) return temp;
  throw new UserError(`cmd.exe gave "${temp}" for %TEMP%, which is no folder. Set TEMP in Windows.`);
}

/**
 * Runs the launcher as an interactive task, which reaches the visible desktop even from SSH or WSL.
 * Returns a remark if the task could not be removed afterwards.
 */
export async function launch(taskFile: string): Promise<string | undefined> {
  const schtasks = (...args: string[]): Promise<string> => runProgram("schtasks.exe", args);
  const remove = (): Promise<string | undefined> =>
    schtasks("/Delete", "/TN", TASK, "/F").then(
      () => undefined,
      (error: unknown) => `${messageOf(error)} Delete the task ${TASK} in Task Scheduler.`,
    );

  await schtasks("/Create", "/TN", TASK, "/XML", taskFile, "/F");
  try {
    await schtasks("/Run", "/TN", TASK);
  } catch (error) {
    const remarks = [messageOf(error), "Someone must be logged in to the Windows desktop.", await remove()];
    throw new UserError(remarks.filter(Boolean).join(" "));
  }
  return remove();
}
