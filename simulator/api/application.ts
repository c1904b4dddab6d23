import type { LogLine } from "../journal.ts";
import type { Nina } from "../nina.ts";
import { hasVersion, type Routes } from "./route.ts";
import { ApiError } from "./wire.ts";

/** The history keeps a nested payload's keys and loses its values. */
function hollowed(payload: Record<string, unknown>): Record<string, unknown> {
  const hollow = (value: object): object => Object.fromEntries(Object.keys(value).map((key) => [key, []]));
  return Object.fromEntries(
    Object.entries(payload).map(([key, value]) => [key, typeof value === "object" && value ? hollow(value) : value]),
  );
}

function logRow({ world }: Nina, { atMs, level, origin, message }: LogLine): object {
  const [source, member] = origin.split(".");
  const Timestamp = `${world.sky.zone.local(atMs)}0`;
  return { Timestamp, Level: level, Source: `${source}.cs`, Member: member, Line: "0", Message: message };
}

const FROM_THE_LOG = new Set(["ERROR-PLATESOLVE", "MOUNT-CENTER"]);

const TABS = ["equipment", "skyatlas", "framing", "flatwizard", "sequencer", "imaging", "options"];

export const applicationRoutes: Routes = {
  "application/switch-tab"({ query }) {
    if (!TABS.includes(query.text("tab"))) throw new ApiError(400, "Invalid application tab");
    return "Switched tab";
  },
  version: ({ nina }) => nina.world.scenario.apiVersion,
  "version/nina": ({ query }) => (query.flag("friendly") ? "3.2 " : "3.2.0.9001"),
  time: ({ nina: { world } }) => world.sky.zone.iso(world.clock.nowMs),
  "application-start": ({ nina }) => nina.world.sky.zone.iso(nina.launchedMs),
  "application/plugins": ({ nina }) => nina.world.scenario.plugins,
  "plugin/settings": () => ({ AccessControlHeaderEnabled: true, ShouldCreateThumbnails: true }),

  "application/logs"({ nina, query }) {
    // The file's final empty line counts as one of those asked for.
    const count = query.require("lineCount").integer("lineCount") - 1;
    const level = query.text("level");
    const lines = count > 0 ? nina.journal.lines.slice(-count) : [];
    return lines
      .filter((line) => !level || line.level === level)
      .reverse()
      .map((line) => logRow(nina, line));
  },

  "event-history"({ nina }) {
    const { zone } = nina.world.sky;
    const losesPayloads = hasVersion(nina, "2.2.12.1");
    return nina.journal.events.map(({ atMs, name, payload }) => ({
      ...(losesPayloads ? hollowed(payload) : payload),
      Event: name,
      Time: FROM_THE_LOG.has(name) ? zone.local(atMs) : zone.iso(atMs),
    }));
  },
};
