/** The Heart Nebula is above 30° at the default site from dusk until about 05:00 in November. */
export function heartPlan(changes: object = {}) {
  return {
    target: "IC 1805",
    pointings: [{ ra_hours: 2.5449, dec_deg: 61.45 }],
    light_frames: [
      { filter_name: "Ha", exposure_time_seconds: 120, total_count: 30 },
      { filter_name: "OIII", exposure_time_seconds: 120, total_count: 30 },
    ],
    flat_frames: [
      { filter_name: "L", total_count: 5 },
      { filter_name: "Ha", total_count: 6 },
    ],
    dark_frames: [{ exposure_time_seconds: 120, total_count: 4 }],
    bias_frames: [{ total_count: 7 }],
    ...changes,
  };
}

export const lightsOf = (filter_name: string | undefined, exposure_time_seconds: number, total_count: number) => [
  { filter_name, exposure_time_seconds, total_count },
];

/** A time on the night of 9 November 2026 at the default site. Hours before noon are on the 10th. */
export const at = (time: string) => `2026-11-${time < "12" ? "10" : "09"}T${time.padEnd(8, ":00")}-06:00`;

/** Every entity of one class in a sequence file, in document order. */
export function entities(node: any, className: string): any[] {
  if (node === null || typeof node !== "object") return [];
  const own = String(node.$type).split(",")[0].endsWith(`.${className}`) ? [node] : [];
  return [...own, ...Object.values(node).flatMap((inner) => entities(inner, className))];
}
