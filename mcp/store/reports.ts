// Every night's report, kept in reports/ under its evening's date.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { readTextIfPresent, writeWhole } from "../base/files.ts";
import { storedPath, updateStored } from "./stored-file.ts";

/** What a list of nights shows of each. */
export const summarySchema = z.object({
  headline: z.string(),
  hours: z.number(),
  targets: z.array(z.string()),
});

export type ReportSummary = z.infer<typeof summarySchema>;

export const reportsDir = (projectDir: string): string => join(projectDir, "reports");

export const reportPath = (projectDir: string, date: string, format: "md" | "html"): string =>
  join(reportsDir(projectDir), `${date}.${format}`);

export const summaryPath = (projectDir: string, date: string): string =>
  storedPath(projectDir, "reports", `${date}.summary.json`);

/** Release 1.0 kept only its last report, which the next one is about to replace. */
function keepLastReport(projectDir: string): void {
  const html = readTextIfPresent(join(projectDir, "report.html"));
  const date = /<title>Night of (\d{4}-\d\d-\d\d)</.exec(html ?? "")?.[1];
  if (!html || !date || existsSync(reportPath(projectDir, date, "html"))) return;
  const markdown = readTextIfPresent(join(projectDir, "report.md"));
  if (markdown) writeWhole(reportPath(projectDir, date, "md"), markdown);
  writeWhole(reportPath(projectDir, date, "html"), html);
}

/** It must come before report.html is replaced. */
export function keepReport(
  projectDir: string,
  date: string,
  { markdown, html, ...summary }: ReportSummary & { markdown: string; html: string },
): void {
  keepLastReport(projectDir);
  updateStored(summaryPath(projectDir, date), summarySchema, () => summary);
  writeWhole(reportPath(projectDir, date, "md"), markdown);
  writeWhole(reportPath(projectDir, date, "html"), html);
}
