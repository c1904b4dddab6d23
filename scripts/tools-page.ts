import { tools } from "../mcp/tools/index.ts";
import { listed } from "../mcp/tools/listing.ts";

interface Schema {
  type?: string | string[];
  description?: string;
  default?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
}

const INTRODUCTION = `# Tools

Generated from the declarations by \`npm run docs\`. Call any of them from a shell with
\`nina-planner call TOOL argument=1\`; add \`--json\` for the structured result.

A data tool returns \`structuredContent\` and a text that is enough for a model. Lists come under \`result\`. A table's
text holds the rows that fit in 8,000 characters, and \`next_offset\` says where to go on. For events, logs and
frames these are the newest rows, in local time, unless you give an \`offset\` or a \`limit\`. An unknown argument is an
error that names the nearest known one. Every tool also accepts \`unattended: true\`, which the supervisor adds to its
calls and its worker's (see [Safety](safety.md#a-person-wins)).
`;

const EFFECTS = { reads: "Changes nothing.", writes: "Changes files or settings.", moves: "Can move equipment." };

const alternatives = (schema: Schema): Schema[] => (schema.anyOf ?? [schema]).filter(({ type }) => type !== "null");

function typeOf(schema: Schema): string {
  const names = alternatives(schema).flatMap((one) => one.enum?.map((value) => `\`${value}\``) ?? one.type ?? "any");
  return names.filter((name) => name !== "null").join(", ");
}

function rows(schema: Schema, prefix = ""): string[] {
  return Object.entries(schema.properties ?? {}).flatMap(([name, field]) => {
    const fallback = schema.required?.includes(name)
      ? "required"
      : field.default === undefined
        ? ""
        : `\`${JSON.stringify(field.default)}\``;
    const description = field.description ?? alternatives(field)[0]?.description ?? "";
    const row = `| \`${prefix}${name}\` | ${typeOf(field)} | ${fallback} | ${description.replaceAll("|", "\\|")} |`;
    // A plan's own fields have a page of their own.
    const members = alternatives(field).flatMap(({ items }) => (items ? alternatives(items) : []));
    return [row, ...members.flatMap((member) => rows(member, `${prefix}${name}[].`))];
  });
}

export function toolsPage(): string {
  const sections = tools.map((tool) => {
    const table = rows(listed(tool).inputSchema as Schema);
    const head = table.length > 0 ? ["", "| Argument | Type | Default | Meaning |", "|---|---|---|---|"] : [];
    return [`## ${tool.name}`, "", `${tool.description} *${EFFECTS[tool.effect]}*`, ...head, ...table, ""].join("\n");
  });
  return [INTRODUCTION, ...sections].join("\n");
}
