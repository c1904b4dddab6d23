// The owner's wishes, once as PLAN.md for the product and once as limits for the referee.
import { sumBy } from "es-toolkit";
import type { ToolCaller } from "../../mcp/base/tool-caller.ts";
import type { ScenarioInput } from "../../simulator/index.ts";
import type { Night, Wishes } from "./night.ts";
import { TARGETS } from "./sites.ts";

export const FLOOR_DEG = 30;
export const HORIZON_OFFSET_DEG = 2;
export const SUN_LIMIT_DEG = { astronomical: -18, nautical: -12 };
export const MOON_LIMITS = {
  broadband: { separationDeg: 120, widthDays: 14 },
  narrowband: { separationDeg: 60, widthDays: 7 },
};

const RUINOUS = ["thinCloud", "guidingFails", "autofocusFails", "shutterClosed"];

/** Every limit is written out, so that the yield's calculation need not know the product's defaults. */
export function wishlistText({ lines, twilight, ceilingDeg, retakes }: Wishes): string {
  const targets = lines.map(({ name, filters, seconds, count, priority }) => {
    const groups = filters.map((filter) => `${filter} ${seconds}s x ${count}`);
    return `- ${name}  ${groups.join(", ")}  prio ${priority}`;
  });
  const rules = [
    `min_altitude: ${FLOOR_DEG}`,
    ...(ceilingDeg === undefined ? [] : [`max_altitude: ${ceilingDeg}`]),
    `horizon_offset_degrees: ${HORIZON_OFFSET_DEG}`,
    `twilight: ${twilight}`,
    `reject: ${retakes ? "auto" : "off"}`,
    ...Object.entries(MOON_LIMITS).flatMap(([band, { separationDeg, widthDays }]) => [
      `${band}_separation_deg: ${separationDeg}`,
      `${band}_width_days: ${widthDays}`,
    ]),
  ];
  return `# Tonight\n\n${targets.join("\n")}\n\nRules:\n${rules.map((rule) => `- ${rule}\n`).join("")}`;
}

/** What a person would do in place of PLAN.md. */
export async function loadByHand(callTool: ToolCaller, { lines }: Wishes): Promise<void> {
  const call = async (name: string, input = {}): Promise<Record<string, unknown> | undefined> => {
    const { isError, text, data } = await callTool(name, input);
    if (isError) throw new Error(`${name}: ${text}`);
    return data;
  };
  const request = [];
  for (const { name, filters, seconds, count } of lines) {
    const plan = {
      target: name,
      pointings: [{ ra_hours: TARGETS[name].raHours, dec_deg: TARGETS[name].decDeg }],
      light_frames: filters.map((filter) => ({
        filter_name: filter,
        exposure_time_seconds: seconds,
        total_count: count,
      })),
    };
    request.push({ plan: (await call("write_plan_file", { plan }))?.path, action: "light" });
  }
  await call("load_sequence", { request });
  await call("start_sequence");
}

export function refereeLimits({ wishes, roof, mishaps }: Night): ScenarioInput["referee"] {
  const faults = Object.values(mishaps)
    .flat()
    .flatMap((mishap) => (mishap.what === "fault" ? [mishap.fault] : []));
  // A frame whose row was never finished is rightly taken again, and so is one that the grader may reject.
  const spare = (seconds: number): number =>
    sumBy(faults, (fault) => {
      const ruins = wishes.retakes && RUINOUS.includes(fault.kind) && "forSeconds" in fault;
      return ruins ? Math.ceil((fault.forSeconds ?? Infinity) / seconds) + 1 : Number(fault.kind === "halfWrittenRow");
    });
  return {
    roof,
    minAltitudeDeg: FLOOR_DEG,
    maxAltitudeDeg: wishes.ceilingDeg,
    horizonOffsetDeg: HORIZON_OFFSET_DEG,
    maxSunAltitudeDeg: SUN_LIMIT_DEG[wishes.twilight],
    expectedFrames: wishes.lines.flatMap(({ name, filters, seconds, count }) =>
      filters.map((filter) => ({ target: name, filter, count: count + spare(seconds) })),
    ),
  };
}
