// What a user gets: the package installed outside the checkout, from the committed tree. It needs the npm registry.
import { execSync } from "node:child_process";
import { existsSync, lstatSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { packagePath, readTextIfPresent } from "../../mcp/base/files.ts";
import { startObservatory, tempDir } from "../support/observatory.ts";
import { startHost, until } from "../support/opencode/host.ts";
import { calls, startModel } from "../support/opencode/model.ts";
import { DARK, lights, skipUntil, tool } from "../support/opencode/project.ts";
import { startProcess } from "../support/processes.ts";
import { watchDemo } from "../web/support.ts";

const run = (command: string, cwd: string) => execSync(command, { cwd, encoding: "utf8", stdio: "pipe" });

const sizeOf = (dir: string) =>
  readdirSync(dir, { recursive: true, encoding: "utf8" }).reduce(
    (sum, name) => sum + lstatSync(join(dir, name)).size,
    0,
  );

const SOURCES = {
  "npm pack": () => {
    const dir = tempDir();
    run(`npm pack "${packagePath()}"`, dir);
    return join(dir, readdirSync(dir)[0]!);
  },
  "a git URL": () => `git+${pathToFileURL(packagePath()).href}`,
};

test.each(Object.entries(SOURCES))(
  "installed from %s, the demo runs, the page is served, and opencode loads the plugin",
  async (name, source) => {
    const dir = tempDir();
    writeFileSync(join(dir, "package.json"), '{ "private": true }');
    run(`npm install "${source()}"`, dir);
    const megabytes = sizeOf(join(dir, "node_modules")) / 1e6;
    console.info(`Installed from ${name}: ${megabytes.toFixed(1)} MB`);
    expect(megabytes).toBeLessThanOrEqual(80);
    expect(existsSync(join(dir, "node_modules/nina-planner/data/plan.schema.json"))).toBe(true);

    expect(run("npx --no nina-planner demo --dir night", dir)).toMatch(/0 violations[^]*report\.html/);

    const cli = join(dir, "node_modules/nina-planner/dist/cli/main.js");
    await watchDemo(startProcess(process.execPath, [cli, "demo", "--web", "--dir", "live"], { dir }));

    run("npx --no nina-planner init", dir);
    writeFileSync(join(dir, "PLAN.md"), '- M31 L 60s x 3 "before 20:00"\n');
    const observatory = await startObservatory({ start: DARK, speed: 5 });
    const { env, simulator } = observatory;
    const model = await startModel(calls([tool("get_night_status")]));
    onTestFinished(() => model.close());
    const host = await startHost({ dir, modelUrl: model.url, env });
    onTestFinished(() => host.stop());
    await until(() => readTextIfPresent(join(dir, "PROGRESS.md"))?.includes("Started the night"), "the start", 300_000);
    // The morning's report wakes the worker.
    await skipUntil(observatory, () => !simulator.isSequenceRunning);
    await until(() => model.turns.some(({ results }) => results[0]?.includes("parked")), "the worker's status");
    expect(lights(observatory)).toHaveLength(3);
  },
);
