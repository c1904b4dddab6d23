import type { Picture } from "../model/answer.ts";
import type { NinaClient } from "./client.ts";

/** A frame of the history, read from disk again, stretched and made small. It needs no thumbnail. */
export const readShrunkImage = (nina: NinaClient, index: number): Promise<Picture> =>
  nina.picture(`image/${index}`, {
    query: { stream: true, autoPrepare: true, resize: true, size: "640x480", quality: 80 },
    timeoutMs: 30_000,
  });
