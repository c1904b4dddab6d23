// The real Siril, which must be installed with its stock scripts, as by Debian's package.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { mean, median } from "es-toolkit";
import { expect, test } from "vitest";
import { afterNight, fingerprint } from "../export/support.ts";
import { framesOf } from "../support/nights.ts";
import { tempDir } from "../support/observatory.ts";
import { startProcess } from "../support/processes.ts";

const SCRIPTS = "/usr/share/siril/scripts";
const WIDTH = 600;

/** The first plane of a FITS file of 16-bit integers or 32-bit floats. */
function readFits(path: string) {
  const bytes = readFileSync(path);
  const cards = bytes.toString("latin1", 0, 28_800).match(/.{80}/gs)!;
  const value = (key: string) => parseFloat(cards.find((card) => card.startsWith(key.padEnd(8)))?.slice(10) ?? "");
  const start = Math.ceil((cards.findIndex((card) => card.trim() === "END") + 1) / 36) * 2880;
  const [width, height] = [value("NAXIS1"), value("NAXIS2")];
  const isFloat = value("BITPIX") === -32;
  const levels = Array.from({ length: width * height }, (_, pixel) =>
    isFloat ? bytes.readFloatBE(start + 4 * pixel) : bytes.readInt16BE(start + 2 * pixel) + 32_768,
  );
  const patch = (left: number, top: number) =>
    Array.from({ length: 60 }, (_, row) => levels.slice((top + row) * width + left).slice(0, 60)).flat();
  const [centre, corner] = [patch(width / 2 - 30, height / 2 - 30), patch(15, 15)];
  const sky = median(centre);
  const noise = median(centre.map((level) => Math.abs(level - sky)));
  const peaks = levels.toSorted((a, b) => b - a).slice(0, 100);
  // In units that do not depend on how the file is scaled.
  const contrast = mean(peaks) - sky;
  return { value, starsOverNoise: contrast / noise, vignetting: Math.abs(sky - median(corner)) / contrast };
}

test.each([
  { script: "Mono_Preprocessing.ssf", line: "L 120s x 9", rig: {}, planes: NaN },
  { script: "OSC_Preprocessing.ssf", line: "120s x 9", rig: { filterWheel: false }, planes: 3 },
])("$script makes a stack from an export", async ({ script, line, rig, planes }) => {
  const camera = { savedWidthPixels: WIDTH, colour: planes === 3 };
  const observatory = await afterNight(`- M31 ${line}\n`, { scenario: { rig: { ...rig, camera } } });
  await observatory.ok("mark_frames", { verdict: "reject", target: "M31", last: 1 });
  const before = fingerprint(observatory.imagesDir);
  const { data, text } = await observatory.exportAs("siril", { to: "my stacks/M31" });
  const tree = join(data.path, /^- (\S+): 8 lights, 20 flats, 20 darks, 30 biases$/m.exec(text)![1]!);

  const home = tempDir();
  const place = { dir: tree, env: { HOME: home, XDG_CONFIG_HOME: home, LC_ALL: "C" } };
  const { code, output } = await startProcess("siril-cli", ["-d", tree, "-s", join(SCRIPTS, script)], place).ended;
  expect([code, output]).toEqual([0, expect.stringContaining("Script execution finished successfully")]);

  const [stack, light] = [readFits(join(tree, "result.fit")), readFits(framesOf(observatory)[0]!.path)];
  expect(output).toContain("Integration of 8 images");
  expect(["NAXIS1", "NAXIS3"].map(stack.value)).toEqual([WIDTH, planes]);
  expect(stack.starsOverNoise).toBeGreaterThan(2 * light.starsOverNoise);
  expect(stack.vignetting).toBeLessThan(light.vignetting / 5);

  expect(fingerprint(observatory.imagesDir)).toEqual(before);
  expect((await observatory.exportAs("siril", { to: data.path })).text).toContain("Nothing had changed.");
});
