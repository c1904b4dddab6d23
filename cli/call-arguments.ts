// cmd.exe has no single quotes and PowerShell 5.1 drops double ones, so JSON cannot be typed in either. key=value can.
import { z } from "zod";
import { UserError } from "../mcp/base/errors.ts";
import { parseTypedJson } from "../mcp/base/json.ts";

/** As much of JSON Schema as the tools use. */
export interface Schema {
  type?: string | string[];
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  items?: Schema;
}

type Fields = Record<string, unknown>;

const PAIR = /^([a-z_]\w*(?:\.\w+|\[\d+\])*)=([^]*)$/i;
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const USAGE = 'Write each argument as key=value, such as since=600 or "entry=Dew on the lens"';

const choices = (schema: Schema | undefined): Schema[] => (schema ? (schema.anyOf?.flatMap(choices) ?? [schema]) : []);
const typesOf = (schema: Schema | undefined): string[] => choices(schema).flatMap(({ type }) => type ?? []);
const isList = (schema: Schema | undefined): boolean => typesOf(schema).includes("array");

function childOf(schema: Schema | undefined, key: string): Schema | undefined {
  return choices(schema)
    .map(({ items, properties }) => (/^\d+$/.test(key) ? items : properties?.[key]))
    .find(Boolean);
}

/** A value that does not suit its type stays text, and the tool says what is wrong with it. */
function typed(text: string, schema: Schema | undefined): unknown {
  const types = typesOf(schema);
  const may = (...wanted: string[]): boolean => types.length === 0 || wanted.some((type) => types.includes(type));
  const word = text.trim().toLowerCase();
  if (may("number", "integer") && NUMBER.test(word)) return Number(word);
  if (may("boolean") && /^(true|false)$/.test(word)) return word === "true";
  if (may("null") && !types.includes("string") && word === "null") return null;
  if (may("array", "object") && /^[[{]/.test(word)) return readJson(text);
  if (!isList(schema)) return text;
  return text.split(",").flatMap((item) => (item.trim() ? [typed(item.trim(), childOf(schema, "0"))] : []));
}

function readJson(text: string): unknown {
  try {
    return parseTypedJson(text);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(
      `${text.slice(0, 200)}: ${error.message} cmd.exe and Windows PowerShell remove the quotes that JSON needs. ` +
        `${USAGE}. Nested keys are joined by dots: rules.min_altitude=35.`,
    );
  }
}

/** `current` with the value set at `path` below it. A list that is named again grows. */
function withValue(current: unknown, path: string[], text: string, schema: Schema | undefined, name: string): unknown {
  const [key, ...rest] = path;
  if (key === undefined) {
    const value = typed(text, schema);
    if (current === undefined) return value;
    if (Array.isArray(current) && Array.isArray(value)) return [...current, ...value];
    throw new UserError(`${name} is given twice.`);
  }
  const isIndex = /^\d+$/.test(key);
  if (!isIndex && isList(schema)) return withValue(current, ["0", ...path], text, schema, name);
  const parent = current === undefined ? (isIndex ? [] : {}) : current;
  if (typeof parent !== "object" || parent === null || Array.isArray(parent) !== isIndex) {
    throw new UserError(`${name} does not fit an earlier argument.`);
  }
  const earlier = Object.hasOwn(parent, key) ? (parent as Fields)[key] : undefined;
  const value = withValue(earlier, rest, text, childOf(schema, key), name);
  if (!Array.isArray(parent)) return { ...parent, [key]: value };
  if (Number(key) > parent.length) throw new UserError(`${name}: number a list's items in order, from 0.`);
  return Object.assign([...parent], { [key]: value });
}

/** One JSON object, or `key=value` words that are typed by the tool's schema. */
export function parseCallArguments(words: string[], schema: Schema | undefined): Fields {
  // cmd.exe leaves single quotes in, and splits at the spaces between them.
  const whole = words.join(" ").replace(/^'([^]*)'$/, "$1");
  if (whole.trimStart().startsWith("{")) return z.record(z.string(), z.unknown()).parse(readJson(whole));

  let fields: unknown = {};
  let list: string | undefined;
  for (const word of words) {
    // PowerShell hands a script `targets=M31,M33` as two words.
    const [, name = list, text = word] = PAIR.exec(word) ?? [];
    if (name === undefined) throw new UserError(`"${word.slice(0, 200)}" is not understood. ${USAGE}.`);
    const path = name.split(/[.[\]]+/).filter(Boolean);
    fields = withValue(fields, path, text, schema, name);
    list = isList(path.reduce(childOf, schema)) ? name : undefined;
  }
  return fields as Fields;
}
