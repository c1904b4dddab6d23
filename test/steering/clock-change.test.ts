// No supervisor runs, so the sequence alone must keep these times. The clocks change at 07:00 and at 08:00 UTC.
import { expect, test } from "vitest";
import { callsOf, expectCleanEnd, framesOf } from "../support/nights.ts";
import { startObservatory } from "../support/observatory.ts";

const BACK = "2026-11-01T00:30:00-05:00";
const FORWARD = "2027-03-14T00:30:00-06:00";

test.each([
  [BACK, { minutes: 80 }, "2026-11-01T01:50:00-05:00", "clear"],
  [BACK, { minutes: 95 }, "2026-11-01T01:05:00-06:00", "clear"],
  [BACK, { minutes: 140 }, "2026-11-01T01:50:00-06:00", "controlled"],
  ["2026-11-01T01:45:00-05:00", { minutes: 30 }, "2026-11-01T01:15:00-06:00", "clear"],
  [BACK, { until: "02:05" }, "2026-11-01T02:05:00-06:00", "clear"],
  [FORWARD, { until: "03:30" }, "2027-03-14T03:30:00-05:00", "clear"],
])("a pause at %s with %o ends at %s under a %s roof", async (start, length, due, roof) => {
  const roofed = { rig: { dome: true }, profile: { dome: { refuseUnsafeShutterMove: true } }, referee: { roof } };
  const scenario = roof === "controlled" ? roofed : undefined;
  const observatory = await startObservatory({ start, scenario, env: { NINA_ROOF: roof } });
  observatory.write("PLAN.md", `- ${start === FORWARD ? "M81" : "NGC 2244"}  Ha 300s x 100\n`);
  expect((await observatory.ok("pause_night", length)).data.until).toBe(due);
  await observatory.ok("run_night", { rules: { moon_avoidance: false } });
  await expectCleanEnd(observatory);
  expect(framesOf(observatory).length).toBeGreaterThan(5);
  const minutesLate = (callsOf(observatory, "unpark")[0].atMs - Date.parse(due)) / 60_000;
  expect(minutesLate).toSatisfy((late: number) => late >= 0 && late < 10);
});
