import type { Fault } from "../scenario.ts";

type FaultOf<Kind extends Fault["kind"]> = Fault & { kind: Kind };

/** The faults in force at the moment. */
export class ActiveFaults {
  private readonly callsSeen = new Map<Fault, number>();

  begin(fault: Fault): void {
    this.callsSeen.set(fault, 0);
  }

  end(fault: Fault): void {
    this.callsSeen.delete(fault);
  }

  all<Kind extends Fault["kind"]>(kind: Kind): FaultOf<Kind>[] {
    return [...this.callsSeen.keys()].filter((fault): fault is FaultOf<Kind> => fault.kind === kind);
  }

  has(kind: Fault["kind"]): boolean {
    return this.all(kind).length > 0;
  }

  /** Counts one call, and returns the fault that spoils it, if any. */
  strike<Kind extends Fault["kind"]>(kind: Kind, path = ""): FaultOf<Kind> | undefined {
    if (this.callsSeen.size === 0) return undefined;
    let struck: FaultOf<Kind> | undefined;
    for (const fault of this.all(kind)) {
      const { nth, path: onlyPath } = fault as { nth?: number[]; path?: string };
      if (onlyPath && !path.includes(onlyPath)) continue;
      const count = (this.callsSeen.get(fault) ?? 0) + 1;
      this.callsSeen.set(fault, count);
      if (!nth || nth.includes(count)) struck = fault;
    }
    return struck;
  }
}
