/** An instruction, container, condition or trigger, before it has an id or a parent. */
export interface Entity {
  role: "instruction" | "container" | "composite" | "condition" | "trigger";
  type: string;
  /** Its own properties, in the order that N.I.N.A. writes them. */
  properties?: Record<string, unknown>;
  name?: string | null;
  conditions?: Entity[];
  triggers?: Entity[];
  /** A container's children, or what a trigger runs. */
  items?: Entity[];
  /** On failure, leave the enclosing container instead of going on with the next instruction. */
  required?: boolean;
  attempts?: number;
  /** Shown open in N.I.N.A.'s window, which is slow to draw a large tree. */
  expanded?: boolean;
  /**
   * Its `Parent` names its grandparent. N.I.N.A. checks conditions along `Parent`, but cancels along the nesting. So
   * the limit around it still cancels it, yet neither looks ahead for it nor catches its `leaveLoop` (trace 45).
   */
  skipsParent?: boolean;
  /**
   * Written once, and as a `$ref` wherever else this very object stands. N.I.N.A. then holds one counter for several
   * loops, and a second copy of them takes exactly what a cancelled first copy left (trace 46).
   */
  shared?: boolean;
}

export const sequencerType = (name: string): string => `NINA.Sequencer.${name}, NINA.Sequencer`;

const collectionType = (member: string): string =>
  `System.Collections.ObjectModel.ObservableCollection\`1[[${sequencerType(member)}]], System.ObjectModel`;

const CONTINUE_ON_ERROR = 0;
const SKIP_INSTRUCTION_SET_ON_ERROR = 1;

/**
 * N.I.N.A.'s own file format. It loads almost anything without complaint, so the details matter: `$id` comes first,
 * every entity names its `Parent`, and every trigger brings its own runner.
 */
export function serialise(root: Entity): string {
  let lastId = 0;
  const nextId = (): string => String(++lastId);

  function writeValue(value: unknown): unknown {
    if (value === null || typeof value !== "object" || !("$type" in value)) return value;
    // Time providers are singletons: a second `$id` for one would spoil the enclosing container.
    if (String(value.$type).includes(".DateTimeProvider.")) return value;
    return { $id: nextId(), ...writeProperties(value) };
  }

  function writeProperties(properties: object): object {
    return Object.fromEntries(Object.entries(properties).map(([key, value]) => [key, writeValue(value)]));
  }

  const sharedIds = new Map<Entity, string>();

  /** `around` holds the ids of the containers that it stands in, the nearest first. */
  function write(entity: Entity, around: string[]): object {
    if (sharedIds.has(entity)) return { $ref: sharedIds.get(entity) };
    const $id = nextId();
    if (entity.shared) sharedIds.set(entity, $id);
    const head = { $id, $type: entity.type };
    const own = writeProperties(entity.properties ?? {});
    const parentId = around[entity.skipsParent ? 1 : 0];
    const Parent = parentId === undefined ? null : { $ref: parentId };
    const onError = {
      ErrorBehavior: entity.required ? SKIP_INSTRUCTION_SET_ON_ERROR : CONTINUE_ON_ERROR,
      Attempts: entity.attempts ?? 1,
    };
    const collection = (member: string, members: Entity[] = []): object => ({
      $id: nextId(),
      $type: collectionType(member),
      $values: members.map((child) => write(child, [$id, ...around])),
    });
    const contents = (): object => ({
      Strategy: { $type: sequencerType("Container.ExecutionStrategy.SequentialStrategy") },
      Name: entity.name ?? null,
      Conditions: collection("Conditions.ISequenceCondition", entity.conditions),
      IsExpanded: entity.expanded ?? false,
      Items: collection("SequenceItem.ISequenceItem", entity.items),
      Triggers: collection("Trigger.ISequenceTrigger", entity.triggers),
    });

    switch (entity.role) {
      case "instruction":
        return { ...head, ...own, Parent, ...onError };
      case "container":
        return { ...head, ...own, ...contents(), Parent, ...onError };
      case "composite":
        return { ...head, ...onError, ...own, ...contents(), Parent };
      case "condition":
        return { ...head, ...own, Parent };
      case "trigger": {
        const type = sequencerType("Container.SequentialContainer");
        const TriggerRunner = write({ role: "container", type, items: entity.items }, []);
        return { ...head, ...own, Parent, TriggerRunner };
      }
    }
  }

  return JSON.stringify(write(root, []));
}
