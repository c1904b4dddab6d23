import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { packagePath } from "../../mcp/base/files.ts";
import { readStoredState } from "../../mcp/store/state.ts";
import { tempDir } from "../support/observatory.ts";
import { startProcess } from "../support/processes.ts";

test("processes that change the stored state at once lose no update", async () => {
  const dir = tempDir();
  const script = `
    const { changeState } = await import(${JSON.stringify(pathToFileURL(packagePath("dist/mcp/store/state-changes.js")))});
    for (let i = 0; i < 100; i++) changeState(".", { kind: "stop-asked", by: "worker", interrupted: false, date: "" });`;
  const writers = [1, 2, 3].map(() => startProcess(process.execPath, ["--input-type=module", "-e", script], { dir }));
  for (const { ended } of writers) expect(await ended).toMatchObject({ code: 0 });
  expect(readStoredState(dir).stopCount).toBe(300);
});
