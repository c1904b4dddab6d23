import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { toLocalPath } from "../../mcp/base/paths.ts";

const STAND_IN = fileURLToPath(new URL("stand-in.mjs", import.meta.url));
const PROGRAMS = ["tasklist", "taskkill", "schtasks", "powershell", "cmd", "whoami"].map((name) => `${name}.exe`);
export const TEMP = "C:\\Users\\O'Neil & Co\\Temp";

/** Fills a folder with stand-ins for Windows' programs. It serves as the whole of PATH, and as the drive's root. */
export function installStandIns(dir: string, initial: object = {}) {
  const read = (name: string) => (existsSync(join(dir, name)) ? readFileSync(join(dir, name), "utf8") : "");
  const privileges = "SeSystemtimePrivilege  Change the system time  Disabled";
  writeFileSync(join(dir, "state.json"), JSON.stringify({ running: false, shiftMs: 0, privileges, ...initial }));
  for (const name of PROGRAMS) {
    const script = `#!/bin/sh\nexec "${process.execPath}" "${STAND_IN}" "${dir}" ${name} "$@"\n`;
    writeFileSync(join(dir, name), script, { mode: 0o755 });
  }
  mkdirSync(toLocalPath(TEMP, dir), { recursive: true });
  return {
    read,
    state: () => JSON.parse(read("state.json")),
    calls: (program: string): string[][] =>
      read("calls.jsonl")
        .split("\n")
        .filter((line) => line.startsWith(`["${program}"`))
        .map((line) => JSON.parse(line).slice(1)),
  };
}
