import { normaliseHeader } from "../base/csv.ts";
import { UserError } from "../base/errors.ts";
import { roleOf } from "./cells.ts";
import { Columns, type Row } from "./columns.ts";
import { type Note, WISHLIST_LIMITS } from "./types.ts";

// Read line by line, not as strict Markdown, where an indented bullet is code and line numbers are lost.

export interface MarkdownLine {
  line: number;
  kind: "heading" | "item" | "text";
  /** Columns before it; for a heading, its level. */
  depth: number;
  /** Without its bullet, checkbox and emphasis. */
  text: string;
  /** Its box is checked. */
  done: boolean;
  struck: boolean;
  /** It ends in a colon, is bold or underlined, or has lines indented under it, so it may speak of what follows. */
  isLabel?: boolean;
  /** What a table's row gives apart from its words. */
  row?: Row;
}

type IsFilter = (words: string) => boolean;

const FENCE = /^\s*(`{3,}(?!.*`)|~{3,}(?!.*~~))/;
const BULLET = /^(?:[-*+•◦▪‣–—]\s+|[-•–—](?=\p{L})|\d{1,4}[.)]\s+|\d{1,4}[.)](?=\p{L})|[-*+•]$)/u;
const CHECKBOX = /^(?:\[\s*(?:([xX✓✔~>-])|[/!*?])?\s*\](?!\()|([☑☒✅✓✔])|☐)\s*/u;
const RULER = /^([-*_=])(?:\s*\1){2,}$/;

/** What word processors, phones and Markdown editors put in place of plain characters. */
export function plainText(text: string): string {
  return text
    .normalize("NFC")
    .replace(/[！-～ʰᵐˢ]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[“”„‟«»″]/g, '"')
    .replace(/[‘’‚‛′´]/g, "'")
    .replace(/[−–—‐‑‒]/g, "-")
    .replace(/[×✕✖]/g, "x")
    .replace(/[º˚]/g, "°")
    .replaceAll("℃", "°C")
    .replace(/[\u200b-\u200f\u2060\ufeff]|\ufe0f/g, "")
    .replace(/\t/g, "  ")
    .replace(/[\s\p{Cc}]/gu, " ")
    .replace(/ {3,}/g, "  ");
}

function withoutMarkup(text: string): string {
  return text
    .replace(/\[([^\]]*)\]\(([^()\s]+\.json)\)/gi, "$1 plan=$2")
    .replace(/\[\[([^\]]*)\]\]|\[([^\]]*)\]\([^()]*\)/g, "$1$2")
    .replace(/\*\*|`|(?<!\w)__|__(?!\w)/g, "")
    .replace(/(?<![\w.=/\\])([*_])(?=\S)([^*]*?\S)\1(?![\w.])/g, "$2")
    .replace(/\\([_*#[\]()+.~-])(?<!=\S{0,260})/g, "$1")
    .trim();
}

function readItem(line: number, raw: string): MarkdownLine {
  const body = raw.trim().replace(/^(?:>\s*)+/, "");
  const depth = raw.replaceAll("\t", "    ").search(/\S/);
  const [, hashes, title = ""] = /^(#{1,6})\s*(.*)$/.exec(body) ?? [];
  if (hashes) {
    const text = withoutMarkup(plainText(title));
    const [done, struck] = [/[✅✓✔☑]/u.test(text), text.startsWith("~~")];
    return { line, kind: "heading", depth: hashes.length, text, done, struck };
  }
  const afterBullet = body.replace(BULLET, "");
  const box = CHECKBOX.exec(afterBullet);
  const marked = withoutMarkup(plainText(afterBullet.slice(box?.[0].length ?? 0)));
  const struck = /^(?:~~|<(?:s|del)>)/i.test(marked);
  // A struck-out part further along is something that the owner took back.
  const text = struck ? marked.replace(/~~|<\/?(?:s|del)>/gi, "") : marked.replace(/~~.*?~~/g, " ");
  const kind = box || afterBullet !== body ? "item" : "text";
  const done = Boolean(box?.[1] ?? box?.[2]) || /[✅✓✔☑]/u.test(text.replace(/".*?"/g, ""));
  const isLabel = text.trim().endsWith(":") || (kind === "text" && /^(\*\*|__).*\1$/.test(body));
  return { line, kind, depth, text: text.trim(), done, struck, isLabel };
}

const cellsOf = (row: string): string[] =>
  row
    .trim()
    .replace(/^\||\|$/g, "")
    .split("|")
    .map((cell) => withoutMarkup(plainText(cell)));

/** People leave out the dashes under a table's header. */
const isHeader = (row: string): boolean =>
  row.trim().startsWith("|") && cellsOf(row).map(normaliseHeader).map(roleOf).includes("name");

function readTable(table: { line: number; cells: string[] }[], isFilter: IsFilter, notes: Note[]): MarkdownLine[] {
  const [header, ...rows] = table;
  if (!header) return [];
  const columns = new Columns(
    header.cells,
    rows.map(({ cells }) => cells),
    "markdown",
  );
  const lines = rows.map(({ line, cells }, index) => {
    const row = columns.read(index, isFilter);
    // Cells that no header names are still the owner's words.
    const words = [row.name, row.words, ...cells.slice(header.cells.length)].filter(Boolean).join(" | ");
    return { ...readItem(line, `- ${words}`), row };
  });
  notes.push(...[...columns.notes, ...columns.unreadColumns()].map((note) => ({ line: header.line, ...note })));
  return lines.filter(({ text, row }) => text || row.at || row.doubt);
}

/** The lines that say something, without comments, fenced code and rulers. */
export function readMarkdown(text: string, isFilter: IsFilter, notes: Note[]): MarkdownLine[] {
  const rawLines = text.replace(/^\ufeff/, "").split(/\r*\n|\r/);
  if (rawLines.length > WISHLIST_LIMITS.lines) {
    throw new UserError(`${rawLines.length} lines are over the limit of ${WISHLIST_LIMITS.lines}. Shorten the list.`);
  }
  const lines: MarkdownLine[] = [];
  let commentLine: number | undefined;
  let fence: string | undefined;
  const table: { line: number; cells: string[] }[] = [];
  const closeTable = (): unknown => lines.push(...readTable(table.splice(0), isFilter, notes));

  const outsideComments = (raw: string, line: number): string => {
    let kept = "";
    for (const piece of raw.split(/(<!--|-->)/)) {
      if (commentLine !== undefined) commentLine = piece === "-->" ? undefined : commentLine;
      else if (piece === "<!--") commentLine = line;
      else kept += piece;
    }
    return kept;
  };
  const isDivider = (raw = ""): boolean => raw.includes("|") && raw.includes("-") && /^[\s|:-]+$/.test(raw);

  for (const [index, whole] of rawLines.entries()) {
    const line = index + 1;
    if (fence) {
      if (whole.trim().startsWith(fence)) fence = undefined;
      continue;
    }
    const raw = outsideComments(whole, line);
    if (!raw.includes("|")) closeTable();
    if (raw.length > WISHLIST_LIMITS.lineCharacters) {
      notes.push({
        line,
        text: `Not read: the line is over the limit of ${WISHLIST_LIMITS.lineCharacters} characters.`,
      });
    } else if ((fence = FENCE.exec(raw)?.[1])) {
      notes.push({ line, text: "The fenced code that begins here is not read as targets." });
    } else if (raw.includes("|") && table.length === 0 && (isDivider(rawLines[index + 1]) || isHeader(raw))) {
      table.push({ line, cells: cellsOf(raw) });
    } else if (table.length > 0) {
      if (!isDivider(raw)) table.push({ line, cells: cellsOf(raw) });
    } else if (raw.trim() && !isDivider(raw) && !RULER.test(raw.trim())) {
      const item = readItem(line, raw);
      const underline = item.kind === "text" ? /^\s*([=-])\1{2,}\s*$/.exec(rawLines[index + 1] ?? "")?.[1] : undefined;
      if (underline === "-") item.isLabel = true;
      const above = lines.at(-1);
      if (above?.kind === "item" && item.kind === "item" && item.depth > above.depth) above.isLabel = true;
      if (item.text) lines.push(underline === "=" ? { ...item, kind: "heading", depth: 1 } : item);
    }
  }
  closeTable();
  if (commentLine !== undefined) {
    notes.push({ line: commentLine, text: "This comment is never closed with -->, so nothing after it was read." });
  }
  return lines;
}
