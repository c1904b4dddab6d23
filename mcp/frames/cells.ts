import { isoUtc, type Zone } from "../base/time.ts";
import type { Frame } from "./frame.ts";
import { inFolder } from "./headers/reader.ts";
import { cellsOf, type Layout } from "./layout.ts";
import { parseMetadataFile } from "./metadata-file.ts";

export type Cells = Record<string, string | undefined>;

/** Every cell of each frame's row. Rows are read again for this, because keeping their text would treble the memory. */
export function cellsOfFrames(frames: Frame[], root: string, zone: Zone): Cells[] {
  const files = new Map<string, { row: string; layout: Layout }[]>();
  return frames.map((frame) => {
    const { csvPath } = frame.series;
    if (csvPath === undefined) return cellsWithoutRow(frame);
    if (!files.has(csvPath)) {
      const rows: { row: string; layout: Layout }[] = [];
      parseMetadataFile(inFolder(root, "text", csvPath), csvPath, zone, (row, layout) => rows.push({ row, layout }));
      files.set(csvPath, rows);
    }
    const row = files.get(csvPath)?.[frame.rowIndex];
    return row ? cellsOf(row) : cellsWithoutRow(frame);
  });
}

/** What is known of a frame, under Session Metadata's names. */
function cellsWithoutRow(frame: Frame): Cells {
  const { gain, offset, binning } = frame.exposure;
  const values = {
    ExposureStartUTC: isoUtc(frame.startMs),
    Binning: binning && `${binning}x${binning}`,
    CameraTemp: frame.cameraTempC,
    CameraTargetTemp: frame.setpointC,
    Gain: gain,
    Offset: offset,
    ADUMedian: frame.background,
    DetectedStars: frame.stars,
    HFR: frame.hfr,
    HFRStDev: frame.hfrStDev,
    GuidingRMSArcSec: frame.guidingRmsArcsec,
    RotatorPosition: frame.angleDeg,
    ImageType: frame.type.toUpperCase(),
  };
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, String(value ?? "")]));
}
