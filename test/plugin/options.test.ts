import { expect, test } from "vitest";
import { parseOptions, unknownOptions } from "../../plugin/options.ts";

test.each([
  [{}, {}, undefined],
  [{}, { NINA_INTERVAL_MINUTES: "2.5" }, 2.5],
  [{}, { NINA_INTERVAL_MINUTES: " " }, undefined],
  [{ intervalCheckMinutes: 3 }, { NINA_INTERVAL_MINUTES: "2" }, 3],
  [{ intervalCheck: 0, intervalCheckMinutes: 3 }, {}, 0],
  [{ intervalCheck: "0.5" }, {}, 0.5],
  [{ intervalCheck: null }, {}, undefined],
  [{ intervalCheck: -1 }, {}, -1],
])("options %j with environment %j check every %s minutes", (given, env, minutes) => {
  expect(parseOptions(given, env).intervalCheck).toBe(minutes);
});

test("a pasted address is an endpoint", () => {
  expect(parseOptions({ ninaEndpoint: "http://rig:1888/v2/api" }).ninaEndpoint).toBe("rig:1888");
});

test.each([
  [{ ninaEndpoint: "rig" }, /ninaEndpoint: expected host:port/],
  [{ intervalCheck: "often" }, /intervalCheck: .*expected number/],
  [{ wake: "some" }, /wake: .*"all"/],
  [{ alerts: "loud" }, /alerts: .*"urgent"/],
  [{ notifyUrl: "ntfy.sh/topic" }, /notifyUrl: expected an http or https address/],
  [{ workerDeadlineMinutes: 0 }, /workerDeadlineMinutes/],
])("%j is refused by name", (given, message) => {
  expect(() => parseOptions(given)).toThrow(message);
});

test("a misspelt option is reported with the nearest name", () => {
  expect(unknownOptions({ ninaEndpont: "rig:1888", intervalCheckMinutes: 5 })).toEqual([
    'unknown option "ninaEndpont" (did you mean "ninaEndpoint"?)',
  ]);
});
