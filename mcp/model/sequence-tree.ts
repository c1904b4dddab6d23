import { sumBy } from "es-toolkit";
import { CONTAINER } from "./container-names.ts";

/** An instruction, container, condition or trigger of the sequence that N.I.N.A. holds. */
export interface SequenceNode {
  name: string;
  /** `CREATED`, `RUNNING`, `FINISHED`, `FAILED`, `SKIPPED` or `DISABLED`. */
  status: string;
  /** Only an instruction that takes frames has one. */
  exposureSeconds?: number;
  /** Frames taken by this instruction so far. Loops reset statuses, but never this. */
  exposureCount: number;
  iterations?: number;
  completedIterations?: number;
  mayWatchMonitor: boolean;
  /** Empty unless the tree was read with its validation. */
  issues: string[];
  items: SequenceNode[];
  conditions: SequenceNode[];
  triggers: SequenceNode[];
}

export interface SequenceTree {
  globalTriggers: SequenceNode[];
  /** Start, Targets and End, by position: their names follow N.I.N.A.'s language. */
  areas: SequenceNode[];
}

export function* walk(nodes: SequenceNode[]): Generator<SequenceNode> {
  for (const node of nodes) {
    yield node;
    yield* walk([...node.conditions, ...node.triggers, ...node.items]);
  }
}

export const allNodes = (tree: SequenceTree): SequenceNode[] => [...walk([...tree.globalTriggers, ...tree.areas])];

/** The children of the Target area. */
export const stepsOf = (tree: SequenceTree): SequenceNode[] => tree.areas[1]?.items ?? [];

/** From the running area down to the running instruction or trigger. */
export function runningPath(nodes: SequenceNode[]): SequenceNode[] {
  const node = nodes.find(({ status }) => status === "RUNNING");
  return node ? [node, ...runningPath([...node.items, ...node.triggers])] : [];
}

/** A light step's darks are not its own frames. */
export const framesTaken = (node: SequenceNode | undefined): number =>
  !node || node.name === CONTAINER.spareTime ? 0 : node.exposureCount + sumBy(node.items, framesTaken);
