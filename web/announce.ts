import { networkInterfaces } from "node:os";
import { renderUnicodeCompact } from "uqr";
import { messageOf } from "../mcp/base/errors.ts";
import type { Context } from "../mcp/context.ts";
import { storedPath } from "../mcp/store/stored-file.ts";
import { type Access, isWildcard, writePrivately } from "./access.ts";

/** The first is the likeliest to reach a phone. */
function hostsOf({ host }: Access): string[] {
  if (!isWildcard(host)) return [host];
  const outer = Object.values(networkInterfaces())
    .flatMap((list = []) => list)
    .filter(({ family, internal }) => family === "IPv4" && !internal)
    .map(({ address }) => address);
  const isHome = (address: string): number => Number(address.startsWith("192.168."));
  return [...outer.sort((a, b) => isHome(b) - isHome(a)), "127.0.0.1"];
}

/** Standard output goes to the console alone. opencode has none, so the same text is kept in a file. */
export function announce({ projectDir, log }: Context, access: Access, port: number): void {
  const origins = hostsOf(access).map((host) => `http://${host}:${port}/`);
  const [first = "", ...others] = origins.map((origin) => (access.token ? `${origin}?token=${access.token}` : origin));
  const lines = [
    `The live page: ${first}`,
    ...others.map((address) => `or ${address}`),
    renderUnicodeCompact(first, { border: 2 }),
    access.token
      ? "Whoever has this address can move the telescope."
      : "Only this computer can open it. For a phone, give a host as well as the port.",
  ];
  const path = storedPath(projectDir, "web-address.txt");
  try {
    writePrivately(path, `${lines.join("\n")}\n`);
    log(`serving ${origins[0]}, with its full address and QR code in ${path}`);
  } catch (error) {
    log(`serving ${origins[0]}, but cannot write ${path}: ${messageOf(error)}`);
  }
  console.log(lines.join("\n"));
}
