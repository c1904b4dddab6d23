type Schema = Record<string, any>;

const TYPES = ["string", "number", "boolean", "null", "array", "object"];
const FLOORS = ["minimum", "exclusiveMinimum", "minLength", "minItems"];
const CEILINGS = ["maximum", "exclusiveMaximum", "maxLength", "maxItems"];

/** One schema for each single type that a schema takes. */
function branches(schema: Schema): Schema[] {
  const { anyOf, oneOf = anyOf, ...own } = schema;
  if (oneOf) return oneOf.flatMap((branch: Schema) => branches({ ...own, ...branch }));
  return [own.type ?? TYPES].flat().map((type: string) => ({ ...own, type }));
}

/** What `released` took and `today` refuses or reads differently. Both are JSON schemas. */
export function narrowings(released: Schema, today: Schema, path: string): string[] {
  return branches(released).flatMap((old) => {
    const faults = branches(today)
      .filter(({ type }) => type === old.type || (type === "number" && old.type === "integer"))
      .map((now) => narrowingsOfType(old, now, path));
    if (faults.length === 0) return [`${path} refuses the type ${old.type}`];
    return faults.some((list) => list.length === 0) ? [] : faults[0];
  });
}

function narrowingsOfType(old: Schema, now: Schema, path: string): string[] {
  const allowed = (schema: Schema) => schema.enum ?? ("const" in schema ? [schema.const] : undefined);
  const own = [
    ...FLOORS.filter((key) => now[key] > (old[key] ?? -Infinity)),
    ...CEILINGS.filter((key) => now[key] < (old[key] ?? Infinity)),
    ...["pattern", "format", "additionalProperties"].filter((key) => key in now && now[key] !== old[key]),
    ...("default" in old && "default" in now && String(now.default) !== String(old.default) ? ["default"] : []),
    ...(allowed(now) && !allowed(old)?.every((value: unknown) => allowed(now).includes(value)) ? ["enum"] : []),
  ].map((key) => `${path} has a narrower or different ${key}`);
  if (old.type === "array") return [...own, ...(now.items ? narrowings(old.items ?? {}, now.items, `${path}[]`) : [])];
  if (old.type !== "object") return own;

  const required = (now.required ?? []).filter((key: string) => !old.required?.includes(key));
  // An object that lists no fields takes any; the tour shows that the released ones are understood.
  const fields = Object.entries<Schema>(now.properties ? (old.properties ?? {}) : {}).flatMap(([key, field]) =>
    now.properties[key] ? narrowings(field, now.properties[key], `${path}.${key}`) : [`${path}.${key} is gone`],
  );
  return [...own, ...required.map((key: string) => `${path}.${key} is newly required`), ...fields];
}

/** `request[].plan`, for every argument at any depth. */
export function argumentPaths(schema: Schema, path = ""): string[] {
  return branches(schema).flatMap(({ items, properties = {} }) => [
    ...(items ? argumentPaths(items, `${path}[]`) : []),
    ...Object.entries<Schema>(properties).flatMap(([key, field]) => {
      const inner = path ? `${path}.${key}` : key;
      return [inner, ...argumentPaths(field, inner)];
    }),
  ]);
}
