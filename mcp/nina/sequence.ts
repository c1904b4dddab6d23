import { randomUUID } from "node:crypto";
import { z } from "zod";
import { runningPath, type SequenceNode, type SequenceTree } from "../model/sequence-tree.ts";
import { isFault, type NinaClient } from "./client.ts";
import { readEventHistory } from "./events.ts";

const optionalNumber = z.number().optional().catch(undefined);

const wireNodeSchema = z.object({
  Name: z.string().catch(""),
  Status: z.string().catch("CREATED"),
  ExposureTime: optionalNumber,
  ExposureCount: optionalNumber,
  Iterations: optionalNumber,
  CompletedIterations: optionalNumber,
  RemainingTime: z.unknown().optional(),
  Altitude: z.unknown().optional(),
  TargetIllumination: z.unknown().optional(),
  Issues: z.array(z.string()).default([]).catch([]),
});

const children = z.lazy(() => z.array(nodeSchema).default([]));

const nodeSchema: z.ZodType<SequenceNode> = wireNodeSchema
  .extend({ Items: children, Conditions: children, Triggers: children })
  .transform((wire) => ({
    name: wire.Name.replace(/_(Container|Condition|Trigger)$/, ""),
    status: wire.Status,
    exposureSeconds: wire.ExposureTime,
    exposureCount: wire.ExposureCount ?? 0,
    iterations: wire.Iterations,
    completedIterations: wire.CompletedIterations,
    mayWatchMonitor: mayWatchMonitor(wire),
    issues: wire.Issues,
    items: wire.Items,
    conditions: wire.Conditions,
    triggers: wire.Triggers,
  }));

/**
 * Built-in names follow N.I.N.A.'s language. But every built-in condition shows a figure, except the two that read
 * the safety monitor. A plugin's names are not translated.
 */
function mayWatchMonitor(wire: z.infer<typeof wireNodeSchema>): boolean {
  const figures = [wire.Iterations, wire.RemainingTime, wire.Altitude, wire.TargetIllumination];
  const isBareCondition = wire.Name.endsWith("_Condition") && figures.every((figure) => figure === undefined);
  return isBareCondition || /safe/i.test(wire.Name);
}

export const treeSchema = z
  .tuple([z.object({ GlobalTriggers: z.array(nodeSchema) })], nodeSchema)
  .transform(([root, ...areas]): SequenceTree => ({ globalTriggers: root.GlobalTriggers, areas }));

export async function readTree(nina: NinaClient): Promise<SequenceTree> {
  try {
    return await nina.read("sequence/json", treeSchema);
  } catch (error) {
    // After someone has posted an empty body there is no sequence at all, and only a load cures this error.
    const wiped = isFault(error, "refused") && error.reason === "Unknown error" && (await probe(nina)) === false;
    if (wiped) return { globalTriggers: [], areas: [] };
    throw error;
  }
}

/** The tree with every field that N.I.N.A. gives. */
export const readRawTree = (nina: NinaClient): Promise<unknown[]> => nina.read("sequence/json", z.array(z.unknown()));

/** Several times larger, and the only one with validation issues. */
export const readTreeWithIssues = (nina: NinaClient): Promise<SequenceTree> => nina.read("sequence/state", treeSchema);

// No sequence file can have this name.
const PROBE_NAME = randomUUID();

/**
 * No route reports the running flag, and the tree can show nothing running during a run. Loading a sequence that does
 * not exist changes nothing, and is refused in one of two ways that tell.
 */
async function probe(nina: NinaClient): Promise<boolean | undefined> {
  try {
    await nina.read("sequence/load", z.unknown(), { query: { sequenceName: PROBE_NAME } });
  } catch (error) {
    if (!isFault(error, "refused")) throw error;
    if (error.reason === "Sequence is already running") return true;
    if (error.reason === "Sequence not found") return false;
  }
  return undefined;
}

export async function isRunning(nina: NinaClient): Promise<boolean> {
  const answer = await probe(nina);
  if (answer !== undefined) return answer;
  if (runningPath((await readTree(nina)).areas).length > 0) return true;
  const events = await readEventHistory(nina, () => 0);
  return events.findLast(({ name }) => /^SEQUENCE-(STARTING|FINISHED)$/.test(name))?.name === "SEQUENCE-STARTING";
}

export const sendLoad = (nina: NinaClient, json: string): Promise<string> =>
  nina.command("sequence/load", { body: json, timeoutMs: 30_000 });

/** Without the flag, any validation issue opens a dialog that nobody is there to answer. */
export const sendStart = (nina: NinaClient): Promise<string> =>
  nina.command("sequence/start", { query: { skipValidation: true } });

/** Sets one property of the loaded sequence. Paths are positional: `Imaging-Items-0-Conditions-2-Iterations`. */
export const sendEdit = (nina: NinaClient, path: string, value: string): Promise<string> =>
  nina.command("sequence/edit", { query: { path, value } });

/** Only asks for cancellation. The End area does not run, and the mount keeps tracking. */
export const sendStop = (nina: NinaClient): Promise<string> => nina.command("sequence/stop");
