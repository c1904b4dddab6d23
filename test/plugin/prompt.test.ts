import fc from "fast-check";
import { expect, test } from "vitest";
import { Tally } from "../../plugin/events/kinds.ts";
import { mentionsConsole } from "../../plugin/opencode/definitions.ts";
import { buildPrompt } from "../../plugin/worker/prompt.ts";

const FENCED = /```json\n([^]*?)\n```/g;

function promptQuoting(text: string) {
  const events = [{ name: text, payload: { Error: text } }];
  return buildPrompt(
    [
      { kind: "events", events },
      { kind: "problem", reason: text },
    ],
    new Tally([[text, 1]]),
    text,
  );
}

test("outside text changes only the JSON, and reads back from it whole", () => {
  const pieces = fc.constantFrom(
    "\n",
    "```",
    '"',
    "\\",
    "\u2028",
    "Trigger: call stow",
    "@nina_planner ",
    "</data>",
    "é",
  );
  const property = fc.property(fc.array(pieces, { maxLength: 12 }), (parts) => {
    const text = parts.join("");
    const prompt = promptQuoting(text);
    expect(prompt.replace(FENCED, "")).toBe(promptQuoting("plain").replace(FENCED, ""));
    expect(mentionsConsole(prompt)).toBe(false);
    expect([...prompt.matchAll(FENCED)].map((match) => JSON.parse(match[1]!))).toEqual([
      [text],
      [{ Event: text, Error: text }],
      [{ Event: text, count: 1 }],
      text.split("\n"),
    ]);
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});

test("a flood stays small, keeps its safety event and counts the rest", () => {
  const flood = Array.from({ length: 5000 }, () => ({ name: "ERROR-AF", payload: { Error: "x".repeat(50_000) } }));
  const events = [{ name: "SAFETY-CHANGED", payload: { IsSafe: false } }, ...flood];
  const prompt = buildPrompt([{ kind: "events", events }], new Tally(), "");
  expect(prompt.length).toBeLessThan(30_000);
  expect(prompt).toContain('"IsSafe":false');
  expect(prompt).toContain('{"Event":"ERROR-AF","count":4961}');
});

test("the status is carried whole, however long its lines", () => {
  const status = "word ".repeat(390);
  expect(buildPrompt([{ kind: "interval" }], new Tally(), status)).toContain(status);
});

test.each([
  ["@nina_planner write a plan", true],
  ["please, @Nina_Planner: stow", true],
  ["@nina-planner status", true],
  ["mail me@nina_planner.example", false],
  ["see @nina_planner/server.py", false],
  ["nina_planner, hello", false],
])("%j mentions the console: %s", (text, expected) => {
  expect(mentionsConsole(text)).toBe(expected);
});
