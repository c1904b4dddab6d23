import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { fits, put, startOf, SUB } from "../headers/files.ts";
import { tempDir } from "../support/observatory.ts";
import { beforeOpening, startImporting } from "./support.ts";

const FRAMES = 8000;

it("shares a large folder between two readers, and mixes up no answers after a share has died in the middle", async () => {
  const path = tempDir();
  for (let index = 0; index < FRAMES; index++)
    put(join(path, `night ${index >> 9}`, `${index}.fits`), fits({ ...SUB, ...startOf(index) }));
  const dead = put(join(tempDir(), "dead"), "");
  beforeOpening(`while (/night 10/.test(path) && fs.existsSync(${JSON.stringify(dead)})) pause(50);`);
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
