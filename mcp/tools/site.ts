import { mkdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { UserError } from "../base/errors.ts";
import { hostZone, isoUtc, isoZoneless, SECOND_MS } from "../base/time.ts";
import { args } from "../model/args.ts";
import { captureDashboard, readLogs, readTime } from "../nina/application.ts";
import { equipmentReport, profileReport } from "../nina/equipment-report.ts";
import { readEquipment, readWireEquipment } from "../nina/equipment.ts";
import { readEventHistory } from "../nina/events.ts";
import { listProfiles, readProfile, switchProfile } from "../nina/profile.ts";
import { isRunning } from "../nina/sequence.ts";
import { snakeCaseKeys } from "../nina/wire.ts";
import { connectDevices } from "../observatory/connect.ts";
import { historyAnswer, historyArgs, inLocalTime } from "./paging.ts";
import { defineTool, type Tool } from "./tool.ts";
import { readRig } from "../nina/rig.ts";
import { rememberRig } from "../store/evidence.ts";

const recentArgs = args({
  since: z.number().min(0).default(300).describe("Seconds back"),
  ...historyArgs,
});

function saveScreenshot(bytes: Uint8Array): string {
  const folder = join(tmpdir(), "nina_screenshots");
  const nowMs = performance.timeOrigin + performance.now();
  const micros = String(Math.floor((nowMs % SECOND_MS) * 1000)).padStart(6, "0");
  const path = join(folder, `dashboard_${isoZoneless(nowMs, hostZone).replace(/[-:]/g, "")}${micros}.png`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, bytes, { flag: "wx" });
  return path;
}

export const siteTools: Tool[] = [
  defineTool({
    name: "get_site_equipment_status",
    description: "Live readings of every device. Connects any that is disconnected.",
    effect: "writes",
    input: args({}),
    async run(_input, { nina }) {
      const [profile, before] = await Promise.all([readProfile(nina), readEquipment(nina)]);
      const { missing } = await connectDevices(nina, { profile, equipment: before });
      if (missing.length === 0) return { data: equipmentReport(await readWireEquipment(nina)) };
      const names = missing.map(({ device, reason }) => (reason ? `${device} (${reason})` : device));
      throw new UserError(
        `Not connected: ${names.join(", ")}. Retry in a few seconds; if it persists, check power and cables. ` +
          "get_night_status works without them.",
      );
    },
  }),
  defineTool({
    name: "get_site_profile",
    description: "The active N.I.N.A. profile: site, optics, filters, image folder and which devices exist.",
    effect: "reads",
    input: args({}),
    run: async (_input, { nina, settings }) => ({ data: profileReport(await readProfile(nina), settings.driveMount) }),
  }),
  defineTool({
    name: "list_site_profiles",
    description: "Every N.I.N.A. profile, and which is active.",
    effect: "reads",
    input: args({}),
    run: async (_input, { nina }) => ({ data: { result: await listProfiles(nina) } }),
  }),
  defineTool({
    name: "switch_site_profile",
    description: "Make another profile active. Refused while a sequence runs.",
    effect: "moves",
    input: args({ profile_id: z.string().describe("From list_site_profiles") }),
    async run({ profile_id }, { nina, projectDir }) {
      if (!z.guid().safeParse(profile_id).success)
        throw new UserError("That is no profile id. See list_site_profiles.");
      if (await isRunning(nina)) throw new UserError("A sequence is running. Call stow or stop_sequence first.");
      const reply = await switchProfile(nina, profile_id);
      // So that start_nina opens this one.
      rememberRig(projectDir, await readRig(nina));
      return { text: reply, data: { result: reply } };
    },
  }),
  defineTool({
    name: "get_events",
    description: "N.I.N.A.'s recent events, oldest first.",
    effect: "reads",
    input: recentArgs,
    async run({ since, ...paging }, { nina }) {
      const { nowMs, zone } = await readTime(nina);
      const rows = (await readEventHistory(nina, zone))
        .filter(({ atMs }) => atMs >= nowMs - since * SECOND_MS)
        .sort((a, b) => a.atMs - b.atMs)
        .map(({ name, payload, atMs }) => ({
          timestamp: isoUtc(atMs),
          event: name,
          ...(snakeCaseKeys(payload) as object),
        }));
      return historyAnswer("result", rows, paging, { shown: inLocalTime("timestamp", zone) });
    },
  }),
  defineTool({
    name: "get_logs",
    description: "N.I.N.A.'s recent log lines, oldest first.",
    effect: "reads",
    input: args({
      ...recentArgs.shape,
      problems_only: z.boolean().default(false).describe("Only warnings and errors"),
    }),
    async run({ since, problems_only, ...paging }, { nina }) {
      const { nowMs, zone } = await readTime(nina);
      const rows = (await readLogs(nina, nowMs - since * SECOND_MS, zone))
        .filter(({ level }) => !problems_only || /WARN|ERROR|FATAL/.test(level))
        .map(({ atMs, level, message }) => ({ timestamp: isoUtc(atMs), level, message }));
      return historyAnswer("result", rows, paging, { shown: inLocalTime("timestamp", zone) });
    },
  }),
  defineTool({
    name: "screenshot_dashboard",
    description: "Show N.I.N.A.'s Imaging tab and capture the whole desktop.",
    effect: "writes",
    input: args({}),
    async run(_input, { nina }) {
      const picture = await captureDashboard(nina);
      return { text: saveScreenshot(picture.bytes), picture };
    },
  }),
];
