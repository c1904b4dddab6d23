import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const packageRoot = dirname(createRequire(import.meta.url).resolve("nina-planner/package.json"));

/** A file shipped with the package, whether this code runs from the sources or from dist/. */
export function packagePath(...parts: string[]): string {
  return join(packageRoot, ...parts);
}

export function packageVersion(): string {
  return (JSON.parse(readText(packagePath("package.json"))) as { version: string }).version;
}

/** UTF-8 text, without its BOM. */
export function readText(path: string): string {
  return new TextDecoder().decode(readFileSync(path));
}

/** As `readText`, for a file that need not exist. */
export function readTextIfPresent(path: string): string | undefined {
  try {
    return readText(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}
