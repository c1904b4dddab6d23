// The status's sentences about the equipment, and how they are kept short.
import { round } from "es-toolkit";
import { MINUTE_MS } from "../base/time.ts";
import { describeMount, type Equipment } from "../model/equipment.ts";
import type { Profile } from "../model/profile.ts";
import type { Rig } from "../model/rig.ts";
import type { SavedImage } from "../nina/images.ts";

export const clip = (text: string, limit: number): string =>
  text.length > limit ? `${text.slice(0, Math.max(0, limit - 1))}…` : text;

/** As many whole items as fit, and how many did not. */
export function listWithin(items: string[], limit: number, separator = "; "): string {
  if (items.join(separator).length <= limit) return items.join(separator);
  const room = limit - ` And ${items.length} more.`.length;
  const count = items.findIndex((_, index) => items.slice(0, index + 1).join(separator).length > room) || 1;
  const shown = clip(items.slice(0, count).join(separator), room);
  if (count === items.length) return shown;
  const more = `${items.length - count} more`;
  return separator === "; " ? `${shown} and ${more}` : `${shown}${separator}And ${more}.`;
}

function describeSafety(profile: Profile, { safety_monitor: monitor }: Equipment): string {
  if (!profile.has.safety_monitor) return "no monitor";
  if (!monitor.connected) return "monitor disconnected (counts as unsafe)";
  return monitor.safe ? "safe" : "UNSAFE";
}

/** One line for the journal and the status. */
export function describeEquipment({ profile, equipment }: Pick<Rig, "profile" | "equipment">): string {
  const { camera, dome } = equipment;
  const temperature = camera.temperatureC === null ? "connected" : `${camera.temperatureC.toFixed(1)} °C`;
  const cooler = camera.hasCooler ? `, cooler ${camera.coolerOn ? "on" : "off"}` : "";
  return [
    `Safety: ${describeSafety(profile, equipment)}.`,
    `Mount: ${describeMount(equipment.mount)}.`,
    `Camera: ${camera.connected ? temperature + cooler : "disconnected"}.`,
    ...(dome.connected ? [`Roof: ${dome.shutter}.`] : []),
  ].join(" ");
}

export function describeFrame(image: SavedImage, nowMs: number): string {
  return [
    `${image.imageType} ${image.filterName ? `${JSON.stringify(clip(image.filterName, 20))} ` : ""}${round(image.exposureSeconds ?? 0, 4)} s`,
    `${Math.max(0, Math.round((nowMs - image.savedAtMs) / MINUTE_MS))} min ago`,
    image.hfr && `HFR ${image.hfr.toFixed(2)}`,
    image.stars !== null && `${image.stars} stars`,
    image.guidingRmsArcsec && `guiding ${image.guidingRmsArcsec} arcsec`,
  ]
    .filter(Boolean)
    .join(", ");
}
