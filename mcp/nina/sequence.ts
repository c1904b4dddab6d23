import { randomUUID } from "node:crypto";
import { z } from "zod";
import { isFault, type NinaClient } from "./client.ts";
import { readEventHistory } from "./events.ts";

const nodeFields = {
  Name: z.string().catch(""),
  Status: z.string().catch("CREATED"),
  ExposureTime: z.number().optional().catch(undefined),
  /** Frames taken by this instruction so far. Loops reset statuses, but never this. */
  ExposureCount: z.number().optional().catch(undefined),
  Iterations: z.number().optional().catch(undefined),
  CompletedIterations: z.number().optional().catch(undefined),
  TargetDrift: z.number().optional().catch(undefined),
  /** Only in `sequence/state`. */
  Issues: z.array(z.string()).optional().catch(undefined),
};

export interface SequenceNode extends z.infer<z.ZodObject<typeof nodeFields>> {
  Items?: SequenceNode[];
  Conditions?: SequenceNode[];
  Triggers?: SequenceNode[];
}

const nodeSchema: z.ZodType<SequenceNode> = z.object({
  ...nodeFields,
  get Items() {
    return z.array(nodeSchema).optional();
  },
  get Conditions() {
    return z.array(nodeSchema).optional();
  },
  get Triggers() {
    return z.array(nodeSchema).optional();
  },
});

export interface SequenceTree {
  globalTriggers: SequenceNode[];
  /** Start, Targets and End, by position: their names follow N.I.N.A.'s language. */
  areas: SequenceNode[];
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

export function* walk(nodes: SequenceNode[]): Generator<SequenceNode> {
  for (const node of nodes) {
    yield node;
    yield* walk([...(node.Conditions ?? []), ...(node.Triggers ?? []), ...(node.Items ?? [])]);
  }
}

export const allNodes = (tree: SequenceTree): SequenceNode[] => [...walk([...tree.globalTriggers, ...tree.areas])];

/** A node's name without the suffix that the API adds. */
export const nameOf = (node: SequenceNode): string => node.Name.replace(/_(Container|Condition|Trigger)$/, "");

/** From the running area down to the running instruction or trigger. */
export function runningPath(nodes: SequenceNode[]): SequenceNode[] {
  const node = nodes.find(({ Status }) => Status === "RUNNING");
  return node ? [node, ...runningPath([...(node.Items ?? []), ...(node.Triggers ?? [])])] : [];
}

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

/** Only asks for cancellation. The End area does not run, and the mount keeps tracking. */
export const sendStop = (nina: NinaClient): Promise<string> => nina.command("sequence/stop");
