// What people have said about single lights. The last word on a light holds, and `auto` takes it back.
import { z } from "zod";
import { messageOf, UserError } from "../base/errors.ts";
import { MINUTE_MS } from "../base/time.ts";
import { appendEntries, readEntries } from "./ledger-file.ts";
import { storedPath } from "./stored-file.ts";

// A row and a header may give one light's start to the minute and to the second.
const SAME_START_MS = MINUTE_MS;

const verdictSchema = z.object({
  name: z.string(),
  startMs: z.number(),
  token: z.string().optional(),
  verdict: z.enum(["reject", "keep", "auto"]),
  reason: z.string().optional(),
  atMs: z.number(),
  /** Its filter had been set aside, and the person has now seen why. */
  retries: z.literal(true).optional(),
});

export type Verdict = z.output<typeof verdictSchema>;

/** A light goes by its name and start, so a verdict follows it to another folder. */
export type VerdictOf = (frame: Pick<Verdict, "name" | "startMs">, token: string | undefined) => Verdict | undefined;

function explained<T>(projectDir: string, verb: string, work: (path: string) => T): T {
  const path = storedPath(projectDir, "verdicts.jsonl");
  try {
    return work(path);
  } catch (error) {
    throw new UserError(`Cannot ${verb} ${path} (${messageOf(error)}). Check its permissions and the free space.`);
  }
}

export function readVerdicts(projectDir: string): VerdictOf {
  const byName = new Map<string, Verdict[]>();
  for (const verdict of explained(projectDir, "read", (path) => readEntries(path, verdictSchema))) {
    byName.set(verdict.name, [...(byName.get(verdict.name) ?? []), verdict]);
  }
  if (byName.size === 0) return () => undefined;
  return ({ name, startMs }, token) =>
    byName
      .get(name)
      ?.findLast(
        (verdict) =>
          Math.abs(verdict.startMs - startMs) < SAME_START_MS && (!token || !verdict.token || verdict.token === token),
      );
}

export const addVerdicts = (projectDir: string, verdicts: Verdict[]): void =>
  explained(projectDir, "write", (path) => appendEntries(path, verdicts));
