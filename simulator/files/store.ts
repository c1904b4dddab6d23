import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Journal } from "../journal.ts";
import { round } from "../world/units.ts";
import type { World } from "../world/world.ts";
import { fitsFile } from "./fits.ts";
import { GUIDE_ARCSEC_PER_PIXEL, type Exposure, type Frame, type FrameLabel } from "./frame.ts";
import { keywordsOf } from "./header.ts";
import { aduSpread, recordedPath, SessionMetadata } from "./metadata.ts";
import {
  asciiName,
  CAMERA_NAME,
  expandPattern,
  frameTokens,
  patternFor,
  TELESCOPE_NAME,
  withoutBrackets,
} from "./naming.ts";
import { pixelsOf } from "./pixels.ts";
import { xisfFile } from "./xisf.ts";

/** Saves images as one run of N.I.N.A. does, and keeps that run's image history. */
export class ImageStore {
  readonly history: Frame[] = [];
  private readonly world: World;
  private readonly journal: Journal;
  private readonly folder: string;
  private readonly metadata: SessionMetadata;
  private readonly launchedMs: number;
  private checked = { atMs: NaN, exists: false };

  constructor(world: World, journal: Journal, folder: string) {
    this.world = world;
    this.journal = journal;
    this.folder = folder;
    this.metadata = new SessionMetadata(world, journal);
    this.launchedMs = world.clock.nowMs;
  }

  /** The image folder as the profile names it. */
  get ninaFolder(): string {
    return this.world.scenario.profile.imagePath ?? this.folder;
  }

  folderExists(): boolean {
    // Validating a tree asks once per exposure.
    const atMs = this.world.clock.nowMs;
    if (this.checked.atMs !== atMs) this.checked = { atMs, exists: existsSync(this.folder) };
    return this.checked.exists;
  }

  save(exposure: Exposure, label: FrameLabel): void {
    const { scenario, sky, clock } = this.world;
    const isXisf = scenario.profile.fileType === "XISF";
    const cfitsio = scenario.profile.cfitsio && !isXisf;
    const extension = isXisf ? "xisf" : "fits";
    const tokens = frameTokens(sky.zone, { ...exposure, ...label }, this.launchedMs);
    const parts = expandPattern(patternFor(scenario.profile, exposure.type), tokens);
    const folders = cfitsio ? parts.map(withoutBrackets) : parts;
    const stem = folders.pop() ?? "";
    let name = `${stem}.${extension}`;
    for (let clash = 1; existsSync(join(this.folder, ...folders, name)); clash++) {
      name = cfitsio ? `${stem}_${clash}.${extension}` : `${stem}(${clash}).${extension}`;
    }
    const path = join(this.folder, ...folders, name);
    const frame = {
      ...exposure,
      ...label,
      path,
      savedMs: clock.nowMs,
      targetName: asciiName(label.target?.name ?? ""),
    };
    try {
      mkdirSync(join(this.folder, ...folders), { recursive: true });
      const pixels = pixelsOf(frame, scenario);
      const keywords = keywordsOf(frame, pixels, scenario, sky.zone);
      writeFileSync(path, isXisf ? xisfFile(keywords, pixels, frame) : fitsFile(keywords, pixels));
    } catch (error) {
      return this.journal.log("ERROR", "ImageSaveController.DoWork", `Failed to save image: ${error}`);
    }
    const ninaPath = [this.ninaFolder.replace(/[\\/]$/, ""), ...folders, name].join(
      this.ninaFolder.includes("\\") ? "\\" : "/",
    );
    this.journal.log("INFO", "BaseImageData.SaveToDisk", `Saved image to ${ninaPath}`);
    this.history.push(frame);
    this.world.frames.push(frame);
    this.metadata.record(frame, ninaPath, join(this.folder, ...folders.map(recordedPath)));
    this.world.emit("frame", frame);
    this.journal.emit("IMAGE-SAVE", { ImageStatistics: this.describe(frame) }, {});
  }

  /** A frame as the API lists it. */
  describe(frame: Frame): Record<string, unknown> {
    const { scenario, sky } = this.world;
    const rms = frame.guidingRmsPixels;
    return {
      ExposureTime: frame.exposureSeconds,
      ImageType: frame.type,
      Filter: frame.filter,
      RmsText: `Tot: ${rms.toFixed(2)} (${(rms * GUIDE_ARCSEC_PER_PIXEL).toFixed(2)}")`,
      Temperature: frame.sensorC,
      CameraName: CAMERA_NAME,
      TargetName: frame.targetName,
      Gain: frame.gain,
      Offset: frame.offset,
      Date: sky.zone.iso(frame.savedMs),
      TelescopeName: TELESCOPE_NAME,
      FocalLength: scenario.profile.focalLengthMm ?? NaN,
      Mean: frame.meanAdu,
      ...aduSpread(frame),
      Stars: frame.stars,
      HFR: frame.hfr,
      HFRStDev: round(frame.hfr * 0.08, 4),
      IsBayered: Boolean(scenario.rig.camera?.colour),
      Filename: basename(frame.path),
    };
  }
}
