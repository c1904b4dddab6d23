// An owner who steers the night, and what their words forbid.
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Mishap, Night } from "./night.ts";
import type { Closure } from "./possible.ts";
import type { TargetName } from "./sites.ts";
import { type Host, openToolServer } from "./virtual-host.ts";
import { wishlistText } from "./wishes.ts";

const RETRY_MS = 600_000;

export type Steering = Extract<Mishap, { what: "steers" }>;

export class Owner {
  /** When they wanted no lights, of one target or of any. */
  readonly bans: Closure[] = [];
  /** PLAN.md as they last saved it. */
  wishlist: string;
  /** They have stopped the night or taken it over, and say nothing more that would begin it again. */
  hasStopped = false;
  /** When they began a sequence of their own. */
  tookOverMs = Infinity;
  #pause: Closure | undefined;
  readonly #host: Host;
  readonly #night: Night;

  constructor(host: Host, night: Night) {
    this.#host = host;
    this.#night = night;
    this.wishlist = night.isLoadedByHand ? "" : wishlistText(night.wishes);
  }

  /** Resolves to whether it was done. */
  async steer({ act, forSeconds }: Steering): Promise<boolean> {
    const { clock } = this.#host.simulator;
    const target = this.#latestTarget();
    const ban = (closure: Omit<Closure, "fromMs">): boolean => this.bans.push({ ...closure, fromMs: clock.nowMs }) > 0;
    const untilMs = clock.nowMs + forSeconds * 1000;
    switch (act) {
      case "skip":
        return (
          (await this.#call("change_target", { action: "skip", name: target })) && ban({ target, untilMs: Infinity })
        );
      case "now": {
        const other = this.#night.wishes.lines.find(({ name }) => name !== target && !this.#isBanned(name));
        return !this.hasStopped && !!other && this.#goOn("change_target", { action: "now", name: other.name });
      }
      case "pause": {
        if (!(await this.#call("pause_night", { minutes: forSeconds / 60 }))) return false;
        this.#pause = { fromMs: clock.nowMs, untilMs };
        return this.bans.push(this.#pause) > 0;
      }
      case "lock":
        return (await this.#call("pause_night", { lock: "a cable is loose" })) && this.#lockUntil(untilMs);
      case "comment":
        return this.#save(`<!-- Clean the sensor -->\n${this.wishlist}`);
      case "delete the line": {
        const edited = this.wishlist.replace(new RegExp(`^- ${target} .*\n`, "m"), "");
        return !this.hasStopped && this.#save(edited) && ban({ target, untilMs: Infinity });
      }
    }
  }

  #lockUntil(untilMs: number): true {
    const { clock } = this.#host.simulator;
    const ban = { fromMs: clock.nowMs, untilMs: Infinity };
    this.bans.push(ban);
    clock.at(untilMs, () => {
      if (this.hasStopped) return;
      // A resume that fails at a later step has still lifted the lock.
      ban.untilMs = clock.nowMs;
      void this.#resume();
    });
    return true;
  }

  /** A lock stands while the folder cannot be written. The owner is told so, and tries again. */
  async #resume(): Promise<void> {
    if (this.hasStopped || (await this.#goOn("run_night", { resume: true }))) return;
    const { clock } = this.#host.simulator;
    clock.at(clock.nowMs + RETRY_MS, () => void this.#resume());
  }

  /** For the requests that end a pause. */
  async #goOn(name: string, input: Record<string, unknown>): Promise<boolean> {
    const askedMs = this.#host.simulator.clock.nowMs;
    const isDone = await this.#call(name, input);
    if (isDone && this.#pause) this.#pause.untilMs = Math.min(this.#pause.untilMs, askedMs);
    return isDone;
  }

  #isBanned(name: TargetName): boolean {
    return this.bans.some(({ target }) => target === name);
  }

  #latestTarget(): TargetName | undefined {
    const { lines } = this.#night.wishes;
    const light = this.#host.simulator.frames.findLast(({ type }) => type === "LIGHT");
    return (lines.find(({ name }) => light?.targetName.startsWith(`${name} `)) ?? lines[0])?.name;
  }

  async #call(name: string, input: Record<string, unknown>): Promise<boolean> {
    const { isError, text } = await (await openToolServer(this.#host))(name, input);
    this.#host.log(`PERSON: ${name} answered: ${text}`);
    return !isError;
  }

  #save(text: string): boolean {
    const path = join(this.#host.projectDir, "PLAN.md");
    try {
      writeFileSync(`${path}~`, text);
      renameSync(`${path}~`, path);
    } catch (error) {
      this.#host.log(`PERSON: the editor says: ${String(error)}`);
      return false;
    }
    this.wishlist = text;
    return true;
  }
}
