import { UserError } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import { isoLocal } from "../base/time.ts";
import { fold } from "../frames/folders.ts";
import type { Answer } from "../model/answer.ts";
import { titleIn } from "../model/target-name.ts";
import { readTime } from "../nina/application.ts";
import type { NinaClient } from "../nina/client.ts";
import { readImageHistory, readThumbnail, type SavedImage } from "../nina/images.ts";
import { readShrunkImage } from "../nina/shrunk-image.ts";
import { pictureIfAny } from "./report/pictures.ts";

export interface WhichFrame {
  /** A name, or a path in either system's form. */
  file?: string | null;
  /** How many frames before the last. */
  back?: number | null;
}

function indexOf(history: SavedImage[], { file, back }: WhichFrame): number {
  if (!file) return history.length - 1 - (back ?? 0);
  if (back) throw new UserError("Give file or back, not both.");
  const name = fold(file.split(/[\\/]/).at(-1) ?? "");
  return history.findLastIndex(({ fileName }) => fold(fileName ?? "") === name);
}

/** The whole history is read so that the picture and the statistics are of the same frame. */
export async function framePicture(nina: NinaClient, which: WhichFrame): Promise<Answer> {
  const [history, { zone }] = await Promise.all([readImageHistory(nina), readTime(nina)]);
  const index = indexOf(history, which);
  const image = history[index];
  if (!image) {
    const missing = which.file
      ? `${quote(which.file)} has not been saved`
      : history.length > 0
        ? `Only ${history.length} frames have been saved`
        : "No image has been saved";
    throw new UserError(
      `${missing} since N.I.N.A. started. For earlier frames, use list_frames or get_imaging_metadata.`,
    );
  }
  // Without thumbnails, N.I.N.A. reads the frame from disk and shrinks it.
  const picture =
    (await pictureIfAny(readThumbnail(nina, index))) ?? (await pictureIfAny(readShrunkImage(nina, index)));
  const data = {
    image_type: image.imageType,
    target: image.targetName,
    filter_name: image.filterName,
    exposure_time_seconds: image.exposureSeconds,
    saved_at: isoLocal(image.savedAtMs, zone),
    file_name: image.fileName,
    hfr: image.hfr,
    stars: image.stars,
    guiding_rms_arcsec: image.guidingRmsArcsec,
    mean_adu: image.meanAdu,
    median_adu: image.medianAdu,
    st_dev_adu: image.stDevAdu,
    gain: image.gain,
    offset: image.offset,
    temperature_celsius: image.temperatureC,
    ...(!picture && {
      warning: 'N.I.N.A. has no picture of it. Turn on Plugins > Advanced API > "Create Thumbnails".',
    }),
  };
  return { data, text: JSON.stringify({ ...data, target: data.target && titleIn(data.target) }), picture };
}
