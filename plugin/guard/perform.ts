// Carries out the guard's actions. Nothing here waits, and one that fails stops no other.
import { type AlertKind, type AlertLevel, isSentAt, natureOf, titleOf } from "../../mcp/model/alerts.ts";
import type { Happening } from "../../mcp/store/events.ts";
import { deliver } from "../alerts.ts";
import { type Action, type Job, type Outcome, type Slot, SLOTS, type Source } from "./actions.ts";
import type { FolderLink } from "./folder-link.ts";
import { type GuardServices, runJob } from "./jobs.ts";

export interface PerformerSetup extends GuardServices {
  folder: FolderLink;
  notifyUrl?: string;
  alerts: AlertLevel;
  signal: AbortSignal;
  /** `night-due` is for a night that the guard is about to start. */
  tell(what: AlertKind | "night-due", text: string): void;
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
    const { context, folder, tell, want } = this.#setup;
    switch (action.do) {
      case "start":
        return this.#start(action);
      case "read":
        return want(action.source);
      case "change":
        return folder.change(action.change);
      case "record":
        return this.#record(action.event);
      case "announce":
        context.log(action.reason);
        return tell("night-due", action.reason);
      case "log":
        return context.log(action.line);
      case "keep-told":
        return folder.keepTold(action.told);
      case "alert":
        return this.#alert(action.alert, action.message, action.about);
    }
  }

  #alert(kind: AlertKind, message: string, about = kind): void {
    const { context, notifyUrl, alerts, signal, tell } = this.#setup;
    const text = `${titleOf(kind)}. ${message}`;
    if (isSentAt(alerts, about)) void deliver({ notifyUrl, log: context.log, signal }, kind, message);
    if (kind === "night-ended") this.#record({ kind: "night-closed", text });
    else if (natureOf(kind) === "alarm") this.#record({ kind: "alert", alert: kind, text: `ALERT: ${text}` });
    else if (kind === "recovered" || kind === "notice" || kind === "waiting") this.#record({ kind: "note", text });
    // The journal has the rest from whoever did it.
    else context.log(text);
    tell(kind, text);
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
