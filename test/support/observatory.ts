import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { createContext } from "../../mcp/context.ts";
import { createServer } from "../../mcp/server.ts";
import { toolCaller } from "../../mcp/base/tool-caller.ts";
import { type ScenarioInput, serve, Simulator } from "../../simulator/index.ts";
import { checkSequence } from "./checker/bin/check-sequence.mjs";

/** 17:00 at the default site, on a moonless night: dusk is at 19:04 and dawn at 05:40. */
export const EVENING = "2026-11-09T17:00:00-06:00";

export function tempDir() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "nina-test-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
  return dir;
}

/** A real MCP client on the tool server. `ok` and `fails` assert the outcome; `fails` returns the message. */
export async function connectTools(env: Record<string, string>, dir: string) {
  const [clientSide, serverSide] = InMemoryTransport.createLinkedPair();
  await createServer(createContext(env, dir)).connect(serverSide);
  const client = new Client({ name: "test", version: "0" });
  await client.connect(clientSide);
  onTestFinished(() => client.close());
  const call = toolCaller(client);
  return {
    client,
    call,
    async ok(name: string, input?: object): Promise<{ text: string; data: any }> {
      const { text, data, isError } = await call(name, { ...input });
      expect(isError, text).toBe(false);
      return { text, data };
    },
    async fails(name: string, input?: object) {
      const { text, isError } = await call(name, { ...input });
      expect(isError, text).toBe(true);
      return text;
    },
  };
}

export interface ObservatoryOptions {
  scenario?: ScenarioInput;
  start?: string;
  /** By default the clock stands still between calls to `advance` and `runTo`. */
  speed?: number;
  env?: Record<string, string>;
}

/**
 * A simulator on a free port, a project folder and a tool server, all gone when the test ends. Every sequence that
 * reaches the simulator is kept in `loaded` and must pass the strict checker.
 */
export async function startObservatory({ scenario, start = EVENING, speed = 0, env = {} }: ObservatoryOptions = {}) {
  const root = tempDir();
  const dir = join(root, "project");
  const imagesDir = join(root, "images");
  for (const folder of [dir, imagesDir]) mkdirSync(folder);

  const simulator = new Simulator({ scenario, startMs: Date.parse(start), imagesDir });
  const loaded: any[] = [];
  const answered: string[] = [];
  const request = simulator.request.bind(simulator);
  simulator.request = (incoming) => {
    if (incoming.body && incoming.url.includes("/sequence/load")) loaded.push(JSON.parse(incoming.body!));
    return request(incoming).finally(() => answered.push(incoming.url));
  };
  const served = await serve(simulator, { port: 0, speed });
  onTestFinished(async () => {
    await served.close();
    expect(loaded.flatMap((sequence) => checkSequence(sequence))).toEqual([]);
  });

  const fullEnv = { ...env, NINA_ENDPOINT: served.endpoint };
  return {
    ...(await connectTools(fullEnv, dir)),
    simulator,
    served,
    loaded,
    /** The URL of every request that the simulator has dealt with. */
    answered,
    dir,
    imagesDir,
    env: fullEnv,
    /** Writes text, or anything else as JSON, into the project folder and returns its name. */
    write(name: string, content: unknown) {
      mkdirSync(dirname(join(dir, name)), { recursive: true });
      writeFileSync(join(dir, name), typeof content === "string" ? content : JSON.stringify(content));
      return name;
    },
    advance: (seconds: number) => simulator.clock.runUntil(simulator.clock.nowMs + seconds * 1000),
    runTo: (iso: string) => simulator.clock.runUntil(Date.parse(iso)),
  };
}

export type Observatory = Awaited<ReturnType<typeof startObservatory>>;
