import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

export type Cards = Record<string, string | number | undefined>;

export const SUB: Cards = {
  IMAGETYP: "LIGHT",
  EXPTIME: 120,
  "DATE-OBS": "2025-10-01T03:00:00.1234567",
  GAIN: 100,
  INSTRUME: "Simulated Camera",
  FOCALLEN: 530,
  FILTER: "L",
  OBJECT: "M 31",
  OBJCTRA: "00 42 44",
  OBJCTDEC: "+41 16 09",
};

/** The start of the nth frame of a night. */
export const startOf = (index: number) => ({
  "DATE-OBS": new Date(Date.parse("2025-10-01T03:00:00.123Z") + index * 180_000).toISOString().replace("Z", "4567"),
});

const given = (cards: Cards) => Object.entries(cards).filter(([, value]) => value !== undefined);
const padded = (text: string) => Buffer.from(text.padEnd(Math.ceil(text.length / 2880) * 2880), "latin1");

export function unit(first: string, cards: Cards) {
  const lines = given(cards).map(([name, value]) =>
    name === "HISTORY"
      ? `HISTORY ${value}`
      : `${name.padEnd(8)}= ${typeof value === "string" && value !== "T" ? `'${value.replaceAll("'", "''")}'` : value} / a/b`,
  );
  return padded([first, ...lines, "END"].map((line) => line.padEnd(80).slice(0, 80)).join(""));
}

export const fits = (cards: Cards) =>
  Buffer.concat([unit("SIMPLE  = T", { BITPIX: 16, NAXIS: 2, NAXIS1: 60, NAXIS2: 48, ...cards }), Buffer.alloc(5760)]);

export function xisf(cards: Cards, more = "", sampleFormat = "UInt16") {
  const keywords = given(cards).map(([name, value]) => {
    const text = typeof value === "string" ? `'${value.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}'` : value;
    return `<FITSKeyword name="${name}" value="${text}" comment=""/>`;
  });
  const xml = Buffer.from(
    `<?xml version="1.0"?><xisf xmlns="http://www.pixinsight.com/xisf"><Image geometry="60:48:1" sampleFormat="${sampleFormat}" location="attachment:8192:5760">${keywords.join("")}${more}</Image></xisf>`,
  );
  const file = Buffer.alloc(8192 + 5760);
  file.write("XISF0100");
  file.writeUInt32LE(xml.copy(file, 16), 8);
  return file;
}

export function put(path: string, content: Buffer | string) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}
