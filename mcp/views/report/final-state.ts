import { isoLocal } from "../../base/time.ts";
import { describeMount, mountIsStowed } from "../../model/equipment.ts";
import type { Rig } from "../../model/rig.ts";
import { describeEquipment } from "../status-text.ts";

export interface FinalState {
  /** Read from N.I.N.A. just now. When false, nothing else is known. */
  verified: boolean;
  at: string | null;
  /** Null while the mount cannot be read. */
  stowed: boolean | null;
  sequence_running: boolean | null;
  headline: string;
  summary: string;
}

export function unverifiedState(reason: string): FinalState {
  const headline = "Final state unverified: check the telescope yourself";
  return { verified: false, at: null, stowed: null, sequence_running: null, headline, summary: reason };
}

export function verifiedState(rig: Rig, running: boolean | null): FinalState {
  const { mount, camera } = rig.equipment;
  const stowed = mount.connected ? mountIsStowed(mount) : null;
  const cooler = camera.connected && camera.coolerOn ? "; the cooler is still on" : "";
  const state = `the mount is ${describeMount(mount)}`;
  const headline = running
    ? `A sequence is still running; ${state}`
    : stowed === null
      ? "The mount is disconnected, so its position is unverified"
      : `${stowed ? "Stowed" : "NOT stowed"}: ${state}${cooler}`;
  const at = isoLocal(rig.nowMs, rig.zone);
  return { verified: true, at, stowed, sequence_running: running, headline, summary: describeEquipment(rig) };
}
