import { messageOf, UserError } from "../base/errors.ts";
import { isoZoneless, parseTime, pollUntil, SECOND_MS } from "../base/time.ts";
import { findProgram, runProgram } from "./programs.ts";

/** A time on the wall clock, in milliseconds as if it were UTC. Set-Date knows no zones. */
export type WallMs = number;

const TOLERANCE_MS = 2 * SECOND_MS;
const CONFIRM = { timeoutMs: 10 * SECOND_MS, everyMs: 500 };
const RESTORE_ATTEMPTS = 3;
const PRIVILEGE_CURE =
  'This host may lack the "Change the system time" privilege (SeSystemtimePrivilege). Grant it to the account itself ' +
  "in secpol.msc, under Local Policies > User Rights Assignment, and log in again (under WSL: wsl --shutdown).";

export const wallText = (wallMs: WallMs): string => isoZoneless(wallMs, () => 0);

/** Only digits reach PowerShell: the text is parsed here and written afresh. */
export function parseWallTime(text: string): WallMs {
  const iso = text.trim().replace(" ", "T");
  const wallMs = /^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d+)?)?$/.test(iso) ? parseTime(iso, () => 0) : NaN;
  if (wallMs > 0 && wallText(wallMs).startsWith(iso.slice(0, 16))) return wallMs;
  throw new UserError("time must be a local ISO time with no zone and no quotes, such as 2026-11-14T21:00:00.");
}

const powershell = (command: string): Promise<string> =>
  runProgram("powershell.exe", ["-NoProfile", "-NonInteractive", "-Command", command]);

/** A wall time that runs on with the monotonic clock, which no Set-Date disturbs. */
function runningFrom(wallMs: WallMs): () => WallMs {
  const sinceMs = performance.now();
  return () => wallMs + performance.now() - sinceMs;
}

async function readClock(): Promise<WallMs> {
  const said = await powershell("Get-Date -Format o");
  const wallMs = parseTime(/\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?/.exec(said)?.[0] ?? "", () => 0);
  if (Number.isNaN(wallMs)) throw new UserError(`PowerShell gave "${said.slice(0, 80)}" for the time.`);
  return wallMs;
}

/** Sets the clock to `wanted`, then reads it back. `leadMs` allows for the time that PowerShell takes to start. */
async function setClock(wanted: () => WallMs, leadMs = 0): Promise<void> {
  await powershell(`Set-Date -Date '${wallText(wanted() + leadMs)}' -ErrorAction Stop | Out-Null`);
}

async function confirmClock(wanted: () => WallMs): Promise<void> {
  let errorMs = NaN;
  const agrees = async (): Promise<boolean> => {
    errorMs = (await readClock()) - wanted();
    return Math.abs(errorMs) <= TOLERANCE_MS;
  };
  if (await pollUntil(agrees, CONFIRM)) return;
  throw new UserError(`The Windows clock did not follow Set-Date: it is ${Math.round(errorMs / SECOND_MS)} s off.`);
}

async function requirePrivilege(): Promise<void> {
  // Without whoami, Set-Date's own refusal has to do.
  if (!findProgram("whoami.exe")) return;
  if ((await runProgram("whoami.exe", ["/priv"])).includes("SeSystemtimePrivilege")) return;
  throw new UserError(`The clock was not changed. ${PRIVILEGE_CURE}`);
}

/**
 * Runs `work` with the Windows clock shifted to `shiftedMs`, and then puts the clock right whatever happened.
 * `work` is given the shifted time as it runs on.
 */
export async function withShiftedClock<T>(shiftedMs: WallMs, work: (shifted: () => WallMs) => Promise<T>): Promise<T> {
  await requirePrivilege();
  const askedMs = performance.now();
  const trueTime = runningFrom(await readClock());
  // Half a second more, because the time that is sent is cut to the second.
  const leadMs = performance.now() - askedMs + SECOND_MS / 2;

  const attempt = async (): Promise<T> => {
    let shifted: () => WallMs;
    try {
      await setClock(() => shiftedMs);
      shifted = runningFrom(shiftedMs);
      await confirmClock(shifted);
    } catch (error) {
      throw new UserError(`${messageOf(error)} ${PRIVILEGE_CURE}`);
    }
    return work(shifted);
  };
  const [outcome] = await Promise.allSettled([attempt()]);
  const stuck = await restoreClock(trueTime, leadMs);

  const failure = outcome.status === "rejected" ? messageOf(outcome.reason) : "N.I.N.A. was started.";
  if (stuck) {
    throw new UserError(
      `The Windows clock could not be restored and is WRONG: set it by hand, to ${wallText(trueTime())} as of this ` +
        `message. ${stuck} Before that: ${failure}`,
    );
  }
  if (outcome.status === "rejected") throw new UserError(`${failure} The Windows clock reads the true time again.`);
  return outcome.value;
}

/** What went wrong, if the clock is still not right. */
async function restoreClock(trueTime: () => WallMs, leadMs: number): Promise<string | undefined> {
  let problem = "";
  for (let attempt = 0; attempt < RESTORE_ATTEMPTS; attempt++) {
    try {
      await setClock(trueTime, leadMs);
      await confirmClock(trueTime);
      return undefined;
    } catch (error) {
      problem = messageOf(error);
    }
    // An account that may not set the clock has not shifted it either.
    try {
      if (Math.abs((await readClock()) - trueTime()) <= TOLERANCE_MS) return undefined;
    } catch (error) {
      problem += ` ${messageOf(error)}`;
    }
  }
  return problem;
}
