import type { Command } from "commander";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export function addDemoCommand(program: Command): void {
  program
    .command("demo")
    .description("a whole night on the simulator, with no model and no account")
    .option("--dir <dir>", "where its plans, frames and report go (default: a new temporary folder)")
    .action(async ({ dir }: { dir?: string }) => {
      const { runDemo } = await import("./night.ts");
      await runDemo(dir ? resolve(dir) : mkdtempSync(join(tmpdir(), "nina-demo-")));
    });
}
