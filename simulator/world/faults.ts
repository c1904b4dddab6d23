import type { Device, Fault } from "../scenario.ts";

type FaultOf<Kind extends Fault["kind"]> = Fault & { kind: Kind };

/** The faults in force at the moment, and a record of those that have had an effect. */
export class ActiveFaults {
  /** A fault that nothing ran into, such as a failing flip on a night without a flip, is not here. */
  readonly struck = new Set<Fault>();
  private readonly callsSeen = new Map<Fault, number>();
  private active: Fault[] = [];

  begin(fault: Fault): void {
    this.callsSeen.set(fault, 0);
    this.active = [...this.callsSeen.keys()];
  }

  end(fault: Fault): void {
    this.callsSeen.delete(fault);
    this.active = [...this.callsSeen.keys()];
  }

  get isCalm(): boolean {
    return this.active.length === 0;
  }

  all<Kind extends Fault["kind"]>(kind: Kind): FaultOf<Kind>[] {
    return this.active.filter((fault): fault is FaultOf<Kind> => fault.kind === kind);
  }

  has(kind: Fault["kind"]): boolean {
    return this.active.some((fault) => fault.kind === kind);
  }

  /** Whether the device has dropped out and cannot be connected yet. */
  isAway(device: Device): boolean {
    return this.active.some((fault) => fault.kind === "disconnect" && fault.device === device);
  }

  /** Whether a fault in force spoils the replies of one of these routes. */
  spoilsAny(urls: string[]): boolean {
    return this.active.some((fault) => fault.kind.endsWith("Replies") && urls.some((url) => applies(fault, url)));
  }

  /** Counts one call, and returns the fault that spoils it, if any. */
  strike<Kind extends Fault["kind"]>(kind: Kind, url = ""): FaultOf<Kind> | undefined {
    let struck: FaultOf<Kind> | undefined;
    for (const fault of this.active) {
      if (fault.kind !== kind || !applies(fault, url)) continue;
      const { nth } = fault as { nth?: number[] };
      const count = (this.callsSeen.get(fault) ?? 0) + 1;
      this.callsSeen.set(fault, count);
      if (nth && !nth.includes(count)) continue;
      struck = fault as FaultOf<Kind>;
      this.struck.add(fault);
    }
    return struck;
  }
}

function applies(fault: Fault, url: string): boolean {
  return url.includes((fault as { path?: string }).path ?? "");
}
