// An XISF file's header, as FITS keywords.
import { createRequire } from "node:module";
import { type Keywords, type Opening, UnreadableHeader } from "./opening.ts";

const XISF_PREAMBLE_BYTES = 16;

interface XmlElement {
  localName: string;
  children: XmlElement[];
  textContent: string | null;
  getAttribute(name: string): string | null;
  getAttributeNode(name: string): { value: string } | null;
}

/** What stands in for a keyword that is missing. `Instrument:Camera:Gain` is in e-/ADU, and is no setting. */
const XISF_PROPERTIES = new Map([
  ["Observation:Time:Start", "DATE-OBS"],
  ["Observation:Object:Name", "OBJECT"],
  ["Observation:Center:RA", "RA"],
  ["Observation:Center:Dec", "DEC"],
  ["Instrument:ExposureTime", "EXPTIME"],
  ["Instrument:Filter:Name", "FILTER"],
  ["Instrument:Camera:Name", "INSTRUME"],
  ["Instrument:Camera:XBinning", "XBINNING"],
  ["Instrument:Sensor:Temperature", "CCD-TEMP"],
  ["Instrument:Sensor:TargetTemperature", "SET-TEMP"],
  ["Instrument:Sensor:XPixelSize", "XPIXSZ"],
  ["Instrument:Sensor:YPixelSize", "YPIXSZ"],
  ["Instrument:Telescope:FocalLength", "FOCALLEN"],
]);

// Loaded at the first XISF file, because it takes longer than reading a thousand FITS headers.
const load = createRequire(import.meta.url);

export function readXisf(opening: Opening): Keywords {
  const end = XISF_PREAMBLE_BYTES + opening.need(XISF_PREAMBLE_BYTES).readUInt32LE(8);
  const xml = opening.need(end).toString("utf8", XISF_PREAMBLE_BYTES, end);
  const { DOMParser } = load("linkedom") as typeof import("linkedom");
  const image = new DOMParser().parseFromString(xml, "text/xml").querySelector("Image") as XmlElement | null;
  if (!image) throw new UnreadableHeader("holds no image");

  const [width = "", height = "", channels = ""] = image.getAttribute("geometry")?.split(":") ?? [];
  const bits = /^(Float|Complex)/.test(image.getAttribute("sampleFormat") ?? "") ? "-32" : "16";
  const values = new Map(Object.entries({ NAXIS1: width, NAXIS2: height, NAXIS3: channels, BITPIX: bits }));
  const standIns = new Map([["IMAGETYP", image.getAttribute("imageType") ?? ""]]);
  let history = "";
  for (const element of image.children) {
    const value = attributeText(element, "value");
    if (element.localName === "FITSKeyword") {
      const name = element.getAttribute("name")?.trim() ?? "";
      if (name === "HISTORY") history += `${attributeText(element, "comment") || value}\n`;
      // N.I.N.A. does not double a quote inside a string, and PixInsight does.
      else if (!values.has(name))
        values.set(
          name,
          value
            .replace(/^'(.*)'$/s, "$1")
            .replaceAll("''", "'")
            .trim(),
        );
    }
    const name = XISF_PROPERTIES.get(element.getAttribute("id") ?? "");
    if (name)
      standIns.set(name, name === "FOCALLEN" ? String(Number(value) * 1000) : value || (element.textContent ?? ""));
  }
  for (const [name, value] of standIns) if (!values.get(name)) values.set(name, value.trim());
  const [, start, length] = (image.getAttribute("location") ?? "").split(":").map(Number);
  return { values, history, isCut: opening.size > (start ?? NaN) && opening.size < (start ?? 0) + (length ?? 0) };
}

/** Straight from the node: in an XML document `getAttribute` escapes `&` again. */
const attributeText = (element: XmlElement, name: string): string => element.getAttributeNode(name)?.value.trim() ?? "";
