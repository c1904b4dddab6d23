import { SECOND_MS } from "../mcp/base/time.ts";
import { type AlertKind, titleOf } from "../mcp/model/alerts.ts";

const SEND_TIMEOUT_MS = 15 * SECOND_MS;
const DISCORD_LIMIT = 2000;

function requestFor(url: URL, kind: AlertKind, message: string): { headers: Record<string, string>; body: string } {
  const title = `nina-planner: ${titleOf(kind)}`;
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
