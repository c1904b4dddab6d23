import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { findChromium, launchChromium, NO_CHROMIUM } from "../../scripts/chromium.ts";
import { HOSTILE_NOTES, hostileNight } from "./support.ts";

test("the page fits a phone and a desktop, runs no script and asks for nothing", async ({ skip }) => {
  skip(!findChromium(), NO_CHROMIUM);
  const { data, html } = await hostileNight();
  // The content policy is a second line of defence, and would hide a fault in the first.
  const unguarded = html.replace(/<meta http-equiv="Content-Security-Policy".*\n/, "");
  expect(unguarded).not.toBe(html);
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const url = pathToFileURL(data.html_path).href;

  for (const [width, source] of [
    [390, html],
    [390, unguarded],
    [720, html],
    [1280, unguarded],
  ] as const) {
    writeFileSync(data.html_path, source);
    const page = await browser.newPage({ viewport: { width, height: 800 } });
    const requests: string[] = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(url);
    expect(requests.filter((asked) => !asked.startsWith("data:"))).toEqual([url]);
    expect(await page.title()).toBe("Night of 2026-11-09");
    expect(await page.locator(".notes").textContent()).toBe(HOSTILE_NOTES);
    expect(await page.locator("svg:visible").count()).toBe(4);
    const seen = await page.evaluate(() => ({
      widthPx: document.documentElement.scrollWidth,
      overflowing: [...document.querySelectorAll("section")].filter((card) => card.scrollWidth > card.clientWidth)
        .length,
      scripts: document.scripts.length,
      pictures: [...document.images].map((image) => image.naturalWidth > 0),
    }));
    expect(seen).toEqual({ widthPx: width, overflowing: 0, scripts: 0, pictures: [true] });
  }
});
