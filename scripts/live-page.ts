import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { packagePath } from "../mcp/base/files.ts";

export interface LivePage {
  url: string;
  stop(): Promise<void>;
}

/** The built `run --web`, in `dir`. It gets none of this process's settings, which could name a real telescope. */
export async function startLivePage(dir: string, endpoint: string): Promise<LivePage> {
  const args = [packagePath("dist/cli/main.js"), "run", "--web", "0"];
  const run = spawn(process.execPath, args, {
    cwd: dir,
    env: { NINA_ENDPOINT: endpoint },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(run, "close");
  const url = await new Promise<string>((resolve, reject) => {
    createInterface({ input: run.stdout })
      .on("line", (line) => line.startsWith("The live page: ") && resolve(line.slice(line.indexOf("http"))))
      .on("close", () => reject(new Error("The supervisor ended before it served the page.")));
  });
  return { url, stop: async () => void (run.kill(), await ended) };
}
