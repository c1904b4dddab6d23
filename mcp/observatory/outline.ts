import { framesTaken, type SequenceNode, stepsOf, walk } from "../model/sequence-tree.ts";
import { isForeign, type SequenceStatus } from "./sequence-status.ts";

const MAX_LINES = 60;
const NAME_LIMIT = 100;

const STATE_WORDS = {
  empty: "No sequence is loaded",
  loaded: "A sequence is loaded and not started",
  running: "A sequence is running",
  finished: "The sequence has run to its end",
  interrupted: "The sequence was stopped before its end",
};

/** Without the token that ties frames to their plan. */
const shortName = (name: string): string => name.replace(/ \(plan-[0-9a-f]{12}-\d+\)$/, "").slice(0, NAME_LIMIT);

/** One sentence. Names are quoted, because people and plans choose them. */
export function summarise(status: SequenceStatus): string {
  const { state, path, stepIndex, ours, tree } = status;
  const parts = [`${STATE_WORDS[state]}${isForeign(status) ? " (not loaded by nina-planner)" : ""}`];
  if (state === "running" && path.length > 0) {
    const where = [...new Set([...path.slice(1, 2), ...path.slice(-2)])];
    parts.push(where.map((name) => JSON.stringify(shortName(name))).join(" > "));
  }
  const step = stepIndex === undefined ? undefined : ours?.steps[stepIndex];
  if (step && ours && stepIndex !== undefined) {
    const taken = framesTaken(stepsOf(tree)[stepIndex]);
    parts.push(`step ${stepIndex + 1} of ${ours.steps.length}, ${taken} of ${step.frames} frames`);
  }
  return `${parts.join(": ")}.`;
}

/** The areas and their children, opened further only along what is running. */
export function outline({ tree }: SequenceStatus): string[] {
  const lines: string[] = [];
  function add(node: SequenceNode, depth: number): void {
    const taken = framesTaken(node);
    const failed = [...walk(node.items)].filter(({ status }) => status === "FAILED").length;
    const facts = [node.status, taken > 0 && `${taken} frames`, failed > 0 && `${failed} failed`].filter(Boolean);
    lines.push(`${"  ".repeat(depth)}${shortName(node.name)} [${facts.join(", ")}]`);
    if (depth > 0 && node.status !== "RUNNING") return;
    const inside = [...node.triggers, ...node.items];
    for (const child of inside) if (depth === 0 || child.status === "RUNNING") add(child, depth + 1);
  }
  for (const area of tree.areas) add(area, 0);
  return lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES), `(${lines.length - MAX_LINES} more lines)`] : lines;
}
