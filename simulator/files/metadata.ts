import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Journal } from "../journal.ts";
import { airmass } from "../world/optics.ts";
import { degreesText, round, sexagesimal } from "../world/units.ts";
import type { World } from "../world/world.ts";
import { GUIDE_ARCSEC_PER_PIXEL, type Frame } from "./frame.ts";
import { CAMERA_NAME, expandPattern, TELESCOPE_NAME, timeTokens } from "./naming.ts";

type Row = Record<string, string | number | null>;

function csvLine(values: Row[string][]): string {
  const fields = values.map((value) => {
    const text = String(value ?? "");
    return /[",\r\n]|^ | $/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  });
  return `${fields.join(",")}\r\n`;
}

/** The plugin takes the path through a URI, which loses a share's server and turns `+` into a space. */
export function recordedPath(path: string): string {
  const decoded = path.replace(/%([2-7][0-9a-f])/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  return decoded
    .replaceAll("\\", "/")
    .replace(/^\/\/[^/]+/, "")
    .replaceAll("+", " ");
}

export function aduSpread(frame: Frame): { StDev: number; Median: number; Min: number; Max: number } {
  const noise = Math.sqrt(frame.meanAdu);
  return {
    StDev: round(frame.stars > 0 ? 8 * noise : noise, 4),
    Median: Math.round(frame.meanAdu),
    Min: Math.round(frame.meanAdu - 5 * noise),
    Max: frame.stars > 0 ? 65_535 : Math.min(65_535, Math.round(frame.meanAdu + 5 * noise)),
  };
}

function imageRow(world: World, frame: Frame, ninaPath: string): Row {
  const spread = aduSpread(frame);
  const rms = (share: number): number => round(frame.guidingRmsPixels * share, 4);
  return {
    ExposureNumber: frame.number,
    FilePath: recordedPath(ninaPath),
    FilterName: frame.filter,
    ExposureStart: world.sky.zone.local(frame.startMs).slice(0, 16).replace("T", " "),
    Duration: round(frame.exposureSeconds, 4),
    Binning: `${frame.binning}x${frame.binning}`,
    CameraTemp: frame.sensorC,
    CameraTargetTemp: frame.setPointC,
    Gain: frame.gain,
    Offset: frame.offset,
    ADUStDev: spread.StDev,
    ADUMean: frame.meanAdu,
    ADUMedian: spread.Median,
    ADUMin: spread.Min,
    ADUMax: spread.Max,
    DetectedStars: frame.stars,
    HFR: frame.hfr,
    HFRStDev: round(frame.hfr * 0.08, 4),
    FWHM: NaN,
    Eccentricity: NaN,
    GuidingRMS: rms(1),
    GuidingRMSArcSec: rms(GUIDE_ARCSEC_PER_PIXEL),
    GuidingRMSRA: rms(0.8),
    GuidingRMSRAArcSec: rms(0.8 * GUIDE_ARCSEC_PER_PIXEL),
    GuidingRMSDEC: rms(0.6),
    GuidingRMSDECArcSec: rms(0.6 * GUIDE_ARCSEC_PER_PIXEL),
    FocuserPosition: frame.focuserPosition,
    FocuserTemp: frame.focuserC,
    RotatorPosition: frame.rotatorSkyDeg,
    PierSide: frame.pierSide?.slice(4) ?? "n/a",
    Airmass: frame.pierSide ? round(airmass(frame.altitudeDeg), 4) : NaN,
    ExposureStartUTC: new Date(frame.startMs).toISOString().replace("Z", "0000Z"),
    MountRA: frame.pierSide ? frame.placeJ2000.raHours * 15 : 0,
    MountDec: frame.pierSide ? frame.placeJ2000.decDeg : 0,
    ImageType: frame.type,
  };
}

function acquisitionRow({ scenario: { profile, rig, site } }: World, frame: Frame): Row {
  const place = frame.target?.place;
  const [hours, minutes, seconds] = sexagesimal(place?.raHours ?? 0);
  return {
    TargetName: frame.targetName,
    RACoordinates: place ? `${hours}h ${minutes}m ${seconds}s` : "",
    DECCoordinates: place ? degreesText(place.decDeg) : "",
    TelescopeName: TELESCOPE_NAME,
    FocalLength: profile.focalLengthMm ?? NaN,
    FocalRatio: profile.focalRatio ?? NaN,
    CameraName: CAMERA_NAME,
    PixelSize: rig.camera?.pixelMicrons ?? NaN,
    BitDepth: 16,
    ObserverLatitude: site.latitudeDeg,
    ObserverLongitude: site.longitudeDeg,
    ObserverElevation: site.elevationM,
  };
}

function jsonText(value: unknown): string {
  return JSON.stringify(value, (_, member: unknown) => (Number.isNaN(member) ? "NaN" : member), 2).replaceAll(
    "\n",
    "\r\n",
  );
}

/** The Session Metadata plugin. */
export class SessionMetadata {
  private readonly world: World;
  private readonly journal: Journal;
  private finishRow: (() => void) | undefined;

  constructor(world: World, journal: Journal) {
    this.world = world;
    this.journal = journal;
  }

  record(frame: Frame, ninaPath: string, folder: string): void {
    const { sessionMetadata: settings, plugins } = this.world.scenario;
    const isWanted = frame.type === "LIGHT" || (settings.nonLights && frame.type !== "SNAPSHOT");
    if (!settings.enabled || !plugins.includes("Session Metadata") || !isWanted) return;
    const tokens = {
      ...timeTokens(this.world.sky.zone, frame.startMs),
      TARGETNAME: frame.targetName,
      FILTER: frame.filter,
    };
    const name = expandPattern(settings.fileName, tokens).map((part) => part.replaceAll(" ", "_"));
    const images = join(folder, ...name);
    const acquisition = join(folder, "AcquisitionDetails");
    const row = imageRow(this.world, frame, ninaPath);
    const details = acquisitionRow(this.world, frame);
    try {
      mkdirSync(dirname(images), { recursive: true });
      if (settings.csv) {
        this.writeOnce(`${acquisition}.csv`, csvLine(Object.keys(details)) + csvLine(Object.values(details)));
        this.appendRow(`${images}.csv`, row);
      }
      if (settings.json) {
        this.writeOnce(`${acquisition}.json`, jsonText(details));
        const earlier = existsSync(`${images}.json`)
          ? (JSON.parse(readFileSync(`${images}.json`, "utf8")) as Row[])
          : [];
        writeFileSync(`${images}.json`, jsonText([...earlier, row]));
      }
    } catch (error) {
      this.journal.log(
        "WARNING",
        "SessionMetaDataWatcher.ImageSaveMeditator_ImageSaved",
        `session metadata save failed: ${error}`,
      );
    }
  }

  private writeOnce(path: string, text: string): void {
    if (!existsSync(path)) return writeFileSync(path, text);
    const message = `acquisition file already exists, will not overwrite: ${path}`;
    this.journal.log("WARNING", "SessionMetaDataWatcher.WriteAcquisitionMetaData", message);
  }

  private appendRow(path: string, row: Row): void {
    const { faults, clock } = this.world;
    this.finishRow?.();
    if (!existsSync(path)) writeFileSync(path, csvLine(Object.keys(row)));
    const line = csvLine(Object.values(row));
    const fault = faults.strike("halfWrittenRow");
    const cut = fault ? Math.floor(line.length / 2) : line.length;
    appendFileSync(path, line.slice(0, cut));
    if (!fault) return;
    faults.end(fault);
    if (fault.completeAfterSeconds === null) return;
    const cancel = clock.after(fault.completeAfterSeconds * 1000, () => this.finishRow?.());
    this.finishRow = () => {
      cancel();
      this.finishRow = undefined;
      if (existsSync(path)) appendFileSync(path, line.slice(cut));
    };
  }
}
