import { z } from "zod";
import type { Picture } from "../model/answer.ts";
import { isFault, type NinaClient } from "./client.ts";
import type { NinaEvent } from "./events.ts";
import { label, reading, unsignedReading } from "./wire.ts";

export const savedImageSchema = z
  .object({
    ImageType: z.string(),
    Date: z.string(),
    ExposureTime: reading,
    Filter: label,
    TargetName: label,
    Filename: label,
    RmsText: label,
    Temperature: reading,
    Gain: unsignedReading,
    Offset: unsignedReading,
    Stars: unsignedReading,
    HFR: reading,
    HFRStDev: reading,
    Mean: reading,
    Median: reading,
    StDev: reading,
  })
  .transform((image) => ({
    imageType: image.ImageType,
    savedAtMs: Date.parse(image.Date),
    exposureSeconds: image.ExposureTime,
    filterName: image.Filter || null,
    targetName: image.TargetName || null,
    fileName: image.Filename,
    // `Tot: 0.23 (0.38")`, in the rig's own decimal mark. Zero means that nothing was guiding.
    guidingRmsArcsec: Number(/\(([\d.,]+)/.exec(image.RmsText ?? "")?.[1]?.replace(",", ".")) || null,
    temperatureC: image.Temperature,
    gain: image.Gain,
    offset: image.Offset,
    stars: image.Stars,
    hfr: image.HFR || null,
    hfrStDev: image.HFRStDev || null,
    meanAdu: image.Mean,
    medianAdu: image.Median,
    stDevAdu: image.StDev,
  }));

export type SavedImage = z.infer<typeof savedImageSchema>;

/** Every frame saved since N.I.N.A. started, oldest first. A frame's position is its thumbnail's index. */
export const readImageHistory = (nina: NinaClient): Promise<SavedImage[]> =>
  nina.read("image-history", z.array(savedImageSchema), { query: { all: true } });

export const readImageCount = (nina: NinaClient): Promise<number> =>
  nina.read("image-history", z.number(), { query: { count: true } });

export async function readLatestImage(nina: NinaClient): Promise<SavedImage | undefined> {
  try {
    return (await nina.read("image-history", z.array(savedImageSchema)))[0];
  } catch (error) {
    if (isFault(error, "refused") && error.reason === "Index out of range") return undefined;
    throw error;
  }
}

export const readThumbnail = (nina: NinaClient, index: number): Promise<Picture> =>
  nina.picture(`image/thumbnail/${index}`);

/** The frame that an `IMAGE-SAVE` event describes. The event history has no such details. */
export const savedImageOf = ({ name, payload }: NinaEvent): SavedImage | undefined =>
  name === "IMAGE-SAVE" ? savedImageSchema.safeParse(payload.ImageStatistics).data : undefined;

/** A light, as far as its statistics can be told to its file. */
export const isNamedLight = ({ imageType, fileName, savedAtMs }: SavedImage): boolean =>
  imageType === "LIGHT" && Boolean(fileName) && savedAtMs > 0;
