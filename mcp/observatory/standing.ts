import type { Context } from "../context.ts";
import { readStartedAt } from "../nina/application.ts";
import { allNodes, isRunning, nameOf, readTree, runningPath, walk } from "../nina/sequence.ts";
import type { SequenceNode, SequenceTree } from "../nina/sequence.ts";
import { CONTAINER } from "../sequence/names.ts";
import { type Loaded, readMemory } from "./memory.ts";

export type SequenceState = "empty" | "loaded" | "running" | "finished" | "interrupted";

/** Where N.I.N.A.'s sequence stands, and whose it is. */
export interface Standing {
  state: SequenceState;
  tree: SequenceTree;
  /** Our record of it. Absent for a sequence that we did not load. */
  ours?: Loaded;
  ninaStartedAt: string;
  /** Names from the running area down to the running instruction. */
  path: string[];
  /** The running step's position in the Target area. */
  stepIndex?: number;
}

const UNTOUCHED = ["CREATED", "DISABLED"];

export function idleState({ areas }: SequenceTree): Exclude<SequenceState, "running"> {
  if (areas.every((area) => !area.Items?.length)) return "empty";
  if (areas[2]?.Status === "FINISHED") return "finished";
  const touched = (node: SequenceNode): boolean => !UNTOUCHED.includes(node.Status) || (node.Items ?? []).some(touched);
  return areas.some(touched) ? "interrupted" : "loaded";
}

export async function readStanding({ nina, projectDir }: Context): Promise<Standing> {
  // The probe comes first: a sequence that ends between the two reads then shows as running, never as interrupted.
  const running = await isRunning(nina);
  const [tree, ninaStartedAt] = await Promise.all([readTree(nina), readStartedAt(nina)]);
  const { loaded, replaced } = readMemory(projectDir);
  const marker = tree.areas[0]?.Items?.[0];
  const path = runningPath(tree.areas);
  const stepIndex = tree.areas[1]?.Items?.findIndex((step) => step.Status === "RUNNING") ?? -1;
  return {
    state: running || (path.length > 0 && (await isRunning(nina))) ? "running" : idleState(tree),
    tree,
    ours: marker && [loaded, replaced].find((record) => record?.marker === nameOf(marker)),
    ninaStartedAt,
    path: path.map(nameOf),
    stepIndex: stepIndex < 0 ? undefined : stepIndex,
  };
}

export const isForeign = ({ ours, state }: Standing): boolean => !ours && state !== "empty";

export const framesTaken = (node: SequenceNode): number =>
  [...walk([node])].reduce((sum, inner) => sum + (inner.ExposureCount ?? 0), 0);

/** From a light step's first exposure until its end. Slewing and centring still count as between observations. */
export function isObserving({ state, ours, stepIndex, tree, path }: Standing): boolean {
  if (state !== "running" || stepIndex === undefined || !ours?.steps[stepIndex]?.lights) return false;
  return path.includes(CONTAINER.frame) || framesTaken(tree.areas[1]!.Items![stepIndex]!) > 0;
}

/** For a sequence that is not ours, names are the only evidence, and they follow N.I.N.A.'s language. */
export const mentionsSafety = (tree: SequenceTree): boolean => allNodes(tree).some((node) => /safe/i.test(node.Name));
