// Takes the manual's pictures of the live page: npm run build && npx tsx scripts/page-pictures.ts [FOLDER]
// With a folder, it takes every view, empty and full, at both sizes and in both colours, to be looked over.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { PNG } from "pngjs";
import { packagePath } from "../mcp/base/files.ts";
import { addDays } from "../mcp/base/time.ts";
import { toReply } from "../mcp/base/tool-caller.ts";
import { createContext } from "../mcp/context.ts";
import { callTool } from "../mcp/server.ts";
import { serve, Simulator } from "../simulator/index.ts";
import { launchChromium } from "./chromium.ts";
import { startLivePage } from "./live-page.ts";

const FIRST_NIGHT = "2026-11-07";
const PAST_NIGHTS = 2;
const SETTLE_MS = 300;
const SIZES = { phone: { width: 360, height: 760 }, desktop: { width: 1200, height: 900 } };
const WISHLIST = `- M31            LRGB 12h 300s   prio 1
- Heart Nebula   SHO 20h 2:1:1 600s
- Pleiades       RGB 3h 300s
- Horsehead      Ha 8h 600s
- M81 & M82      LRGB 10h 300s   from December
- NGC 7000       Ha 30h 600s   prio 4

Rules:
- flats: never
- darks: never
`;

const [reviewDir] = process.argv.slice(2);
const at = (night: number, time: string): string =>
  `${addDays(FIRST_NIGHT, night + Number(time < "12"))}T${time}:00-06:00`;

const dir = mkdtempSync(join(tmpdir(), "nina-pictures-"));
const imagesDir = join(dir, "images");
mkdirSync(imagesDir);
const unsafe = [
  { at: at(1, "23:30"), until: at(1, "02:10") },
  { at: at(2, "21:40"), until: at(2, "22:05") },
];
const simulator = new Simulator({
  imagesDir,
  scenario: { start: at(0, "17:00"), rig: { dome: true }, weather: { unsafe } },
});
const served = await serve(simulator, { speed: 0 });
const context = createContext({ NINA_ENDPOINT: served.endpoint }, dir);
const browser = await launchChromium();

async function call(name: string): Promise<void> {
  const { isError, text } = toReply(await callTool(context, { name, arguments: {} }));
  if (isError) throw new Error(text);
}

/** The real command, for as long as `work` takes. */
async function withPage(work: (page: Page, stop: () => void) => Promise<void>): Promise<void> {
  const page = await browser.newPage();
  page.setDefaultTimeout(90_000);
  const { url, stop } = await startLivePage(dir, served.endpoint);
  try {
    await page.goto(url);
    await work(page, stop);
  } finally {
    await Promise.all([stop(), page.close()]);
  }
}

async function open(page: Page, view: string, sign: string): Promise<void> {
  await page.getByRole("navigation").getByRole("link", { name: view }).click();
  await page.locator(sign).first().waitFor();
  await page.locator(".pulse.good").waitFor();
}

async function take(page: Page, size: keyof typeof SIZES, isRed: boolean, fullPage = false): Promise<Buffer> {
  await page.setViewportSize(SIZES[size]);
  await page.mouse.move(0, 0);
  await page.locator("html").evaluate((root, red) => root.classList.toggle("red", red), isRed);
  await page.waitForTimeout(SETTLE_MS);
  return page.screenshot({ fullPage });
}

/** Phones stand side by side, each on its own stretch of the page. */
function sideBySide(pictures: Buffer[]): Buffer {
  const gap = 16;
  const parts = pictures.map((picture) => PNG.sync.read(picture));
  const width = parts.reduce((sum, part) => sum + part.width + gap, -gap);
  const sheet = new PNG({ width, height: Math.max(...parts.map(({ height }) => height)) });
  parts.reduce((x, part) => (PNG.bitblt(part, sheet, 0, 0, part.width, part.height, x, 0), x + part.width + gap), 0);
  return PNG.sync.write(sheet);
}

async function review(page: Page, name: string, fullPage = false): Promise<void> {
  if (!reviewDir) return;
  mkdirSync(reviewDir, { recursive: true });
  for (const isRed of [false, true]) {
    const pictures = [await take(page, "phone", isRed, fullPage), await take(page, "desktop", isRed, fullPage)];
    writeFileSync(join(reviewDir, `${name}${isRed ? "-red" : ""}.png`), sideBySide(pictures));
  }
}

function publish(name: string, picture: Buffer): void {
  const path = packagePath("docs", `${name}.png`);
  writeFileSync(path, picture);
  console.log(`${path}: ${Math.round(picture.length / 1000)} kB`);
}

async function emptyViews(page: Page): Promise<void> {
  const signs = { Tonight: "Choose something", Season: "starts with", Frames: "No frames", Nights: "No report" };
  for (const [view, words] of Object.entries(signs)) {
    await open(page, view, `text=${words}`);
    await review(page, `empty-${view}`);
  }
}

async function dialogs(page: Page, stop: () => void): Promise<void> {
  const press = (name: string): Promise<void> => page.getByRole("button", { name, exact: true }).last().click();
  await open(page, "Season", ".year");
  await press("Add a target");
  await page.locator(".suggestions button").first().waitFor();
  await review(page, "suggestions");
  await page.getByLabel("Name").fill("Rosette");
  await press("Next");
  await page.getByLabel("Goal").fill("SHO 12h");
  await page.locator(".understood:not(.waiting) img").waitFor();
  await review(page, "add");
  await press("Cancel");
  await open(page, "Nights", ".reports");
  await page.locator(".reports a").first().click();
  await page.frameLocator("iframe").locator("h1").waitFor();
  await review(page, "report");
  await open(page, "Tonight", ".timeline");
  await press("Pause");
  await review(page, "pause");
  await press("Cancel");
  await press("Stow");
  served.setSpeed(10);
  await press("Stow now");
  await page.getByRole("status").waitFor();
  await review(page, "stowed");
  await press("Done");
  await review(page, "locked");
  stop();
  await page.locator(".loss").waitFor();
  await review(page, "lost");
}

async function fullViews(page: Page, stop: () => void): Promise<void> {
  await open(page, "Tonight", ".picture img");
  await page.locator(".hero .past p").waitFor();
  await review(page, "Tonight", true);
  publish("web-tonight", await take(page, "desktop", false));
  const [phone, red] = [await take(page, "phone", false), await take(page, "phone", true)];
  await open(page, "Season", ".year");
  await review(page, "Season", true);
  publish("web-season", await take(page, "desktop", false));
  await open(page, "Frames", ".picture img");
  await page.waitForFunction(() => !document.querySelector(".picture.none"));
  await review(page, "Frames");
  publish("web-phone", sideBySide([phone, await take(page, "phone", false), red]));
  await open(page, "Nights", ".reports");
  await review(page, "Nights");
  if (reviewDir) await dialogs(page, stop);
}

try {
  if (reviewDir) await withPage(emptyViews);
  writeFileSync(join(dir, "PLAN.md"), WISHLIST);
  for (let night = 0; night <= PAST_NIGHTS; night++) {
    await simulator.clock.runUntil(Date.parse(at(night, "17:00")));
    await call("run_night");
    await simulator.clock.runUntil(Date.parse(at(night, night < PAST_NIGHTS ? "11:30" : "01:05")));
    if (night < PAST_NIGHTS) await call("write_report");
  }
  await withPage(fullViews);
} finally {
  await Promise.all([browser.close(), served.close()]);
  rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
}
