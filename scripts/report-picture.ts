// Turns a report into the README's picture: npx tsx scripts/report-picture.ts REPORT.html [PICTURE.png]
import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { packagePath } from "../mcp/base/files.ts";
import { launchChromium } from "./chromium.ts";

const MAX_BYTES = 300_000;

const [reportPath, picturePath = packagePath("docs", "report.png")] = process.argv.slice(2);
if (!reportPath) throw new Error("Usage: tsx scripts/report-picture.ts REPORT.html [PICTURE.png]");

const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 1040, height: 800 } });
  await page.goto(pathToFileURL(reportPath).href);
  // Down to the first two tables: the thumbnails below them are noise, which PNG cannot shrink.
  const tables = (await page.locator(".columns").first().boundingBox())!;
  const clip = { x: 0, y: 0, width: 1040, height: Math.ceil(tables.y + tables.height) + 12 };
  const picture = await page.screenshot({ fullPage: true, clip });
  if (picture.length > MAX_BYTES) throw new Error(`The picture is ${picture.length} bytes, over ${MAX_BYTES}.`);
  writeFileSync(picturePath, picture);
  console.log(`${picturePath}: ${Math.round(picture.length / 1000)} kB`);
} finally {
  await browser.close();
}
