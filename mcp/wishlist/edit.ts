// Changes to single lines of a wishlist, which keep every other byte.
import { existsSync, readFileSync } from "node:fs";
import { messageOf, UserError } from "../base/errors.ts";
import { writeWhole } from "../base/files.ts";
import { readUserFile } from "../base/user-file.ts";
import { parseWishlist } from "./index.ts";
import { type Wish, WISHLIST_LIMITS } from "./types.ts";

/** A wishlist as it was when it was read. The text of one that does not exist yet is empty. */
export interface ListFile {
  path: string;
  text: string;
}

/** Each text is a line without its bullet. A wish must have been read from the file that is edited. */
export type ListEdit =
  | { add: string[]; under?: "Targets" | "Filters" | "Rig" | "Rules" }
  | { replace: Wish; text: string }
  /** `to` is given the first line as it stands in the file, with its bullet and without its end. */
  | { reword: Wish; to: (line: string) => string }
  | { remove: Wish };

export function openList(path: string): ListFile {
  return existsSync(path) ? readUserFile("", path, "wishlist") : { path, text: "" };
}

const BOM = "\ufeff";
const splitKeepingEnds = (text: string): string[] => text.match(/[^\r\n]*(?:\r*\n|\r)|[^\r\n]+/g) ?? [];
const endOf = (line = ""): string => /[\r\n]*$/.exec(line)?.[0] ?? "";

function checkOneLine(text: string): string {
  if (text.trim() && text.length <= WISHLIST_LIMITS.lineCharacters - 10 && !/[\r\n\0]|<!--/.test(text)) return text;
  throw new UserError(`Give one line of under ${WISHLIST_LIMITS.lineCharacters - 10} characters, with no comment.`);
}

/** A line that stands here is a target like any other: no heading, comment or line above it changes its meaning. */
function isNeutral(before: string[], opening: string, after: string[]): boolean {
  const { wishes } = parseWishlist([...before, opening, "- M1\n", ...after].join(""));
  const line = before.length + splitKeepingEnds(opening).length + 1;
  const { target, goals, text: _text, line: _line, ...rest } = wishes.find((wish) => wish.line === line) ?? {};
  return Boolean(target) && goals?.length === 0 && Object.values(rest).every((value) => value === undefined);
}

function added(lines: string[], texts: string[], under: string): string[] {
  const end = endOf(lines[0]) || "\n";
  const closed = lines.map((line) => (endOf(line) ? line : line + end));
  const bullets = texts.map((text) => `- ${checkOneLine(text)}${end}`);
  const opening = `${closed.at(-1)?.trim() ? end : ""}# ${under}${end}`;
  if (under !== "Targets") return [...closed, opening, ...bullets];

  const last = parseWishlist(lines.join("")).wishes.findLast(({ skip }) => !skip);
  const afterLast = last?.lastLine ?? last?.line ?? lines.length;
  const isInTable = lines[afterLast]?.includes("|");
  const places: [number, string][] = [
    [isInTable ? lines.length : afterLast, ""],
    [lines.length, opening],
    [0, ""],
  ];
  const place = places.find(([at, words]) => isNeutral(closed.slice(0, at), words, closed.slice(at)));
  const wasRead = parseWishlist(lines.join("")).wishes.length;
  const result = place && [...closed.slice(0, place[0]), place[1], ...bullets, ...lines.slice(place[0])];
  if (result && parseWishlist(result.join("")).wishes.length >= wasRead + texts.length) return result;
  throw new UserError("The line would not be read as a target in this file. Add it by hand.");
}

/** The text after an edit. */
export function editedText(text: string, edit: ListEdit): string {
  const lines = splitKeepingEnds(text);
  if ("add" in edit) return added(lines, edit.add, edit.under ?? "Targets").join("");
  const { line = 0, lastLine = line } = "remove" in edit ? edit.remove : "reword" in edit ? edit.reword : edit.replace;
  const old = lines[line - 1];
  if (old === undefined) throw new UserError("That target is not a line of this file.");
  if (parseWishlist(text).wishes.filter((wish) => wish.line === line).length > 1) {
    throw new UserError(`Line ${line} names several targets. Put each on a line of its own first.`);
  }
  if ("reword" in edit) return lines.with(line - 1, edit.to(old.replace(/[\r\n]+$/, "")) + endOf(old)).join("");
  const [before, after] = [lines.slice(0, line - 1), lines.slice(lastLine)];
  // A comment may open or close on these lines, and what it hides must stay hidden.
  const comments =
    lines
      .slice(line - 1, lastLine)
      .join("")
      .match(/<!--[^]*?(?:-->|$)|-->/g) ?? [];
  const ending = comments.map((comment) => ` ${comment.trimEnd()}`).join("") + endOf(lines[lastLine - 1]);
  const without = [...before, comments.length > 0 ? ending.trimStart() : "", ...after];
  if ("remove" in edit) return without.join("");
  // A table's row cannot hold a whole line.
  if (/^\s*\|/.test(old)) return editedText(without.join(""), { add: [edit.text] });
  const bullet = /^\s*(?:(?:[-*+•]|\d+[.)])\s+(?:\[ \]\s+)?)?/.exec(old)?.[0] ?? "";
  return [...before, `${bullet.trim() ? bullet : `${bullet}- `}${checkOneLine(edit.text)}${ending}`, ...after].join("");
}

/** Writes the edit in one step. It is refused if the file is not as it was when it was opened. */
export function editList({ path, text }: ListFile, edit: ListEdit): ListFile {
  const edited = editedText(text, edit);
  if (openList(path).text !== text)
    throw new UserError(`${path} was changed meanwhile, so it was left alone. Try again.`);
  try {
    const hasBom = existsSync(path) && readFileSync(path, "utf8").startsWith(BOM);
    writeWhole(path, (hasBom ? BOM : "") + edited);
  } catch (error) {
    throw new UserError(`Cannot write ${path} (${messageOf(error)}). Check its permissions, and close it elsewhere.`);
  }
  return { path, text: edited };
}
