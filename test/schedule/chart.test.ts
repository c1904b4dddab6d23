import { DOMParser } from "linkedom";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { chartPng, chartSvg, scheduleChart } from "../../mcp/views/chart/index.ts";
import { scheduleNight } from "../../mcp/schedule/index.ts";
import { candidate, problem } from "./problems.ts";

const NAME = '<script>&amp;"M31"</script>';
const chartOf = (input = problem([candidate(`${NAME}\u0001`, 0.712, 41.27), candidate("47 Tuc", 0.4, -72)])) =>
  scheduleChart(input, scheduleNight(input), () => -360);

test("the SVG has the asked width, local times and extra rows, and names stay text", async () => {
  const chart = chartOf();
  const svg = await chartSvg({
    ...chart,
    width: 360,
    rows: [{ label: "Weather", spans: [{ ...chart.night, label: "unsafe" }] }],
  });
  const document = new DOMParser().parseFromString(svg, "image/svg+xml");
  const texts = [...document.querySelectorAll("text")].map((text) => text.textContent);
  expect(document.querySelector("svg")!.getAttribute("width")).toBe("360");
  expect(document.querySelector("script")).toBeNull();
  expect(texts).toEqual(
    expect.arrayContaining([`${NAME}  · L 12×300s`, "47 Tuc · skipped: never rises", "Weather", "unsafe", "20:00"]),
  );
  expect(texts).not.toContain("08:00");
});

test("the PNG shows a target's block, and an empty night still draws", async () => {
  const firstColourPixels = async (chart: any) => {
    const { data } = PNG.sync.read((await chartPng(chart)).bytes);
    let count = 0;
    for (let at = 0; at < data.length; at += 4) if (data.readUInt32BE(at) === 0x6cb6ffff) count++;
    return count;
  };
  expect(await firstColourPixels(chartOf())).toBeGreaterThan(2000);
  expect(await firstColourPixels(chartOf(problem([])))).toBe(0);
});
