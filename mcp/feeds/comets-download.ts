import { join } from "node:path";
import { messageOf, UserError } from "../base/errors.ts";
import { writeWhole } from "../base/files.ts";
import { MAX_USER_FILE_BYTES } from "../base/user-file.ts";
import { COMET_FILE, parseComets } from "./comets.ts";

export const COMETS_URL = "https://www.minorplanetcenter.net/iau/MPCORB/CometEls.txt";
const TIMEOUT_MS = 60_000;

async function download(url: string): Promise<Buffer> {
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok || !response.body) throw new Error(`it answered ${response.status}`);
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of response.body) {
    bytes += chunk.length;
    if (bytes > MAX_USER_FILE_BYTES) throw new Error(`it is over the limit of ${MAX_USER_FILE_BYTES / 1e6} MB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Replaces the folder's file only with a whole list of orbits: a hotel's login page also answers 200. */
export async function downloadComets(projectDir: string, url: string): Promise<{ path: string; count: number }> {
  const refuse = (why: string): never => {
    throw new UserError(`The comets' orbits could not be downloaded from ${url}: ${why}. Nothing was changed.`);
  };
  const bytes = await download(url).catch((error: unknown) => refuse(messageOf((error as Error).cause ?? error)));
  const { comets, unreadLines } = parseComets(new TextDecoder().decode(bytes));
  if (comets.length <= unreadLines.length) refuse("its answer is no list of orbits");
  const path = join(projectDir, COMET_FILE);
  writeWhole(path, bytes);
  return { path, count: comets.length };
}
