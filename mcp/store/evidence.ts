// N.I.N.A. forgets its events when it restarts, and says nothing while it is down. What a report needs is kept here.
import { join } from "node:path";
import { z } from "zod";
import { zoneFromOffset } from "../base/time.ts";
import type { Profile } from "../model/profile.ts";
import type { CountingRig, Rig } from "../model/rig.ts";
import { readState, STATE_DIR, writeState } from "./state.ts";

const spanSchema = z.object({ startMs: z.number(), endMs: z.number() });

/** One run of N.I.N.A., from its launch until it was last asked. */
const runSchema = spanSchema.extend({
  events: z.array(z.object({ name: z.string(), atMs: z.number(), text: z.string().optional() })),
  unsafe: z.array(spanSchema),
});

const thumbnailSchema = z.object({
  fileName: z.string(),
  target: z.string(),
  caption: z.string(),
  dataUrl: z.string().regex(/^data:image\/(jpeg|png);base64,[\w+/=]*$/),
});

const evidenceSchema = z.object({
  runs: z.array(runSchema),
  thumbnails: z.array(thumbnailSchema),
  notes: z.string(),
});

export type NinaRun = z.infer<typeof runSchema>;
export type NightEvent = NinaRun["events"][number];
export type Thumbnail = z.infer<typeof thumbnailSchema>;
export type Evidence = z.infer<typeof evidenceSchema>;

const evidencePath = (projectDir: string, date: string): string =>
  join(projectDir, STATE_DIR, "reports", `${date}.json`);

export const readEvidence = (projectDir: string, date: string): Evidence =>
  readState(evidencePath(projectDir, date), evidenceSchema) ?? { runs: [], thumbnails: [], notes: "" };

/** Reads afresh and writes at once, because the guard and a tool server may both add to it. */
export function addEvidence(projectDir: string, date: string, change: (kept: Evidence) => Partial<Evidence>): Evidence {
  const kept = readEvidence(projectDir, date);
  const evidence = { ...kept, ...change(kept) };
  if (JSON.stringify(evidence) !== JSON.stringify(kept)) writeState(evidencePath(projectDir, date), evidence);
  return evidence;
}

export const withRun = (runs: NinaRun[], run: NinaRun | undefined): NinaRun[] =>
  run ? [...runs.filter(({ startMs }) => startMs !== run.startMs), run].sort((a, b) => a.startMs - b.startMs) : runs;

const rigSchema = z.object({
  // Our own copy of a profile that was parsed when it was read.
  profile: z.custom<Profile>(
    (value) => z.object({ imageDir: z.string(), site: z.object({}) }).safeParse(value).success,
  ),
  ninaMs: z.number(),
  hostMs: z.number(),
  offsetMinutes: z.number(),
});

const rigPath = (projectDir: string): string => join(projectDir, STATE_DIR, "rig.json");

export function rememberRig(projectDir: string, { profile, nowMs, zone }: Rig): void {
  writeState(rigPath(projectDir), { profile, ninaMs: nowMs, hostMs: Date.now(), offsetMinutes: zone(nowMs) });
}

/** The profile as it was last seen, with N.I.N.A.'s clock carried forward from then. */
export function recallRig(projectDir: string): CountingRig | undefined {
  const kept = readState(rigPath(projectDir), rigSchema);
  if (!kept) return undefined;
  const nowMs = kept.ninaMs + Math.max(0, Date.now() - kept.hostMs);
  return { profile: kept.profile, nowMs, zone: zoneFromOffset(kept.offsetMinutes, kept.ninaMs) };
}
