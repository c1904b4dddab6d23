import type { Frame } from "../../frames/frame.ts";
import type { Batch } from "./batches.ts";
import { nameGiver } from "./names.ts";

const EXTENSION = /(?:\.fits?)?\.[^.]+$/i;

/** Where in an export each frame goes. */
export class Layout {
  /** By the path below the export's folder, with forward slashes. */
  readonly files = new Map<string, Frame>();
  /** What to do with it. */
  readonly advice: string[] = [];
  readonly #folders = new Map<string, Set<Frame>>();
  readonly #unique = nameGiver();

  /** A frame goes into a folder once, under its own name as far as `rename` and its neighbours allow. */
  add(folder: string, frames: Frame[], rename = (name: string): string => name): void {
    const placed = this.#folders.get(folder) ?? new Set();
    this.#folders.set(folder, placed);
    for (const frame of frames.filter((one) => !placed.has(one))) {
      placed.add(frame);
      const [ending] = EXTENSION.exec(frame.name) ?? [""];
      this.files.set(this.#unique(`${folder}/${rename(frame.name.replace(EXTENSION, ""))}`, ending), frame);
    }
  }
}

export const lightsOf = ({ set }: Batch): Frame[] => set.lights.map(({ frame }) => frame);

export const isMosaic = ({ set }: Batch): boolean => set.plan.pointings.length > 1;
