import { fstatSync, readSync } from "node:fs";

export interface Keywords {
  /** The first value of each keyword, trimmed and without its quotes. */
  values: Map<string, string>;
  /** The `HISTORY` lines. */
  history: string;
  /** The pixels stop short. A file that was stripped down to its header is not cut. */
  isCut: boolean;
}

/** The file is not what its name says. The message completes "The file…". */
export class UnreadableHeader extends Error {}

export const CUT = "is cut short";

// A master's history runs to a few hundred kilobytes.
const LARGEST_HEADER_BYTES = 4_000_000;

// Four FITS blocks hold nearly every raw frame's header.
const firstBytes = Buffer.allocUnsafe(11_520);

/** As much of a file's beginning as has been asked for. */
export class Opening {
  bytes: Buffer;
  readonly size: number;
  readonly #descriptor: number;

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
    const count = readSync(descriptor, firstBytes, 0, firstBytes.length, 0);
    this.bytes = firstBytes.subarray(0, count);
    this.size = count < firstBytes.length ? count : fstatSync(descriptor).size;
  }

  need(length: number): Buffer {
    if (length <= this.bytes.length) return this.bytes;
    if (length > this.size) throw new UnreadableHeader(CUT);
    if (length > LARGEST_HEADER_BYTES) throw new UnreadableHeader("has a header of over 4 MB");
    const more = Buffer.allocUnsafe(Math.min(this.size, Math.max(length, 2 * this.bytes.length)));
    this.bytes = more.subarray(0, readSync(this.#descriptor, more, 0, more.length, 0));
    if (length > this.bytes.length) throw new UnreadableHeader(CUT);
    return this.bytes;
  }
}
