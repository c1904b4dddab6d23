// The opencode binaries that the tests drive. They are too large to be dependencies, so they are fetched on first use.
// Run this file to fetch both ahead of time.
import { execSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { packagePath } from "../mcp/base/files.ts";

export type Major = 1 | 2;

const onWindows = process.platform === "win32";
const platform = `${onWindows ? "windows" : process.platform}-${process.arch}`;

const RELEASES: Record<Major, { name: string; version: string }> = {
  1: { name: `opencode-${platform}`, version: "1.19.5" },
  2: { name: `@opencode/cli-${platform}`, version: "2.2.5" },
};

/** The path of the pinned binary, installed if it is missing. */
export function installOpencode(major: Major): string {
  const { name, version } = RELEASES[major];
  const folder = packagePath("node_modules", ".cache", "opencode", version);
  const binary = join(folder, "node_modules", name, "bin", onWindows ? "opencode.exe" : "opencode");
  if (existsSync(binary)) return binary;

  // Test files run in parallel: each installs aside, and the first to finish moves its copy into place.
  mkdirSync(dirname(folder), { recursive: true });
  const staging = mkdtempSync(`${folder}-`);
  try {
    writeFileSync(join(staging, "package.json"), JSON.stringify({ private: true, dependencies: { [name]: version } }));
    execSync("npm install --prefix . --ignore-scripts --no-audit --no-fund", { cwd: staging, stdio: "pipe" });
    renameSync(staging, folder);
  } catch (error) {
    if (!existsSync(binary)) throw error;
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
  return binary;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const major of [2, 1] as const) console.log(installOpencode(major));
}
