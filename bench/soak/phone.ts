import { z } from "zod";
import type { Simulator } from "../../simulator/index.ts";

const alertSchema = z.object({ kind: z.string(), message: z.string() });

export const NEWS = ["night-started", "night-ended", "sheltering", "resuming", "waiting", "recovered"];

/** The owner's phone. It stands in for `fetch` until `restore`, so nothing leaves the process. */
export class Phone {
  static readonly URL = "https://phone.invalid/alerts";
  readonly alerts: { kind: string; message: string; atMs: number }[] = [];
  readonly #realFetch = fetch;

  constructor({ clock }: Simulator, log: (line: string) => void) {
    globalThis.fetch = async (url, request) => {
      if (String(url) !== Phone.URL) throw new Error(`The soak has no network, and ${String(url)} was asked for.`);
      const { kind, message } = alertSchema.parse(JSON.parse(String(request?.body)));
      log(`PHONE: ${kind}: ${message}`);
      this.alerts.push({ kind, message, atMs: clock.nowMs });
      return new Response(null, { status: 204 });
    };
  }

  get heardOfEnd(): boolean {
    return this.alerts.some(({ kind }) => kind === "night-ended");
  }

  /** Whether any alert that is more than news has come since then. */
  rangSince(sinceMs: number): boolean {
    return this.alerts.some(({ kind, atMs }) => !NEWS.includes(kind) && atMs >= sinceMs);
  }

  restore(): void {
    globalThis.fetch = this.#realFetch;
  }
}
