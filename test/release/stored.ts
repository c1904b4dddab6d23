import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { packagePath } from "../../mcp/base/files.ts";

export const FIXTURES = packagePath("test/fixtures/release-1.0");
/** Stands for the folder that holds `project` and `images`. */
export const ROOT = "{ROOT}";
export const FIRST_NIGHT = "2026-11-09";
/** An hour after a person stopped the second night. */
export const REOPENED = "2026-11-10T23:00:00-06:00";

export const readFixture = (name: string) => JSON.parse(readFileSync(join(FIXTURES, name), "utf8"));

/** Every file under a folder, by its path from there. */
export function readTree(root: string): Record<string, string> {
  const paths = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(
    paths.sort().map((path) => [relative(root, path).replaceAll("\\", "/"), readFileSync(path, "latin1")]),
  );
}

export function writeTree(root: string, files: Record<string, string>) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text, "latin1");
  }
}

/** Puts the stored observatory into `root`, with an empty file for each image. */
export function restore(root: string) {
  const here = Buffer.from(root.replaceAll("\\", "/")).toString("latin1");
  const stored = Object.entries(readTree(join(FIXTURES, "observatory")));
  writeTree(root, Object.fromEntries(stored.map(([name, text]) => [name, text.replaceAll(ROOT, here)])));
  writeTree(root, Object.fromEntries(readFixture("images.json").map((name: string) => [name, ""])));
}
