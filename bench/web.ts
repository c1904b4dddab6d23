// The live page in Chromium, over `run --web`, two hours into a night that follows 500 others.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { countBy, median, sum } from "es-toolkit";
import type { Browser, Page } from "playwright-core";
import { addDays, HOUR_MS, MINUTE_MS, SECOND_MS, sleep } from "../mcp/base/time.ts";
import { toReply } from "../mcp/base/tool-caller.ts";
import { createContext } from "../mcp/context.ts";
import { callTool } from "../mcp/server.ts";
import { keepReport } from "../mcp/store/reports.ts";
import { findChromium, launchChromium, NO_CHROMIUM } from "../scripts/chromium.ts";
import { startLivePage } from "../scripts/live-page.ts";
import { serve, Simulator } from "../simulator/index.ts";
import { buildArchive, NOW_MS, wishlistOf } from "./progress.ts";

const NIGHTS = 500;
const PLANS = 10;
const LOADS = 5;
const PAGES = 20;
const WINDOW_MS = 30 * SECOND_MS;
const TARGETS = { usableMs: 1000, kilobytes: 300 };
/** The guard, the status and the probe each poll, and the edge of a window can cut one round of each. */
const POLLERS = 3;
const PHONE = { width: 360, height: 740 };

/** What each view has once it shows its data and takes a press. */
const USABLE = {
  tonight: "main:not(.old):has(.trends):has(.timeline) .controls button:enabled",
  season: "main:not(.old):has(.year) .target button",
  frames: "main:not(.old) .frame .mark",
  nights: "main:not(.old) .reports a",
};
type View = keyof typeof USABLE;
const VIEWS = Object.keys(USABLE) as View[];

async function open(page: Page, url: string, view: View): Promise<number> {
  await page.goto(`${url}#${view}`, { waitUntil: "commit" });
  // By the page's own clock, which begins with the navigation.
  const usable = await page.waitForFunction(
    (selector) => document.querySelector(selector) && performance.now(),
    USABLE[view],
    { timeout: 5 * MINUTE_MS },
  );
  return Number(await usable.jsonValue());
}

/** A first visit: nothing is in the browser's cache. */
async function visit(browser: Browser, url: string, view: View): Promise<{ ms: number; kilobytes: number }> {
  const page = await browser.newPage({ viewport: PHONE });
  try {
    const ms = await open(page, url, view);
    const sizes = await page.evaluate(async () => {
      await document.fonts.ready;
      return performance
        .getEntries()
        .filter(({ name }) => !name.includes("/thumbnails/"))
        .map((entry) => (entry as PerformanceResourceTiming).transferSize ?? 0);
    });
    return { ms, kilobytes: sum(sizes) / 1000 };
  } finally {
    await page.close();
  }
}

async function measureViews(browser: Browser, url: string): Promise<[string, boolean][]> {
  const results: [string, boolean][] = [];
  for (const view of VIEWS) {
    const visits = [];
    for (let load = 0; load < LOADS; load++) visits.push(await visit(browser, url, view));
    const ms = median(visits.map((one) => one.ms));
    const kilobytes = Math.max(...visits.map((one) => one.kilobytes));
    results.push(
      [`${view} is usable in ${ms.toFixed(0)} ms; at most ${TARGETS.usableMs}`, ms <= TARGETS.usableMs],
      [`${view} loads ${kilobytes.toFixed(0)} kB; under ${TARGETS.kilobytes}`, kilobytes < TARGETS.kilobytes],
    );
  }
  return results;
}

/** The opening of the pages counts too. The window without them is as long. */
async function measureRequests(browser: Browser, url: string, routes: string[]): Promise<[string, boolean]> {
  async function askedDuring(work: () => Promise<unknown>): Promise<{ ms: number; asked: string[] }> {
    const [first, startMs] = [routes.length, performance.now()];
    await work();
    return { ms: performance.now() - startMs, asked: routes.slice(first) };
  }
  const context = await browser.newContext({ viewport: PHONE });
  const watched = await askedDuring(async () => {
    for (let round = 0; round < PAGES / VIEWS.length; round++) {
      for (const view of VIEWS) await open(await context.newPage(), url, view);
    }
    await sleep(WINDOW_MS);
  });
  await context.close();
  const alone = await askedDuring(() => sleep(watched.ms));
  const before = countBy(alone.asked, String);
  const rise = Math.max(
    ...Object.entries(countBy(watched.asked, String)).map(([route, count]) => count - (before[route] ?? 0)),
  );
  return [
    `in ${(watched.ms / SECOND_MS).toFixed(0)} s, N.I.N.A. got ${watched.asked.length} requests with ${PAGES} pages ` +
      `and ${alone.asked.length} with none. No route gained more than ${rise}; the polls' phase explains ${POLLERS}`,
    rise <= POLLERS,
  ];
}

async function startNight(dir: string, simulator: Simulator, endpoint: string): Promise<void> {
  writeFileSync(join(dir, "PLAN.md"), wishlistOf(PLANS, 400));
  const today = new Date(NOW_MS).toISOString().slice(0, 10);
  for (let night = 1; night <= NIGHTS; night++) {
    const targets = [`Field ${night % PLANS}`];
    const summary = { headline: `3 h 20 min on 1 target: 100 lights of ${100 + night} planned.`, hours: 3.3, targets };
    keepReport(dir, addDays(today, -night), { ...summary, markdown: "", html: "" });
  }
  const context = createContext({ NINA_ENDPOINT: endpoint }, dir);
  const { isError, text } = toReply(await callTool(context, { name: "run_night", arguments: {} }));
  if (isError) throw new Error(text);
  await simulator.clock.runUntil(NOW_MS + 4 * HOUR_MS);
}

/** Times the build: run `npm run build` first. */
export async function run(): Promise<boolean> {
  if (!findChromium()) {
    console.log(`  MISSED: nothing was measured. ${NO_CHROMIUM}`);
    return false;
  }
  const dir = mkdtempSync(join(tmpdir(), "nina-bench-"));
  const imagesDir = join(dir, "images");
  buildArchive(imagesDir, NIGHTS, PLANS);
  const simulator = new Simulator({ startMs: NOW_MS, imagesDir });
  const routes: string[] = [];
  const request = simulator.request.bind(simulator);
  simulator.request = (incoming) => (routes.push(incoming.url.replace(/\/\d+|\?.*/g, "")), request(incoming));
  const served = await serve(simulator, { port: 0, speed: 0 });
  const browser = await launchChromium();
  try {
    await startNight(dir, simulator, served.endpoint);
    const startMs = performance.now();
    const { url, stop } = await startLivePage(dir, served.endpoint);
    try {
      for (const view of VIEWS) await visit(browser, url, view);
      const seconds = (performance.now() - startMs) / SECOND_MS;
      console.log(
        `${NIGHTS * 100} frames and ${NIGHTS} reports. Every view is ready ${seconds.toFixed(1)} s after run`,
      );
      const results = [...(await measureViews(browser, url)), await measureRequests(browser, url, routes)];
      for (const [target, met] of results) console.log(`  ${met ? "met" : "MISSED"}: ${target}`);
      return results.every(([, met]) => met);
    } finally {
      await stop();
    }
  } finally {
    await Promise.all([browser.close(), served.close()]);
    rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  }
}
