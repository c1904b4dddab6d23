// N.I.N.A. forgets its events when it restarts, and says nothing while it is down. What a report needs is kept here.
import { z } from "zod";
import { zoneFromOffset } from "../base/time.ts";
import type { Profile } from "../model/profile.ts";
import type { CountingRig } from "../model/rig.ts";
import { readStored, storedPath, updateStored } from "./stored-file.ts";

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

const NO_EVIDENCE: Evidence = { runs: [], thumbnails: [], notes: "" };

const evidencePath = (projectDir: string, date: string): string => storedPath(projectDir, "reports", `${date}.json`);

export const readEvidence = (projectDir: string, date: string): Evidence => ({
  ...NO_EVIDENCE,
  ...readStored(evidencePath(projectDir, date), evidenceSchema).values,
});

export function addEvidence(projectDir: string, date: string, change: (kept: Evidence) => Partial<Evidence>): Evidence {
  let evidence = NO_EVIDENCE;
  updateStored(evidencePath(projectDir, date), evidenceSchema, ({ values }) => {
    const kept = { ...NO_EVIDENCE, ...values };
    return (evidence = { ...kept, ...change(kept) });
  });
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

/** The profile as it was last seen, with both clocks at that moment. */
export type KeptRig = z.infer<typeof rigSchema>;

const rigPath = (projectDir: string): string => storedPath(projectDir, "rig.json");

export const toKeptRig = ({ profile, nowMs, zone }: CountingRig): KeptRig => ({
  profile,
  ninaMs: nowMs,
  hostMs: Date.now(),
  offsetMinutes: zone(nowMs),
});

export const keepRig = (projectDir: string, rig: KeptRig): void =>
  updateStored(rigPath(projectDir), rigSchema, () => rig);

export const rememberRig = (projectDir: string, rig: CountingRig): void => keepRig(projectDir, toKeptRig(rig));

/** The profile as it was last seen, with N.I.N.A.'s clock carried forward from then. */
export function recallRig(projectDir: string): CountingRig | undefined {
  const kept = rigSchema.safeParse(readStored(rigPath(projectDir), rigSchema).values).data;
  if (!kept) return undefined;
  const nowMs = kept.ninaMs + Math.max(0, Date.now() - kept.hostMs);
  return { profile: kept.profile, nowMs, zone: zoneFromOffset(kept.offsetMinutes, kept.ninaMs) };
}
