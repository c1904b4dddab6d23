// The same calls are made of a release, to record its answers, and of today's code.
import { HEART_PANES } from "../plan/plans.ts";

export const TOUR_START = "2026-11-09T20:00:00-06:00";
export const TOUR_SCENARIO = { profile: { otherProfiles: ["Spare"] } };
/** They would start or end a real N.I.N.A. */
export const NOT_TOURED = ["start_nina", "stop_nina"];

const camera = { gain: 100, offset: 50, binning: 1 };
const lights = [{ filter_name: "L", exposure_time_seconds: 60, total_count: 4, ...camera }];
const limits = { max_hfr: 20, min_detected_stars: 1, max_guiding_rms_arcsec: 20 };
const page = { limit: 2, offset: 1 };

const PLAN = {
  target: "M33",
  intent: "galaxy",
  plan_id: "tour",
  description: "Every field of a plan",
  pointings: [{ label: "Core", ra_hours: 1.564, dec_deg: 30.66, position_angle_deg: 0, row: 1, column: 1 }],
  batch_size: 2,
  calibration_window_days: 7,
  cooler: { on: true, setpoint_celsius: -10 },
  constraints: { min_altitude: 30, horizon_offset_degrees: 2 },
  autofocus: {
    reference_filter_name: "L",
    hfr_increase_sample_size: 3,
    hfr_increase_threshold_percent: 15,
    every_n_exposures: 10,
    threshold_celsius: 1,
  },
  guiding: { dither_every_n_exposures: 2, check_drift_every_n_exposures: 6, max_drift_arcmin: 1.5 },
  light_frames: lights,
  flat_frames: [{ filter_name: "L", exposure_time_seconds: 2, total_count: 2, ...camera }],
  dark_frames: [{ exposure_time_seconds: 60, total_count: 2, ...camera }],
  bias_frames: [{ total_count: 2, ...camera, binning: "1x1" }],
  quality: { ...limits, max_hfr_st_dev: 20 },
};

const nightRequest = (planFile: string) => ({
  wishlist: "PLAN.md",
  candidates: [
    { name: "Field", ra_hours: 3, dec_deg: 40, priority: 2, light_frames: lights, window: "after midnight" },
    { name: "M33", plan: planFile },
  ],
  rules: {
    min_altitude: 30,
    horizon_offset_degrees: 2,
    tie_break: "priority, altitude",
    twilight: "astronomical",
    moon_avoidance: true,
    switch_seconds: 300,
    frame_overhead_seconds: 10,
    flip_seconds: 300,
  },
  start: "21:00",
  end: "05:00",
  chart: true,
});

export interface Rig {
  ok(name: string, input?: object): Promise<{ data: any }>;
  write(name: string, content: string): unknown;
  simulator: { frames: { type: string }[]; clock: { nowMs: number; runUntil(atMs: number): Promise<unknown> } };
  served: { setSpeed(speed: number): void };
}

/** Adds `blocks[].target: string` for each field that holds a value, and `blocks[].target` for every field. */
function addFields(value: unknown, path: string, fields: Set<string>) {
  if (path) fields.add(path);
  if (Array.isArray(value)) for (const item of value) addFields(item, `${path}[]`, fields);
  else if (value === null) return;
  else if (typeof value !== "object") fields.add(`${path}: ${typeof value}`);
  else for (const [key, inner] of Object.entries(value)) addFields(inner, path ? `${path}.${key}` : key, fields);
}

/** Calls every tool with every argument, through a short night. Gives each tool's arguments and result fields. */
export async function tour({ ok, write, simulator, served }: Rig) {
  const given: Record<string, Set<string>> = {};
  const fields: Record<string, Set<string>> = {};
  const call = async (name: string, input: object = {}) => {
    const { data } = await ok(name, input);
    addFields(input, "", (given[name] ??= new Set()));
    addFields(JSON.parse(JSON.stringify(data ?? null)), "", (fields[name] ??= new Set()));
    return data;
  };
  const withClock = async (name: string, input?: object) => {
    served.setSpeed(100);
    await call(name, input).finally(() => served.setSpeed(0));
  };

  write("PLAN.md", '- M31 L 60s x 3 "what a view"\n- Eta Carinae\n');
  write("panes.csv", HEART_PANES);
  for (const name of ["get_nina_status", "get_nina_time", "get_site_profile", "check_setup"]) await call(name);
  await call("find_targets", { query: "M31", at: TOUR_START, limit: 2 });
  await call("find_targets");
  await call("get_visibility", {
    targets: [{ name: "M31" }, { name: "Field", ra_hours: 3, dec_deg: 40 }],
    at: TOUR_START,
    min_altitude: 30,
    horizon_offset_degrees: 2,
    twilight: "nautical",
  });
  const { path, file_path = path } = await call("write_plan_file", { plan: PLAN });
  await call("write_mosaic_plan", { plan_path: file_path, mosaic_csv: "panes.csv", output_path: "mosaic.json" });
  await call("plan_night", nightRequest(file_path));

  const step = { plan: file_path, pointing_index: 1, mode: "full" };
  await call("load_sequence", {
    request: [
      { ...step, action: "light", twilight: "nautical", ...limits },
      { ...step, action: "dark", variant: "wheel" },
    ],
  });
  await call("start_sequence", { ignore_issues: false });
  const giveUpMs = simulator.clock.nowMs + 3_600_000;
  while (simulator.frames.filter(({ type }) => type === "LIGHT").length < 3 && simulator.clock.nowMs < giveUpMs) {
    await simulator.clock.runUntil(simulator.clock.nowMs + 5000);
  }
  await call("get_sequence_state", { detail: "summary" });
  await call("get_site_equipment_status");
  await call("get_plan_progress", { file_path, ...limits });
  await call("get_plan_progress", { file_path: "mosaic.json", limit: 1, offset: 0 });
  await call("get_imaging_metadata", { file_path, pointing_index: 1, image_type: "light", limit: 3, offset: 0 });
  await call("get_events", { since: 3600, ...page });
  await call("get_logs", { since: 3600, ...page, problems_only: false });
  for (const name of ["get_latest_image", "screenshot_dashboard"]) await call(name);
  await withClock("stop_sequence");

  await call("run_night", { ...nightRequest(file_path), resume: true });
  await call("log_progress", { entry: "A clear night." });
  await call("get_night_status");
  await withClock("stow");
  await call("write_report", { date: "2026-11-09", notes: "A short one." });
  const { result: profiles } = await call("list_site_profiles");
  const [{ id, profile_id = id }] = profiles.filter((profile: any) => !(profile.active ?? profile.is_active));
  await call("switch_site_profile", { profile_id });

  const sorted = (sets: typeof fields) => Object.entries(sets).map(([name, set]) => [name, [...set].sort()] as const);
  return { given: Object.fromEntries(sorted(given)), fields: Object.fromEntries(sorted(fields)) };
}
