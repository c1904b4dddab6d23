import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../mcp/base/files.ts";
import { serve, Simulator } from "../../simulator/index.ts";
import { connectTools, tempDir } from "../support/observatory.ts";
import { writeTree } from "../release/stored.ts";

const PLACE = "RA 1h33m58s Dec 30d39m37s";
const NIGHTS = [
  ["2026-10-10", "M33 L 300s 40h"],
  ["2026-10-18", `My Pinwheel ${PLACE} L 300s 40h`],
  ["2026-10-26", `My Pinwheel ${PLACE} PA 2 L 300s 40h`],
  ["2026-11-02", `My Pinwheel ${PLACE} PA 2 L 240s 40h`],
  ["2026-11-09", `My Pinwheel ${PLACE} PA 2 L 240s 40h`],
] as const;

test("hours survive a rename, a nudge, a turn, a new length and archiving, and a move says its cost", async () => {
  const root = tempDir();
  const [dir, imagesDir] = [join(root, "project"), join(root, "images")];
  const write = (line: string) =>
    writeTree(root, {
      "project/PLAN.md": `- ${line} at most 1h a night\n\nRules:\n- moon_avoidance: false\n`,
      "images/.keep": "",
    });
  let taken = 0;
  let keptBefore = 0;
  for (const [date, line] of NIGHTS) {
    const { start, ...scenario } = JSON.parse(
      readFileSync(packagePath("test/fixtures/backyard", `backyard-${date}.json`), "utf8"),
    );
    write(line);
    const isLast = date === "2026-11-09";
    if (isLast) {
      cpSync(join(imagesDir, "2026-10-10"), join(root, "archive"), { recursive: true });
      rmSync(join(imagesDir, "2026-10-10"), { recursive: true });
    }
    const simulator = new Simulator({ scenario, startMs: Date.parse(start), imagesDir });
    const served = await serve(simulator, { port: 0, speed: 0 });
    try {
      const { ok } = await connectTools({ NINA_ENDPOINT: served.endpoint }, dir);
      const counts = async () => {
        const { data } = await ok("get_plan_progress", { target: line.split(/ RA | L /)[0] });
        const { acquired_count, rejected_count = 0 } = data.pointings[0].frame_types.light[0];
        return { kept: acquired_count, all: acquired_count + rejected_count };
      };
      expect(await counts(), date).toEqual({ kept: keptBefore, all: taken });
      const { data } = await ok("run_night");
      expect(JSON.stringify(data.notes)).not.toMatch(/do not count/);
      expect(/taken as archiving/.test(JSON.stringify(data.notes))).toBe(isLast);
      await simulator.clock.runUntil(Date.parse(start) + 17 * 3_600_000);
      taken += simulator.frames.filter(({ type }) => type === "LIGHT").length;
      const after = await counts();
      expect(after.all, date).toBe(taken);
      expect(after.kept, date).toBeGreaterThan(keptBefore);
      keptBefore = after.kept;
      if (!isLast) continue;

      write("My Pinwheel RA 1h38m Dec 31d50m PA 2 L 240s 40h");
      expect((await counts()).all).toBe(0);
      expect((await ok("plan_night")).text).toMatch(
        new RegExp(`\\d h \\(\\d+ lights\\) of "My Pinwheel" do not count.*go back to RA`),
      );
      expect(existsSync(join(dir, "plans"))).toBe(true);
    } finally {
      await served.close();
    }
  }
}, 300_000);
