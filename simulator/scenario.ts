import { z } from "zod";
import { faultSchema as deviceFaultSchema, isoTime, moment, seconds } from "./fault-schema.ts";
import { refereeSettings } from "./referee/settings.ts";
import { spoilerSchemas } from "./world/spoilers.ts";

export { DEVICES, type Device } from "./fault-schema.ts";

export const faultSchema = z.discriminatedUnion("kind", [...deviceFaultSchema.options, ...spoilerSchemas]);
export type Fault = z.output<typeof faultSchema>;
export type FaultInput = z.input<typeof faultSchema>;

const on = z.boolean().default(true);
const off = z.boolean().default(false);
const degrees = z.number().min(-90).max(90);
const sequenceJson = z.record(z.string(), z.unknown());

/** A group of settings that may be left out whole. */
function group<Shape extends z.ZodRawShape>(shape: Shape): z.ZodPrefault<z.ZodObject<Shape, z.core.$strict>> {
  return z.strictObject(shape).prefault({} as never);
}

type DeviceObject<Shape extends z.ZodRawShape> = z.ZodObject<Shape & { connected: typeof on }, z.core.$strict>;

/** `false` leaves a device out (null once parsed), `true` fits the usual one, and an object adjusts it. */
function device<Shape extends z.ZodRawShape>(
  fitted: boolean,
  shape: Shape,
): z.ZodPrefault<z.ZodType<z.output<DeviceObject<Shape>> | null, z.input<DeviceObject<Shape>> | boolean>> {
  const settings = z.strictObject({ ...shape, connected: on }).nullable();
  const expand = (value: unknown): unknown => (value === true ? {} : value === false ? null : value);
  return z.preprocess(expand, settings).prefault(fitted) as never;
}

function isTimeZone(name: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone: name }));
  } catch {
    return false;
  }
}

const rig = group({
  camera: device(true, {
    colour: off,
    cooler: on,
    shutter: off,
    widthPixels: z.int().min(16).max(20000).default(6248),
    heightPixels: z.int().min(16).max(20000).default(4176),
    pixelMicrons: z.number().positive().default(3.76),
    /** Saved frames are this wide, and show stars, noise and vignetting. Without it they are tiny and even. */
    savedWidthPixels: z.int().min(64).max(8000).optional(),
    /** Starts with the cooler on at this temperature. */
    cooledToC: z.number().optional(),
  }),
  filterWheel: device(true, {
    filters: z.array(z.string()).default(["L", "R", "G", "B", "Ha", "OIII", "SII", "Dark"]),
    manual: off,
  }),
  focuser: device(true, { thermometer: on }),
  rotator: device(false, {}),
  mount: device(true, {
    canPark: on,
    canHome: on,
    /** False: it starts unparked and tracking. */
    parked: on,
    /** With `locationSync: "PROMPT"`, connecting such a mount hangs on a dialog. */
    siteDiffers: off,
    /** N.I.N.A. takes an ASCOM mount's failed park for a success. */
    ascom: on,
    /** False: its driver gives the side of pier as unknown. */
    reportsPierSide: on,
    driftArcminPerHour: z.number().min(0).default(3),
  }),
  guider: device(true, { dithersOnly: off }),
  switch: device(true, {}),
  flatDevice: device(true, { cover: on, light: on, coverClosed: off }),
  weather: device(true, {}),
  /** `closesWhenUnsafe` is a roof with its own controller: it shuts when unsafe and reopens when safe. */
  dome: device(false, { shutterOpen: on, closesWhenUnsafe: off }),
  safetyMonitor: device(true, {}),
});

