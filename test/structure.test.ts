import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { groupBy, mapValues, sum, sumBy, uniq } from "es-toolkit";
import { describe, expect, it } from "vitest";
import { packagePath } from "../mcp/base/files.ts";

/** A file that stands directly in mcp/ counts as a folder of its own. */
const folderOf = (path: string) => path.split("/")[0];

const files = readdirSync(packagePath("mcp"), { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".ts"))
  .map((path) => ({ path: path.replaceAll("\\", "/"), text: readFileSync(packagePath("mcp", path), "utf8") }));
const folders = groupBy(files, ({ path }) => folderOf(path));

/** Imports of types and lazy imports count too. */
const importedFolders = ({ path, text }: (typeof files)[number]) =>
  [...text.matchAll(/\b(?:from|import)\s*\(?"(\.[^"]+)"/g)]
    .map(([, target]) => folderOf(posix.join(posix.dirname(path), target)))
    .filter((folder) => folder !== folderOf(path));

/** What is left when folders that import nothing are taken away, again and again. */
function tangled(imports: Record<string, string[]>): string[] {
  const left = Object.entries(imports).filter(([, others]) => others.some((other) => other in imports));
  return left.length === Object.keys(imports).length ? Object.keys(imports) : tangled(Object.fromEntries(left));
}

describe("the folders of mcp/", () => {
  it("import each other in no circle", () => {
    const imports = mapValues(folders, (own) => uniq(own.flatMap(importedFolders)));
    expect(tangled(imports)).toEqual([]);
    expect(tangled({ ...imports, base: ["tools"] })).toContain("base");
  });

  it("hold at most a quarter of its lines each", () => {
    const lines = mapValues(folders, (own) => sumBy(own, ({ text }) => text.split("\n").length));
    const quarter = sum(Object.values(lines)) / 4;
    expect(Object.entries(lines).filter(([, count]) => count > quarter)).toEqual([]);
  });
});
