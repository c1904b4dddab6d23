import type { Nina } from "../nina.ts";
import type { Query } from "./wire.ts";

export interface Call {
  nina: Nina;
  query: Query;
  /** The number at the end of the path, for a route that ends in `{index}`. */
  index: number;
  body: string;
  /** Tells the referee what a client has done. */
  note(action: ClientAction): void;
}
export type ClientAction = "load" | "start" | "park" | "readMount";

/** Handlers by path below /v2/api/. Each returns the envelope's `Response`, or a `Raw` reply. */
export type Routes = Record<string, (call: Call) => unknown>;

const VERSION_ORDER = new Intl.Collator("en", { numeric: true });

/** Whether the plugin is at least this version. */
export function hasVersion({ world }: Pick<Nina, "world">, version: string): boolean {
  return VERSION_ORDER.compare(world.scenario.apiVersion, version) >= 0;
}
