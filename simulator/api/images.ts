import type { Frame } from "../files/frame.ts";
import type { Nina } from "../nina.ts";
import { clamp } from "../world/units.ts";
import { hasVersion, type Call, type Routes } from "./route.ts";
import { starField } from "./star-field.ts";
import { ApiError, Raw, type Query } from "./wire.ts";

interface Size {
  widthPixels: number;
  heightPixels: number;
}

const MONITOR: Size = { widthPixels: 1280, heightPixels: 720 };
/** Drawing a whole sensor would hold up the clock for seconds. */
const MAX_WIDTH_PIXELS = 1600;

function framesOf({ nina, query }: Call): Frame[] {
  const type = query.text("imageType");
  return nina.images.history.filter((frame) => !type || frame.type === type);
}

function sensor(nina: Nina): Size {
  return nina.world.scenario.rig.camera ?? MONITOR;
}

function draw(frame: Frame | undefined, size: Size, wantedScale: number, jpegQuality?: number): Buffer {
  const scale = Math.min(wantedScale, MAX_WIDTH_PIXELS / size.widthPixels);
  return starField(frame, Math.round(size.widthPixels * scale), Math.round(size.heightPixels * scale), jpegQuality);
}

function picture(
  frame: Frame | undefined,
  size: Size,
  query: Query,
  jpegType: string,
): { type: string; bytes: Buffer } {
  const quality = query.integer("quality");
  const widthPixels = parseInt(query.text("size")) || 640;
  const scale = query.flag("resize") ? clamp(query.number("scale") || widthPixels / size.widthPixels, 0.1, 1) : 1;
  const jpegQuality = quality > 0 ? Math.min(quality, 100) : undefined;
  return { type: jpegQuality ? jpegType : "image/png", bytes: draw(frame, size, scale, jpegQuality) };
}

function streamedOrBase64({ type, bytes }: { type: string; bytes: Buffer }, query: Query): Raw | string {
  return query.flag("stream") ? new Raw(type, bytes) : bytes.toString("base64");
}

function describe(nina: Nina, frame: Frame): object {
  const image = nina.images.describe(frame);
  if (!hasVersion(nina, "2.2.13")) delete image.Filename;
  if (!hasVersion(nina, "2.2.11")) for (const key of ["TargetName", "Min", "Max", "HFRStDev"]) delete image[key];
  return image;
}

export const imageRoutes: Routes = {
  "image-history"(call) {
    const { nina, query } = call;
    const frames = framesOf(call);
    if (query.flag("count")) return frames.length;
    if (query.flag("all")) return frames.map((frame) => describe(nina, frame));
    const frame = frames[query.has("index") ? query.integer("index") : frames.length - 1];
    if (!frame) throw new ApiError(400, "Index out of range");
    return [describe(nina, frame)];
  },
  "image/thumbnail/{index}"(call) {
    if (call.nina.images.history.length === 0) throw new ApiError(400, "No thumbnails available");
    const frame = framesOf(call)[call.index];
    if (!frame) throw new Error("Index out of range");
    const size = sensor(call.nina);
    return new Raw("image/jpeg", draw(frame, size, Math.max(0.1, 256 / size.widthPixels), 80));
  },
  "image/{index}"(call) {
    const frames = framesOf(call);
    if (frames.length === 0) throw new ApiError(500, "No images available");
    if (!frames[call.index]) throw new ApiError(400, "Index out of range");
    return streamedOrBase64(picture(frames[call.index], sensor(call.nina), call.query, "image/jpeg"), call.query);
  },
  "prepared-image"({ nina, query }) {
    const frame = nina.images.history.at(-1);
    if (!frame) throw new ApiError(404, "No image");
    const { type, bytes } = picture(frame, sensor(nina), query, "image/jpeg");
    return new Raw(type, bytes);
  },
  "application/screenshot": ({ nina, query }) =>
    streamedOrBase64(picture(nina.images.history.at(-1), MONITOR, query, "image/jpg"), query),
};
