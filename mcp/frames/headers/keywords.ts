// The keywords of FITS, compressed FITS and XISF files. Pixels are never read.
import { closeSync, constants, openSync } from "node:fs";
import { type Keywords, Opening, UnreadableHeader } from "./opening.ts";
import { readXisf } from "./xisf.ts";

const BLOCK_BYTES = 2880;
const CARD_BYTES = 80;

/** The format is told by the content: N.I.N.A. may save a compressed file as `.fits`. Other FITS keywords are skipped. */
export function keywordReader(wanted: readonly string[]): (path: string) => Keywords {
  const names = new Map(
    [...wanted, ...STRUCTURE].map((name) => [nameCode(viewOf(Buffer.from(name.padEnd(8))), 0), name]),
  );
  return (path) => {
    // A pipe with an image's name would otherwise wait for a writer for ever.
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const opening = new Opening(descriptor);
      const signature = opening.bytes.toString("latin1", 0, 8);
      if (signature === "SIMPLE  ") return readFits(opening, names);
      if (signature === "XISF0100") return readXisf(opening);
      throw new UnreadableHeader(opening.size === 0 ? "is empty" : "is neither FITS nor XISF");
    } finally {
      closeSync(descriptor);
    }
  };
}

const STRUCTURE = "END HISTORY BITPIX NAXIS NAXIS1 NAXIS2 NAXIS3 PCOUNT ZIMAGE ZBITPIX ZNAXIS1 ZNAXIS2 ZNAXIS3".split(
  " ",
);
const [SPACE, QUOTE, SLASH, EQUALS] = Buffer.from(" '/=");

/** A card's name as a small number, so that no string is made for the many cards that are skipped. */
const nameCode = (view: DataView, at: number): number =>
  (Math.imul(view.getInt32(at), 16_777_619) + Math.imul(view.getInt32(at + 4), 40_503)) >> 1;

const viewOf = (bytes: Buffer): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

function valueOf(bytes: Buffer, text: string, card: number): string {
  const end = card + CARD_BYTES;
  let from = card + 9;
  while (from < end && bytes[from] === SPACE) from++;
  let to = from + 1;
  if (bytes[from] !== QUOTE) {
    while (to < end && bytes[to] !== SPACE && bytes[to] !== SLASH) to++;
    return bytes[from] === SLASH || from === end ? "" : text.slice(from, to);
  }
  let hasQuote = false;
  for (; to < end; to++) {
    if (bytes[to] !== QUOTE) continue;
    if (bytes[to + 1] !== QUOTE) break;
    hasQuote = true;
    to++;
  }
  const value = text.slice(from + 1, to).trim();
  return hasQuote ? value.replaceAll("''", "'") : value;
}

/** One header of a FITS file, and where its data begins. */
function readUnit(opening: Opening, start: number, names: Map<number, string>): [Keywords, number] {
  const keywords: Keywords = { values: new Map(), history: "", isCut: false };
  let bytes = opening.bytes;
  let view = viewOf(bytes);
  let text = "";
  for (let card = start; ; card += CARD_BYTES) {
    if (card + CARD_BYTES > text.length) {
      if (card + CARD_BYTES > bytes.length) view = viewOf((bytes = opening.need(card + CARD_BYTES)));
      text = bytes.toString("latin1", 0, 2 * Math.max(card, BLOCK_BYTES));
    }
    const name = names.get(nameCode(view, card));
    if (name === undefined || !text.startsWith(name, card)) continue;
    if (name === "END") return [keywords, Math.ceil((card + CARD_BYTES) / BLOCK_BYTES) * BLOCK_BYTES];
    if (name === "HISTORY") keywords.history += `${text.slice(card + 8, card + CARD_BYTES).trim()}\n`;
    else if (bytes[card + 8] === EQUALS && !keywords.values.has(name)) {
      keywords.values.set(name, valueOf(bytes, text, card));
    }
  }
}

function readFits(opening: Opening, names: Map<number, string>): Keywords {
  let [keywords, dataStart] = readUnit(opening, 0, names);
  const mayExtend = keywords.values.get("NAXIS") === "0" && opening.size > dataStart;
  if (mayExtend && opening.need(dataStart + 8).toString("latin1", dataStart, dataStart + 8) === "XTENSION") {
    const primary = keywords;
    [keywords, dataStart] = readUnit(opening, dataStart, names);
    for (const [name, value] of primary.values) if (!keywords.values.has(name)) keywords.values.set(name, value);
    keywords.history += primary.history;
  }
  const { values } = keywords;
  const count = (name: string, absent: number): number => Number(values.get(name) ?? absent);
  const samples = count("NAXIS1", 0) * count("NAXIS2", 1) * count("NAXIS3", 1);
  const dataBytes = (Math.abs(count("BITPIX", 8)) / 8) * samples + count("PCOUNT", 0);
  keywords.isCut = opening.size !== dataStart && opening.size < dataStart + dataBytes;
  // In a compressed file these describe the table that holds the image.
  if (values.get("ZIMAGE") === "T") {
    for (const name of ["BITPIX", "NAXIS1", "NAXIS2", "NAXIS3"]) values.set(name, values.get(`Z${name}`) ?? "");
  }
  return keywords;
}
