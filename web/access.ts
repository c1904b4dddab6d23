// Who may see the page and use it. It can move a telescope.
import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { mkdirSync } from "node:fs";
import { hostname, networkInterfaces } from "node:os";
import { dirname } from "node:path";
import type { MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import writeFileAtomic from "write-file-atomic";
import { messageOf } from "../mcp/base/errors.ts";
import { digest, readTextIfPresent } from "../mcp/base/files.ts";
import { DAY_MS, SECOND_MS } from "../mcp/base/time.ts";
import type { Context } from "../mcp/context.ts";
import { storedPath } from "../mcp/store/stored-file.ts";

const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]"];
const TOKEN_BYTES = 24;
const TOKEN = /^[\w-]{32}$/;
const COOKIE_SECONDS = (365 * DAY_MS) / SECOND_MS;

export interface Access {
  /** The address that it listens on, as a URL spells it. */
  host: string;
  /** Further names, of a tunnel or a proxy. */
  aliases: string[];
  /** Absent when only this computer can reach it. */
  token?: string;
}

export const isWildcard = (host: string): boolean => host === "0.0.0.0" || host === "[::]";
const inUrl = (host: string): string => (host.includes(":") ? `[${host}]` : host);
const isLoopback = (host: string): boolean => LOOPBACK_NAMES.includes(host) || /^127(\.\d+){3}$/.test(host);

/** Only its owner can read it. */
export function writePrivately(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, text, { mode: 0o600 });
}

/** It is kept, so that a phone still gets in after a restart. */
function tokenOf({ projectDir, log }: Context): string {
  const path = storedPath(projectDir, "web-token");
  const fresh = randomBytes(TOKEN_BYTES).toString("base64url");
  try {
    const kept = readTextIfPresent(path)?.trim() ?? "";
    if (TOKEN.test(kept)) return kept;
    writePrivately(path, `${fresh}\n`);
  } catch (error) {
    log(`the token will change at the next start, because it cannot be kept: ${messageOf(error)}`);
  }
  return fresh;
}

/** `aliasList` is NINA_WEB_HOSTS. A tunnel brings the world to loopback, so naming one calls for the token too. */
export function accessFor(context: Context, listening: string, aliasList = ""): Access {
  const host = inUrl(listening);
  const aliases = aliasList
    .split(/[\s,]+/)
    .map((alias) => alias.toLowerCase().replace(/^https?:\/\/|(:\d+)?\/?$/g, ""))
    .filter(Boolean);
  return { host, aliases, token: isLoopback(host) && aliases.length === 0 ? undefined : tokenOf(context) };
}

/** A name that a stranger's DNS points here is not among them. */
function isOwnName(name: string, { host, aliases }: Access): boolean {
  if ([...LOOPBACK_NAMES, host, ...aliases].includes(name)) return true;
  if (isLoopback(host)) return false;
  const machine = hostname().toLowerCase();
  const addresses = Object.values(networkInterfaces()).flatMap((list = []) => list.map(({ address }) => address));
  return [machine, `${machine}.local`, ...addresses.map(inUrl)].includes(name);
}

const urlOf = (text: string): URL | undefined => (URL.canParse(text) ? new URL(text) : undefined);

function isSame(given: string | undefined, token: string): boolean {
  const hash = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(hash(given ?? ""), hash(token));
}

/** A browser names the origin of every POST, and cannot send JSON to another without asking first. */
function isFromOwnPage(header: (name: string) => string | undefined, host: string): boolean {
  const origin = header("origin");
  return (
    (origin === undefined || urlOf(origin)?.host === host) &&
    (header("sec-fetch-site") ?? "same-origin") === "same-origin" &&
    /^application\/json\b/i.test(header("content-type") ?? "")
  );
}

export function guardAccess(access: Access): MiddlewareHandler {
  const { token } = access;
  // Cookies ignore ports, and one computer may serve two observatories.
  const cookie = `nina-planner-${digest(token ?? "").slice(0, 6)}`;
  return async (request, next) => {
    const { req } = request;
    const host = (req.header("host") ?? "").toLowerCase();
    if (!isOwnName(host.replace(/:\d+$/, ""), access)) {
      return request.text("The page does not answer to this name. If it is yours, add it to NINA_WEB_HOSTS.", 403);
    }
    const isReading = req.method === "GET" || req.method === "HEAD";
    if (!isReading && !isFromOwnPage((name) => req.header(name), host)) {
      return request.text("Actions are taken only from the page itself.", 403);
    }
    if (!token) return next();
    if (isReading && isSame(req.query("token"), token)) {
      // Lax, because a strict cookie is withheld on the way from a camera's app.
      setCookie(request, cookie, token, { httpOnly: true, sameSite: "Lax", maxAge: COOKIE_SECONDS });
      return request.redirect("/", 303);
    }
    if (isSame(getCookie(request, cookie), token)) return next();
    return request.text(
      "This page needs its token. Scan the QR code, or open the address in .nina-planner/web-address.txt.",
      401,
    );
  };
}
