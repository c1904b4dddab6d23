import fc from "fast-check";
import { expect, test } from "vitest";
import { parseCallArguments, type Schema } from "../../cli/call-arguments.ts";
import { UserError } from "../../mcp/base/errors.ts";
import { findTool } from "../../mcp/server.ts";
import { listed } from "../../mcp/tools/listing.ts";

const parse = (tool: string, ...words: string[]) =>
  parseCallArguments(words, listed(findTool(tool)).inputSchema as Schema);

test.each<[string, string[], object]>([
  ["stow", [], {}],
  ["get_logs", ["since=600", "problems_only=True", "limit=null"], { since: 600, problems_only: true, limit: null }],
  ["get_logs", ['{"since": 600}'], { since: 600 }],
  ["get_logs", [`'{"since":`, "600}'"], { since: 600 }],
  ["find_targets", ["query=7000"], { query: "7000" }],
  ["write_report", ["date=2026-11-09", "notes=[dew], a=b"], { date: "2026-11-09", notes: "[dew], a=b" }],
  ["get_visibility", ["targets=M31"], { targets: ["M31"] }],
  ["get_visibility", ["targets=M31, NGC 7000", "targets=104"], { targets: ["M31", "NGC 7000", "104"] }],
  ["get_visibility", ["targets=M31", "M33", "min_altitude=20"], { targets: ["M31", "M33"], min_altitude: 20 }],
  ["get_visibility", ['targets=["M31"]'], { targets: ["M31"] }],
  ["get_visibility", ["targets.0=a, b", "targets[1].dec_deg=-5.4"], { targets: ["a, b", { dec_deg: -5.4 }] }],
  [
    "plan_night",
    ["rules.min_altitude=35", "rules.twilight=nautical"],
    { rules: { min_altitude: 35, twilight: "nautical" } },
  ],
  [
    "load_sequence",
    ["request.plan=C:\\a b\\1.json", "request.pointing_index=2"],
    { request: [{ plan: "C:\\a b\\1.json", pointing_index: 2 }] },
  ],
  [
    "write_plan_file",
    ["plan.target=104", "plan.cooler.setpoint_celsius=-10"],
    { plan: { target: "104", cooler: { setpoint_celsius: -10 } } },
  ],
])("%s %j", (tool, words, expected) => {
  expect(parse(tool, ...words)).toEqual(expected);
});

test.each([
  ["get_logs", ["{since: 600}"], "key=value"],
  ["get_logs", ["'{since:", "600}'"], "key=value"],
  ["get_visibility", ["targets=[M31]"], "key=value"],
  ["log_progress", ["entry=Dew", "on"], '"on" is not understood'],
  ["get_logs", ["since=1", "since=2"], "since is given twice"],
  ["get_logs", ["since=1", "since.x=2"], "does not fit"],
  ["load_sequence", ["request.4000000000.plan=a"], "in order, from 0"],
])("%s %j is refused with advice", (tool, words, advice) => {
  expect(() => parse(tool, ...words)).toThrow(advice);
});

test("text stays text, and any words give arguments or a plain refusal", () => {
  fc.assert(
    fc.property(fc.string(), (entry) => void expect(parse("log_progress", `entry=${entry}`)).toEqual({ entry })),
    { seed: 1 },
  );
  const part = fc.constantFrom(
    "candidates",
    "rules",
    "__proto__",
    "constructor",
    ".",
    ".",
    "0",
    "[1]",
    "=",
    "=x",
    "{",
    ",",
  );
  const word = fc.array(part, { maxLength: 6 }).map((parts) => parts.join(""));
  fc.assert(
    fc.property(fc.array(word, { maxLength: 3 }), (words) => {
      let parsed;
      try {
        parsed = parse("plan_night", ...words);
      } catch (error) {
        return error instanceof UserError;
      }
      return Object.getPrototypeOf(parsed) === Object.prototype;
    }),
    { seed: 2, numRuns: 300 },
  );
});
