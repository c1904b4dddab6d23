import { createContext } from "../../mcp/context.ts";
import { readArchive } from "../../mcp/frames/archive.ts";
import { readRig } from "../../mcp/nina/rig.ts";
import { type ObservatoryOptions, startObservatory } from "../support/observatory.ts";

export async function startImporting(options?: ObservatoryOptions) {
  const observatory = await startObservatory(options);
  const context = createContext(observatory.env, observatory.dir);
  return { ...observatory, archive: async () => readArchive(context, await readRig(context.nina)) };
}
