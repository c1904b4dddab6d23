// What only N.I.N.A.'s log tells. Its lines are in English in every language.
import { MINUTE_MS } from "../base/time.ts";
import type { NinaTime } from "../model/rig.ts";
import { readLogs } from "./application.ts";
import type { NinaClient } from "./client.ts";

/** Whether the last sequence ended itself, after an instruction failed. Otherwise someone stopped it. */
export async function readWasAborted(nina: NinaClient, { nowMs, zone }: NinaTime): Promise<boolean> {
  const lines = await readLogs(nina, nowMs - 30 * MINUTE_MS, zone);
  const lastStart = lines.findLastIndex(({ message }) => message.includes("Advanced Sequence starting"));
  return lines.slice(lastStart + 1).some(({ message }) => message.includes("Aborting Sequence!"));
}

// N.I.N.A. retries the slew every minute for 20 minutes. A few retries are normal for a mount that changes sides late.
const FLIP_FAILURE =
  /Meridian Flip failed|Center after meridian flip failed|slew for Meridian Flip(\. Retry 5 |, even)/;

/** When a flip or its centring last failed, within ten minutes. N.I.N.A. reports every flip as done. */
export async function readFlipFailureMs(nina: NinaClient, { nowMs, zone }: NinaTime): Promise<number | undefined> {
  const lines = await readLogs(nina, nowMs - 10 * MINUTE_MS, zone);
  return lines.findLast(({ message }) => FLIP_FAILURE.test(message))?.atMs;
}
