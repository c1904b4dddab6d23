import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packagePath, readText } from "../../mcp/base/files.ts";
import { toolsPage } from "../../scripts/tools-page.ts";
import { startObservatory, tempDir } from "../support/observatory.ts";

const MAIN = packagePath("dist/cli/main.js");

function cli(cwd: string, env: object, ...args: string[]) {
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    const options = { cwd, env: { ...process.env, ...env } };
    execFile(process.execPath, [MAIN, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

test("the demo images through bad weather, ends parked and complete, and names its report", async () => {
  // It must use its own simulator, not the observatory that the environment names.
  const bystander = await startObservatory();
  const dir = tempDir();
  const { code, stdout } = await cli(dir, bystander.env, "demo", "--dir", "night");
  expect(stdout).toMatch(/UNSAFE[^]*flat frames[^]*dark frames[^]*parked and the camera is warm[^]*0 violations/);
  expect(stdout.match(/progress complete/g)).toHaveLength(5);
  expect(stdout.trimEnd().endsWith(join(dir, "night", "report.html"))).toBe(true);
  expect([code, existsSync(join(dir, "night", "report.html")), bystander.loaded]).toEqual([0, true, []]);

  expect(readFileSync(join(dir, "night", "report.md"), "utf8")).not.toContain("too dim");
  const journal = readFileSync(join(dir, "night", "PROGRESS.md"), "utf8");
  expect(await cli(dir, bystander.env, "demo", "--dir", "night")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("empty folder"),
  });
  expect(readFileSync(join(dir, "night", "PROGRESS.md"), "utf8")).toBe(journal);
});

test("call prints a tool's answer, and exits 1 on its error", async () => {
  const { dir, env } = await startObservatory();
  expect(JSON.parse((await cli(dir, env, "call", "get_site_profile")).stdout).site.latitude_deg).toBe(31.5);
  expect(JSON.parse((await cli(dir, env, "call", "get_night_status", "--json")).stdout).safe).toBe(true);
  for (const [args, message] of [
    [["start_sequence"], "No sequence is loaded"],
    [["get_event"], "Did you mean get_events?"],
    [["get_events", '{"sinse": 5}'], 'did you mean "since"'],
    [["get_events", "{since: 5}"], "one JSON object"],
  ] as const) {
    expect(await cli(dir, env, "call", ...args)).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  }
});

test("the stdio server lists 29 annotated tools with open schemas, within the size budget", async () => {
  const { dir, env } = await startObservatory();
  const client = new Client({ name: "test", version: "0" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [MAIN, "mcp"], cwd: dir, env }));
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  expect(client.getServerVersion()?.name).toBe("nina-planner");
  expect(tools).toHaveLength(29);
  console.info(`Tool list: ${JSON.stringify(tools).length} characters`);
  expect(JSON.stringify(tools).length).toBeLessThan(24_000);
  expect(JSON.stringify(tools)).not.toContain('"additionalProperties":false');
  expect(tools.filter(({ annotations }) => annotations?.readOnlyHint === undefined)).toEqual([]);
});

test("docs/tools.md is what the declarations generate (npm run docs)", () => {
  expect(readText(packagePath("docs/tools.md"))).toBe(toolsPage());
});
