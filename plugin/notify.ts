import { unescape } from "node:querystring";
import { SECOND_MS } from "../mcp/base/time.ts";
import { type AlertKind, natureOf, titleOf } from "../mcp/model/alerts.ts";

const SEND_TIMEOUT_MS = 15 * SECOND_MS;
const DISCORD_LIMIT = 2000;
/** With `/slack` at its end, such an address takes the plain webhook's form. */
const DISCORD_PATH = /^\/api(\/v\d+)?\/webhooks\/(?!.*\/slack\/?$)/;

function priorityOf(kind: AlertKind): string {
  if (kind === "recovered" || natureOf(kind) === "notice") return "default";
  return natureOf(kind) === "alarm" ? "high" : "low";
}

function requestFor(url: URL, kind: AlertKind, message: string): { headers: Record<string, string>; body: string } {
  const title = `nina-planner: ${titleOf(kind)}`;
  const text = `${title}\n${message}`;
  const json = { "Content-Type": "application/json" };
  if (DISCORD_PATH.test(url.pathname)) {
    // Target names reach the message, and must not be able to ping a channel.
    const payload = { content: text.slice(0, DISCORD_LIMIT), allowed_mentions: { parse: [] } };
    return { headers: json, body: JSON.stringify(payload) };
  }
  const ntfy = { Title: title, Priority: priorityOf(kind) };
  if (/ntfy/i.test(url.hostname + url.pathname + url.hash)) return { headers: ntfy, body: message };
  // Any address may be an ntfy of the owner's own. These headers have it show the message in place of the JSON.
  const template = { "X-Template": "yes", "X-Message": "{{.message}}" };
  return { headers: { ...json, ...ntfy, ...template }, body: JSON.stringify({ kind, title, message, text }) };
}

/** `fetch` refuses an address that holds `user:password@`, so they move to a header. */
function takeCredentials(url: URL): Record<string, string> {
  if (!url.username && !url.password) return {};
  const pair = `${unescape(url.username)}:${unescape(url.password)}`;
  url.username = url.password = "";
  return { Authorization: `Basic ${Buffer.from(pair).toString("base64")}` };
}

/** Posts to ntfy, Discord or a plain webhook. The URL is a secret, so no error repeats it. */
export async function notify(notifyUrl: string, kind: AlertKind, message: string, stopped: AbortSignal): Promise<void> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), SEND_TIMEOUT_MS);
  try {
    const url = new URL(notifyUrl);
    const credentials = takeCredentials(url);
    const { headers, body } = requestFor(url, kind, message);
    const signal = AbortSignal.any([deadline.signal, stopped]);
    const response = await fetch(url, { method: "POST", headers: { ...headers, ...credentials }, body, signal }).catch(
      (error: NodeJS.ErrnoException) => {
        const code = (error.cause as NodeJS.ErrnoException | undefined)?.code ?? error.code;
        throw new Error(typeof code === "string" ? `no answer (${code})` : "no answer");
      },
    );
    await response.body?.cancel();
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
  } finally {
    clearTimeout(timer);
  }
}
