import { join, sep } from "node:path";
import { EquatorFromVector, RotateVector, Rotation_EQJ_EQD, Spherical, VectorFromSphere } from "astronomy-engine";
import fc from "fast-check";
import { expect, it } from "vitest";
import { readImageHeader } from "../../mcp/frames/headers/header.ts";
import { UnreadableHeader } from "../../mcp/frames/headers/opening.ts";
import { separationDeg } from "../../mcp/frames/import/counters.ts";
import { tempDir } from "../support/observatory.ts";
import { type Cards, fits, put, SUB, unit, xisf } from "./files.ts";

function read(content: Buffer, name = "a.fits", folder = "", root = tempDir()) {
  const dir = join(root, folder) + sep;
  put(dir + name, content);
  return readImageHeader(dir, name);
}

const compressed = (cards: Cards) =>
  Buffer.concat([
    unit("SIMPLE  = T", { BITPIX: 16, NAXIS: 0 }),
    unit("XTENSION= 'BINTABLE'", {
      BITPIX: 8,
      NAXIS: 2,
      NAXIS1: 8,
      NAXIS2: 48,
      ZIMAGE: "T",
      ZBITPIX: 16,
      ZNAXIS1: 60,
      ZNAXIS2: 48,
      ...cards,
    }),
    Buffer.alloc(2880),
  ]);

it.each(Object.entries({ fits, compressed, xisf }))(
  "reads the same from %s, whatever the file is called",
  (_, make) => {
    const cards = {
      ...SUB,
      OBJECT: "Markarian's <Chain> & M86/84",
      OBJCTDEC: "-00 30 00",
      XPIXSZ: 100,
      ROTATOR: 12.5,
      OBJCTROT: 35,
    };
    expect(read(make(cards))).toMatchObject({
      stage: "raw",
      type: "light",
      isCut: false,
      startMs: Date.parse("2025-10-01T03:00:00.123Z"),
      exposure: { filter: "L", seconds: 120, gain: 100 },
      objectName: "Markarian's <Chain> & M86/84",
      at: { raHours: expect.closeTo(0.71222, 4), decDeg: -0.5 },
      angleDeg: 35,
      rotatorDeg: 12.5,
      optics: { camera: "Simulated Camera", focalLengthMm: 530, fieldDeg: [0.6486, 0.5189] },
    });
  },
);

it("takes an XISF file's properties where it has no keywords", () => {
  const properties =
    '<Property id="Instrument:Telescope:FocalLength" type="Float32" value="0.53"/><Property id="Instrument:Camera:Gain" type="Float32" value="0.24"/>' +
    '<Property id="Observation:Object:Name" type="String">M 27</Property><Property id="Instrument:ExposureTime" type="Float32" value="60"/>';
  const header = read(xisf({}, properties));
  expect(header).toMatchObject({
    objectName: "M 27",
    optics: { focalLengthMm: 530 },
    exposure: { seconds: 60, gain: undefined },
  });
});

it.each<[string, Cards, string?, string?]>([
  ["stack", { STACKCNT: 20 }],
  ["stack", { IMAGETYP: "Master Light" }],
  ["stack", { SUBEXP: 8 }],
  ["stack", { HISTORY: "ImageIntegration.numberOfImages: 238" }],
  ["stack", {}, "Stacked_30_M31.fit"],
  ["master", { IMAGETYP: "Flat Field", NCOMBINE: 30 }],
  ["calibrated", { CALSTAT: "BDF" }],
  ["calibrated", { BITPIX: -32, NAXIS2: 24 }],
  ["calibrated", { PROGRAM: "Siril v1.2" }],
  ["calibrated", { HISTORY: "Calibration with PixInsight" }],
  ["calibrated", {}, "a.fit", "process"],
  ["registered", {}, "a_c_lps_r.xisf"],
  ["raw", { STACKCNT: 1, PROGRAM: "4.43", SUBEXP: 120, CALSTAT: "" }],
  ["raw", {}, "r_120s_0001.fits", "Masterpiece"],
])("calls it %s with %j %s %s", (stage, cards, name, folder) => {
  expect(read(fits({ ...SUB, ...cards }), name, folder).stage).toBe(stage);
});

