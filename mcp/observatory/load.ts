import { randomUUID } from "node:crypto";
import { UserError } from "../base/errors.ts";
import type { Context } from "../context.ts";
import { markerName } from "../model/container-names.ts";
import { countFrames } from "../model/exposure.ts";
import { allNodes, type SequenceNode } from "../model/sequence-tree.ts";
import { readStartedAt } from "../nina/application.ts";
import { isFault } from "../nina/client.ts";
import { readTree, sendLoad } from "../nina/sequence.ts";
import type { RigCapabilities } from "../sequence/capabilities.ts";
import { type Beginning, compile } from "../sequence/compile.ts";
import { type Entity, serialise } from "../sequence/json.ts";
import { staleAfterMs } from "../sequence/lights.ts";
import { needsSky, pointingOf, type Step } from "../sequence/step.ts";
import { changeState } from "../store/state-changes.ts";
import type { Loaded } from "../store/state.ts";

export const ALREADY_RUNNING = "A sequence is running, and a load never stops one. Call stop_sequence() first.";

// N.I.N.A. validates every entity every few seconds. A full night needs a few megabytes.
const MAX_SEQUENCE_BYTES = 20_000_000;

/** Compiled and ready to send, so that a running sequence is stopped only once its successor exists. */
export interface Prepared {
  root: Entity;
  json: string;
  record: Omit<Loaded, "ninaStartedAt">;
}

export function prepare(
  steps: Step[],
  can: RigCapabilities,
  about: Pick<Loaded, "kind" | "byPerson" | "basis">,
  beginning?: Beginning,
): Prepared {
  const marker = markerName(about.kind, randomUUID().slice(0, 8));
  const root = compile(steps, can, marker, beginning);
  const json = serialise(root);
  if (json.length > MAX_SEQUENCE_BYTES) {
    throw new UserError("This sequence is over the limit of 20 MB. Load fewer steps or filters, or set batch_size 0.");
  }
  const lights = steps.filter((step) => step.action === "light");
  const summaries = steps.map((step) => ({
    lights: step.action === "light",
    maxAltitudeDeg: step.action === "light" ? step.maxAltitudeDeg : undefined,
    frames: countFrames(step.shots),
    longestExposureSeconds: Math.max(0, ...step.shots.map(({ exposure }) => exposure.seconds ?? 0)),
  }));
  return {
    root,
    json,
    record: {
      ...about,
      marker,
      phase: "loaded",
      needsSky: steps.some(needsSky),
      steps: summaries,
      owesDarks: lights.some(({ spareDarks }) => spareDarks),
      turnsRotator: can.rotator && lights.some((step) => pointingOf(step).position_angle_deg !== null),
      staleAfterMs: staleAfterMs(steps, can),
    },
  };
}

/** N.I.N.A. answers "Sequence updated" to almost anything, so the tree is read back and compared with what was sent. */
export async function load(
  { nina, projectDir }: Context,
  prepared: Prepared,
  previous: Loaded | undefined,
): Promise<void> {
  const { root, json, record } = prepared;
  // Recorded first: were we to die after sending it, the sequence must still be known as ours.
  const loaded = { ...record, ninaStartedAt: await readStartedAt(nina) };
  changeState(projectDir, { kind: "loading", loaded, previous });
  try {
    await sendLoad(nina, json);
  } catch (error) {
    // After a lost reply, the tree says whether it arrived.
    if (!isFault(error, "garbled", "slow")) {
      changeState(projectDir, { kind: "load-refused", previous });
      throw isFault(error, "refused") && /already running/.test(error.reason) ? new UserError(ALREADY_RUNNING) : error;
    }
  }

  const tree = await readTree(nina);
  const problem = describePlaceholders(allNodes(tree)) ?? firstDifference(root.items ?? [], tree.areas);
  if (problem) throw new UserError(`N.I.N.A. did not understand the sequence, so it must not be started. ${problem}`);
}

/** An entity that N.I.N.A. could not read keeps its raw type, `Namespace.Class, Assembly`, as its name. */
export function describePlaceholders(nodes: SequenceNode[]): string | undefined {
  const types = new Set(nodes.map(({ name }) => name).filter((name) => /^\w+(\.\w+)+, [\w.]+$/.test(name)));
  if (types.size === 0) return undefined;
  return (
    `It holds placeholders for ${[...types].slice(0, 5).join("; ")}. ` +
    "Update N.I.N.A. to 3.2 or later, with the Advanced API and any other plugin named here."
  );
}

function firstDifference(sent: Entity[], found: SequenceNode[]): string | undefined {
  if (sent.length !== found.length) return `${found.length} entities stand where ${sent.length} were sent. Load again.`;
  for (const [index, entity] of sent.entries()) {
    if (entity.role !== "container") continue;
    const node = found[index];
    const isArea = entity.type.includes("AreaContainer");
    const intact =
      node !== undefined &&
      (isArea || node.name === entity.name) &&
      node.conditions.length === (entity.conditions ?? []).length &&
      node.triggers.length === (entity.triggers ?? []).length;
    if (!intact) return `"${entity.name}" came back changed. Check N.I.N.A.'s log, then load again.`;
    const inside = firstDifference(entity.items ?? [], node.items);
    if (inside) return inside;
  }
  return undefined;
}
