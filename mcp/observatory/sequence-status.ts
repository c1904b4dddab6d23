import type { Context } from "../context.ts";
import { CONTAINER } from "../model/container-names.ts";
import {
  allNodes,
  framesTaken,
  runningPath,
  type SequenceNode,
  type SequenceTree,
  stepsOf,
} from "../model/sequence-tree.ts";
import { readStartedAt } from "../nina/application.ts";
import { isRunning, readTree } from "../nina/sequence.ts";
import { type Loaded, readStoredState } from "../store/state.ts";

export type SequenceState = "empty" | "loaded" | "running" | "finished" | "interrupted";

/** Where N.I.N.A.'s sequence stands, and whose it is. */
export interface SequenceStatus {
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
  if (areas.every((area) => !area.items.length)) return "empty";
  if (areas[2]?.status === "FINISHED") return "finished";
  const touched = (node: SequenceNode): boolean => !UNTOUCHED.includes(node.status) || node.items.some(touched);
  return areas.some(touched) ? "interrupted" : "loaded";
}

export async function readSequenceStatus({ nina, projectDir }: Context): Promise<SequenceStatus> {
  // The probe comes first: a sequence that ends between the two reads then shows as running, never as interrupted.
  const running = await isRunning(nina);
  const [tree, ninaStartedAt] = await Promise.all([readTree(nina), readStartedAt(nina)]);
  const { loaded, replaced } = readStoredState(projectDir);
  const marker = tree.areas[0]?.items[0];
  const path = runningPath(tree.areas);
  const stepIndex = tree.areas[1]?.items.findIndex((step) => step.status === "RUNNING") ?? -1;
  return {
    state: running || (path.length > 0 && (await isRunning(nina))) ? "running" : idleState(tree),
    tree,
    ours: marker && [loaded, replaced].find((record) => record?.marker === marker.name),
    ninaStartedAt,
    path: path.map(({ name }) => name),
    stepIndex: stepIndex < 0 ? undefined : stepIndex,
  };
}

export const isForeign = ({ ours, state }: SequenceStatus): boolean => !ours && state !== "empty";

/** From a light step's first exposure until its end. Slewing and centring still count as between observations. */
export function isObserving({ state, ours, stepIndex, tree, path }: SequenceStatus): boolean {
  if (state !== "running" || stepIndex === undefined || !ours?.steps[stepIndex]?.lights) return false;
  return path.includes(CONTAINER.frame) || framesTaken(stepsOf(tree)[stepIndex]) > 0;
}

export const mayWatchMonitor = (tree: SequenceTree): boolean => allNodes(tree).some((node) => node.mayWatchMonitor);
