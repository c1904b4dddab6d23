import type { Context } from "../context.ts";
import { CONTAINER, markerName, type SequenceKind } from "../model/container-names.ts";
import {
  allNodes,
  framesTaken,
  runningPath,
  type SequenceNode,
  type SequenceTree,
  stepsOf,
} from "../model/sequence-tree.ts";
import { readStartedAt } from "../nina/application.ts";
import type { NinaClient } from "../nina/client.ts";
import { isRunning, readTree } from "../nina/sequence.ts";
import { type Loaded, readStoredState, type StoredState } from "../store/state.ts";

export type SequenceState = "empty" | "loaded" | "running" | "finished" | "interrupted";

/** Where N.I.N.A.'s sequence stands. */
export interface SequenceReading {
  state: SequenceState;
  tree: SequenceTree;
  ninaStartedAt: string;
  /** Names from the running area down to the running instruction. */
  path: string[];
  /** The running step's position in the Target area. */
  stepIndex?: number;
}

export interface SequenceStatus extends SequenceReading {
  /** Our record of it. Absent for a sequence that we did not load. */
  ours?: Loaded;
}

const UNTOUCHED = ["CREATED", "DISABLED"];

export function idleState({ areas }: SequenceTree): Exclude<SequenceState, "running"> {
  if (areas.every((area) => area.items.length === 0)) return "empty";
  if (areas[2]?.status === "FINISHED") return "finished";
  const touched = (node: SequenceNode): boolean => !UNTOUCHED.includes(node.status) || node.items.some(touched);
  return areas.some(touched) ? "interrupted" : "loaded";
}

export async function readSequence(nina: NinaClient): Promise<SequenceReading> {
  // The probe comes first: a sequence that ends between the two reads then shows as running, never as interrupted.
  const running = await isRunning(nina);
  const [tree, ninaStartedAt] = await Promise.all([readTree(nina), readStartedAt(nina)]);
  const path = runningPath(tree.areas);
  const stepIndex = stepsOf(tree).findIndex((step) => step.status === "RUNNING");
  return {
    state: running || (path.length > 0 && (await isRunning(nina))) ? "running" : idleState(tree),
    tree,
    ninaStartedAt,
    path: path.map(({ name }) => name),
    stepIndex: stepIndex < 0 ? undefined : stepIndex,
  };
}

const markerOf = ({ tree }: SequenceReading): string | undefined => tree.areas[0]?.items[0]?.name;

export function withOwner(reading: SequenceReading, { loaded, replaced }: StoredState): SequenceStatus {
  const marker = markerOf(reading);
  return { ...reading, ours: [loaded, replaced].find((record) => record && record.marker === marker) };
}

export const readSequenceStatus = async ({ nina, projectDir }: Context): Promise<SequenceStatus> =>
  withOwner(await readSequence(nina), readStoredState(projectDir));

export const isForeign = ({ ours, state }: SequenceStatus): boolean => !ours && state !== "empty";

/** From a light step's first exposure until its end. Slewing and centring still count as between observations. */
export function isObserving({ state, ours, stepIndex, tree, path }: SequenceStatus): boolean {
  if (state !== "running" || stepIndex === undefined || !ours?.steps[stepIndex]?.lights) return false;
  if (path.includes(CONTAINER.standBy)) return false;
  return path.includes(CONTAINER.frame) || framesTaken(stepsOf(tree)[stepIndex]) > 0;
}

export const stepsDone = ({ stepIndex, tree, ours }: SequenceStatus): number =>
  stepIndex ?? (tree.areas[1]?.status === "FINISHED" ? (ours?.steps.length ?? 0) : 0);

export const mayWatchMonitor = (tree: SequenceTree): boolean => allNodes(tree).some((node) => node.mayWatchMonitor);

/** By its marker alone, for when the stored state cannot be read. */
export const mayBeOurs = (reading: SequenceReading, kinds: SequenceKind[] = ["night", "steps"]): boolean =>
  kinds.some((kind) => markerOf(reading)?.startsWith(markerName(kind, "")));
