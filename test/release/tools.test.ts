import { difference, mapValues } from "es-toolkit";
import { describe, expect, it } from "vitest";
import { startObservatory } from "../support/observatory.ts";
import { argumentPaths, narrowings } from "./schemas.ts";
import { readFixture } from "./stored.ts";
import { NOT_TOURED, tour, TOUR_SCENARIO, TOUR_START } from "./tour.ts";

const RELEASED: Record<string, object> = readFixture("tools.json");

describe("a program written against release 1.0", () => {
  it("finds every tool and argument, with nothing newly required and no narrower type", async () => {
    const { tools } = await (await startObservatory()).client.listTools();
    const faults = Object.entries(RELEASED).flatMap(([name, schema]) => {
      const today = tools.find((tool) => tool.name === name);
      return today ? narrowings(schema, today.inputSchema, name) : [`${name} is gone`];
    });
    expect(faults).toEqual([]);
  });

  it("can pass every argument, and gets every result field with its type", async () => {
    const { given, fields } = await tour(await startObservatory({ start: TOUR_START, scenario: TOUR_SCENARIO }));
    const untried = Object.entries(RELEASED)
      .filter(([name]) => !NOT_TOURED.includes(name))
      .flatMap(([name, schema]) => (given[name] ? difference(argumentPaths(schema), given[name]) : name));
    expect(untried).toEqual([]);

    const recorded: Record<string, string[]> = readFixture("result-fields.json");
    expect(mapValues(recorded, (paths, name) => difference(paths, fields[name]))).toEqual(
      mapValues(recorded, () => []),
    );
  });
});

describe("the comparison of schemas", () => {
  const tool = (limit: object, more = {}) => ({ type: "object", properties: { limit }, ...more });
  const released = tool({ anyOf: [{ type: "integer", minimum: 1, default: 5 }, { type: "null" }] });
  const nullable = { type: ["integer", "null"] };

  it.each([
    [tool({ type: "integer" }), "t.limit refuses the type null"],
    [tool({ ...nullable, maximum: 9 }), "maximum"],
    [tool({ ...nullable, minimum: 2 }), "minimum"],
    [tool({ ...nullable, enum: [1, null] }), "enum"],
    [tool({ ...nullable, default: 6 }), "default"],
    [tool(nullable, { required: ["limit"] }), "t.limit is newly required"],
    [{ type: "object", properties: {} }, "t.limit is gone"],
  ])("refuses %j", (today, fault) => {
    expect(narrowings(released, today, "t").join()).toContain(fault);
  });

  it("allows a wider type", () => {
    expect(narrowings(released, tool({ type: ["number", "string", "null"] }), "t")).toEqual([]);
  });
});
