import { Container } from "../engine/container.ts";
import { Entity, messageOf, STATUSES } from "../engine/entity.ts";
import { References } from "../engine/fields.ts";
import { ApiError } from "./wire.ts";

const AREAS = ["Start", "Imaging", "End"];
const NO_SUCH_MEMBER = "Object reference not set to an instance of an object.";
const NO_SUCH_INDEX =
  "Index was out of range. Must be non-negative and less than the size of the collection. (Parameter 'index')";

type Position = Entity | Entity[] | undefined;

function stepInto(position: Position, step: string): Position {
  if (Array.isArray(position) && /^\d+$/.test(step)) {
    if (Number(step) >= position.length) throw new ApiError(500, NO_SUCH_INDEX);
    return position[Number(step)];
  }
  if (!(position instanceof Container)) return undefined;
  if (step === "Items") return position.items;
  return step === "Conditions" ? position.conditions : step === "Triggers" ? position.triggers : undefined;
}

/** Only the property changes: a running instruction that is marked skipped runs on. */
function assign(entity: Entity, name: string, value: string): void {
  const field = Object.hasOwn(entity.type.fields, name) ? entity.type.fields[name] : undefined;
  if (field) entity.props[name] = field.read(value, new References(), entity.props[name]);
  else if (name === "Name") entity.name = value;
  else if (name === "Iterations" && entity instanceof Container) entity.passes = Number(value);
  else if (name === "Status") {
    const status = STATUSES.find((candidate) => candidate === value.toUpperCase());
    if (!status) throw new Error(`${value} is not a valid value for SequenceEntityStatus.`);
    entity.status = status;
  } else throw new Error(NO_SUCH_MEMBER);
}

/** Sets one property of the loaded sequence, at a path such as Imaging-Items-0-Conditions-1-Iterations. */
export function editSequence(root: Container | null, path: string, value: string): void {
  if (!path) throw new ApiError(400, "Invalid path");
  if (!value) throw new ApiError(400, "New value can't be null");
  const [area = "", ...steps] = path.split("-");
  const name = steps.pop() ?? "";
  const entity = steps.reduce(stepInto, area === "GlobalTriggers" ? root?.triggers : root?.items[AREAS.indexOf(area)]);
  if (!(entity instanceof Entity)) throw new ApiError(500, NO_SUCH_MEMBER);
  try {
    assign(entity, name, value);
  } catch (error) {
    throw new ApiError(500, messageOf(error));
  }
}
