// Ends steps of our running sequence from outside, without losing the frame that is being taken.
import { CONTAINER } from "../model/container-names.ts";
import { type SequenceNode, stepsOf, walk } from "../model/sequence-tree.ts";
import type { NinaClient } from "../nina/client.ts";
import { sendEdit } from "../nina/sequence.ts";
import type { SequenceStatus } from "./sequence-status.ts";

/** The path of the count of passes of the first container of this name. */
function loopPath(node: SequenceNode | undefined, path: string, name: string): string | undefined {
  if (node?.name === name) {
    const index = node.conditions.findIndex(({ iterations }) => iterations !== undefined);
    return index < 0 ? undefined : `${path}-Conditions-${index}-Iterations`;
  }
  return node?.items.map((item, index) => loopPath(item, `${path}-Items-${index}`, name)).find(Boolean);
}

/** A light step that runs ends after its frame, and a later one takes none. Each still stows as it would have. */
export async function endLights(nina: NinaClient, { tree }: SequenceStatus, stepIndices: number[]): Promise<void> {
  // The last first, so that no step ends into one that has yet to be edited.
  for (const index of stepIndices.toReversed()) {
    const path = loopPath(stepsOf(tree)[index], `Imaging-Items-${index}`, CONTAINER.whileDark);
    if (path) await sendEdit(nina, path, "0");
  }
}

/** Whether `endLights` has been applied to a step. */
export const isEnded = (step: SequenceNode): boolean =>
  [...walk([step])].some(
    ({ name, conditions }) => name === CONTAINER.whileDark && conditions.some(({ iterations }) => iterations === 0),
  );

/** The running step, where it would stow at its end, first leaves a moment for a new plan to take over. */
export async function standByAfterStep(nina: NinaClient, { tree, stepIndex = 0 }: SequenceStatus): Promise<void> {
  const path = loopPath(stepsOf(tree)[stepIndex], `Imaging-Items-${stepIndex}`, CONTAINER.standBy);
  if (path) await sendEdit(nina, path, "1");
}

/** The sequence goes from the running frame straight to its End area, and stows there without waiting. */
export async function endSequence(nina: NinaClient, status: SequenceStatus): Promise<void> {
  const steps = stepsOf(status.tree);
  const grace = loopPath(status.tree.areas[2], "End", CONTAINER.grace);
  if (grace) await sendEdit(nina, grace, "0");
  const ahead = [...steps.entries()].filter(([, step]) => step.status === "CREATED").map(([index]) => index);
  for (const index of ahead.toReversed()) await sendEdit(nina, `Imaging-Items-${index}-Status`, "SKIPPED");
  // The next step may have begun since the tree was read, and a step that runs cannot be skipped.
  await endLights(
    nina,
    status,
    [status.stepIndex, ahead[0]].filter((index) => index !== undefined),
  );
}
