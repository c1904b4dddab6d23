// PROGRESS.md, which is for people and models. Code reads the events beside it.
import { join } from "node:path";
import { appendWhole, readTextIfPresent } from "../base/files.ts";
import { isoLocal, parseTime, type Zone } from "../base/time.ts";

export const JOURNAL_FILE = "PROGRESS.md";

export interface JournalEntry {
  /** NaN for a heading that someone wrote without a time. */
  atMs: number;
  /** `auto` for the tool server, `guard`, `worker` or `console`. */
  author: string;
  text: string;
}

export function appendJournal(projectDir: string, entry: JournalEntry, zone: Zone): void {
  // A line that starts with # would pass for the heading of another entry.
  const text = entry.text.trim().replace(/^(\s*)#/gm, "$1\\#");
  appendWhole(join(projectDir, JOURNAL_FILE), `\n## ${isoLocal(entry.atMs, zone)} — ${entry.author}\n\n${text}\n`);
}

/** Oldest first. People and older agents wrote freely here, so any heading starts an entry. */
export function readJournal(projectDir: string, zone: Zone): JournalEntry[] {
  const sections = (readTextIfPresent(join(projectDir, JOURNAL_FILE)) ?? "").split(/^(?=#{1,3} )/m);
  return sections.flatMap((section) => {
    const [, heading = "", body = ""] = /^(?:#+ (.*))?([^]*)$/.exec(section) ?? [];
    const stamp = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?/.exec(heading)?.[0] ?? "";
    const text = body.trim().replace(/^(\s*)\\#/gm, "$1#");
    return text ? [{ atMs: parseTime(stamp, zone), author: heading.split(" — ")[1]?.trim() ?? "", text }] : [];
  });
}
