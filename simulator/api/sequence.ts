import type { Container } from "../engine/container.ts";
import type { Entity } from "../engine/entity.ts";
import type { JsonObject } from "../engine/fields.ts";
import { NotModelled } from "../engine/loader.ts";
import type { Nina } from "../nina.ts";
import type { Call, Routes } from "./route.ts";
import { editSequence } from "./sequence-edit.ts";
import { ApiError, newtonsoftEnvelope, Raw, Refusal } from "./wire.ts";

const SUFFIXES = { item: "", container: "_Container", condition: "_Condition", trigger: "_Trigger" };
type View = "json" | "state";

function stateFields(entity: Entity): JsonObject {
  const fields: JsonObject = {};
  for (const [key, field] of Object.entries(entity.type.fields)) {
    fields[key] = field.show ? field.show(entity.props[key]) : entity.props[key];
  }
  const { issues, warnings } = entity.behaviour;
  const listsIssues =
    (issues ?? warnings) && entity.type.kind !== "container" && !entity.type.className.startsWith("Unknown");
  if (listsIssues) fields.Issues = entity.allIssues();
  return fields;
}

function describe(entity: Entity, view: View): JsonObject {
  const extra = view === "json" ? entity.behaviour.summary?.() : stateFields(entity);
  const node: JsonObject = { Name: entity.name, Status: entity.status, ...extra };
  // The two exposure loops are leaves in the short view.
  if (view === "json" && entity.type.kind === "container" && extra) return node;
  node.Name = (entity.name ?? "") + SUFFIXES[entity.type.kind];
  if (entity.type.kind === "container") {
    const container = entity as Container;
    node.Conditions = describeAll(container.conditions, view);
    node.Triggers = describeAll(container.triggers, view);
    node.Items = describeAll(container.items, view);
    if (view === "state") node.Iterations = container.passes;
  }
  return node;
}

/** A node that throws while it is being described is left out. */
function describeAll(entities: Entity[], view: View): JsonObject[] {
  return entities.flatMap((entity) => {
    try {
      return [describe(entity, view)];
    } catch {
      return [];
    }
  });
}

function tree(nina: Nina, view: View): object[] {
  const { root } = ready(nina, 409);
  if (!root) throw new Error("No sequence");
  return [{ GlobalTriggers: describeAll(root.triggers, view) }, ...describeAll(root.items, view)];
}

function ready(nina: Nina, code: number): Nina["sequencer"] {
  if (!nina.isInitialized) throw new ApiError(code, "Sequence is not initialized");
  return nina.sequencer;
}

function idle(nina: Nina, code: number): Nina["sequencer"] {
  if (ready(nina, code).isRunning) throw new ApiError(code, "Sequence is already running");
  return nina.sequencer;
}

function load({ nina, note }: Call, json: unknown): string {
  try {
    nina.sequencer.load(json);
  } catch (error) {
    // N.I.N.A. would accept this file. Saying why is better than rehearsing it wrongly.
    if (!(error instanceof NotModelled)) throw error;
    nina.journal.log("ERROR", "Simulator.Load", error.message);
    throw new ApiError(501, error.message);
  }
  note("load");
  return "Sequence updated";
}

export function postSequence(call: Call): string {
  idle(call.nina, 400);
  const text = call.body.trim();
  return load(call, text === "" ? null : JSON.parse(text));
}

export const sequenceRoutes: Routes = {
  "sequence/json": ({ nina }) => tree(nina, "json"),
  "sequence/state"({ nina }) {
    const isEmpty = ready(nina, 409).root === null;
    return new Raw("application/json", isEmpty ? "" : newtonsoftEnvelope(tree(nina, "state"), "API"));
  },
  "sequence/load"(call) {
    const name = call.query.require("sequenceName").text("sequenceName");
    const { savedSequences } = call.nina.world.scenario.profile;
    idle(call.nina, 400);
    if (!Object.hasOwn(savedSequences, name)) throw new ApiError(400, "Sequence not found");
    return load(call, savedSequences[name]);
  },
  "sequence/start"({ nina, query, note }) {
    const skipValidation = query.flag("skipValidation");
    const sequencer = idle(nina, 409);
    note("start");
    void sequencer.start(skipValidation);
    return "Sequence started";
  },
  "sequence/edit"({ nina, query }) {
    editSequence(ready(nina, 400).root, query.text("path"), query.text("value"));
    return "Updated setting";
  },
  "sequence/stop"({ nina }) {
    ready(nina, 409).stop();
    return "Sequence stopped";
  },
  "sequence/reset"({ nina }) {
    ready(nina, 409).root?.reset();
    return "Sequence reset";
  },
  "sequence/skip"({ nina, query }) {
    const areas = ["currentitems", "toimaging", "toend"].indexOf(query.require("type").text("type").toLowerCase());
    if (areas < 0) throw new Refusal(400);
    if (!ready(nina, 409).isRunning) throw new ApiError(409, "Sequence not running");
    if (areas === 0) nina.sequencer.skipRunningInstructions();
    else nina.sequencer.skipAreas(areas);
    return "Skipped";
  },
};
