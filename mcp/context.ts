import { type Log, openLog } from "./base/log.ts";
import { readSettings, type Settings } from "./base/settings.ts";
import { NinaClient } from "./nina/client.ts";
import type { Transport } from "./nina/transport.ts";

/** One observatory: its N.I.N.A., its settings and the folder that holds its plans and night files. */
export interface Context {
  nina: NinaClient;
  settings: Settings;
  projectDir: string;
  log: Log;
  /** Set for a call whose caller wants to hear how far long work has got. */
  progress?: (done: number, total: number, what: string) => void;
}

/**
 * Who is calling. The worker and the guard are `unattended`; a session with a person in opencode is `chat`; about any
 * other `client` nothing is known.
 */
export type Caller = "unattended" | "chat" | "client";

export interface ToolContext extends Context {
  caller: Caller;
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
