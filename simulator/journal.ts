import type { World } from "./world/world.ts";

export type LogLevel = "INFO" | "WARNING" | "ERROR";
export interface LogLine {
  atMs: number;
  level: LogLevel;
  /** The C# class and method that write this line, such as SequenceItem.Run. */
  origin: string;
  message: string;
}
export interface PastEvent {
  atMs: number;
  name: string;
  payload: Record<string, unknown>;
}

const LEVELS = ["ERROR", "WARNING", "INFO", "DEBUG", "TRACE"];
const MAX_LOG_LINES = 100_000;

/** The log and the events of one run of N.I.N.A. */
export class Journal {
  readonly lines: LogLine[] = [];
  readonly events: PastEvent[] = [];
  /** False once the process has gone: work that is still unwinding leaves no trace. */
  open = true;
  private readonly world: World;
  private readonly broadcast: (response: unknown) => void;

  constructor(world: World, broadcast: (response: unknown) => void) {
    this.world = world;
    this.broadcast = broadcast;
  }

  log(level: LogLevel, origin: string, message: string): void {
    if (!this.open || LEVELS.indexOf(level) > LEVELS.indexOf(this.world.scenario.profile.logLevel)) return;
    if (this.lines.length >= MAX_LOG_LINES) this.lines.splice(0, MAX_LOG_LINES / 2);
    this.lines.push({ atMs: this.world.clock.nowMs, level, origin, message });
  }

  /** Sends an event, and keeps it for the history with the payload `kept`. */
  emit(name: string, payload: Record<string, unknown> = {}, kept = payload): void {
    if (!this.open) return;
    this.events.push({ atMs: this.world.clock.nowMs, name, payload: kept });
    this.send({ Event: name, ...payload });
    this.world.emit("event", name, payload);
  }

  /** Sends a socket message that the history never sees. */
  send(response: unknown): void {
    if (this.open) this.broadcast(response);
  }
}
