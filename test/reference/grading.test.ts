// The labels are model-labelled, from the same numbers. Nobody looked at the images.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import type { Statistics } from "../../mcp/frames/frame.ts";
import { gradeSeries } from "../../mcp/frames/grading.ts";
import { referencePath } from "../support/reference.ts";

/** Each light is judged as it arrives, from the earlier ones alone. */
function score(name: string) {
  const series = new Map<string, Statistics[]>();
  const rows = readFileSync(referencePath("grading", name), "utf8").trim().split(/\r?\n/).slice(1);
  const judged = rows.map((row) => {
    const cells = row.split(",");
    const [stars = null, hfr, background = null, rms] = cells.slice(6, 10).map((cell) => (cell ? Number(cell) : null));
    const key = cells.slice(1, 6).join();
    const frames = [
      ...(series.get(key) ?? []),
      { stars, hfr: hfr || null, hfrStDev: null, background, guidingRmsArcsec: rms || null },
    ];
    series.set(key, frames);
    return { label: cells.at(-1), isRejected: gradeSeries(frames, "auto").at(-1) !== undefined };
  });
  const share = (label?: string) => {
    const own = judged.filter((light) => !label || light.label === label);
    console.log(name, label ?? "all", own.filter(({ isRejected }) => isRejected).length, "rejected of", own.length);
    return own.filter(({ isRejected }) => isRejected).length / own.length;
  };
  return share;
}

test("a real season loses its ruined lights and keeps its sound ones", () => {
  const share = score("season-2023.csv");
  expect(share("ruined")).toBeGreaterThanOrEqual(0.95);
  expect(share("sound")).toBeLessThanOrEqual(0.01);
  expect(share()).toBeLessThanOrEqual(0.1);
});

test("a steady night loses next to nothing", () => {
  const share = score("night-m33.csv");
  expect(share("sound")).toBeLessThanOrEqual(0.01);
  expect(share()).toBeLessThanOrEqual(0.03);
});
