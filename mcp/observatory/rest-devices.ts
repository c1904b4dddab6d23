// Puts the devices other than the mount to rest. Each is read by its own route, and none waits for another.
import type { NinaClient } from "../nina/client.ts";
import * as commands from "../nina/commands.ts";
import { readCamera, readFlatDevice, readGuider } from "../nina/equipment.ts";

/** True if there was a cooler to switch off. */
export async function restCamera(nina: NinaClient): Promise<boolean> {
  const { connected, hasCooler, coolerOn } = await readCamera(nina);
  const cooled = connected && hasCooler && coolerOn;
  if (cooled) await commands.sendWarm(nina);
  return cooled;
}

/** True if there was a light to switch off or a cover to close. */
export async function restPanel(nina: NinaClient): Promise<boolean> {
  const { connected, lightOn, hasCover, coverClosed } = await readFlatDevice(nina);
  const lit = connected && lightOn;
  const open = connected && hasCover && !coverClosed;
  await Promise.all([lit && commands.sendPanelOff(nina), open && commands.sendCloseCover(nina)]);
  return lit || open;
}

export async function restGuider(nina: NinaClient): Promise<void> {
  if ((await readGuider(nina)).active) await commands.sendStopGuiding(nina);
}
