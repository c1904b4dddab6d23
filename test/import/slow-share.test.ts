import { join } from "node:path";
import { expect, it } from "vitest";
import { fits, put, startOf, SUB } from "../headers/files.ts";
import { tempDir } from "../support/observatory.ts";
import { beforeOpening, startImporting } from "./support.ts";

it("does not take a slow share for a dead one while a large answer is on its way", async () => {
  const path = tempDir();
  // No two frames share a setting, and JSON spends six bytes on each such character. So no pipe holds a whole answer.
  const long = "\x01".repeat(55);
  for (let index = 0; index < 2500; index++) {
    const cards = { ...SUB, ...startOf(index), OBJECT: `${index} ${long}`, FILTER: long, INSTRUME: long };
    put(join(path, `night ${Math.floor(index / 500)}`, `${index}.fits`), fits(cards));
  }
  beforeOpening("if (/night 4/.test(path)) pause(25);");
  const { ok } = await startImporting();
  expect((await ok("import_history", { path })).data.frames).toBe(2500);
});
