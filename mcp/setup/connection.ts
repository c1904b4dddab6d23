import { messageOf } from "../base/errors.ts";
import type { Profile } from "../model/profile.ts";
import { isFault, MIN_API_VERSION } from "../nina/client.ts";
import { fail, type Finding, ok, warn } from "./check.ts";

const UPDATE =
  `In N.I.N.A. 3.2 or later, open Plugins > Available, update Advanced API to ${MIN_API_VERSION} or later, ` +
  "and restart N.I.N.A.";

export function explainNoAnswer(endpoint: string, error: unknown): Finding {
  if (isFault(error, "slow")) {
    return fail(
      `N.I.N.A. at ${endpoint} did not answer in time.`,
      "Close any open dialog on its desktop. If it is on another machine, let its port through the Windows firewall.",
    );
  }
  if (isFault(error, "starting")) return fail("N.I.N.A. is still starting.", "Wait about 10 s and check again.");
  if (!isFault(error, "down")) {
    return fail(
      messageOf(error),
      'Set NINA_ENDPOINT to the port under Plugins > Advanced API > "API running on port".',
    );
  }
  return fail(
    `Cannot reach N.I.N.A. at ${endpoint}.`,
    'Start N.I.N.A., install the Advanced API plugin, and under Plugins > Installed > Advanced API turn on "API ' +
      'Enabled" and "Use V2". Set NINA_ENDPOINT to its host and "API Port". Under WSL, localhost needs ' +
      "networkingMode=mirrored under [wsl2] in .wslconfig; otherwise use the Windows machine's address.",
  );
}

export function checkVersion(apiVersion: string): Finding {
  return apiVersion.localeCompare(MIN_API_VERSION, "en", { numeric: true }) < 0
    ? fail(`Advanced API ${apiVersion} is too old.`, UPDATE)
    : ok(`Advanced API ${apiVersion}.`);
}

export function checkPlugins(folders: string[]): Finding {
  return folders.some((folder) => /session\s*meta\s*data/i.test(folder))
    ? ok("Advanced API and Session Metadata are installed.")
    : ok(
        "Advanced API is installed. Session Metadata is not, and is optional: FITS and XISF frames count from their headers.",
      );
}

/** The API tells of neither an abort nor a failed flip. Only the log does, in lines from INFO up. */
export function checkLogLevel({ logLevel }: Profile): Finding {
  if (logLevel !== "ERROR" && logLevel !== "WARNING") return ok("N.I.N.A. logs what the guard reads.");
  return warn(
    `At the log level ${logLevel}, N.I.N.A. leaves out lines by which a person's stop is told from a failure.`,
    'Set Options > General > Advanced Settings > "Log Level" (LogLevel) to "Info".',
  );
}

/** The API does not show the chooser's switch, so the number of profiles is all there is to judge by. */
export function checkProfileChooser(profileCount: number): Finding {
  if (profileCount < 2) return ok("With one profile, N.I.N.A. starts without asking.");
  return warn(
    `With ${profileCount} profiles, N.I.N.A. waits at its profile chooser unless that is turned off, which the API ` +
      "cannot show. The restart after a crash names the profile, but a start at logon does not.",
    'Turn off Options > General > "Profile Chooser on Startup", or add --profileid and the id to N.I.N.A.\'s shortcut.',
  );
}
