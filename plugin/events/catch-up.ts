import { readStartedAt, readTime } from "../../mcp/nina/application.ts";
import type { NinaClient } from "../../mcp/nina/client.ts";
import { type NinaEvent, readEventHistory } from "../../mcp/nina/events.ts";
import { NINA_RESTARTED, Tally } from "./kinds.ts";

/**
 * Finds in N.I.N.A.'s history what the socket did not deliver. Socket events have no time or number, so they are
 * matched by name: those heard before the gap against the oldest new entries, those heard since against the newest.
 */
export class CatchUp {
  readonly #nina: NinaClient;
  #startedAt: string | undefined;
  /** How much of the history is accounted for. What happened before we began to listen is nobody's news. */
  #known: number | undefined;
  #heardBeforeGap = new Tally();
  #heardSinceGap = new Tally();

  constructor(nina: NinaClient) {
    this.#nina = nina;
  }

  heard(event: NinaEvent): void {
    this.#heardSinceGap.add(event.name);
  }

  /** The socket closed, or could not be opened. */
  gapBegan(): void {
    this.#known ??= 0;
    for (const [name, count] of this.#heardSinceGap) this.#heardBeforeGap.add(name, count);
    this.#heardSinceGap.clear();
  }

  /** Oldest first. It changes nothing when N.I.N.A. does not answer, so it can be asked again. */
  async missed(): Promise<NinaEvent[]> {
    const [startedAt, { zone }] = await Promise.all([readStartedAt(this.#nina), readTime(this.#nina)]);
    const history = await readEventHistory(this.#nina, zone);
    const restarted = this.#startedAt !== undefined && startedAt !== this.#startedAt;

    const afterGap = restarted
      ? history
      : history.slice(this.#known ?? history.length).filter(({ name }) => !this.#heardBeforeGap.take(name));
    // Delivered after a newer one, an old safety change would pass for the present state.
    const overtaken = this.#heardSinceGap.has("SAFETY-CHANGED");
    const missed = afterGap
      .toReversed()
      .filter(({ name }) => !this.#heardSinceGap.take(name) && !(overtaken && name === "SAFETY-CHANGED"))
      .reverse();

    this.#startedAt = startedAt;
    this.#known = history.length;
    this.#heardBeforeGap.clear();
    this.#heardSinceGap.clear();
    return restarted ? [{ name: NINA_RESTARTED, payload: {} }, ...missed] : missed;
  }
}
