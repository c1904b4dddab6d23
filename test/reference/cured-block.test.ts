import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CONTAINER } from "../../mcp/model/container-names.ts";
import { startObservatory } from "../support/observatory.ts";
import { at, lightsOf } from "../support/plans.ts";
import { referencePath } from "../support/reference.ts";

/** What we add to the proved block. Engine traces 51, 52 and 54 cover these. */
const ADDED = ["Reach the mount", CONTAINER.standBy];

/** Everything but ids and names. A reference becomes the place of what it points to. */
function shape(node: any, place = "", places = new Map<string, string>()): any {
  if (node === null || typeof node !== "object") return node;
  if (node.$ref) return `ref ${places.get(node.$ref)}`;
  places.set(node.$id, place);
  const members = Array.isArray(node) ? node.filter(({ Name }) => !ADDED.includes(Name)) : node;
  return Object.entries(members)
    .filter(([key]) => key !== "$id" && key !== "Name")
    .map(([key, value]) => [key, shape(value, `${place}/${key}`, places)]);
}

test("a block across the meridian is the one that ran on N.I.N.A.'s engine, with a stand-by and a reconnection after it", async () => {
  const observatory = await startObservatory({ start: at("21:45") });
  const plan = observatory.write("plan.json", {
    target: "M31",
    plan_id: "plan-487c10e4ee6d",
    pointings: [{ ra_hours: 0.712, dec_deg: 41.27 }],
    batch_size: 2,
    light_frames: [...lightsOf("L", 180, 4), ...lightsOf("R", 180, 4)],
  });
  await observatory.ok("load_sequence", { request: [{ plan }] });
  const proved = readFileSync(referencePath("engine-traces", "cured-block.example.json"), "utf8");
  // The two transits are worked out differently, and may differ by a second.
  const comparable = (sequence: unknown) => JSON.stringify(shape(sequence)).replace(/\["Seconds",5[678]\]/, "the stop");
  expect(comparable(observatory.loaded[0])).toBe(comparable(JSON.parse(proved)));
});
