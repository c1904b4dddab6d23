import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath, readText } from "../../mcp/base/files.ts";
import { WORKER_TOOLS } from "../../plugin/opencode/worker-rules.ts";
import { startObservatory } from "../support/observatory.ts";

const namedIn = (...files: string[]) => [
  ...new Set(files.flatMap((name) => readText(packagePath(name)).match(/(?<=`)(stow|[a-z]+(_[a-z]+)+)(?=`)/g) ?? [])),
];
const listTools = async () => (await (await startObservatory()).client.listTools()).tools;

test("all the tools stay under 24,000 characters, and the worker's under 9,000", async () => {
  const tools = await listTools();
  const workers = tools.filter(({ name }) => WORKER_TOOLS.includes(name));
  expect(workers).toHaveLength(WORKER_TOOLS.length);
  expect(JSON.stringify(tools).length).toBeLessThan(24_000);
  expect(JSON.stringify(workers).length).toBeLessThan(9000);
});

test("the worker is told of every tool that it has, and of no other", () => {
  expect(namedIn("worker.md", "AGENTS.md").sort()).toEqual(WORKER_TOOLS.toSorted());
});

test("the console's prompts name only tools that exist", async () => {
  const known = (await listTools()).map(({ name }) => name);
  const commands = readdirSync(packagePath(".opencode/commands")).map((name) => `.opencode/commands/${name}`);
  const named = namedIn(".opencode/agents/nina_planner.md", ...commands);
  expect(named.length).toBeGreaterThan(20);
  expect(named.filter((name) => !known.includes(name))).toEqual([]);
});
