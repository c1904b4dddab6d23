import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { fits, put, startOf, SUB } from "../headers/files.ts";
import { tempDir } from "../support/observatory.ts";
import { startImporting } from "./support.ts";

const FRAMES = 8000;

it("shares a large folder between two readers, and mixes up no answers after a share has died in the middle", async () => {
  const path = tempDir();
  for (let index = 0; index < FRAMES; index++)
    put(join(path, `night ${index >> 9}`, `${index}.fits`), fits({ ...SUB, ...startOf(index) }));
  const dead = put(join(tempDir(), "dead"), "");
  const hang = `const fs = require("fs"), open = fs.openSync;
    fs.openSync = (path, ...rest) => {
      while (/night 10/.test(path) && fs.existsSync(${JSON.stringify(dead)})) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
      return open(path, ...rest);
    };
    require("module").syncBuiltinESMExports();`;
  vi.stubEnv("NODE_OPTIONS", `--require ${JSON.stringify(put(join(tempDir(), "hang.cjs"), hang))}`);
  const { ok, fails, archive } = await startImporting();

  expect(await fails("import_history", { path })).toContain("does not answer");
  expect((await archive()).frames).toEqual([]);

  rmSync(dead);
  await vi.waitFor(() => ok("import_history", { path }), { timeout: 60_000, interval: 200 });
  const { frames } = await archive();
  expect(frames).toHaveLength(FRAMES);
  const isMisread = ({ name, startMs }: (typeof frames)[number]) =>
    startMs !== Date.parse(`${startOf(parseInt(name))["DATE-OBS"]}Z`);
  expect(frames.filter(isMisread)).toEqual([]);
});
