/** The three plans whose ids the Python nina_planner's method gives as the constants beside them. */
export const MINIMAL = {
  pointings: [{ ra_hours: 5, dec_deg: -5 }],
  light_frames: [{ filter_name: "L", exposure_time_seconds: 30, total_count: 10 }],
  flat_frames: [{ filter_name: "L", exposure_time_seconds: 2, total_count: 5 }],
  dark_frames: [{ exposure_time_seconds: 30, total_count: 5 }],
  bias_frames: [{ total_count: 5 }],
};
export const MINIMAL_ID = "plan-12651c1e1661";

export const HEART = {
  target: "IC 1805",
  intent: "Narrowband emission nebula",
  description: "Heart Nebula core in Ha and OIII",
  pointings: [{ label: "Core", ra_hours: 2.5449, dec_deg: 61.45 }],
  batch_size: 4,
  cooler: { setpoint_celsius: -5 },
  constraints: { min_altitude: 35 },
  autofocus: { reference_filter_name: "Ha" },
  light_frames: [
    { filter_name: "Ha", exposure_time_seconds: 300, total_count: 10 },
    { filter_name: "OIII", exposure_time_seconds: 300, total_count: 6 },
  ],
  flat_frames: [
    { filter_name: "OIII", exposure_time_seconds: 3, total_count: 25 },
    { filter_name: "Ha", exposure_time_seconds: 2.5, total_count: 25 },
  ],
  dark_frames: [{ exposure_time_seconds: 300, total_count: 15 }],
  bias_frames: [{ total_count: 40 }],
};
export const HEART_ID = "plan-20e4b44503cb";

export const ETA_CARINAE = {
  ...MINIMAL,
  target: "η Carinae",
  description: '2° "wide" / 🔭',
  note: "x",
  pointings: [{ ra_hours: 10.750972, dec_deg: -59.684444, position_angle_deg: 0, row: 1, column: 2 }],
  dark_frames: [{ exposure_time_seconds: 0.000032, total_count: 5 }],
};
export const ETA_CARINAE_ID = "plan-5241be9326d5";

export const MOSAIC_HEADER =
  "Pane, RA, DEC, Position Angle (East), Pane width (arcmins), Pane height (arcmins), Overlap, Row, Column";
export const HEART_PANES = `${MOSAIC_HEADER}
Pane 1, 2hr 39' 12", 61º 26' 10", 0.00, 117.00, 78.00, 20%, 1, 1
Pane 2, 2hr 26' 11", 61º 26' 10", 0.00, 117.00, 78.00, 20%, 1, 2
`;
export const HEART_MOSAIC_ID = "plan-9a5e45370492";
