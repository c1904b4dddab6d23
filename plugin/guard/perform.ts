// Carries out the guard's actions. Nothing here waits, and one that fails stops no other.
import { titleOf } from "../../mcp/model/alerts.ts";
import type { Happening } from "../../mcp/store/events.ts";
import { deliver } from "../alerts.ts";
import { type Action, type Job, type Outcome, type Slot, SLOTS, type Source } from "./actions.ts";
import type { FolderLink } from "./folder-link.ts";
import { type GuardServices, runJob } from "./jobs.ts";

export interface PerformerSetup extends GuardServices {
  folder: FolderLink;
  notifyUrl?: string;
  signal: AbortSignal;
  /** `run_night`: a night is due. `worker`: a problem that a model should look at. */
  wake(reason: string, need: "worker" | "run_night"): void;
  want(source: Source): void;
  onOutcome(outcome: Outcome): void;
}

export class Performer {
  readonly #setup: PerformerSetup;
  readonly #busy = new Set<Slot>();
  #outcomes: Outcome[] = [];

  constructor(setup: PerformerSetup) {
    this.#setup = setup;
  }

  /** The outcomes that no snapshot has had yet. */
  takeOutcomes(): Outcome[] {
    const outcomes = this.#outcomes;
    this.#outcomes = [];
    return outcomes;
  }

  /** A slot is free once its outcome has been taken, so that no snapshot shows a job as neither busy nor done. */
  busySlots(): Slot[] {
    return [...this.#busy, ...this.#outcomes.map(({ job }) => SLOTS[job])];
  }

  perform(action: Action): void {
    const { context, folder, wake, want, notifyUrl, signal } = this.#setup;
    switch (action.do) {
      case "start":
        return this.#start(action);
      case "read":
        return want(action.source);
      case "change":
        return folder.change(action.change);
      case "record":
        return this.#record(action.event);
      case "wake":
        return wake(action.reason, "run_night");
      case "log":
        return context.log(action.line);
      case "alert": {
        const text = `${titleOf(action.alert)}. ${action.message}`;
        void deliver({ notifyUrl, log: context.log, signal }, action.alert, action.message);
        if (action.alert === "night-ended") return this.#record({ kind: "night-closed", text });
        this.#record({ kind: "alert", alert: action.alert, text: `ALERT: ${text}` });
        return wake(text, "worker");
      }
    }
  }

  #record(event: Happening): void {
    const { nowMs, zone } = this.#setup.now();
    this.#setup.context.log(event.text);
    this.#setup.folder.record({ ...event, atMs: Math.round(nowMs), author: "guard" }, zone(nowMs));
  }

  #start(job: Job): void {
    const slot = SLOTS[job.job];
    this.#busy.add(slot);
    void runJob(this.#setup, job).then((outcome) => {
      this.#busy.delete(slot);
      this.#outcomes.push(outcome);
      this.#setup.onOutcome(outcome);
    });
  }
}
