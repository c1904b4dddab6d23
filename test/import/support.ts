import { join } from "node:path";
import { vi } from "vitest";
import { createContext } from "../../mcp/context.ts";
import { readArchive } from "../../mcp/frames/archive.ts";
import { readRig } from "../../mcp/nina/rig.ts";
import { put } from "../headers/files.ts";
import { type ObservatoryOptions, startObservatory, tempDir } from "../support/observatory.ts";

export async function startImporting(options?: ObservatoryOptions) {
  const observatory = await startObservatory(options);
  const context = createContext(observatory.env, observatory.dir);
  return { ...observatory, archive: async () => readArchive(context, await readRig(context.nina)) };
}

/** Runs this code in the readers, before each file that they open. */
export function beforeOpening(code: string) {
  const patch = `const fs = require("fs"), open = fs.openSync;
    const pause = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
    fs.openSync = (path, ...rest) => {
      ${code}
      return open(path, ...rest);
    };
    require("module").syncBuiltinESMExports();`;
  vi.stubEnv("NODE_OPTIONS", `--require ${JSON.stringify(put(join(tempDir(), "patch.cjs"), patch))}`);
}
