// The settings that decide whether the mount can be carried past its meridian limit.
import type { Profile } from "../model/profile.ts";
import type { Rig } from "../model/rig.ts";
import { type Finding, ok, warn } from "./check.ts";

export function checkSideOfPier({ profile, equipment: { mount } }: Rig): Finding {
  if (mount.connected && mount.isAltAz) return ok("An alt-azimuth mount does not flip.");
  if (mount.connected && mount.tracking && !mount.looking) {
    return warn(
      "The mount does not report its side of the pier, so neither N.I.N.A. nor the guard can see that a flip failed.",
      "Turn on the reporting of the pier side in the mount's driver, and set a meridian limit in the mount itself.",
    );
  }
  if (profile.flip.usesSideOfPier) return ok("N.I.N.A. asks the mount whether it has flipped.");
  return warn(
    "N.I.N.A. ignores the mount's side of the pier. A flip that bad weather interrupts then counts as done, and is " +
      "never made.",
    'Turn on Options > Imaging > Auto Meridian Flip > "Use Telescope Side of Pier" (UseSideOfPier).',
  );
}

/** N.I.N.A. cannot flip during a centring, so its retries must fit between the flip's earliest time and the limit. */
export function checkPlateSolve({ plateSolve: { attempts, reattemptMinutes }, flip }: Profile): Finding {
  const waitMinutes = Number((Math.max(0, attempts - 1) * reattemptMinutes).toFixed(1));
  const roomMinutes = Math.max(flip.maxMinutesAfterMeridian - flip.minutesAfterMeridian, 2);
  const found = `A failing plate solve is tried ${attempts} time(s), with ${waitMinutes} minutes of waiting in all`;
  if (waitMinutes <= roomMinutes) return ok(`${found}.`);
  return warn(
    `${found}. The mount tracks meanwhile and cannot flip. Our own centring has a time limit, but N.I.N.A.'s after a ` +
      "flip, and any in a sequence of yours, has none.",
    'Under Options > Plate Solving, set "Number of Attempts" (NumberOfAttempts) to 2 and "Delay between attempts" ' +
      "(ReattemptDelay) to 2 minutes or less.",
  );
}
