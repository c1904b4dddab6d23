import { reportsDir, summaryPath, summarySchema } from "../mcp/store/reports.ts";
import { bytesOf, namesIn } from "./folders.ts";
import type { NightReport } from "./views.ts";

/** A report from release 1.0 has no summary, and one with a damaged summary is listed as such a report is. */
async function describe(projectDir: string, date: string): Promise<NightReport> {
  const bytes = await bytesOf(summaryPath(projectDir, date));
  try {
    return { date, ...summarySchema.parse(JSON.parse(String(bytes))) };
  } catch {
    return { date };
  }
}

/** Newest first. */
export async function listReports(projectDir: string): Promise<NightReport[]> {
  const names = await namesIn(reportsDir(projectDir));
  const dates = names.flatMap((name) => /^(\d{4}-\d\d-\d\d)\.html$/.exec(name)?.[1] ?? []).reverse();
  const reports: NightReport[] = [];
  for (const date of dates) reports.push(await describe(projectDir, date));
  return reports;
}
