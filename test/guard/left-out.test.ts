import { expect, test } from "vitest";
import { HOUR, pureGuard, STOPPED, stowEnded, TRACKING, UNSAFE } from "./snapshots.ts";

test("a mount that an independent roof keeps halted until dawn raises one alert then", () => {
  const guard = pureGuard({ roof: "independent", mount: TRACKING, ...UNSAFE }, 16).see();
  expect(guard.see({ mount: STOPPED, ...stowEnded(false, true) }, HOUR - 60).alerts).toEqual([]);
  expect(guard.see({}, HOUR).alerts).toEqual(["stow-failed"]);
});
