// write_report: report.md and report.html for one night.
import { resolve } from "node:path";
import { messageOf, UserError } from "../../base/errors.ts";
import { writeWhole } from "../../base/files.ts";
import type { Context } from "../../context.ts";
import type { Answer } from "../../model/answer.ts";
import { keepReport } from "../../store/reports.ts";
import { type Figures, figuresOf, toEntry } from "./figures.ts";
import { gatherNight, type ReportRequest } from "./gather.ts";
import { isPlainEntry } from "./happenings.ts";
import { toMarkdown } from "./markdown.ts";
import { toPage } from "./page.ts";
import { headline, summaryLines } from "./wording.ts";

function save(projectDir: string, name: string, text: string): string {
  const path = resolve(projectDir, name);
  try {
    writeWhole(path, text);
    return path;
  } catch (error) {
    throw new UserError(`Cannot write ${path} (${messageOf(error)}). Check the folder's permissions and free space.`);
  }
}

/** A copy that cannot be kept must not cost the report itself. */
function keepCopy(projectDir: string, figures: Figures, files: { markdown: string; html: string }): string[] {
  const targets = [...new Set(figures.targets.filter(({ taken }) => taken > 0).map(({ target }) => target))];
  const summary = { headline: headline(figures), hours: figures.lights?.hours ?? 0, targets };
  try {
    keepReport(projectDir, figures.date, { ...summary, ...files });
    return [];
  } catch (error) {
    return [`No copy was kept in reports/ (${messageOf(error)}).`];
  }
}

export async function writeReport(context: Context, request: ReportRequest): Promise<Answer> {
  const night = await gatherNight(context, request);
  const figures = figuresOf(night);
  const journal = night.journal.filter(isPlainEntry).map((entry) => toEntry(entry, night));
  const files = { markdown: toMarkdown(figures, journal), html: toPage(night, figures, journal) };
  const warnings = keepCopy(context.projectDir, figures, files);
  const paths = {
    markdown_path: save(context.projectDir, "report.md", files.markdown),
    html_path: save(context.projectDir, "report.html", files.html),
  };
  const text = [...summaryLines(figures), ...warnings, paths.markdown_path, paths.html_path].join("\n");
  return { text, data: { ...figures, ...paths } };
}
