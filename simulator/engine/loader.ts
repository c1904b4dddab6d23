import { findProvider, findType, PLACEHOLDERS } from "./catalogue.ts";
import { Condition } from "./condition.ts";
import { Container } from "./container.ts";
import { messageOf, type Entity, type Kind } from "./entity.ts";
import { isObject, References, toBoolean, toEnum, toInteger, toText, type JsonObject } from "./fields.ts";
import type { Host } from "./host.ts";
import { ERROR_BEHAVIORS, Item } from "./item.ts";
import { Trigger } from "./trigger.ts";

const CLASSES = { item: Item, container: Container, condition: Condition, trigger: Trigger };

/** The file uses something that N.I.N.A. knows and the simulator does not. */
export class NotModelled extends Error {}

/** Reads a sequence as tolerantly as N.I.N.A. does. Throws only when the root itself cannot be read. */
export function loadSequence(json: unknown, host: Host): Container {
  const root = new Loader(host).read(json, "container");
  if (!(root instanceof Container) || !root.isRoot) throw new Error("The file does not hold a SequenceRootContainer");
  root.visit((entity) => entity.behaviour.loaded?.());
  return root;
}

class Loader {
  private readonly host: Host;
  private readonly references = new References();

  constructor(host: Host) {
    this.host = host;
  }

  /** Whatever goes wrong inside an entity, a placeholder *instruction* takes its place, even for a condition. */
  read(raw: unknown, kind: Kind): unknown {
    if (raw === null) return null;
    if (!isObject(raw)) throw new Error(`Expected an object, found ${JSON.stringify(raw)}`);
    if ("$ref" in raw) return this.references.get(raw.$ref);
    const typeText = String(raw.$type ?? "");
    try {
      const entity = this.create(raw, kind, typeText);
      for (const [index, [key, value]] of Object.entries(raw).entries()) {
        if (key === "$id" && index === 0) this.references.add(value, entity);
        else if (!key.startsWith("$")) this.assign(entity, key.toLowerCase(), value);
      }
      return entity;
    } catch (error) {
      if (error instanceof NotModelled) throw error;
      this.host.journal.log(
        "ERROR",
        "JsonCreationConverter.ReadJson",
        `Failed to deserialize sequence entity: ${messageOf(error)}`,
      );
      return Object.assign(new Item(PLACEHOLDERS.item, this.host), { name: typeText });
    }
  }

  private create(raw: JsonObject, wanted: Kind, typeText: string): Entity {
    const kind = wanted === "item" && isObject(raw.Strategy) && "$type" in raw.Strategy ? "container" : wanted;
    const type = findType(typeText, kind);
    if (type === "not modelled") {
      throw new NotModelled(
        `The simulator does not model ${typeText}. Remove it from the sequence to rehearse the rest.`,
      );
    }
    const entity = new CLASSES[type?.kind ?? kind](type ?? PLACEHOLDERS[kind], this.host);
    if (!type) entity.name = typeText;
    return entity;
  }

  private assign(entity: Entity, key: string, raw: unknown): void {
    if (key === "parent") return this.assignParent(entity, raw);
    if (entity instanceof Container && this.assignToContainer(entity, key, raw)) return;
    if (entity instanceof Trigger && key === "triggerrunner") entity.runner = this.readAs(raw, "container", Container);
    else if (entity instanceof Item && (key === "errorbehavior" || key === "attempts"))
      this.assignErrorRule(entity, key, raw);
    else if (key === "selectedprovider" && "SelectedProvider" in entity.props) {
      entity.props.SelectedProvider = this.readProvider(raw);
    } else {
      for (const [name, field] of Object.entries(entity.type.fields)) {
        const current = entity.props[name];
        if (name.toLowerCase() === key) entity.props[name] = field.read(raw, this.references, current);
        else if (field.legacy && Object.hasOwn(field.legacy, key))
          field.legacy[key]?.set(current, raw, this.references);
      }
    }
  }

  private assignParent(entity: Entity, raw: unknown): void {
    const parent = this.readAs(raw, "container", Container);
    if (parent && [parent, ...parent.ancestors()].some((container) => container === entity)) {
      throw new NotModelled("A container is its own Parent. N.I.N.A. would crash on this sequence.");
    }
    entity.parent = parent;
  }

  private assignToContainer(container: Container, key: string, raw: unknown): boolean {
    if (key === "name") container.name = toText(raw);
    else if (key === "isexpanded") toBoolean(raw);
    else if (key === "conditions") this.readList(raw, "condition", Condition, container.conditions);
    else if (key === "triggers") this.readList(raw, "trigger", Trigger, container.triggers);
    else if (key === "items") this.readList(raw, "item", Item, container.items);
    else return false;
    return true;
  }

  /** A composite copies the value to the children that it has by then. */
  private assignErrorRule(item: Item, key: "errorbehavior" | "attempts", raw: unknown): void {
    if (key === "errorbehavior") item.errorBehavior = toEnum(raw, ERROR_BEHAVIORS);
    else if (toInteger(raw) > 0) item.attempts = toInteger(raw);
    if (!item.isContainer() || !item.behaviour.composite) return;
    for (const child of item.items) this.assignErrorRule(child, key, raw);
  }

  private readAs<T>(raw: unknown, kind: Kind, expected: new (...args: never[]) => T): T | null {
    const entity = this.read(raw, kind);
    if (entity !== null && !(entity instanceof expected)) throw new Error(`The value is not a ${kind}`);
    return entity;
  }

  private readList<T>(raw: unknown, kind: Kind, expected: new (...args: never[]) => T, list: T[]): void {
    const values = isObject(raw) ? raw.$values : raw;
    if (!Array.isArray(values)) throw new Error(`Expected a list of ${kind}s`);
    if (isObject(raw) && "$id" in raw) this.references.add(raw.$id, list);
    for (const value of values) {
      const entity = this.readAs(value, kind, expected);
      if (!entity) throw new Error(`A list of ${kind}s holds null`);
      list.push(entity);
    }
  }

  /** Providers are singletons, so a second `$id` for the same one is an error. */
  private readProvider(raw: unknown): unknown {
    if (raw === null) return null;
    if (isObject(raw) && "$ref" in raw) return this.references.get(raw.$ref);
    const provider = isObject(raw) && findProvider(String(raw.$type));
    if (!provider) throw new Error("Unknown time provider");
    if (Object.keys(raw)[0] === "$id") this.references.add(raw.$id, provider);
    return provider;
  }
}
