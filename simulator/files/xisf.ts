// XISF as N.I.N.A. 3.2 lays it out: uncompressed, with the pixels attached after the XML.
import type { Frame } from "./frame.ts";
import { type Keyword, numberText } from "./header.ts";
import type { Pixels } from "./pixels.ts";

const PREAMBLE_BYTES = 16;
const BLOCK_BYTES = 1024;
const ROOM_FOR_LOCATION_BYTES = 256;
const NAMESPACE = "http://www.pixinsight.com/xisf";

/** The keywords that are also written as properties. */
const PROPERTIES: Record<string, [id: string, type: string]> = {
  "DATE-OBS": ["Observation:Time:Start", "TimePoint"],
  EXPOSURE: ["Instrument:ExposureTime", "Float32"],
  INSTRUME: ["Instrument:Camera:Name", "String"],
  XBINNING: ["Instrument:Camera:XBinning", "Int32"],
  YBINNING: ["Instrument:Camera:YBinning", "Int32"],
  "CCD-TEMP": ["Instrument:Sensor:Temperature", "Float32"],
  XPIXSZ: ["Instrument:Sensor:XPixelSize", "Float32"],
  YPIXSZ: ["Instrument:Sensor:YPixelSize", "Float32"],
  SITEELEV: ["Observation:Location:Elevation", "Float64"],
  SITELAT: ["Observation:Location:Latitude", "Float64"],
  SITELONG: ["Observation:Location:Longitude", "Float64"],
  TELESCOP: ["Instrument:Telescope:Name", "String"],
  FOCALLEN: ["Instrument:Telescope:FocalLength", "Float32"],
  RA: ["Observation:Center:RA", "Float64"],
  DEC: ["Observation:Center:Dec", "Float64"],
  OBJECT: ["Observation:Object:Name", "String"],
  FILTER: ["Instrument:Filter:Name", "String"],
  EQUINOX: ["Observation:Equinox", "Float64"],
};
const FITS_ONLY = ["MJD-OBS", "ROWORDER"];

const escaped = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;");

function property([id, type]: [string, string], value: Keyword[1]): string {
  const opening = `<Property id="${id}" type="${type}" comment=""`;
  return type === "String" ? `${opening}>${escaped(String(value))}</Property>` : `${opening} value="${value}" />`;
}

function elements([name, value]: Keyword): string[] {
  if (FITS_ONLY.includes(name)) return [];
  // A quote inside a string is not doubled here.
  const text = typeof value === "number" ? numberText(name, value) : `'${value}'`;
  const keyword = `<FITSKeyword name="${name}" value="${escaped(text)}" comment="" />`;
  const twin = PROPERTIES[name];
  // The property is in metres.
  return twin ? [property(twin, name === "FOCALLEN" ? Number(value) / 1000 : value), keyword] : [keyword];
}

export function xisfFile(keywords: Keyword[], { width, height, adu }: Pixels, frame: Frame): Buffer {
  const xml = (location: string): string =>
    [
      '<?xml version="1.0" encoding="utf-8"?>',
      `<xisf version="1.0" xmlns="${NAMESPACE}" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="${NAMESPACE} http://pixinsight.com/xisf/xisf-1.0.xsd">`,
      "  <Metadata>",
      `    ${property(["XISF:CreationTime", "TimePoint"], new Date(frame.savedMs).toISOString().replace("Z", "0000Z"))}`,
      `    ${property(["XISF:CreatorApplication", "String"], "N.I.N.A. - Nighttime Imaging 'N' Astronomy")}`,
      "  </Metadata>",
      `  <Image geometry="${width}:${height}:1" sampleFormat="UInt16" imageType="${frame.type.replace("SNAPSHOT", "LIGHT")}" colorSpace="Gray"${location}>`,
      ...keywords.flatMap(elements).map((element) => `    ${element}`),
      "  </Image>",
      "</xisf>",
    ].join("\r\n");
  const needed = PREAMBLE_BYTES + Buffer.byteLength(xml("")) + ROOM_FOR_LOCATION_BYTES;
  const pixelsAt = needed + BLOCK_BYTES - (needed % BLOCK_BYTES);
  const file = Buffer.alloc(pixelsAt + 2 * adu.length);
  file.write("XISF0100");
  file.writeUInt32LE(file.write(xml(` location="attachment:${pixelsAt}:${2 * adu.length}"`), PREAMBLE_BYTES), 8);
  adu.forEach((level, pixel) => file.writeUInt16LE(level, pixelsAt + 2 * pixel));
  return file;
}
