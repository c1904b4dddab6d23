import type { Command } from "commander";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const ANY_FREE_PORT = "0";

export function addDemoCommand(program: Command): void {
  program
    .command("demo")
    .description("a season's first night on the simulator, with no model and no account")
    .option("--dir <dir>", "where its plans, frames and report go (default: a new temporary folder)")
    .option("--web [address]", "play it slowly on the live page, at [HOST:]PORT (default: a free port)")
    .action(async ({ dir, web }: { dir?: string; web?: string | true }) => {
      const folder = dir ? resolve(dir) : mkdtempSync(join(tmpdir(), "nina-demo-"));
      if (web) await (await import("./live.ts")).runLiveDemo(folder, web === true ? ANY_FREE_PORT : web);
      else await (await import("./story.ts")).runDemo(folder);
    });
}
