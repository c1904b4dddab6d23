import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { expect, onTestFinished, test, vi } from "vitest";
import { toolCaller } from "../../mcp/base/tool-caller.ts";
import { createContext } from "../../mcp/context.ts";
import { createServer, findTool } from "../../mcp/server.ts";
import { tempDir } from "../support/observatory.ts";

/** A client whose stow takes this long on a fake clock, and reaches no N.I.N.A. */
async function slowStow(minutes: number) {
  vi.useFakeTimers();
  const run = vi
    .spyOn(findTool("stow"), "run")
    .mockImplementation(() => new Promise((resolve) => setTimeout(resolve, minutes * 60_000, { text: "Stowed" })));
  onTestFinished(() => void (run.mockRestore(), vi.useRealTimers()));
  const [clientSide, serverSide] = InMemoryTransport.createLinkedPair();
  await createServer(createContext({ NINA_ENDPOINT: "rig.invalid:1" }, tempDir())).connect(serverSide);
  const client = new Client({ name: "test", version: "0" });
  await client.connect(clientSide);
  return client;
}

async function callWithProgress(client: Client, minutes: number) {
  const progress: number[] = [];
  const outcome = client
    .callTool({ name: "stow" }, undefined, {
      resetTimeoutOnProgress: true,
      onprogress: (p) => progress.push(p.progress),
    })
    .then(({ content }: any) => content[0].text, String);
  await vi.advanceTimersByTimeAsync(minutes * 60_000);
  return { outcome: await outcome, progress };
}

test("progress carries a client through a tool that outlasts its 60 s, and ends with the answer", async () => {
  const client = await slowStow(2.01);
  const strays: Error[] = [];
  client.onerror = (error) => strays.push(error);
  const { outcome, progress } = await callWithProgress(client, 3);
  expect([outcome, strays]).toEqual(["Stowed", []]);
  expect(progress).toEqual(Array.from({ length: 24 }, (_, index) => 5 * (index + 1)));
});

test("progress alone keeps no client waiting for ever", async () => {
  const client = await slowStow(1000);
  const ours = toolCaller(client)("stow").catch(String);
  expect((await callWithProgress(client, 32)).outcome).toContain("timed out");
  expect(await ours).toContain("timed out");
});
