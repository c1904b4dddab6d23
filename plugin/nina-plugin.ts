import type { PluginModule } from "@opencode-ai/plugin";
import type { Plugin } from "@opencode/plugin";
import { serveV1 } from "./opencode/v1.ts";
import { setupV2 } from "./opencode/v2.ts";

/** One module for both hosts: opencode v2 calls `setup`, and v1 calls `server`. */
const plugin: Plugin.Plugin & PluginModule = {
  id: "nina-planner",
  // v1 calls `setup` as well, with a context that has no sessions.
  setup: (host) => (host.session ? setupV2(host) : undefined),
  server: serveV1,
};

export default plugin;
