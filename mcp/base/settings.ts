import { z } from "zod";
import { describeIssues, UserError } from "./errors.ts";
import { expandHome } from "./paths.ts";

export const DEFAULT_ENDPOINT = "127.0.0.1:1888";

/** `host:port`. A pasted `http://host:port/v2/api` means the same. */
export const endpointSchema = z
  .string()
  .transform((text) => text.trim().replace(/^(https?|ws):\/\/|\/(v2(\/api)?\/?)?$/gi, ""))
  .refine((text) => /^[^\s/@?#]+:\d+$/.test(text) && URL.canParse(`http://${text}`), {
    error: `expected host:port, such as ${DEFAULT_ENDPOINT}`,
  });

const degrees = (min: number, max: number): z.ZodCoercedNumber => z.coerce.number().min(min).max(max);

const environmentSchema = z.object({
  NINA_ENDPOINT: endpointSchema.default(DEFAULT_ENDPOINT),
  NINA_DRIVE_MOUNT: z.string().transform(expandHome).optional(),
  NINA_FLATS_ALTITUDE: degrees(0, 90).default(80),
  NINA_FLATS_AZIMUTH_DAWN: degrees(0, 360).default(270),
  NINA_FLATS_AZIMUTH_DUSK: degrees(0, 360).default(90),
  NINA_EXE_PATH: z.string().default("C:\\Program Files\\N.I.N.A. - Nighttime Imaging 'N' Astronomy\\NINA.exe"),
  NINA_PLANNER_LOG: z.string().optional(),
  NINA_ROOF: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(["clear", "controlled", "independent"]))
    .optional(),
  NINA_FORECAST_URL: z.url({ protocol: /^https?$/, error: "expected an http or https address" }).optional(),
  NINA_FORECAST_CONTACT: z
    .string()
    .regex(/^[ -~]+$/, "expected an email address or a web page")
    .optional(),
  NINA_CAMERA_ANGLE: degrees(-360, 360).optional(),
});

export type RoofPolicy = NonNullable<z.infer<typeof environmentSchema>["NINA_ROOF"]>;

export interface Settings {
  endpoint: string;
  driveMount?: string;
  flats: { altitudeDeg: number; dawnAzimuthDeg: number; duskAzimuthDeg: number };
  exePath: string;
  logPath?: string;
  roof: RoofPolicy;
  /** False while `roof` is only the default. */
  roofIsChosen: boolean;
  cameraAngleDeg?: number;
  forecastUrl?: string;
  forecastContact?: string;
}

/** A variable that is set but empty counts as unset. */
export function readSettings(env: Record<string, string | undefined>): Settings {
  const parsed = environmentSchema.safeParse(Object.fromEntries(Object.entries(env).filter(([, v]) => v?.trim())));
  if (!parsed.success) throw new UserError(`Correct the environment: ${describeIssues(parsed.error)}`);
  const values = parsed.data;
  return {
    endpoint: values.NINA_ENDPOINT,
    driveMount: values.NINA_DRIVE_MOUNT,
    flats: {
      altitudeDeg: values.NINA_FLATS_ALTITUDE,
      dawnAzimuthDeg: values.NINA_FLATS_AZIMUTH_DAWN,
      duskAzimuthDeg: values.NINA_FLATS_AZIMUTH_DUSK,
    },
    exePath: values.NINA_EXE_PATH,
    logPath: values.NINA_PLANNER_LOG,
    roof: values.NINA_ROOF ?? "clear",
    roofIsChosen: values.NINA_ROOF !== undefined,
    forecastUrl: values.NINA_FORECAST_URL,
    forecastContact: values.NINA_FORECAST_CONTACT,
    cameraAngleDeg: values.NINA_CAMERA_ANGLE,
  };
}
