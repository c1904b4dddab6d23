import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ScenarioInput } from "../../simulator/index.ts";
import { type Observatory, startObservatory } from "../support/observatory.ts";

/** A time on the night of 9 November 2026, at the default site. */
export const at = (time: string) => `2026-11-${time < "12:00" ? "10" : "09"}T${time}:00-06:00`;

export const WISHLIST = "- M31 L 120s x 20, R 120s x 10\n- Horsehead Ha 300s x 12\n- 47 Tuc\n";
/** More than a night can hold, so that lights are due from dusk to dawn. */
export const FULL_NIGHT = "- M31 L 300s x 100\n- M1 L 300s x 100\n";

export async function beginNight(scenario: ScenarioInput = {}, wishlist = WISHLIST) {
  const observatory = await startObservatory({ scenario });
  observatory.write("PLAN.md", wishlist);
  const { data: plan } = await observatory.ok("run_night");
  return { ...observatory, plan };
}

export async function report({ ok, dir }: Observatory, input: object = {}) {
  const { text, data } = await ok("write_report", input);
  const read = (name: string) => readFileSync(join(dir, name), "utf8");
  return { text, data, time: data.dark_time_seconds, markdown: read("report.md"), html: read("report.html") };
}

export const lightsOf = ({ simulator }: Observatory) => simulator.frames.filter(({ type }) => type === "LIGHT");

/** Five lights through load_sequence, which leaves no night record. */
export async function loadByHand(observatory: Observatory, plan: object = {}) {
  observatory.write("plan.json", {
    target: "M31",
    pointings: [{ ra_hours: 0.712, dec_deg: 41.27 }],
    light_frames: [{ filter_name: "L", exposure_time_seconds: 60, total_count: 5 }],
    ...plan,
  });
  await observatory.ok("load_sequence", { request: [{ plan: "plan.json" }] });
  await observatory.ok("start_sequence");
  await observatory.runTo(at("08:00"));
}

export const HOSTILE = `<img src=x onerror="document.title='run'"></svg><script>document.title='run'</script>`;
export const HOSTILE_NOTES = [
  HOSTILE,
  "# Not a heading",
  "- not a list | **not bold** _nor this_ `nor code` ~~nor struck~~ &amp; \\*",
  "1. ![picture](http://127.0.0.1:9/a.png) [link](http://127.0.0.1:9/) www.example.org me@example.org",
  "===",
  "x".repeat(300),
].join("\n");

export async function hostileNight() {
  const observatory = await startObservatory();
  observatory.write("plan.json", {
    target: `${HOSTILE} | *x*`,
    pointings: [{ ra_hours: 0.712, dec_deg: 41.27 }],
    light_frames: [{ filter_name: "L", exposure_time_seconds: 120, total_count: 12 }],
  });
  await observatory.ok("run_night", { candidates: [{ name: `${HOSTILE} | *x*`, plan: "plan.json" }] });
  await observatory.ok("log_progress", { entry: HOSTILE_NOTES });
  await observatory.runTo(at("08:00"));
  return report(observatory, { notes: HOSTILE_NOTES });
}