const profile = group({
  name: z.string().default("Simulator"),
  otherProfiles: z.array(z.string()).default([]),
  focalLengthMm: z.number().positive().nullable().default(530),
  focalRatio: z.number().positive().nullable().default(5),
  /** The image folder as N.I.N.A. names it, such as D:\Astro. Files still go to the simulator's own folder. */
  imagePath: z.string().optional(),
  filePattern: z
    .string()
    .default(
      "$$DATEMINUS12$$\\$$TARGETNAME$$\\$$IMAGETYPE$$\\$$DATETIME$$_$$FILTER$$_$$SENSORTEMP$$_$$EXPOSURETIME$$s_$$FRAMENR$$",
    ),
  filePatternDark: z.string().default(""),
  filePatternFlat: z.string().default(""),
  filePatternBias: z.string().default(""),
  fileType: z.enum(["FITS", "XISF"]).default("FITS"),
  cfitsio: off,
  gain: z.int().default(100),
  offset: z.int().default(50),
  flip: group({
    minutesAfterMeridian: z.number().min(0).default(5),
    maxMinutesAfterMeridian: z.number().min(0).default(10),
    pauseMinutesBeforeMeridian: z.number().min(0).default(0),
    recenter: on,
    settleSeconds: seconds.default(30),
    useSideOfPier: on,
    autofocusAfterFlip: off,
  }),
  dome: group({
    closeOnUnsafe: off,
    parkMountBeforeShutterMove: off,
    refuseUnsafeShutterMove: off,
    refuseUnparkWithoutShutterOpen: off,
  }),
  plateSolve: group({
    attempts: z.int().min(1).max(1000).default(10),
    reattemptMinutes: z.number().min(0).max(1440).default(2),
  }),
  autofocusStopsGuiding: off,
  /** How long the mount settles after a sync. */
  mountSettleSeconds: seconds.default(5),
  rotator: group({
    range: z.enum(["FULL", "HALF", "QUARTER"]).default("FULL"),
    rangeStartDeg: z.number().min(0).max(360).default(0),
  }),
  logLevel: z.enum(["ERROR", "WARNING", "INFO", "DEBUG", "TRACE"]).default("INFO"),
  locationSync: z.enum(["PROMPT", "TOAPPLICATION", "TOTELESCOPE", "NOSYNC"]).default("TOTELESCOPE"),
  /** Stands in for every API key in the profile. */
  apiKey: z.string().default("5f1c0de9a7b34e62simulatedkey8d41"),
  trainedFlats: z.array(z.strictObject({ filter: z.string(), brightness: z.int(), seconds })).default([]),
  /** The sequence that N.I.N.A. opens at launch. */
  startupTemplate: sequenceJson.optional(),
  /** Sequences in the default folder, by name. */
  savedSequences: z.record(z.string(), sequenceJson).default({}),
});

const durations = group({
  connect: seconds.default(2),
  park: seconds.default(20),
  unpark: seconds.default(3),
  home: seconds.default(20),
  slew: seconds.default(20),
  center: seconds.default(25),
  rotate: seconds.default(10),
  flip: seconds.default(40),
  autofocus: seconds.default(60),
  startGuiding: seconds.default(12),
  stopGuiding: seconds.default(0.5),
  dither: seconds.default(10),
  download: seconds.default(3),
  changeFilter: seconds.default(2),
  cover: seconds.default(5),
  shutter: seconds.default(30),
  cool: seconds.default(90),
  warm: seconds.default(60),
});

export const scenarioSchema = z.strictObject({
  description: z.string().optional(),
  start: isoTime.optional(),
  seed: z.int().default(1),
  site: group({
    latitudeDeg: degrees.default(31.5),
    longitudeDeg: z.number().min(-180).max(180).default(-99.4),
    elevationM: z.number().min(-500).max(9000).default(470),
  }),
  timeZone: z.string().refine(isTimeZone, "Give an IANA time zone, such as Europe/Berlin").optional(),
  /** Pairs of azimuth and altitude. */
  horizon: z.array(z.tuple([z.number().min(0).max(360), degrees])).default([]),
  apiVersion: z
    .string()
    .regex(/^\d+(\.\d+){2,3}$/, "Give a version such as 2.2.15.0")
    .default("2.2.15.0"),
  plugins: z.array(z.string()).default(["Advanced API", "Session Metadata"]),
  sessionMetadata: group({
    enabled: on,
    nonLights: on,
    csv: on,
    json: off,
    fileName: z.string().default("ImageMetaData"),
  }),
  /** How long the sequencer answers "not initialized" after each launch. */
  startupSeconds: seconds.default(0),
  profile,
  rig,
  durations,
  weather: group({
    /** A spell without `until` never clears. */
    unsafe: z.array(z.strictObject({ at: moment, until: moment.optional() })).default([]),
    temperatureC: z.number().min(-50).max(50).default(12),
    poorFrameShare: z.number().min(0).max(1).default(0.03),
  }),
  faults: z.array(faultSchema).default([]),
  referee: refereeSettings.prefault({}),
});
export type Scenario = z.output<typeof scenarioSchema>;
export type ScenarioInput = z.input<typeof scenarioSchema>;

function parse<T>(schema: z.ZodType<T>, input: unknown, what: string): T {
  const result = schema.safeParse(input);
  if (!result.success) throw new Error(`The ${what} is not valid:\n${z.prettifyError(result.error)}`);
  return result.data;
}

export function parseScenario(input: unknown): Scenario {
  return parse(scenarioSchema, input, "scenario");
}

export function parseFault(input: unknown): Fault {
  return parse(faultSchema, input, "fault");
}
