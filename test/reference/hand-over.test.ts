// The export tests judge paths by a model of WBPP's matching, which is held here to cases from WBPP's own source.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { wbppValue } from "../export/wbpp.ts";
import { referencePath } from "../support/reference.ts";

const expected = JSON.parse(readFileSync(referencePath("hand-over", "expected.json"), "utf8"));

test.each<any>(expected.wbpp_paths)("WBPP reads $keyword in $path as $value", ({ keyword, path, value }) => {
  expect(wbppValue(keyword, path)).toBe(value);
});
