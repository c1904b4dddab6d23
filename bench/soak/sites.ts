// Where and when the nights take place, and what is up there.

/** J2000, rounded from the catalogue. */
export const TARGETS = {
  M1: { raHours: 5.576, decDeg: 22.01 },
  M3: { raHours: 13.703, decDeg: 28.38 },
  M8: { raHours: 18.061, decDeg: -24.38 },
  M13: { raHours: 16.695, decDeg: 36.46 },
  M20: { raHours: 18.045, decDeg: -22.97 },
  M27: { raHours: 19.993, decDeg: 22.72 },
  M31: { raHours: 0.712, decDeg: 41.27 },
  M33: { raHours: 1.564, decDeg: 30.66 },
  M42: { raHours: 5.588, decDeg: -5.39 },
  M44: { raHours: 8.673, decDeg: 19.67 },
  M45: { raHours: 3.79, decDeg: 24.12 },
  M51: { raHours: 13.498, decDeg: 47.2 },
  M57: { raHours: 18.893, decDeg: 33.03 },
  M65: { raHours: 11.316, decDeg: 13.09 },
  M81: { raHours: 9.926, decDeg: 69.07 },
  M83: { raHours: 13.617, decDeg: -29.87 },
  M92: { raHours: 17.285, decDeg: 43.14 },
  M101: { raHours: 14.053, decDeg: 54.35 },
  M106: { raHours: 12.316, decDeg: 47.3 },
  "NGC 55": { raHours: 0.248, decDeg: -39.2 },
  "NGC 253": { raHours: 0.793, decDeg: -25.29 },
  "NGC 891": { raHours: 2.376, decDeg: 42.35 },
  "NGC 2403": { raHours: 7.614, decDeg: 65.6 },
  "NGC 6744": { raHours: 19.163, decDeg: -63.86 },
  "NGC 6888": { raHours: 20.202, decDeg: 38.35 },
  "NGC 7000": { raHours: 20.988, decDeg: 44.53 },
  "47 Tuc": { raHours: 0.401, decDeg: -72.08 },
  "Heart Nebula": { raHours: 2.545, decDeg: 61.46 },
  "Helix Nebula": { raHours: 22.494, decDeg: -20.84 },
  "Rosette Nebula": { raHours: 6.534, decDeg: 5.01 },
};
export type TargetName = keyof typeof TARGETS;

const AUTUMN: TargetName[] = [
  "M31",
  "M33",
  "Heart Nebula",
  "M45",
  "NGC 7000",
  "M42",
  "M81",
  "NGC 891",
  "Rosette Nebula",
  "M1",
];
const SPRING: TargetName[] = ["M81", "M51", "M101", "M44", "M65", "M3", "M13", "NGC 2403", "M106"];
const SOUTH: TargetName[] = ["NGC 253", "47 Tuc", "M8", "M20", "NGC 6744", "Helix Nebula", "M83", "NGC 55"];
const SUMMER: TargetName[] = ["NGC 7000", "M13", "M57", "M27", "M92", "NGC 6888", "M81"];

/** `noon` begins the night's date; `dark` is roughly when it is dark, in hours after that. */
export const SITES = [
  {
    name: "Texas",
    weight: 6,
    at: [31.5, -99.4],
    zone: "America/Chicago",
    noon: "2026-11-09T12:00-06:00",
    dark: [7, 17.7],
    targets: AUTUMN,
  },
  {
    name: "Texas under the Moon",
    weight: 2,
    at: [31.5, -99.4],
    zone: "America/Chicago",
    noon: "2026-11-17T12:00-06:00",
    dark: [7, 17.7],
    targets: AUTUMN,
  },
  {
    name: "southern",
    weight: 4,
    at: [-31.3, 149.1],
    zone: "Australia/Sydney",
    noon: "2026-08-12T12:00+10:00",
    dark: [7, 17.3],
    targets: SOUTH,
  },
  {
    name: "clocks go back",
    weight: 2,
    at: [48.1, 11.6],
    zone: "Europe/Berlin",
    noon: "2027-10-30T12:00+02:00",
    dark: [7.8, 18.1],
    targets: AUTUMN,
  },
  {
    name: "clocks go forward",
    weight: 2,
    at: [40, -105],
    zone: "America/Denver",
    noon: "2027-03-13T12:00-07:00",
    dark: [7.6, 16.7],
    targets: SPRING,
  },
  {
    name: "nautical twilight only",
    weight: 1,
    at: [52.5, 13.4],
    zone: "Europe/Berlin",
    noon: "2026-06-14T12:00+02:00",
    dark: [11.7, 14.5],
    targets: SUMMER,
  },
  {
    name: "60 N in June",
    weight: 1,
    at: [60, 24.9],
    zone: "Europe/Helsinki",
    noon: "2026-06-14T12:00+03:00",
    dark: [12, 15],
    targets: SUMMER,
  },
] as const;

export type Site = (typeof SITES)[number];
