import { cpSync, readdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../mcp/base/files.ts";
import { startObservatory, tempDir } from "../support/observatory.ts";
import { startHost } from "../support/opencode/host.ts";
import { startModel } from "../support/opencode/model.ts";
import { cli } from "./support.ts";

const read = (dir: string, name: string) => readFileSync(join(dir, name), "utf8");

test("it makes the folder, and says what it wrote and what comes next", async () => {
  const parent = tempDir();
  const dir = join(parent, "Étoile's roof", "one");
  const { code, stdout } = await cli(["init", "Étoile's roof/one"], parent);
  expect(code).toBe(0);
  expect(readdirSync(dir).sort()).toEqual(["AGENTS.md", "PLAN.md", "opencode.json"]);
  for (const text of ["wrote PLAN.md", "wrote AGENTS.md", "wrote opencode.json", "nina-planner doctor"]) {
    expect(stdout).toContain(text);
  }
  const [[entry]] = JSON.parse(read(dir, "opencode.json")).plugin;
  expect(resolve(dir, entry)).toBe(realpathSync(packagePath()));
});

test("a package that is installed inside the folder is named by a relative path", async () => {
  const dir = tempDir();
  const root = join(dir, "node_modules", "nina-planner");
  for (const name of ["package.json", "AGENTS.md", "dist"])
    cpSync(packagePath(name), join(root, name), { recursive: true });
  symlinkSync(packagePath("node_modules"), join(root, "node_modules"), "junction");
  await cli(["init"], dir, {}, root);
  expect(JSON.parse(read(dir, "opencode.json")).plugin).toEqual([["./node_modules/nina-planner", {}]]);
});

test("it overwrites nothing", async () => {
  const dir = tempDir();
  writeFileSync(join(dir, "PLAN.md"), "- M31");
  writeFileSync(join(dir, "opencode.jsonc"), "{} // mine");
  const { stdout } = await cli(["init"], dir);
  expect(readdirSync(dir).sort()).toEqual(["AGENTS.md", "PLAN.md", "opencode.jsonc"]);
  expect([read(dir, "PLAN.md"), read(dir, "opencode.jsonc")]).toEqual(["- M31", "{} // mine"]);
  expect(stdout).toMatch(/kept +PLAN\.md/);
  expect(stdout).toContain('"plugin" in opencode.jsonc must list');
  expect(stdout).not.toContain("Nothing moves");
});

test("a file in place of the folder is a clear error", async () => {
  const dir = tempDir();
  writeFileSync(join(dir, "taken"), "");
  expect(await cli(["init", "taken"], dir)).toMatchObject({ code: 1, stderr: expect.stringMatching(/^Cannot set up/) });
});

test("its PLAN.md starts nothing, and its examples work once they leave the comment", async () => {
  const observatory = await startObservatory({ start: "2026-11-09T20:00:00-06:00" });
  const { dir, simulator, call, ok, write, advance, loaded } = observatory;
  await cli(["init"], dir);
  for (const input of [{ unattended: true }, {}])
    expect((await call("run_night", input)).data?.outcome).toBe("nothing");
  await advance(3600);
  expect(loaded).toEqual([]);
  expect(simulator.calls).toEqual([]);

  const template = read(dir, "PLAN.md");
  write("PLAN.md", template.slice(template.indexOf("- M31"), template.indexOf("-->")));
  expect((await ok("check_setup")).text).toContain("lists 4 target(s), all understood");
  expect((await ok("run_night")).data.outcome).toBe("started");
});

test("the real opencode loads the plugin from its opencode.json", async () => {
  const { dir, env, simulator } = await startObservatory();
  expect((await cli(["init"], dir)).code).toBe(0);
  const model = await startModel(() => ({ text: "Nothing to do." }));
  const host = await startHost({ dir, modelUrl: model.url, env });
  onTestFinished(() => host.stop());
  const { data: servers } = await host.api("GET", "/api/mcp");
  expect(servers).toMatchObject([{ name: "nina-planner", status: { status: "connected" } }]);
  expect(simulator.calls).toEqual([]);
});
