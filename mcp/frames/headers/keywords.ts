// The keywords of FITS, compressed FITS and XISF files. Pixels are never read.
import { closeSync, constants, openSync } from "node:fs";
import { CardReader, type Wanted } from "./cards.ts";
import { type Keywords, Opening, UnreadableHeader } from "./opening.ts";
import { readXisf } from "./xisf.ts";

const STRUCTURE = "BITPIX NAXIS NAXIS1 NAXIS2 NAXIS3 PCOUNT ZIMAGE ZBITPIX ZNAXIS1 ZNAXIS2 ZNAXIS3".split(" ");

/** The format is told by the content: N.I.N.A. may save a compressed file as `.fits`. Other FITS keywords are skipped. */
export function keywordReader({ steady, varying }: Wanted): (path: string) => Keywords {
  const cards = new CardReader({ steady: [...steady, ...STRUCTURE], varying });
  return (path) => {
    // A pipe with an image's name would otherwise wait for a writer for ever.
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const opening = new Opening(descriptor);
      const signature = opening.bytes.toString("latin1", 0, 8);
      if (signature === "SIMPLE  ") return readFits(opening, cards);
      if (signature === "XISF0100") return readXisf(opening);
      throw new UnreadableHeader(opening.size === 0 ? "is empty" : "is neither FITS nor XISF");
    } finally {
      closeSync(descriptor);
    }
  };
}

function readFits(opening: Opening, cards: CardReader): Keywords {
  let [keywords, dataStart] = cards.read(opening, 0);
  const mayExtend = keywords.values.get("NAXIS") === "0" && opening.size > dataStart;
  if (mayExtend && opening.need(dataStart + 8).toString("latin1", dataStart, dataStart + 8) === "XTENSION") {
    const [extension, extensionData] = cards.read(opening, dataStart);
    const values = new Map([...keywords.values, ...extension.values]);
    keywords = { values, history: extension.history + keywords.history, isCut: false };
    dataStart = extensionData;
  }
  const { values } = keywords;
  const count = (name: string, absent: number): number => Number(values.get(name) ?? absent);
  const samples = count("NAXIS1", 0) * count("NAXIS2", 1) * count("NAXIS3", 1);
  const dataBytes = (Math.abs(count("BITPIX", 8)) / 8) * samples + count("PCOUNT", 0);
  keywords.isCut = opening.size !== dataStart && opening.size < dataStart + dataBytes;
  if (values.get("ZIMAGE") !== "T") return keywords;
  // In a compressed file these describe the table that holds the image.
  const image = new Map(values);
  for (const name of ["BITPIX", "NAXIS1", "NAXIS2", "NAXIS3"]) image.set(name, values.get(`Z${name}`) ?? "");
  return { ...keywords, values: image };
}
