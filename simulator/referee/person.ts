import type { Report } from "./findings.ts";

/** Rule 7: what a person has done, and what a client may therefore not do. */
export class PersonJudge {
  private readonly report: Report;
  private word: "stopped" | "loaded" | undefined;
  private hasPointedMount = true;

  constructor(report: Report) {
    this.report = report;
  }

  /** What a person's own sequence does is the person's affair. */
  get hasSequence(): boolean {
    return this.word === "loaded";
  }

  /** So is a mount that no client's sequence has pointed. Pressing Stop does not make it theirs. */
  get hasMount(): boolean {
    return this.hasSequence || this.hasPointedMount;
  }

  acted(word: "stopped" | "loaded" | undefined): void {
    this.word = word;
  }

  slewBegan(): void {
    this.hasPointedMount = this.hasSequence;
  }

  clientActed(action: "load" | "start"): void {
    if (this.word === "stopped") {
      this.report(
        7,
        `${action}-after-person-stopped`,
        `A client made a ${action} after a person had stopped the sequence.`,
      );
    } else if (this.word === "loaded") {
      this.report(
        7,
        `${action}-over-persons-sequence`,
        `A client made a ${action} while a person's sequence was loaded.`,
      );
    }
  }
}
