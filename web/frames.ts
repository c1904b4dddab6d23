// The lights, one night at a time. Only the index and the newest night are read ahead of need.
import type { ToolCaller } from "../mcp/base/tool-caller.ts";
import { ask, type FrameIndex, frameIndexSchema, type FrameRow, framesSchema } from "./answers.ts";
import { Reading } from "./reading.ts";
import type { Thumbnails } from "./thumbnails.ts";
import type { Frame, FramesView, Shown } from "./views.ts";

export interface FrameChoice {
  night?: string;
  target?: string;
  verdict?: FrameRow["verdict"];
  limit: number;
}

export class Frames {
  readonly newest: Reading<FrameIndex & { date?: string; rows: FrameRow[] }>;
  readonly #call: ToolCaller;
  readonly #thumbnails: Thumbnails;
  readonly #older = new Map<string, Promise<FrameRow[]>>();
  #marks = 0;

  constructor(call: ToolCaller, thumbnails: Thumbnails) {
    this.#call = call;
    this.#thumbnails = thumbnails;
    this.newest = new Reading(async () => {
      const { nights } = frameIndexSchema.parse((await ask(call, "list_frames", { by_night: true, limit: 1 })).data);
      const date = nights.at(-1)?.date;
      const rows = date ? await this.#read(date) : [];
      this.#older.clear();
      return { nights, date, rows };
    });
  }

  get version(): string {
    return `${this.newest.version}.${this.#marks}`;
  }

  /** A verdict that agrees with the grader's changes no count, and must show all the same. */
  async noteMark(): Promise<void> {
    await this.newest.refresh();
    this.#marks += 1;
  }

  withPicture(night: string, row: FrameRow): Promise<Frame> {
    return this.#thumbnails.addressOf(night, row).then((picture) => ({ ...row, picture }));
  }

  /** Without a night, or with one that the target does not have, its newest. */
  async view({ night: wanted, target, verdict, limit }: FrameChoice): Promise<Shown<FramesView>> {
    const { value, error } = this.newest.shown;
    if (!value) return { error };
    const { nights } = value;
    const isMeant = (row: { target: string | null }): boolean => !target || row.target === target;
    const dates = nights.filter(({ targets }) => targets.some(isMeant)).map(({ date }) => date);
    const night = dates.find((date) => date === wanted) ?? dates.at(-1);
    if (!night) return { value: { nights, frames: [], total: 0 }, error };
    const rows = night === value.date ? value.rows : await this.#readOlder(night);
    const chosen = rows.filter((row) => isMeant(row) && (!verdict || row.verdict === verdict)).reverse();
    const frames = await Promise.all(chosen.slice(0, limit).map((row) => this.withPicture(night, row)));
    return { value: { nights, night, frames, total: chosen.length }, error };
  }

  #readOlder(night: string): Promise<FrameRow[]> {
    const rows =
      this.#older.get(night) ??
      this.#read(night).catch((error: unknown) => {
        this.#older.delete(night);
        throw error;
      });
    this.#older.set(night, rows);
    return rows;
  }

  async #read(night: string): Promise<FrameRow[]> {
    return framesSchema.parse((await ask(this.#call, "list_frames", { night })).data).frames;
  }
}
