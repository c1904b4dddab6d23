// What the lights themselves cannot say: how each token was shot, what each target had, and what the owner was told.
import { z } from "zod";
import { appendEntries, readEntries } from "./ledger-file.ts";
import { storedPath } from "./stored-file.ts";

/** Where a token's lights were aimed, and through what, from a moment on. */
const placementSchema = z.object({
  kind: z.literal("placement"),
  token: z.string(),
  sinceMs: z.number(),
  target: z.string(),
  at: z.object({ raHours: z.number(), decDeg: z.number() }),
  angleDeg: z.number().optional(),
  comet: z.string().optional(),
  optics: z.object({
    camera: z.string().optional(),
    focalLengthMm: z.number().optional(),
    fieldDeg: z.tuple([z.number(), z.number()]).optional(),
  }),
  /** The filter of a rig with no wheel. */
  fitted: z.string().optional(),
});

/** A line's hours, with the terms on which they were counted. */
const accountSchema = z.object({
  kind: z.literal("account"),
  key: z.string(),
  terms: z.string(),
  keptSeconds: z.number(),
  /** What the last change of terms cost, and its notice. */
  loss: z.object({ id: z.string(), text: z.string() }).optional(),
});

/** Another token whose lights a pane of a line with `id=` has counted. */
const tieSchema = z.object({ kind: z.literal("tie"), pane: z.string(), token: z.string() });

const noticeSchema = z.object({
  kind: z.literal("notice"),
  id: z.string(),
  text: z.string(),
  atMs: z.number(),
  /** The folders that it is about. */
  folders: z.array(z.string()).optional(),
});

const toldSchema = z.object({ kind: z.literal("told"), id: z.string() });

const entrySchema = z.discriminatedUnion("kind", [placementSchema, accountSchema, tieSchema, noticeSchema, toldSchema]);

export type HistoryEntry = z.output<typeof entrySchema>;
export type Placement = z.output<typeof placementSchema>;
export type RaisedNotice = z.output<typeof noticeSchema>;

export class History {
  /** By token, oldest first. */
  readonly placements = new Map<string, Placement[]>();
  readonly accounts = new Map<string, z.output<typeof accountSchema>>();
  /** Tokens by the token of the pane that they are tied to. */
  readonly ties = new Map<string, Set<string>>();
  readonly notices = new Map<string, RaisedNotice>();
  readonly told = new Set<string>();
  readonly #path: string;
  readonly #unsaved: HistoryEntry[] = [];

  constructor(projectDir: string) {
    this.#path = storedPath(projectDir, "ledger", "history.jsonl");
  }

  load(): this {
    for (const entry of readEntries(this.#path, entrySchema)) this.assume(entry);
    return this;
  }

  /** For this count only. */
  assume(entry: HistoryEntry): void {
    if (entry.kind === "placement") {
      this.placements.set(entry.token, [...(this.placements.get(entry.token) ?? []), entry]);
    } else if (entry.kind === "account") this.accounts.set(entry.key, entry);
    else if (entry.kind === "tie")
      this.ties.set(entry.pane, (this.ties.get(entry.pane) ?? new Set<string>()).add(entry.token));
    else if (entry.kind === "told") this.told.add(entry.id);
    else if (!this.notices.has(entry.id)) this.notices.set(entry.id, entry);
  }

  add(entry: HistoryEntry): void {
    this.assume(entry);
    this.#unsaved.push(entry);
  }

  save(): void {
    appendEntries(this.#path, this.#unsaved.splice(0));
  }
}

export interface Notice {
  id: string;
  text: string;
}

/** What counts have found and the owner has not yet been sent. It reads one small file, and counts nothing. */
export function untoldNotices(projectDir: string): Notice[] {
  const { notices, told } = new History(projectDir).load();
  return [...notices.values()].filter(({ id }) => !told.has(id)).map(({ id, text }) => ({ id, text }));
}

export function markTold(projectDir: string, ids: string[]): void {
  const history = new History(projectDir);
  for (const id of ids) history.add({ kind: "told", id });
  history.save();
}
