import { execFile } from "node:child_process";
import { join } from "node:path";
import { packagePath } from "../../mcp/base/files.ts";
import type { Observatory } from "../support/observatory.ts";

/** Runs the built command line. */
export function cli(args: string[], cwd: string, env: Record<string, string> = {}, root = packagePath()) {
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    const options = { cwd, env: { ...process.env, NINA_ROOF: "", ...env } };
    execFile(process.execPath, [join(root, "dist/cli/main.js"), ...args], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** Alters one route's payload, for a setting that the simulator does not model. */
export function alterReply({ simulator }: Observatory, route: string, alter: (response: any) => void) {
  const request = simulator.request.bind(simulator);
  simulator.request = async (incoming) => {
    const reply = await request(incoming);
    if (!incoming.url.includes(route)) return reply;
    const envelope = JSON.parse(String(reply.body));
    alter(envelope.Response);
    return { ...reply, body: JSON.stringify(envelope) };
  };
}
