// What each roof policy allows. The stow, the guard and a start all ask here.
import type { RoofPolicy } from "../base/settings.ts";
import { type Dome, type Equipment, shutterBlocksSky } from "./equipment.ts";
import type { Profile } from "./profile.ts";

/** Under an independent roof, moving while unsafe could hit it. A roof that cannot be read leaves it to the monitor. */
export const mountMayMove = (roof: RoofPolicy, safe: boolean, dome: Dome | undefined): boolean =>
  roof !== "independent" || (safe && !(dome && shutterBlocksSky(dome)));

/** Whether a stow ends by closing the roof. */
export const stowClosesRoof = (roof: RoofPolicy): boolean => roof === "controlled";

/** Why a sequence that needs the sky may not start now. The monitor holds ours back only while it reads unsafe. */
export function shutterObjection(
  roof: RoofPolicy,
  { dome, safety_monitor: monitor }: Equipment,
  sequence: { opensRoof: boolean; obeysMonitor: boolean },
): string | undefined {
  if (!shutterBlocksSky(dome) || (roof === "controlled" && sequence.opensRoof)) return undefined;
  if (sequence.obeysMonitor && monitor.connected && !monitor.safe) return undefined;
  return (
    `The roof is not open (${dome.shutter}), and no safety monitor would hold the sequence back. ` +
    "Open the shutter, or set NINA_ROOF=controlled to let the sequence open it."
  );
}

/** N.I.N.A. reports a park as done even when the mount's driver threw, so only this interlock reads the mount itself. */
export function interlockObjection(roof: RoofPolicy, { roofInterlocks }: Profile): string | undefined {
  if (roof !== "controlled" || roofInterlocks.refuseUnsafeShutterMove) return undefined;
  return (
    'NINA_ROOF is controlled, so turn on "Refuse open or close if mount is unparked" (RefuseUnsafeShutterMove) under ' +
    "Options > Dome. Without it, a park that fails silently lets the roof close on the telescope."
  );
}
