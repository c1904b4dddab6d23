import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { tools as declared } from "../../mcp/tools/index.ts";
import { packagePath, readText } from "../../mcp/base/files.ts";
import { toolsPage } from "../../scripts/tools-page.ts";
import { startObservatory, tempDir } from "../support/observatory.ts";
import { CLI, type Place, startCli } from "../support/processes.ts";

const cli = (dir: string, env: Place["env"], ...args: string[]) => startCli({ dir, env }, ...args).ended;

test("the demo shelters, takes a ruined frame again, ends parked, exports, and names its report", async () => {
  // It must use its own simulator, not the observatory that the environment names.
  const bystander = await startObservatory();
  const dir = tempDir();
  const { code, stdout } = await cli(dir, bystander.env, "demo", "--dir", "night");
  expect(stdout).toMatch(/UNSAFE[^]*parked the mount[^]*clear again/);
  expect(stdout).toMatch(/M31: the \S+ frame is ruined[^]*Replanned, to take[^]*M31: 2 of 2 h kept/);
  expect(stdout).toMatch(/Across the meridian[^]*flat frames[^]*dark frames[^]*parked and the camera is warm/);
  expect(stdout).toMatch(/found 0 violations[^]*M31 .* complete[^]*Heart Nebula .* of 20 h {2}likely done 2026-/);
  const filesIn = (...path: string[]) => readdirSync(join(dir, "night", ...path), { recursive: true }).map(String);
  const exported = filesIn("exports", "M31-siril").filter((name) => /lights.*\.fits$/.test(name));
  const taken = filesIn("images").filter((name) => /M31.*LIGHT.*\.fits$/.test(name));
  expect([exported.length, taken.length]).toEqual([60, 61]);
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
    [["get_events", "{since: 5}"], "key=value"],
    [["get_events", "since=soon"], "since: Invalid input: expected number"],
  ] as const) {
    expect(await cli(dir, env, "call", ...args)).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  }
});

test("call takes key=value, and every path may begin with ~", async () => {
  const observatory = await startObservatory();
  const [dir, home] = [tempDir(), tempDir()];
  const env = { ...observatory.env, HOME: home, USERPROFILE: home, NINA_PLANNER_LOG: "~/debug.log" };
  expect((await cli(dir, env, "init", "~\\sky watch")).stdout).toContain(join(home, "sky watch"));
  writeFileSync(join(home, "list.md"), "- M31 L 60s x 5\n");
  const plan = await cli(dir, env, "call", "plan_night", "wishlist=~/list.md", "rules.min_altitude=35", "chart=false");
  expect(plan).toMatchObject({ code: 0, stdout: expect.stringContaining("M31") });
  expect(readText(join(home, "debug.log"))).toContain('"rules":{"min_altitude":35},"chart":false');
  expect((await cli(dir, env, "simulate", "--scenario", "~/list.md")).stderr).toContain(join(home, "list.md"));
  expect(existsSync(join(dir, "~"))).toBe(false);
});

test("the stdio server lists annotated tools with open schemas, within the size budget", async () => {
  const { dir, env } = await startObservatory();
  const client = new Client({ name: "test", version: "0" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd: dir, env }));
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  expect(client.getServerVersion()?.name).toBe("nina-planner");
  expect(tools.map(({ name }) => name)).toEqual(declared.map(({ name }) => name));
  console.info(`Tool list: ${JSON.stringify(tools).length} characters`);
  expect(JSON.stringify(tools).length).toBeLessThan(24_000);
  expect(JSON.stringify(tools)).not.toContain('"additionalProperties":false');
  expect(tools.filter(({ annotations }) => annotations?.readOnlyHint === undefined)).toEqual([]);
});

test("docs/tools.md is what the declarations generate (npm run docs)", () => {
  expect(readText(packagePath("docs/tools.md"))).toBe(toolsPage());
});
