import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { readText } from "../../mcp/base/files.ts";
import { parseMetadataFile } from "../../mcp/frames/metadata-file.ts";
import { parseMosaic } from "../../mcp/plan/mosaic.ts";
import { ID, startArchive } from "../frames/archive.ts";
import { MINIMAL } from "../plan/plans.ts";
import { startObservatory } from "../support/observatory.ts";
import { referencePath } from "../support/reference.ts";

describe("other people's mosaics and lists", () => {
  it("leaves out the Center row, and takes panes at 189.3° for a camera at 9°", async () => {
    const write = async (env: Record<string, string>) => {
      const { call, write } = await startObservatory({ env });
      const mosaic_csv = referencePath("mosaic", "mosaic-south-center-row.csv");
      return call("write_mosaic_plan", { plan_path: write("base.json", MINIMAL), mosaic_csv });
    };
    expect(await write({})).toMatchObject({ isError: true, text: expect.stringContaining("NINA_CAMERA_ANGLE") });
    const { data } = await write({ NINA_CAMERA_ANGLE: "9" });
    expect(JSON.parse(readFileSync(data!.path as string, "utf8")).pointings.map(Object.values)).toEqual([
      ["Pane 1", 5.085278, -7.623889, 189.31, 1, 1],
      ["Pane 2", 5.097778, -6.487222, 189.29, 2, 1],
    ]);
  });

  it("refuses list-j2000.csv for its one position angle, and reads it once that is blank", () => {
    const text = readText(referencePath("mosaic", "list-j2000.csv"));
    expect(() => parseMosaic(text)).toThrow("line 2: the position angle is missing");
    const pointings = parseMosaic(text.replace(",0.00,", ",,"));
    expect(pointings).toHaveLength(4);
    expect(pointings[0]).toMatchObject({ ra_hours: 21.649722, dec_deg: 57.513889 });
  });

  it.each([
    ["mosaic-m31-4x2.csv", 8, 7, 0.520556, 36.6],
    ["list-2020-header.csv", 1, 0, 12.175833, 30.401944],
    ["list-target-scheduler-messier.csv", 110, 1, 21.558333, -0.816667],
  ])("reads every position in %s", (name, count, index, ra_hours, dec_deg) => {
    const pointings = parseMosaic(readText(referencePath("mosaic", name)));
    expect(pointings).toHaveLength(count);
    expect(pointings[index]).toMatchObject({ ra_hours, dec_deg });
  });
});

describe("other people's metadata", () => {
  it.each([
    ["real-2024-01", "M 81 M 82", "NoFilter", 180, 1, "2024-01-10T19:40:01.000Z"],
    ["reconstructed-2.6.3", "M 31", "L", 300, 2, "2025-10-18T21:52:10.441Z"],
  ])("counts %s", async (folder, target, filter_name, exposure_time_seconds, sharp, firstStart) => {
    const { append, counts, table } = await startArchive({
      light_frames: [{ filter_name, exposure_time_seconds, total_count: 5 }],
    });
    const text = readText(referencePath("metadata", folder, "ImageMetaData.csv")).replaceAll(
      target,
      `${target} (${ID}-1)`,
    );
    append("moved/ImageMetaData.csv", text);
    append(
      "moved/AcquisitionDetails.csv",
      readText(referencePath("metadata", "real-2024-01", "AcquisitionDetails.csv")),
    );
    for (const { recordedPath } of parseMetadataFile(text, "ImageMetaData.csv", () => 0).rows)
      append(`moved/${recordedPath.split("/").at(-1)}`, "");
    expect(await counts("light", { max_hfr: 3 })).toEqual([sharp]);
    expect((await table()).rows[0].exposure_start).toBe(firstStart);
  });
});
