import { clockTime, type Zone } from "../../base/time.ts";
import { fold } from "../../frames/folders.ts";
import type { Picture } from "../../model/answer.ts";
import { type NinaClient, NinaError } from "../../nina/client.ts";
import { readThumbnail, type SavedImage } from "../../nina/images.ts";
import type { Thumbnail } from "../../store/evidence.ts";
import { fileNameOf, type Light } from "./lights.ts";
import { groupBy } from "./outliers.ts";

const MAX_THUMBNAILS = 6;
const MAX_THUMBNAIL_BYTES = 300_000;

/** For what a report can do without. */
export function unlessNinaFails<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: unknown) => {
    if (error instanceof NinaError) return undefined;
    throw error;
  });
}

export async function pictureIfAny(request: Promise<Picture>): Promise<Picture | undefined> {
  const picture = await unlessNinaFails(request);
  return picture?.bytes.length ? picture : undefined;
}

function describeQuality({ hfr, stars }: Pick<SavedImage, "hfr" | "stars">): string[] {
  return [...(hfr ? [`HFR\u00a0${hfr.toFixed(2)}`] : []), ...(stars === null ? [] : [`${stars}\u00a0stars`])];
}

/** The sharpest kept light of each target. One that an earlier call fetched stands in where N.I.N.A. has none. */
export async function chooseThumbnails(
  nina: NinaClient,
  history: SavedImage[],
  lights: Light[],
  earlier: Thumbnail[],
  zone: Zone,
): Promise<Thumbnail[]> {
  const indexes = new Map(history.map((image, index) => [fold(image.fileName ?? ""), index]));
  const indexOf = ({ frame }: Light): number | undefined => indexes.get(fold(fileNameOf(frame)));
  const choose = async (ofTarget: Light[]): Promise<Thumbnail | undefined> => {
    const kept = earlier.find(({ fileName }) => ofTarget.some(({ frame }) => fileNameOf(frame) === fileName));
    const [best] = ofTarget
      .filter((light) => indexOf(light) !== undefined)
      .sort((a, b) => (a.frame.hfr ?? Infinity) - (b.frame.hfr ?? Infinity));
    if (!best || kept?.fileName === fileNameOf(best.frame)) return kept;
    const index = indexOf(best);
    const picture = index === undefined ? undefined : await pictureIfAny(readThumbnail(nina, index));
    if (!picture || picture.bytes.length > MAX_THUMBNAIL_BYTES) return kept;
    const { frame, target } = best;
    const exposure =
      `${frame.exposure.filter ?? ""} ${frame.exposure.seconds} s at ${clockTime(frame.startMs, zone)}`.trim();
    return {
      fileName: fileNameOf(frame),
      target,
      caption: [exposure, ...describeQuality(frame)].join(" · "),
      dataUrl: `data:${picture.mimeType};base64,${Buffer.from(picture.bytes).toString("base64")}`,
    };
  };
  const byTarget = groupBy(
    lights.filter(({ rejection }) => !rejection),
    ({ target }) => target,
  );
  const longest = byTarget.toSorted((a, b) => b.length - a.length).slice(0, MAX_THUMBNAILS);
  const chosen = await Promise.all(byTarget.filter((ofTarget) => longest.includes(ofTarget)).map(choose));
  return chosen.filter((thumbnail) => thumbnail !== undefined);
}
