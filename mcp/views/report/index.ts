// write_report: report.md and report.html for one night.
import { resolve } from "node:path";
import { messageOf, UserError } from "../../base/errors.ts";
import { writeWhole } from "../../base/files.ts";
import type { Context } from "../../context.ts";
import type { Answer } from "../../model/answer.ts";
import { figuresOf, toEntry } from "./figures.ts";
import { gatherNight, type ReportRequest } from "./gather.ts";
import { isPlainEntry } from "./happenings.ts";
import { toMarkdown } from "./markdown.ts";
import { toPage } from "./page.ts";
import { summaryLines } from "./wording.ts";

function save(projectDir: string, name: string, text: string): string {
  const path = resolve(projectDir, name);
  try {
    writeWhole(path, text);
    return path;
  } catch (error) {
    throw new UserError(`Cannot write ${path} (${messageOf(error)}). Check the folder's permissions and free space.`);
  }
}

export async function writeReport(context: Context, request: ReportRequest): Promise<Answer> {
  const night = await gatherNight(context, request);
  const figures = figuresOf(night);
  const journal = night.journal.filter(isPlainEntry).map((entry) => toEntry(entry, night));
  const paths = {
    markdown_path: save(context.projectDir, "report.md", toMarkdown(figures, journal)),
    html_path: save(context.projectDir, "report.html", toPage(night, figures, journal)),
  };
  const text = [...summaryLines(figures), paths.markdown_path, paths.html_path].join("\n");
  return { text, data: { ...figures, ...paths } };
}
