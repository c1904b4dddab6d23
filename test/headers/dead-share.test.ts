import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { startArchive } from "../frames/archive.ts";
import { tempDir } from "../support/observatory.ts";
import { put } from "./files.ts";

it("says that a dead share does not answer, waits for it only once, and counts again when it is back", async () => {
  const dead = put(join(tempDir(), "dead"), "");
  const hang = `const fs = require("fs"), list = fs.readdirSync;
    fs.readdirSync = (path, ...rest) => {
      while (/images/.test(path) && fs.existsSync(${JSON.stringify(dead)})) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
      return list(path, ...rest);
    };
    require("module").syncBuiltinESMExports();`;
  vi.stubEnv("NODE_OPTIONS", `--require ${JSON.stringify(put(join(tempDir(), "hang.cjs"), hang))}`);
  const { frame, fails, ok, file_path, counts } = await startArchive();
  frame();

  expect(await fails("get_plan_progress", { file_path })).toMatch(/images does not answer \(nothing for 10 s\)/);
  const waits = vi.spyOn(Atomics, "wait");
  expect(await fails("get_plan_progress", { file_path })).toContain("does not answer");
  expect(waits.mock.calls.filter(([, , , ms]) => ms! > 0)).toEqual([]);
  await ok("get_night_status");

  rmSync(dead);
  await vi.waitFor(async () => expect(await counts()).toEqual([1]), { timeout: 30_000, interval: 200 });
}, 120_000);
