// A decision acts when the frame ends, which is after its command has. Without a supervisor, something has to be there.
import { spawn } from "node:child_process";
import type { Command } from "commander";
import { messageOf } from "../../mcp/base/errors.ts";
import { packagePath } from "../../mcp/base/files.ts";
import { sleep } from "../../mcp/base/time.ts";
import { createContext } from "../../mcp/context.ts";
import { show } from "./show.ts";

const FOLLOW_UP = "follow-up";

/** As `show`, for a tool that may leave a new plan to be made. */
export async function decide(name: string, input: Record<string, unknown>): Promise<void> {
  await show(name, input);
  const { projectDir, settings, log } = createContext(process.env, process.cwd());
  const { awaitsReplan } = await import("../../mcp/observatory/steer.ts");
  const { isSupervised } = await import("../../plugin/lock.ts");
  if (!awaitsReplan(projectDir) || (await isSupervised(settings.endpoint, log))) return;
  const options = { detached: true, stdio: "ignore", windowsHide: true } as const;
  const child = spawn(process.execPath, [packagePath("dist/cli/main.js"), FOLLOW_UP], options);
  child.unref();
  console.log(`No supervisor runs, so process ${child.pid} waits in the background to make the new plan.`);
}

export function addFollowUpCommand(program: Command): void {
  program.command(FOLLOW_UP, { hidden: true }).action(async () => {
    const { replanWhenDue } = await import("../../mcp/observatory/steer.ts");
    const context = createContext(process.env, process.cwd());
    await replanWhenDue({ ...context, caller: "client" }, sleep).catch((error: unknown) =>
      context.log(`replan: ${messageOf(error)}`),
    );
  });
}
