import { type Keyword, numberText } from "./header.ts";
import type { Pixels } from "./pixels.ts";

const BLOCK_BYTES = 2880;
const ZERO_ADU = 32_768;

function card([name, value]: Keyword): string {
  let text: string;
  if (typeof value === "string") text = `'${value.replaceAll("'", "''").slice(0, 68).padEnd(8)}'`;
  else if (typeof value === "boolean") text = (value ? "T" : "F").padStart(20);
  else text = numberText(name, value).padStart(20);
  return `${name.padEnd(8)}= ${text}`.padEnd(80);
}

const inBlocks = (bytes: number): number => Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES;

export function fitsFile(keywords: Keyword[], { width, height, adu }: Pixels): Buffer {
  const structure = {
    SIMPLE: true,
    BITPIX: 16,
    NAXIS: 2,
    NAXIS1: width,
    NAXIS2: height,
    BZERO: ZERO_ADU,
    EXTEND: true,
  };
  const header = `${[...Object.entries(structure), ...keywords].map(card).join("")}END`;
  const headerBytes = inBlocks(header.length);
  const file = Buffer.alloc(headerBytes + inBlocks(2 * adu.length));
  file.write(header.padEnd(headerBytes), "latin1");
  adu.forEach((level, pixel) => file.writeInt16BE(level - ZERO_ADU, headerBytes + 2 * pixel));
  return file;
}
