// When a date without a year was first read, so that `from December` does not move on by a year in January.
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { readStored, storedPath, updateStored } from "../store/stored-file.ts";
import type { IsoDate } from "./types.ts";

const schema = z.object({ wishlists: z.record(z.string(), z.record(z.string(), z.iso.date())) });

const pathIn = (projectDir: string): string => storedPath(projectDir, "first-read.json");

export class FirstReads {
  private stored?: Map<string, IsoDate>;
  private readonly asked = new Map<string, IsoDate>();

  /** `wishlist` is the file's name. */
  constructor(
    private readonly projectDir: string,
    private readonly wishlist: string,
    private readonly tonight: IsoDate,
  ) {}

  private known(): Map<string, IsoDate> {
    this.stored ??= new Map(
      Object.entries(readStored(pathIn(this.projectDir), schema).values.wishlists?.[this.wishlist] ?? {}),
    );
    return this.stored;
  }

  /** Words that were never seen before are first read tonight. It writes nothing. */
  readonly dateOf = (key: string): IsoDate => {
    const date = this.known().get(key) ?? this.tonight;
    this.asked.set(key, date);
    return date;
  };

  /** Keeps the dates that were asked for, and forgets those whose words have gone. */
  save(): void {
    if (isDeepStrictEqual(this.asked, this.known())) return;
    updateStored(pathIn(this.projectDir), schema, ({ values }) => ({
      wishlists: { ...values.wishlists, [this.wishlist]: Object.fromEntries(this.asked) },
    }));
  }
}