it.each<[Cards, string, object]>([
  [{ IMAGETYP: undefined, FRAME: "Dark" }, "", { type: "dark", at: undefined, objectName: undefined }],
  [{ IMAGETYP: "DarkFlat" }, "", { type: "dark" }],
  [{ IMAGETYP: undefined }, "biases", { type: "bias" }],
  [{}, "SNAPSHOT", { type: "snapshot" }],
  [{ IMAGETYP: undefined, OBJECT: "", OBJCTRA: "00 00 00", OBJCTDEC: "+00 00 00" }, "", { type: undefined }],
  [
    { EXPTIME: undefined, EXP: 15, BINNING: "2*2", FILTER: "NoFilter" },
    "",
    { exposure: { seconds: 15, binning: 2, filter: undefined } },
  ],
  [{ OBJCTRA: undefined, RA: "18:20:48", DEC: "-16:11:00" }, "", { at: { raHours: expect.closeTo(18.3467, 3) } }],
  [{ OBJCTRA: undefined, RA: 150, DEC: 2 }, "", { at: { raHours: 10, decDeg: 2 } }],
  [{ "DATE-OBS": "2019-01-02", "TIME-OBS": "03:04:05" }, "", { startMs: Date.parse("2019-01-02T03:04:05Z") }],
  [{ OBJCTROT: 0 }, "", { angleDeg: undefined }],
])("follows the general rules for %j in %j", (cards, folder, expected) => {
  expect(read(fits({ ...SUB, ...cards }), "a.fits", folder)).toMatchObject(expected);
});

it("brings a position of date to within 15″ of J2000", () => {
  const root = tempDir();
  const place = fc.record({
    raHours: fc.double({ min: 0.1, max: 23.9, noNaN: true }),
    decDeg: fc.integer({ min: -89, max: 89 }),
  });
  fc.assert(
    fc.property(place, fc.constantFrom<Cards>({ CREATOR: "ZWO ASIAIR Plus" }, { EQUINOX: 2025.75 }), (at, sign) => {
      const time = new Date("2025-10-01T03:00:00Z");
      const vector = VectorFromSphere(new Spherical(at.decDeg, at.raHours * 15, 1), time);
      const { ra, dec } = EquatorFromVector(RotateVector(Rotation_EQJ_EQD(time), vector));
      const header = read(fits({ ...SUB, OBJCTRA: undefined, RA: ra * 15, DEC: dec, ...sign }), "a.fits", "", root);
      expect(separationDeg(header.at!, at) * 3600).toBeLessThan(15);
    }),
    { seed: 5, numRuns: 40 },
  );
});

it.each([
  [fits(SUB), 2880],
  [xisf(SUB), 8192],
])("notices a file that is cut anywhere in its header or its pixels (%#)", (whole, pixelsAt) => {
  const root = tempDir();
  const cuts = fc.oneof(fc.integer({ min: 0, max: 700 }), fc.integer({ min: pixelsAt + 1, max: whole.length - 1 }));
  fc.assert(
    fc.property(cuts, (length) => {
      const attempt = () => read(whole.subarray(0, length), "a.fits", "", root);
      if (length > pixelsAt) expect(attempt().isCut).toBe(true);
      else expect(attempt).toThrow(UnreadableHeader);
    }),
    { seed: 3, numRuns: 60 },
  );
});

// XISF is read afresh each time, and FITS builds on the headers that came before.
it("reads a header the same, whichever were read before it", () => {
  const root = tempDir();
  const choices: Record<string, Cards[string][]> = {
    IMAGETYP: ["DARK", undefined],
    EXPTIME: [120.5, undefined],
    FILTER: ["R", "None"],
    OBJECT: ["M 32", undefined],
    OBJCTRA: ["00 42 45", undefined],
    CREATOR: ["ZWO ASIAIR"],
    STACKCNT: [1, 7],
    ROTATOR: [1, 2],
    "DATE-OBS": ["2025-10-02T03:00:00", "2019-01-02", undefined],
    "TIME-OBS": ["03:04:05", "03:04:06"],
    "CCD-TEMP": [-10, -9.9],
    RA: [10.5, 10.6],
    DEC: [41, 42],
    CRVAL1: [20, 21],
    CRVAL2: [30, 31],
  };
  const change = fc.constantFrom(
    ...Object.entries(choices).flatMap(([name, values]) => values.map((value): Cards => ({ [name]: value }))),
  );
  const frame = fc.tuple(change, fc.constantFrom(fits, fits, compressed), fc.constantFrom("a.fit", "pp_a.fit"));
  fc.assert(
    fc.property(fc.array(frame, { minLength: 40, maxLength: 40 }), (frames) => {
      let cards = SUB;
      for (const [changed, make, name] of frames) {
        cards = { ...cards, ...changed };
        expect(read(make(cards), name, "", root)).toEqual(read(xisf(cards), name, "", root));
      }
    }),
    { seed: 8, numRuns: 15 },
  );
});
