import { CANCELLED, Token } from "../token.ts";
import type { Container } from "./container.ts";
import { messageOf } from "./entity.ts";
import type { Host } from "./host.ts";
import { loadSequence } from "./loader.ts";

function emptyContainer(className: string, items: object[] = []): object {
  return { $type: `NINA.Sequencer.Container.${className}, NINA.Sequencer`, Strategy: { $type: "" }, Items: items };
}
const AREAS = ["StartAreaContainer", "TargetAreaContainer", "EndAreaContainer"].map((name) => emptyContainer(name));

/** The sequencer tab: one loaded sequence, and the Start and Stop buttons. */
export class Sequencer {
  /** Null after an empty load. */
  root: Container | null;
  private readonly host: Host;
  private run: Token | undefined;

  constructor(host: Host) {
    this.host = host;
    this.root = loadSequence(emptyContainer("SequenceRootContainer", AREAS), host);
  }

  get isRunning(): boolean {
    return this.run !== undefined;
  }

  load(json: unknown): void {
    this.root = json === null ? null : loadSequence(json, this.host);
  }

  /** The lines of the "start anyway?" dialog. */
  issues(): string[] {
    const issues = new Set<string>();
    this.root?.visit((entity) => entity.allIssues().forEach((issue) => issues.add(issue)), false);
    return [...issues];
  }

  /** Resumes: only the root and its three areas go back to the start. Resolves when the run ends. */
  async start(skipValidation: boolean): Promise<void> {
    const { root } = this;
    const { journal } = this.host;
    const token = new Token();
    this.run = token;
    if (root && root.items.length >= 3) {
      for (const item of [root, ...root.items.slice(0, 3)]) item.status = "CREATED";
      journal.log("INFO", "Sequence2VM.StartSequence", "Advanced Sequence starting");
      journal.emit("SEQUENCE-STARTING");
      // Nobody answers the dialog, and Stop does not close it.
      if (!skipValidation && this.issues().length > 0) return;
      root.visit((entity) => entity.behaviour.runBegan?.());
      await root.run(token).catch((error: unknown) => {
        if (error === CANCELLED) journal.log("INFO", "Sequencer.Start", "Sequence run was cancelled");
        else journal.log("ERROR", "Sequencer.Start", messageOf(error));
      });
    }
    journal.log("INFO", "Sequence2VM.StartSequence", "Advanced Sequence finished");
    this.run = undefined;
    journal.emit("SEQUENCE-FINISHED");
  }

  stop(): void {
    this.run?.cancel();
  }

  skipRunningInstructions(): void {
    this.root?.visit((entity) => {
      if (entity.type.kind === "item" && entity.status === "RUNNING") (entity as Container).skip();
    });
  }

  skipAreas(count: number): void {
    for (const area of this.root?.items.slice(0, count) ?? []) area.skip();
  }
}
