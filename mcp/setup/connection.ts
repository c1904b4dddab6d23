import { messageOf } from "../base/errors.ts";
import { isFault, MIN_API_VERSION } from "../nina/client.ts";
import { fail, type Finding, ok } from "./check.ts";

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
    : fail(
        "The Session Metadata plugin is missing, so no frame could be counted.",
        'Install Session Metadata from Plugins > Available, restart N.I.N.A., and turn on its "Plugin Enabled" and ' +
          '"Non-Lights Enabled".',
      );
}
