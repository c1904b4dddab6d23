// What happened, as data. Each event also leaves its sentence in PROGRESS.md.
import { z } from "zod";
import { appendWhole, readTextIfPresent } from "../base/files.ts";
import type { Log } from "../base/log.ts";
import { isWithin, type Span } from "../base/spans.ts";
import { nightDate, SECOND_MS, type Zone } from "../base/time.ts";
import { ALERT_KINDS, titleOf } from "../model/alerts.ts";
import { appendJournal, type JournalEntry, readJournal } from "./journal.ts";
import { storedPath } from "./stored-file.ts";

const happeningSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal(["started", "replanned"]), marker: z.string().optional() }),
  z.object({ kind: z.literal("ended"), how: z.enum(["finished", "person", "aborted", "lost", "unknown"]) }),
  z.object({ kind: z.literal("stow"), stowed: z.boolean(), problems: z.array(z.string()) }),
  z.object({ kind: z.literal("alert"), alert: z.enum(ALERT_KINDS).optional().catch(undefined) }),
  // A remedy is anything else that the guard did about a fault.
  z.object({
    kind: z.literal(["stop-requested", "night-closed", "nina-started", "nina-stopped", "remedy", "cloud-wait", "note"]),
  }),
]);

const entrySchema = z.object({ atMs: z.number(), author: z.string(), text: z.string() });

/** An event without its time and author. */
export type Happening = z.infer<typeof happeningSchema> & { text: string };
export type JournalEvent = Happening & JournalEntry;

const eventsPath = (projectDir: string, date: string): string => storedPath(projectDir, "events", `${date}.jsonl`);

export function recordEvent(projectDir: string, event: JournalEvent, zone: Zone): void {
  try {
    // The leading line end closes a line that a full disk cut short.
    appendWhole(eventsPath(projectDir, nightDate(event.atMs, zone)), `\n${JSON.stringify(event)}`);
  } finally {
    appendJournal(projectDir, event, zone);
  }
}

function readEventFile(path: string, log: Log): JournalEvent[] {
  const lines = (readTextIfPresent(path) ?? "").split("\n").filter((line) => line.trim());
  return lines.flatMap((line) => {
    try {
      const raw: unknown = JSON.parse(line);
      // A later release may know more kinds.
      return [{ ...entrySchema.parse(raw), ...(happeningSchema.safeParse(raw).data ?? { kind: "note" as const }) }];
    } catch {
      log(`${path}: a damaged line was skipped`);
      return [];
    }
  });
}

/** Release 1.0 kept no events, so its nights are known by its wording. */
function fromWording(entry: JournalEntry): JournalEvent {
  const { author, text } = entry;
  if (author === "guard") {
    if (text.startsWith("The night has ended")) return { ...entry, kind: "night-closed" };
    if (!text.startsWith("ALERT")) return { ...entry, kind: "remedy" };
    return { ...entry, kind: "alert", alert: ALERT_KINDS.find((kind) => text.startsWith(`ALERT: ${titleOf(kind)}`)) };
  }
  if (author !== "auto") return { ...entry, kind: "note" };
  if (/^(Stow|Stop|A person stopped)/.test(text)) return { ...entry, kind: "stop-requested" };
  return { ...entry, kind: /^(Replanned|N\.I\.N\.A\. )/.test(text) ? "remedy" : "note" };
}

/** One night's events, oldest first, with whatever people wrote into PROGRESS.md meanwhile. */
export function readNightEvents(projectDir: string, day: Span, zone: Zone, log: Log): JournalEvent[] {
  const dates = new Set([day.startMs, day.endMs - 1].map((atMs) => nightDate(atMs, zone)));
  const events = [...dates].flatMap((date) => readEventFile(eventsPath(projectDir, date), log));
  const stamp = ({ atMs, author }: JournalEntry): string => `${Math.floor(atMs / SECOND_MS)} ${author}`;
  const recorded = new Set(events.map(stamp));
  const firstMs = events[0]?.atMs ?? Infinity;
  const written = readJournal(projectDir, zone)
    .filter((entry) => !recorded.has(stamp(entry)))
    .map((entry): JournalEvent => (entry.atMs < firstMs ? fromWording(entry) : { ...entry, kind: "note" }));
  return [...events, ...written].filter(({ atMs }) => isWithin(day, atMs)).sort((a, b) => a.atMs - b.atMs);
}
