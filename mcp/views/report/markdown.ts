import type { Entry, Figures } from "./figures.ts";
import * as wording from "./wording.ts";

/** One line that Markdown shows as typed. An underscore inside a word, as in a file name, opens no emphasis. */
function plain(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .replace(/[\\`*[\]|~$@]|&(?=#?\w+;)|(?<![\p{L}\d])_|:(?=\/\/)|(?<=www)\.|^[#+=-]|(?<=^\d+)[.)](?= |$)/giu, "\\$&")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
}

function tableLines({ head, labels, rows }: NonNullable<wording.Section["table"]>): string[] {
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  return [
    line(head),
    line(head.map((_, index) => (index < labels ? "---" : "---:"))),
    ...rows.map((row) => line(row.map(plain))),
  ];
}

function sectionText({ title, text, table, items }: wording.Section): string {
  const list = items?.map(
    (item) => `- ${item.lead ? `**${item.lead}** ` : ""}${plain(item.text.replace(/\n+/g, " · "))}`,
  );
  return [`## ${title}`, text && plain(text), table && tableLines(table).join("\n"), list?.join("\n")]
    .filter(Boolean)
    .join("\n\n");
}

export function toMarkdown(figures: Figures, journal: Entry[]): string {
  const notes = figures.notes?.split(/\r\n?|\n/).map((line) => `> ${plain(line)}`.trimEnd());
  const sections = [
    ...wording.caveatSections(figures),
    wording.targetsSection(figures),
    wording.darkTimeSection(figures),
    ...wording.detailSections(figures),
    wording.finalStateSection(figures),
    ...wording.journalSections(journal),
  ];
  const parts = [
    `# Night of ${figures.date}`,
    `${wording.headline(figures)} ${figures.final_state.headline}.`,
    ...(notes ? [`## Notes\n\n${notes.join("\n")}`] : []),
    ...sections.map(sectionText),
  ];
  return `${parts.join("\n\n")}\n`;
}
