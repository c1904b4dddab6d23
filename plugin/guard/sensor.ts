import { messageOf } from "../../mcp/base/errors.ts";
import type { Log } from "../../mcp/base/log.ts";
import { NinaError } from "../../mcp/nina/client.ts";
import { latest, type Reading } from "./snapshot.ts";

/** One thing that the guard reads, with at most one request under way. Its failure touches no other. */
export class Sensor<T> {
  reading: Reading<T> = { known: false, why: "" };
  askedAtMs = -Infinity;
  readonly #read: () => Promise<T>;
  readonly #log: Log;
  #underWay = false;
  #wanted = true;
  #outdatedSinceAsked = false;

  constructor(read: () => Promise<T>, log: Log) {
    this.#read = read;
    this.#log = log;
  }

  get isWanted(): boolean {
    return this.#wanted;
  }

  get isUnderWay(): boolean {
    return this.#underWay;
  }

  want(): void {
    this.#wanted = true;
  }

  /** Something has happened that may have changed it, so even an answer that is on its way is stale. */
  outdate(): void {
    this.#wanted = this.#outdatedSinceAsked = true;
    if (this.reading.known) this.reading = { ...this.reading, stale: true };
  }

  /** Resolves once the reading is in. Undefined if an earlier request is still under way. */
  ask(): Promise<void> | undefined {
    if (this.#underWay) return undefined;
    this.#underWay = true;
    this.#wanted = this.#outdatedSinceAsked = false;
    const askedAtMs = (this.askedAtMs = performance.now());
    return this.#read().then(
      (value) => {
        this.#underWay = false;
        this.reading = { known: true, value, askedAtMs, stale: this.#outdatedSinceAsked };
      },
      (error: unknown) => {
        this.#underWay = false;
        const why = messageOf(error);
        this.#log(why);
        const fault = error instanceof NinaError ? error.fault : undefined;
        this.reading = { known: false, why, fault, last: latest(this.reading) };
      },
    );
  }
}
