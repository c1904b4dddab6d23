import { UserError } from "../base/errors.ts";
import { GAP } from "./scanner.ts";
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
}

const FENCE = /^\s*(`{3,}(?!.*`)|~{3,}(?!.*~~))/;
const BULLET = /^(?:[-*+•◦▪‣–—]\s+|[-•–—](?=\p{L})|\d{1,4}[.)]\s+|\d{1,4}[.)](?=\p{L})|[-*+•]$)/u;
const CHECKBOX = /^(?:\[\s*([xX✓✔-]?)\s*\](?!\()|([☑☒✅✓✔])|☐)\s*/u;
const RULER = /^([-*_=])(?:\s*\1){2,}$/;

/** How a bare value in a table's column would be written on a bullet. */
const COLUMN_FORMS: [header: RegExp, form: string][] = [
  [/^prio/, "prio $&"],
  [/^(count|frames|subs|number|qty)/, "x $&"],
  [/^(exp|sub ?length).*\bmin/, "$& min"],
  [/^hours|^(exp|time|total|duration|integration).*\b(h|hrs?|hours?)\b/, "$& h"],
  [/^(exp|sub ?length|sec)/, "$& s"],
  [/^(ra|right asc).*(deg|[°º])/, "RA $&°"],
  [/^gain/, "gain $&"],
];
const LABELLED_COLUMNS: [header: RegExp, label: string][] = [
  [/^(ra|right asc)/, "RA "],
  [/^dec/, "Dec "],
  [/^plan/, "plan="],
];

/** What word processors, phones and Markdown editors put in place of plain characters. */
export function plainText(text: string): string {
  return text
    .normalize("NFC")
    .replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[“”„‟«»″]/g, '"')
    .replace(/[‘’‚‛′´]/g, "'")
    .replace(/[−–—‐‑‒]/g, "-")
    .replace(/[×✕✖]/g, "x")
    .replace(/[º˚]/g, "°")
    .replace(/[\u200b-\u200f\u2060\ufeff]|\ufe0f/g, "")
    .replace(/\t/g, "  ")
    .replace(/[\s\p{Cc}]/gu, " ")
    .replaceAll(GAP, "|");
}

function withoutMarkup(text: string): string {
  return text
    .replace(/\[([^\]]*)\]\(([^()\s]+\.json)\)/gi, "$1 plan=$2")
    .replace(/\[\[([^\]]*)\]\]|\[([^\]]*)\]\([^()]*\)/g, "$1$2")
    .replace(/\*\*|`|(?<!\w)__|__(?!\w)/g, "")
    .replace(/(?<![\w.=/\\])([*_])(?=\S)([^*]*?\S)\1(?![\w.])/g, "$2")
    .replace(/\\([_*#[\]()+.~-])(?<!=\S*)/g, "$1")
    .trim();
}

function readItem(line: number, raw: string): MarkdownLine {
  const body = raw.trim().replace(/^(?:>\s*)+/, "");
  const depth = raw.replaceAll("\t", "    ").search(/\S/);
  const [, hashes, title = ""] = /^(#{1,6})\s*(.*)$/.exec(body) ?? [];
  if (hashes) {
    const text = withoutMarkup(plainText(title));
    return { line, kind: "heading", depth: hashes.length, text, done: false, struck: false };
  }
  const afterBullet = body.replace(BULLET, "");
  const box = CHECKBOX.exec(afterBullet);
  const marked = withoutMarkup(plainText(afterBullet.slice(box?.[0].length ?? 0)));
  const struck = /^(?:~~|<(?:s|del)>)/i.test(marked);
  // A struck-out part further along is something that the owner took back.
  const text = struck ? marked.replace(/~~|<\/?(?:s|del)>/gi, "") : marked.replace(/~~.*?~~/g, " ");
  const kind = box || afterBullet !== body ? "item" : "text";
  const done = Boolean(box?.[1] ?? box?.[2]) || /[✅✓✔☑]/u.test(text.replace(/".*?"/g, ""));
  return { line, kind, depth, text: text.trim(), done, struck };
}

const cellsOf = (row: string): string[] =>
  row
    .trim()
    .replace(/^\||\|$/g, "")
    .split("|")
    .map((cell) => cell.trim());

/** A table's row as the bullet that says the same. */
function rowAsBullet(row: string, headers: string[]): string {
  const cells = cellsOf(row).map((cell, index) => {
    const header = headers[index] ?? "";
    if (/^-*$/.test(cell) || (/^(#|no\.?)$/.test(header) && /^\d+$/.test(cell))) return "";
    const form = COLUMN_FORMS.find(([pattern]) => pattern.test(header))?.[1];
    if (form && /^[\d.]+$/.test(cell)) return cell.replace(/.+/, form);
    if (/^(done|status)/.test(header) && /^(x|y|yes|\[x\])$/i.test(cell)) return "✓";
    return (LABELLED_COLUMNS.find(([pattern]) => pattern.test(header))?.[1] ?? "") + cell;
  });
  return `- ${cells.filter(Boolean).join("  ")}`;
}

/** The lines that say something, without comments, fenced code and rulers. */
export function readMarkdown(text: string, notes: Note[]): MarkdownLine[] {
  const rawLines = text.replace(/^\ufeff/, "").split(/\r*\n|\r/);
  if (rawLines.length > WISHLIST_LIMITS.lines) {
    throw new UserError(`${rawLines.length} lines are over the limit of ${WISHLIST_LIMITS.lines}. Shorten the list.`);
  }
  const lines: MarkdownLine[] = [];
  let commentLine: number | undefined;
  let fence: string | undefined;
  let headers: string[] | undefined;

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
    if (!raw.includes("|")) headers = undefined;
    if (raw.length > WISHLIST_LIMITS.lineCharacters) {
      notes.push({
        line,
        text: `Not read: the line is over the limit of ${WISHLIST_LIMITS.lineCharacters} characters.`,
      });
    } else if ((fence = FENCE.exec(raw)?.[1])) {
      notes.push({ line, text: "The fenced code that begins here is not read as targets." });
    } else if (raw.includes("|") && !headers && isDivider(rawLines[index + 1])) {
      headers = cellsOf(withoutMarkup(raw).toLowerCase());
    } else if (raw.trim() && !isDivider(raw) && !RULER.test(raw.trim())) {
      const item = readItem(line, headers ? rowAsBullet(raw, headers) : raw);
      const underlined = item.kind === "text" && /^\s*={3,}\s*$/.test(rawLines[index + 1] ?? "");
      if (item.text) lines.push(underlined ? { ...item, kind: "heading", depth: 1 } : item);
    }
  }
  if (commentLine !== undefined) {
    notes.push({ line: commentLine, text: "This comment is never closed with -->, so nothing after it was read." });
  }
  return lines;
}
