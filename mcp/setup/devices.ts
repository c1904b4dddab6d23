import { UserError } from "../base/errors.ts";
import type { RoofPolicy, Settings } from "../base/settings.ts";
import type { Profile } from "../model/profile.ts";
import type { Rig } from "../model/rig.ts";
import { capabilitiesOf } from "../sequence/capabilities.ts";
import { fail, type Finding, ok, warn } from "./check.ts";

export function checkDevices({ has }: Profile): Finding {
  const missing = [!has.camera && "Camera", !has.mount && "Mount"].filter(Boolean);
  return missing.length === 0
    ? ok("The profile names a camera and a mount.")
    : fail(
        `The profile names no ${missing.join(" and no ").toLowerCase()}.`,
        `Choose and connect it once under ${missing.map((tab) => `Equipment > ${tab}`).join(" and ")}.`,
      );
}

export function checkDialogs({ locationSyncDirection, has }: Profile): Finding {
  return has.mount && locationSyncDirection === "PROMPT"
    ? warn(
        "Connecting the mount opens a blocking dialog whenever its site differs from the profile's.",
        'Change Options > Equipment > "Location sync" (TelescopeLocationSyncDirection) from "Prompt" to ' +
          '"Sync to telescope".',
      )
    : ok("Connecting the mount asks no question.");
}

export function checkFilterWheel({ filterWheelId, has }: Profile): Finding {
  if (filterWheelId !== "Manual Filter Wheel") return ok(has.filter_wheel ? "It turns by itself." : "There is none.");
  return fail(
    "A manual filter wheel opens a dialog at each filter change, and waits for a person.",
    'Under Equipment > Filterwheel, replace "Manual Filterwheel" with no wheel, and leave one filter in for the night.',
  );
}

export function checkRotator({ has, rotatorId }: Profile): Finding {
  if (rotatorId !== "Manual Rotator") {
    const turns =
      "It turns by itself. A line with no PA is shot at whichever angle the last target left, so give each one.";
    return ok(has.rotator ? turns : "There is none.");
  }
  return fail(
    "A manual rotator opens a dialog whenever a plan has a position angle, and waits for a person.",
    'Under Equipment > Rotator, replace "Manual Rotator" with no rotator, and set NINA_CAMERA_ANGLE to the camera\'s angle.',
  );
}

export function checkStartupTemplate({ startupSequenceTemplate: template }: Profile): Finding {
  return template
    ? warn(
        `N.I.N.A. opens ${template} at launch. Unattended code never replaces a sequence that it did not load, so ` +
          "no night would start or resume by itself after a launch.",
        'Empty Options > Imaging > Sequence > "Startup Sequence Template".',
      )
    : ok("N.I.N.A. starts with an empty sequence.");
}

export function checkSafetyMonitor({ profile, equipment }: Rig): Finding {
  if (profile.has.safety_monitor) {
    return ok(equipment.safety_monitor.connected ? "It is connected." : "It will be connected when a night starts.");
  }
  return warn(
    "There is no safety monitor, so nothing reacts to cloud or rain. Dawn and altitude limits still stow.",
    "Choose and connect one under Equipment > Safety Monitor, or image only when you trust the sky.",
  );
}

export function checkRoofPolicy(rig: Rig, settings: Settings): Finding {
  try {
    capabilitiesOf(rig, settings);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return fail(`NINA_ROOF=${settings.roof} does not suit this rig.`, error.message);
  }
  if (settings.roofIsChosen || !rig.profile.has.dome) return ok(`NINA_ROOF is ${settings.roof}.`);
  return warn(
    "The profile has a dome, and NINA_ROOF is at its default: the mount parks at any roof position, and no " +
      "sequence opens or closes the roof.",
    "Set NINA_ROOF to controlled (N.I.N.A. moves the roof), independent (the roof closes by itself, and the mount " +
      "must not move under it) or clear (the default is right).",
  );
}

type Interlock = keyof Profile["roofInterlocks"];

const INTERLOCK_LABELS: Record<Interlock, string> = {
  refuseUnsafeShutterMove: '"Refuse open or close if mount is unparked" (RefuseUnsafeShutterMove)',
  parkMountBeforeShutterMove: '"Park mount before shutter operation" (ParkMountBeforeShutterMove)',
  closeOnUnsafe: '"Close on unsafe conditions" (CloseOnUnsafe)',
  refuseUnparkWithoutShutterOpen: '"Refuse mount unpark if shutter is not open" (RefuseUnparkWithoutShutterOpen)',
};

const WANTED_INTERLOCKS: Record<RoofPolicy, Interlock[]> = {
  controlled: [
    "refuseUnsafeShutterMove",
    "parkMountBeforeShutterMove",
    "closeOnUnsafe",
    "refuseUnparkWithoutShutterOpen",
  ],
  clear: ["closeOnUnsafe", "refuseUnparkWithoutShutterOpen"],
  // Parking for the shutter's sake would move the mount under a roof that is closing by itself.
  independent: ["refuseUnparkWithoutShutterOpen"],
};

export function checkRoofInterlocks({ has, roofInterlocks }: Profile, roof: RoofPolicy): Finding {
  if (!has.dome) return ok("There is no roof or dome.");
  const off = WANTED_INTERLOCKS[roof].filter(
    (interlock) => !roofInterlocks[interlock] && (interlock !== "closeOnUnsafe" || has.safety_monitor),
  );
  if (off.length === 0) return ok(`Those that NINA_ROOF=${roof} needs are on.`);
  const fix = `Under Options > Dome, turn on ${off.map((interlock) => INTERLOCK_LABELS[interlock]).join(", ")}.`;
  return off.includes("refuseUnsafeShutterMove")
    ? fail("N.I.N.A. can report a failed park as a success, and the roof would then close on the telescope.", fix)
    : warn("The roof lacks interlocks that protect it while no sequence runs.", fix);
}
