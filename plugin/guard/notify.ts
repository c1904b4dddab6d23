import { SECOND_MS } from "../../mcp/time.ts";

export type AlertKind = "stow-failed" | "stall" | "unreachable" | "cannot-start" | "night-ended";

const TITLES: Record<AlertKind, string> = {
  "stow-failed": "The telescope is NOT stowed",
  stall: "Imaging has stalled",
  unreachable: "N.I.N.A. is unreachable",
  "cannot-start": "The night could not start",
  "night-ended": "The night has ended",
};

const SEND_TIMEOUT_MS = 15 * SECOND_MS;
const DISCORD_LIMIT = 2000;

export const titleOf = (kind: AlertKind): string => TITLES[kind];

function requestFor(url: URL, kind: AlertKind, message: string): { headers: Record<string, string>; body: string } {
  const title = `nina-planner: ${TITLES[kind]}`;
  if (`${url.hostname}${url.pathname}`.includes("ntfy")) {
    return { headers: { Title: title, Priority: kind === "night-ended" ? "low" : "high" }, body: message };
  }
  const text = `${title}\n${message}`;
  // Target names reach the message, and must not be able to ping a channel.
  const payload = url.pathname.startsWith("/api/webhooks/")
    ? { content: text.slice(0, DISCORD_LIMIT), allowed_mentions: { parse: [] } }
    : { kind, title, message, text };
  return { headers: { "Content-Type": "application/json" }, body: JSON.stringify(payload) };
}

/** Posts to ntfy, Discord or a plain webhook. The URL is a secret, so no error repeats it. */
export async function notify(notifyUrl: string, kind: AlertKind, message: string, stopped: AbortSignal): Promise<void> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), SEND_TIMEOUT_MS);
  try {
    const url = new URL(notifyUrl);
    const signal = AbortSignal.any([deadline.signal, stopped]);
    const response = await fetch(url, { method: "POST", ...requestFor(url, kind, message), signal }).catch(() => {
      throw new Error("no answer");
    });
    await response.body?.cancel();
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
  } finally {
    clearTimeout(timer);
  }
}
