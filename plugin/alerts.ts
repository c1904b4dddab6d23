import { messageOf } from "../mcp/base/errors.ts";
import type { Log } from "../mcp/base/log.ts";
import { MINUTE_MS, sleep } from "../mcp/base/time.ts";
import type { AlertKind } from "../mcp/model/alerts.ts";
import { notify } from "./notify.ts";

const RESEND_AFTER_MS = [MINUTE_MS, 5 * MINUTE_MS, 15 * MINUTE_MS];

/** Sends an alert to the owner's phone until it arrives. It needs no disk, and never rejects. */
export async function deliver(
  { notifyUrl, log, signal }: { notifyUrl?: string; log: Log; signal: AbortSignal },
  kind: AlertKind,
  message: string,
): Promise<void> {
  if (!notifyUrl) return;
  for (const waitMs of [0, ...RESEND_AFTER_MS]) {
    await sleep(waitMs, signal);
    if (signal.aborted) return;
    try {
      return await notify(notifyUrl, kind, message, signal);
    } catch (error) {
      log(`the alert was not delivered: ${messageOf(error)}`);
    }
  }
}
