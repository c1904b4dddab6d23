// Real replies from real rigs, through the client's own envelope handling and schemas.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { z } from "zod";
import { describeMount } from "../../mcp/model/equipment.ts";
import { allNodes, runningPath } from "../../mcp/model/sequence-tree.ts";
import { readApiVersion, readNinaVersion, readPlugins, readStartedAt } from "../../mcp/nina/application.ts";
import { NinaClient } from "../../mcp/nina/client.ts";
import { equipmentReport } from "../../mcp/nina/equipment-report.ts";
import { DEVICE_WIRE, equipmentSchema } from "../../mcp/nina/equipment-wire.ts";
import { readEquipment, readMount, readWireEquipment } from "../../mcp/nina/equipment.ts";
import { parseSocketMessage, readEventHistory } from "../../mcp/nina/events.ts";
import { readImageHistory, readLatestImage, savedImageSchema } from "../../mcp/nina/images.ts";
import { listProfiles, readHorizon } from "../../mcp/nina/profile.ts";
import { readTree } from "../../mcp/nina/sequence.ts";
import { describePlaceholders } from "../../mcp/observatory/load.ts";
import { referencePath } from "../support/reference.ts";

const text = (name: string) => readFileSync(referencePath("api", name), "utf8");
const replying = (name: string) =>
  new NinaClient("capture", {
    transport: async () => ({ status: 200, contentType: "application/json", body: text(name) }),
  });
const captures = readdirSync(referencePath("api"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".json"))
  .map((name) => name.replaceAll("\\", "/"));

async function check(name: string) {
  const nina = replying(name);
  const file = name.split("/")[1]!;
  const { Response: raw, Error: reason } = JSON.parse(text(name));
  const device = Object.values(DEVICE_WIRE).find(({ route }) => file.startsWith(`${route}-info`));

  if (file.startsWith("error-")) return expect(nina.read("any", z.unknown())).rejects.toMatchObject({ reason });
  if (device)
    return expect(await nina.read("info", equipmentSchema.shape[device.key])).toMatchObject({
      Connected: raw.Connected,
    });
  if (file.startsWith("equipment-info")) return expect((await readEquipment(nina)).camera.temperatureC).toBe(35.2);
  if (file.startsWith("socket-")) {
    return expect(savedImageSchema.parse(parseSocketMessage(text(name))!.payload.ImageStatistics).hfr).toBeNull();
  }
  if (file.startsWith("event-history")) {
    return expect((await readEventHistory(nina, () => -300)).filter(({ atMs }) => atMs > 1.7e12)).toHaveLength(
      raw.length,
    );
  }
  if (file.startsWith("image-history")) {
    return expect((await readImageHistory(nina)).filter(({ savedAtMs }) => savedAtMs > 1.7e12)).toHaveLength(
      raw.length,
    );
  }
  if (file.startsWith("sequence-")) {
    const tree = await readTree(nina);
    expect(tree.areas).toHaveLength(3);
    expect(describePlaceholders(allNodes(tree))).toBeUndefined();
    return expect(runningPath(tree.areas).length > 0).toBe(file.includes("running"));
  }
  if (file === "profile-horizon.json") return expect(await readHorizon(nina)).toHaveLength(raw.Azimuths.length);
  if (file === "profile-show-list.json")
    return expect((await listProfiles(nina)).map(({ active }) => active)).toEqual([true, false, false]);
  const plain = {
    "version.json": readApiVersion,
    "version-nina.json": readNinaVersion,
    "application-start.json": readStartedAt,
    "application-plugins.json": readPlugins,
  }[file];
  if (plain) return expect(await plain(nina)).toEqual(raw);

  // No tool uses these routes, so there is only the envelope to read.
  expect(file).toMatch(/-list-devices|last-af|filter-info|plugin-settings/);
  return expect(await nina.read("any", z.unknown())).toEqual(raw);
}

test("there are captures", () => expect(captures.length).toBeGreaterThan(40));
test.each(captures)("%s", check);

test("the traps in them are avoided", async () => {
  expect(describeMount(await readMount(replying("2.2.14/mount-info.json")))).toBe("parked");
  expect(await readLatestImage(replying("2.2.14/error-image-history-empty.json"))).toBeUndefined();
  expect(await readLatestImage(replying("2.2.15/image-history-latest.json"))).toMatchObject({ guidingRmsArcsec: 0.38 });
  await expect(readTree(replying("2.2.15/error-sequence-not-initialized.json"))).rejects.toMatchObject({
    fault: "starting",
  });
  expect(
    equipmentReport(await readWireEquipment(replying("2.2.15/equipment-info-partly-connected.json"))),
  ).toMatchObject({
    mount: null,
    weather: { sky_quality_mpsas: null, humidity_pct: 65 },
  });
  const events = await readEventHistory(replying("2.2.15/event-history-excerpt-imaging.json"), () => -300);
  expect(events.find(({ name }) => name === "TS-WAITSTART")!.atMs).toBe(Date.parse("2026-09-05T01:42:02.859Z"));
});
