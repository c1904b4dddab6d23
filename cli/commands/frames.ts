import { basename } from "node:path";
import type { Command } from "commander";
import { UserError } from "../../mcp/base/errors.ts";
import { createContext } from "../../mcp/context.ts";

const SHOWN_FRAMES = 40;
const IMAGE_OR_PATH = /\.(fits?|fts|fz|xisf|tiff?|cr[23]|nef|arw|raf|dng)$|^(?:[a-z]:|\.{1,2}|~)?[\\/]/i;

interface Row {
  path: string;
  start: string;
  target: string | null;
  filter_name: string | null;
  exposure_time_seconds: number;
  hfr: number | null;
  stars: number | null;
  verdict: string;
  reason: string | null;
  counts?: boolean;
  archived?: boolean;
}

async function call(name: string, input: object): Promise<{ text: string; frames: Row[]; total?: number }> {
  const { callTool } = await import("../../mcp/server.ts");
  const { toReply } = await import("../../mcp/base/tool-caller.ts");
  const reply = toReply(await callTool(createContext(process.env, process.cwd()), { name, arguments: { ...input } }));
  if (reply.isError) throw new UserError(reply.text);
  return { text: reply.text, ...(reply.data as { frames: Row[] }) };
}

function table(rows: Row[]): string[] {
  const cells = rows.map((row) => [
    row.start.slice(0, 19).replace("T", " "),
    row.target ?? "",
    `${row.filter_name ?? ""} ${row.exposure_time_seconds}s`.trim(),
    row.hfr === null ? "" : `HFR ${row.hfr.toFixed(2)}`,
    row.stars === null ? "" : `${row.stars} stars`,
    basename(row.path),
    [
      row.reason?.startsWith(row.verdict) ? row.reason : [row.verdict, row.reason].filter(Boolean).join(": "),
      row.archived && "archived",
      row.counts === false && row.verdict === "kept" && "counts for no line",
    ]
      .filter(Boolean)
      .join(", "),
  ]);
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd()
      .replace(/\p{Cc}/gu, " "),
  );
}

interface MarkOptions {
  last?: number;
  night?: string;
  from?: string;
  to?: string;
  reason?: string[];
  undo?: boolean;
}

function addMarkCommand(program: Command, verdict: "reject" | "keep", description: string): void {
  program
    .command(verdict)
    .description(description)
    .argument("[target or files...]", "a name in PLAN.md, or image files or their folders")
    .option("--last <count>", "the newest lights", Number)
    .option("--night <date>", "the night that began on this evening")
    .option("--from <time>", "from this night or time")
    .option("--to <time>", "up to and with this night or time")
    .option("--reason <words...>", "shown in the list and the report")
    .option("--undo", "leave them to the grader again")
    .action(async (words: string[], { last, night, from = night, to = night, reason, undo }: MarkOptions) => {
      const isSpan = last !== undefined || from !== undefined || to !== undefined;
      const looksLikePath = (word: string): boolean => IMAGE_OR_PATH.test(word);
      if (!isSpan && !words.some((word) => looksLikePath(word) || /[\\/]/.test(word))) {
        throw new UserError(
          `Say which lights: "${verdict} M31 --last 5", "${verdict} M31 --night 2026-11-09", or their files.`,
        );
      }
      // A path with spaces arrives as several words.
      const files = words.every(looksLikePath) ? words : [words.join(" ")];
      const which = isSpan && !words.some(looksLikePath) ? { target: words.join(" ") || undefined } : { files };
      const input = { verdict: undo ? "auto" : verdict, reason: reason?.join(" "), last, from, to, ...which };
      const { text, frames } = await call("mark_frames", input);
      console.log([...table(frames.slice(-SHOWN_FRAMES)), text].join("\n"));
    });
}

export function addFrameCommands(program: Command): void {
  program
    .command("frames")
    .description("list frames, each kept or rejected with its reason")
    .argument("[target...]")
    .option("--rejected", "only those that are rejected")
    .option("--kept", "only those that are kept")
    .option("--type <type>", "light, flat, dark or bias")
    .option("--last <count>", `how many of the newest to show (default: ${SHOWN_FRAMES})`, Number)
    .option("--all", "show every one")
    .action(
      async (words: string[], options: { rejected?: true; kept?: true; type?: string; last?: number; all?: true }) => {
        const verdict = options.rejected === options.kept ? undefined : options.rejected ? "rejected" : "kept";
        const input = { target: words.join(" ") || undefined, image_type: options.type, verdict };
        const { frames } = await call("list_frames", { ...input, last: options.last });
        const shown = options.all || options.last ? frames : frames.slice(-SHOWN_FRAMES);
        const kept = frames.filter((row) => row.verdict === "kept");
        const hours = kept.reduce((sum, row) => sum + row.exposure_time_seconds, 0) / 3600;
        const more =
          shown.length < frames.length ? ` The newest ${shown.length} are shown; --all shows every one.` : "";
        const total = `${kept.length} kept (${hours.toFixed(1)} h) and ${frames.length - kept.length} rejected.${more}`;
        console.log(frames.length === 0 ? "There are no such frames." : [...table(shown), total].join("\n"));
      },
    );
  addMarkCommand(program, "reject", "reject lights, so that they are taken again; no file is touched");
  addMarkCommand(program, "keep", "keep lights, whatever the grader says");
}
