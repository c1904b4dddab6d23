import { type Log, openLog } from "./log.ts";
import { NinaClient } from "./nina/client.ts";
import type { Transport } from "./nina/transport.ts";
import { readSettings, type Settings } from "./settings.ts";

/** One observatory: its N.I.N.A., its settings and the folder that holds its plans and night files. */
export interface Context {
  nina: NinaClient;
  settings: Settings;
  projectDir: string;
  log: Log;
}

export function createContext(
  env: Record<string, string | undefined>,
  projectDir: string,
  transport?: Transport,
): Context {
  const settings = readSettings(env);
  const log = openLog(settings.logPath, projectDir);
  const nina = new NinaClient(settings.endpoint, { log: settings.logPath ? log : undefined, transport });
  return { nina, settings, projectDir, log };
}
