// report.html: one file, with no script and nothing to fetch.
import { isoZoneless } from "../../base/time.ts";
import { drawChart } from "../chart/svg.ts";
import { USES } from "./dark-time.ts";
import type { Entry, Figures } from "./figures.ts";
import type { Night } from "./gather.ts";
import { median } from "./outliers.ts";
import { filterColour, INK, USE_COLOURS } from "./palette.ts";
import { STYLE } from "./style.ts";
import { timelineOf } from "./timeline.ts";
import { trendCharts } from "./trends.ts";
import * as wording from "./wording.ts";

/** Text that is already HTML. Anything else that is put into `tag` is escaped. */
class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | false | null | undefined | Content[];

function render(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(render).join("");
  if (content === false || content == null) return "";
  return String(content).replace(/[&<>"]/g, (character) => ESCAPES[character] ?? "");
}

const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

// Not named `html`, which the formatter would take for a template that it may reflow.
const tag = (parts: TemplateStringsArray, ...values: Content[]): Markup =>
  new Markup(parts.map((part, index) => part + render(values[index])).join(""));

const dot = (colour: string): Markup => tag`<i style="background:${colour}"></i>`;

const legend = (entries: [label: string, colour: string][]): Markup =>
  tag`<p class="legend">${entries.map(([label, colour]) => tag`<span>${dot(colour)}${label}</span>`)}</p>`;

/** `colourOf` gives a row's first cell its dot. A cell that repeats the one above is left empty. */
function table(
  { head, labels, rows }: NonNullable<wording.Section["table"]>,
  colourOf?: (label: string) => string,
): Markup {
  const align = (index: number): Content => index >= labels && tag` class="n"`;
  const body = rows.map(([label = "", ...cells], row) => {
    const first =
      label === rows[row - 1]?.[0]
        ? tag`<td class="same"></td>`
        : tag`<td>${colourOf && dot(colourOf(label))}${label}</td>`;
    return tag`<tr>${first}${cells.map((cell, index) => tag`<td${align(index + 1)}>${cell}</td>`)}</tr>\n`;
  });
  return tag`<table><tr>${head.map((cell, index) => tag`<th${align(index)}>${cell}</th>`)}</tr>\n${body}</table>`;
}

function item({ lead, text }: { lead: string; text: string }): Markup {
  const [first, ...rest] = text.split(/\n+/);
  return tag`<li>${lead && tag`<b>${lead}</b>`}<span>${first}${rest.map((line) => tag`<small>${line}</small>`)}</span></li>\n`;
}

interface Extras {
  above?: Content;
  colourOf?: (label: string) => string;
  tone?: string;
}

function card(section: wording.Section, { above, colourOf, tone = "" }: Extras = {}): Markup {
  return tag`<section class="${tone}"><h2>${section.title}</h2>${[
    above,
    section.table && table(section.table, colourOf),
    section.items && tag`<ul>${section.items.map(item)}</ul>`,
    section.text && tag`<p class="dim">${section.text}</p>`,
  ]}</section>\n`;
}

function header(figures: Figures): Markup {
  const { stowed, sequence_running, headline } = figures.final_state;
  const tone = stowed === null || sequence_running ? "unsure" : stowed ? "good" : "bad";
  const evening = new Date(figures.date).toLocaleDateString("en-GB", { dateStyle: "full", timeZone: "UTC" });
  return tag`<header><p class="dim">The night of</p><h1>${evening}</h1>
<p class="lead">${wording.headline(figures)}</p><p class="state ${tone}">${headline}</p></header>\n`;
}

function tiles(night: Night, { lights, dark_time_seconds: time }: Figures): Content {
  if (!lights?.taken) return false;
  const kept = night.lights.filter(({ rejection }) => !rejection).map(({ frame }) => frame);
  const hfr = median(kept.flatMap((frame) => frame.hfr ?? []));
  const rms = median(kept.flatMap((frame) => frame.guidingRmsArcsec ?? []));
  const figures = [
    [wording.duration(lights.hours * 3600), "of light kept"],
    lights.planned ? [`${lights.taken} / ${lights.planned}`, "lights taken / planned"] : [lights.taken, "lights taken"],
    [time ? wording.share(time.exposing, time) : "–", "of the darkness exposed"],
    [hfr?.toFixed(2) ?? "–", `median HFR${rms ? `, guiding ${rms.toFixed(2)}″` : ""}`],
  ];
  return tag`<div class="tiles">${figures.map(([value, label]) => tag`<div class="tile"><b>${value}</b><span class="dim">${label}</span></div>`)}</div>\n`;
}

/** Drawn twice, because a chart that is merely scaled down cannot be read on a phone. */
function timeline(night: Night): Content {
  const chart = timelineOf(night);
  if (!chart) return false;
  const at = (width: number): Markup => new Markup(drawChart({ ...chart, width }));
  return tag`<section><div class="narrow">${at(340)}</div><div class="wide">${at(960)}</div>
${night.darkTime && legend(USES.map((use) => [use, USE_COLOURS[use]]))}</section>\n`;
}

function darkTime(figures: Figures): Markup {
  const time = figures.dark_time_seconds;
  const parts = time && USES.map((use) => tag`<span style="flex:${time[use]};background:${USE_COLOURS[use]}"></span>`);
  return card(wording.darkTimeSection(figures), {
    above: parts && tag`<div class="bar">${parts}</div>`,
    colourOf: (label) => USE_COLOURS[USES.find((use) => use === label.toLowerCase()) ?? "idle"],
  });
}

function gallery({ thumbnails }: Night): Content {
  const figures = thumbnails.map(
    ({ dataUrl, target, caption }) =>
      tag`<figure><img src="${dataUrl}" alt="A light of ${target}"><figcaption>${target}<span>${caption}</span></figcaption></figure>\n`,
  );
  return (
    figures.length > 0 && card({ title: "The sharpest frames" }, { above: tag`<div class="gallery">${figures}</div>` })
  );
}

function trends(night: Night): Content {
  const charts = trendCharts(night).map(
    ({ title, svg }) => tag`<figure><h3>${title}</h3>${new Markup(svg)}</figure>\n`,
  );
  const section = {
    title: "Frame by frame",
    text: "A ring marks a light that was rejected or stands out from its neighbours.",
  };
  const filters = [...new Set(night.lights.map(({ frame }) => frame.exposure.filter ?? ""))].filter(Boolean);
  const key = legend(filters.map((filter) => [filter, filterColour(filter)]));
  return charts.length > 0 && card(section, { above: tag`<div class="trends">${charts}</div>${key}` });
}

export function toPage(night: Night, figures: Figures, journal: Entry[]): string {
  const details = [
    ...wording.detailSections(figures),
    wording.finalStateSection(figures),
    ...wording.journalSections(journal),
  ];
  const body = [
    header(figures),
    wording.caveatSections(figures).map((section) => card(section, { tone: "unsure" })),
    tiles(night, figures),
    figures.notes && card({ title: "Notes" }, { above: tag`<p class="notes">${figures.notes}</p>` }),
    timeline(night),
    tag`<div class="columns">${card(wording.targetsSection(figures))}${darkTime(figures)}</div>`,
    gallery(night),
    trends(night),
    tag`<div class="details">${details.map((section) => card(section))}</div>`,
  ];
  const written = isoZoneless(night.nowMs, night.zone).slice(0, 16).replace("T", " ");
  return tag`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="theme-color" content="${INK.page}">
<title>Night of ${figures.date}</title>
<style>${new Markup(STYLE)}</style></head>
<body><main>${body}<footer>Written by nina-planner at ${written}. Times are the observatory's.</footer></main></body></html>
`.source;
}
