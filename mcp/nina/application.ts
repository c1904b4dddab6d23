import { z } from "zod";
import { parseTime, sleep, type Zone, zoneFromOffset } from "../base/time.ts";
import type { Picture } from "../model/answer.ts";
import type { NinaTime } from "../model/rig.ts";
import type { NinaClient } from "./client.ts";

export const timeSchema = z.iso.datetime({ offset: true }).transform((text): NinaTime => {
  const nowMs = Date.parse(text);
  const [, sign, hours = "0", minutes = "0"] = /([+-])(\d\d):(\d\d)$/.exec(text) ?? [];
  const offsetMinutes = (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
  return { nowMs, zone: zoneFromOffset(offsetMinutes, nowMs) };
});

/** The one "now" of the observatory. N.I.N.A. is up exactly when this answers. */
export const readTime = (nina: NinaClient): Promise<NinaTime> => nina.read("time", timeSchema);

/** Changes when N.I.N.A. restarts, which also empties its histories and its sequence. */
export const readStartedAt = (nina: NinaClient): Promise<string> => nina.read("application-start", z.string());

export const readApiVersion = (nina: NinaClient): Promise<string> => nina.read("version", z.string());
export const readNinaVersion = (nina: NinaClient): Promise<string> => nina.read("version/nina", z.string());

/** Folder names only: a plugin listed here may still be switched off. */
export const readPlugins = (nina: NinaClient): Promise<string[]> =>
  nina.read("application/plugins", z.array(z.string()));

export interface LogLine {
  atMs: number;
  level: string;
  message: string;
}

const logRowsSchema = z.array(z.object({ Timestamp: z.string(), Level: z.string(), Message: z.string() }));
const LOG_PAGE_LINES = [200, 2000, 20_000, 200_000];

/** Everything logged from `sinceMs` on, oldest first. The API counts lines, so ask for more until they reach back. */
export async function readLogs(nina: NinaClient, sinceMs: number, zone: Zone): Promise<LogLine[]> {
  let lines: LogLine[] = [];
  for (const lineCount of LOG_PAGE_LINES) {
    const rows = await nina.read("application/logs", logRowsSchema, { query: { lineCount } });
    // Stack traces are dropped after counting, so a short page does not prove that the file has ended.
    const exhausted = lines.length > 0 && rows.length <= lines.length;
    lines = rows.map((row) => ({ atMs: parseTime(row.Timestamp, zone), level: row.Level, message: row.Message }));
    if (exhausted || lines.some((line) => line.atMs < sinceMs)) break;
  }
  return lines.filter((line) => line.atMs >= sinceMs).reverse();
}

const REPAINT_MS = 2000;

export async function captureDashboard(nina: NinaClient): Promise<Picture> {
  await nina.command("application/switch-tab", { query: { tab: "imaging" } });
  await sleep(REPAINT_MS);
  const base64 = await nina.command("application/screenshot");
  return { mimeType: "image/png", bytes: Buffer.from(base64, "base64") };
}
