// What each program is given, whatever the target is called.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { uniq } from "es-toolkit";
import { expect, test } from "vitest";
import { evening, runAlone } from "../calibration/support.ts";
import { afterNight, exported, folderCounts } from "./support.ts";
import { wbppCandidates, wbppValue } from "./wbpp.ts";

const NAME = "Master night 5 setup-9";
const MOSAIC = `- ${NAME}  00:42:44 +41:16:09  2x1 mosaic  L 30s x 2\n`;

test("no name overrides WBPP's keywords, in the target or in a folder above", async () => {
  const { exportAs, simulator, dir } = await afterNight(MOSAIC);
  for (const [to, night] of [
    [undefined, "NIGHT"],
    [join(dir, "One night only"), "NIGHTX"],
  ]) {
    const { data, text } = await exportAs("wbpp", { target: NAME, to });
    expect(text).toContain(`SETUP and ${night} for calibration. Add PANE too`);
    const files = exported(data.path, simulator.frames);
    expect(files.filter(({ path }) => /master/i.test(`${data.path}/${path}`))).toEqual([]);
    const lights = files.filter(({ frame }) => frame.type === "LIGHT");
    const keywords = ["SETUP", night!, "PANE"];
    expect(lights.map(({ path }) => keywords.map((word) => wbppValue(word, `${data.path}/${path}`)))).toEqual(
      ["1", "1", "2", "2"].map((pane) => ["30s-gain100", "2026-11-09", pane]),
    );
    for (const light of lights) {
      const usable = wbppCandidates(data.path, keywords, light, files).filter(({ frame }) => frame.type !== "LIGHT");
      expect(usable).toHaveLength(20 + 20 + 30);
    }
  }
});

test("Siril gets a tree for each pane and length, and dark flats in place of the bias", async () => {
  const observatory = await afterNight(
    "- M31 2x1 mosaic L 30s x 2, L 60s x 2\n\nRig:\n- dark flats: yes\n\nRules:\n- flats: every night\n",
  );
  const { exportAs, simulator } = observatory;
  // The flats' length is known only once they have been taken.
  const first = await exportAs("siril");
  expect(uniq(first.data.missing.map(({ type }: any) => type))).toEqual(["dark flat"]);
  await runAlone(observatory, evening(10));
  const { data } = await exportAs("siril");
  const trees = ["pane1_L_30s", "pane1_L_60s", "pane2_L_30s", "pane2_L_60s"];
  const folders = Object.entries({ lights: 2, flats: 20, darks: 20, biases: 20 });
  expect(folderCounts(data.path)).toEqual(
    Object.fromEntries(
      trees.flatMap((tree) => folders.map(([name, count]) => [`${tree}-gain100_flats-2026-11-09/${name}`, count])),
    ),
  );
  const lengthsIn = (folder: string) =>
    uniq(
      exported(data.path, simulator.frames)
        .filter(({ path }) => path.includes(folder))
        .map(({ frame }) => frame.exposureSeconds.toFixed(3)),
    );
  expect(lengthsIn("/biases/")).toEqual(lengthsIn("/flats/"));
});

test("AstroBin's CSV has numbers only, and says which filter lacks its id", async () => {
  const { exportAs, ok } = await afterNight(
    `- ${NAME}  00:42:44 +41:16:09  Ha 60s x 3, OIII 60s x 2\n\nFilters:\n- OIII astrobin 4397\n`,
  );
  await ok("mark_frames", { verdict: "reject", target: NAME, last: 1 });
  const { data, text } = await exportAs("astrobin", { target: NAME });
  const [header, ...rows] = readFileSync(data.path, "utf8").split("\n");
  expect(header).toBe("date,filter,number,duration,binning,gain,sensorCooling,fNumber,darks,flats,flatDarks,bias");
  expect(rows.sort()).toEqual(["2026-11-09,,3,60,1,100,-10,5,20,20,,30", "2026-11-09,4397,1,60,1,100,-10,5,20,20,,30"]);
  expect([data.lights, text]).toEqual([4, expect.stringContaining('The filter cell is empty for "Ha"')]);
});

test("what is lacking is named, and the lights are still handed over", async () => {
  const { exportAs } = await afterNight("- M31 L 30s x 2\n\nRules:\n- darks: never\n");
  const { data, text } = await exportAs("siril");
  expect(data).toMatchObject({ lights: 2, missing: [{ type: "dark" }, { type: "bias" }] });
  expect(text).toMatch(/"M31", night of 2026-11-09: 20 × 30 s darks[^]*The stock script needs two of each/);
});
