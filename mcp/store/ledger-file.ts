// Files that only grow, with a JSON value on each line. Several processes may add to one at once.
import type { z } from "zod";
import { messageOf } from "../base/errors.ts";
import { appendWhole, readTextIfPresent } from "../base/files.ts";

/** It starts on a new line, so that a line which a power cut tore costs only itself. */
export function appendEntries(path: string, entries: unknown[]): void {
  if (entries.length > 0) appendWhole(path, `\n${entries.map((entry) => JSON.stringify(entry)).join("\n")}\n`);
}

/** Undefined for a torn line, and for an entry of a later release. Neither was ever relied on. */
export function parseEntry<Schema extends z.ZodType>(line: string, schema: Schema): z.output<Schema> | undefined {
  try {
    return schema.safeParse(JSON.parse(line)).data;
  } catch {
    return undefined;
  }
}

export function readEntries<Schema extends z.ZodType>(path: string, schema: Schema): z.output<Schema>[] {
  const lines = (readTextIfPresent(path) ?? "").split("\n").filter(Boolean);
  return lines.map((line) => parseEntry(line, schema)).filter((entry) => entry !== undefined);
}

/** A count goes on without its ledger, and `problems` says so. */
export function withLedger<T>(problems: Set<string>, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Error && "code" in error)) throw error;
    problems.add(
      `The ledger cannot be used (${messageOf(error)}). Until it can, the hours of a folder that is archived may be ` +
        "lost. Check the permissions and free space of .nina-planner.",
    );
    return undefined;
  }
}
