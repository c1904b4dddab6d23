// The page's process, which the supervisor starts. Its input is the supervisor's heartbeat, and its stderr the log.
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { createAdaptorServer } from "@hono/node-server";
import { messageOf } from "../mcp/base/errors.ts";
import { SECOND_MS, sleep } from "../mcp/base/time.ts";
import { createContext } from "../mcp/context.ts";
import { ToolServer } from "../plugin/tool-server.ts";
import { accessFor } from "./access.ts";
import { announce } from "./announce.ts";
import { createApp } from "./app.ts";
import { Live } from "./live.ts";

const LISTEN_RETRY_MS = 5 * SECOND_MS;

const [projectDir = ".", host = "127.0.0.1", port = "0"] = process.argv.slice(2);
// Its polling would drown the tools' debug log.
const environment = { NINA_PLANNER_LOG: "" };
const log = (line: string): void => console.error(line);
const context = { ...createContext({ ...process.env, ...environment }, projectDir), log };
const [quick, slow] = [
  new ToolServer({ projectDir, environment }, log),
  new ToolServer({ projectDir, environment }, log),
];
const tools = { quick: quick.call, slow: slow.call };
const live = new Live(context, tools);
const access = accessFor(context, host, process.env.NINA_WEB_HOSTS);
const app = createApp(context, access, live, tools);
const underWay = new Set<Promise<Response>>();
const server = createAdaptorServer({
  overrideGlobalObjects: false,
  async fetch(request) {
    const answer = Promise.resolve(app.fetch(request));
    underWay.add(answer);
    return answer.finally(() => underWay.delete(answer));
  },
});

// Ctrl+C reaches every process of the console. This one ends with its input.
for (const name of ["SIGINT", "SIGHUP"]) process.on(name, () => {});
process.stdin.on("data", () => live.hearSupervisor());
process.stdin.on("close", async () => {
  server.close();
  // A stow that has stopped the sequence must still park the mount.
  await Promise.allSettled(underWay);
  await Promise.allSettled([quick.close(), slow.close()]);
  process.exit();
});

/** At boot, a private network's address may come later than this process. */
async function listen(): Promise<number> {
  for (let tries = 0; ; tries++) {
    try {
      await once(server.listen(Number(port), host), "listening");
      return (server.address() as AddressInfo).port;
    } catch (error) {
      const remedy = "Choose another port, or an address of this computer. It keeps trying, and the guard goes on.";
      if (tries === 0) log(`cannot serve the page (${messageOf(error)}). ${remedy}`);
      await sleep(LISTEN_RETRY_MS);
    }
  }
}

announce(context, access, await listen());
live.start();
